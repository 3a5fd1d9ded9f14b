"""Formulas can be compiled in several threads of one process, as in a Dask worker."""

import ast
import gc
import inspect
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from duelkit.engine.base.formulas import Scope, compile_formula


def value_of(source):
    return compile_formula(source, Scope({}), "here").run(None)


@contextmanager
def interrupting_the_parser(interruption):
    """Call this from inside `ast.parse`. A collection of garbage is where Python lets another thread in."""

    def on_collection(phase, info):
        if inspect.currentframe().f_back.f_code is ast.parse.__code__:
            interruption()

    thresholds = gc.get_threshold()
    gc.callbacks.append(on_collection)
    gc.set_threshold(20)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(on_collection)


def test_a_thread_can_compile_a_formula_while_another_is_parsing_one():
    others = []

    def let_another_thread_compile():
        if not others:
            others.append(threads.submit(value_of, "1234 + 4321"))
            wait(others, timeout=0.2)

    with ThreadPoolExecutor(1) as threads, interrupting_the_parser(let_another_thread_compile):
        assert value_of(" + ".join(["max(1, 2)"] * 30)) == 60
    assert [other.result() for other in others] == [5555]
