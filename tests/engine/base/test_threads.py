"""Formulas can be compiled in several threads of one process, as in a Dask worker."""

import ast
import gc
import inspect
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from duelkit.engine.base.formula_compiler import compile_formula
from duelkit.engine.base.formulas import Scope


def run_formula(source):
    """Compile a formula that uses no names, and return its value."""
    return compile_formula(source, Scope({}), "here").run(None)


@contextmanager
def interrupting_the_parser(interruption):
    """Inside the block, call `interruption` in the middle of `ast.parse`.

    It is called from a garbage collection, which is where Python lets another thread in.
    """

    def on_collection(phase, info):
        interrupted_frame = inspect.currentframe().f_back
        if interrupted_frame.f_code is ast.parse.__code__:
            interruption()

    thresholds = gc.get_threshold()
    gc.callbacks.append(on_collection)
    gc.set_threshold(20)  # so low that parsing a long formula is sure to set off a collection
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(on_collection)


def test_a_thread_can_compile_a_formula_while_another_is_parsing_one():
    other_compilations = []

    def let_another_thread_compile():
        if not other_compilations:
            other_compilations.append(threads.submit(run_formula, "1234 + 4321"))
            wait(other_compilations, timeout=0.2)  # it cannot finish yet if it is rightly kept waiting

    with ThreadPoolExecutor(1) as threads, interrupting_the_parser(let_another_thread_compile):
        assert run_formula(" + ".join(["max(1, 2)"] * 30)) == 60
    assert [future.result() for future in other_compilations] == [5555]
