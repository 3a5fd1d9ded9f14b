"""Keeps Ctrl-C out of code that cannot take it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C takes effect when the block ends, and never reaches a process started in it.

    Raised inside a process pool, it may be swallowed by a fork's hooks, or leave a lock taken for good.
    """
    heard: list[int] = []
    try:
        with ExitStack() as undo:
            if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT)):
                usual = signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
                undo.callback(signal.signal, signal.SIGINT, usual)
            if hasattr(signal, "pthread_sigmask"):  # a spawned process inherits the mask, but not the handler
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if heard:
            signal.raise_signal(signal.SIGINT)
