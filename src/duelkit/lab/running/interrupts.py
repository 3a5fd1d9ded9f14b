"""Keeps Ctrl-C out of code that cannot take it, and keeps it from being lost in code that swallows it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType

# An entry for each Ctrl-C that the program's own handler has not dealt with. It is a list, and not a flag, because a
# second press may interrupt the handling of the first.
PendingInterrupts = list[int]


@contextmanager
def _intercept_interrupts(*, forward: bool) -> Iterator[PendingInterrupts]:
    """List each Ctrl-C in the block and, if `forward`, pass it on to the program's own handler at once."""
    pending: PendingInterrupts = []
    previous_handler = signal.getsignal(signal.SIGINT)
    # Only the main thread may set a handler, and a program that ignores Ctrl-C or dies of it has none to wrap.
    if threading.current_thread() is not threading.main_thread() or not callable(previous_handler):
        yield pending
        return

    def on_interrupt(signal_number: int, frame: FrameType | None) -> None:
        pending.append(signal_number)
        if forward:
            previous_handler(signal_number, frame)
            pending.pop()  # not reached if the handler raised, as Python's default one does

    try:
        signal.signal(signal.SIGINT, on_interrupt)
        yield pending
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def watch_interrupts() -> AbstractContextManager[PendingInterrupts]:
    """Let Ctrl-C act as usual in a block, but also list it.

    A finaliser, a library or an agent's bare `except` may swallow the `KeyboardInterrupt`. The list lets the caller
    notice that, and raise it again.
    """
    return _intercept_interrupts(forward=True)


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Hold Ctrl-C back until a block ends, and keep it from any process that the block starts.

    A `KeyboardInterrupt` inside a process pool may be swallowed by a fork's hooks, or leave a lock taken for good.
    """
    pending: PendingInterrupts = []
    try:
        with _intercept_interrupts(forward=False) as pending, ExitStack() as cleanup:
            if hasattr(signal, "pthread_sigmask"):  # a spawned process inherits the mask, but not the handler
                previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, previous_mask)
            yield
    finally:
        if pending:
            signal.raise_signal(signal.SIGINT)
