"""Formulas can be compiled in several threads of one process, as in a Dask worker."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from duelkit.engine.base.formulas import Scope, compile_formula


@pytest.fixture
def eager_thread_switches():
    """Hand over to another thread at every few allocations, and so in the middle of `ast.parse`."""

    def hand_over(phase, info):
        time.sleep(0.001)

    thresholds = gc.get_threshold()
    gc.callbacks.append(hand_over)
    gc.set_threshold(20, 10**6, 10**6)
    yield
    gc.set_threshold(*thresholds)
    gc.callbacks.remove(hand_over)


def at_depth(depth, work):
    """Python's parser notices another thread only when the two stacks differ in depth."""
    return at_depth(depth - 1, work) if depth else work()


def test_formulas_compile_in_many_threads_at_once(eager_thread_switches):
    def value_of(number):
        source = " + ".join([str(number), *["0 * max(1, 2)"] * 20])
        formula = at_depth(number, lambda: compile_formula(source, Scope({}), "here"))
        return formula.run(None)

    numbers = range(1, 25)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(value_of, numbers)) == list(numbers)
