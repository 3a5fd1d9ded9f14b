"""Keeps Ctrl-C out of code that cannot take it, and from being lost in code that drops it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any


@contextmanager
def _listening(pass_on: bool) -> Iterator[list[bool]]:
    """The list gains an entry for each Ctrl-C that the program's own handler has not dealt with."""
    heard: list[bool] = []
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield heard
        return

    def hear(*arguments: Any) -> None:
        heard.append(True)
        if pass_on:
            usual(*arguments)
            heard.pop()

    try:
        signal.signal(signal.SIGINT, hear)
        yield heard
    finally:
        signal.signal(signal.SIGINT, usual)


def interrupts_noted() -> AbstractContextManager[list[bool]]:
    """Ctrl-C acts as ever, but is also listed: a finaliser, a library or a bot's bare `except` may swallow it."""
    return _listening(pass_on=True)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C takes effect when the block ends, and never reaches a process started in it.

    Raised inside a process pool, it may be swallowed by a fork's hooks, or leave a lock taken for good.
    """
    heard: list[bool] = []
    try:
        with _listening(pass_on=False) as heard, ExitStack() as undo:
            if hasattr(signal, "pthread_sigmask"):  # a spawned process inherits the mask, but not the handler
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if heard:
            signal.raise_signal(signal.SIGINT)
