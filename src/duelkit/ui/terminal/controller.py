"""The terminal's controllers, which read the player's answers a line at a time."""

import io
import sys
import threading
import time
from collections.abc import Iterable
from queue import Empty, SimpleQueue
from typing import TextIO

from duelkit.ui.shell.commands import Command, Entered, Quit, Skip, Tick
from duelkit.ui.shell.interfaces import Controller
from duelkit.ui.shell.screens import Snapshot

_PAUSE_SECONDS = {"slow": 1.0, "normal": 0.45, "fast": 0.2, "instant": 0}  # between messages, by text speed
_MAX_LINE_LENGTH = 1_000_000
_TICK_SECONDS = 0.15


class LineInput(Controller):
    """Reads a line whenever the screen asks something. Between messages it pauses, if a person is watching."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdin  # which is None if the program was started with its input closed
        self._is_interactive = self.stream is not None and self.stream.isatty() and sys.stdout.isatty()

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        screen = snapshot.screen
        try:
            if screen.menu or screen.entry or screen.waits_in_terminal:
                return [self._read_command()]
            if self._is_interactive:
                time.sleep(_PAUSE_SECONDS[snapshot.settings.text_speed])
        except KeyboardInterrupt:
            return [Quit()]
        return [Skip()]

    def _read_command(self) -> Command:
        """Wait for a line. The end of the input quits the game."""
        line = self.stream.readline(_MAX_LINE_LENGTH) if self.stream else ""
        return Entered(line) if line else Quit()


class TickingLineInput(LineInput):
    """A `LineInput` that sends ticks while it waits for a line, so that the model can watch for changed files."""

    def __init__(self, stream: TextIO | None = None) -> None:
        super().__init__(stream)
        self._pending_line: SimpleQueue[bytes] | None = None  # set while a thread is waiting for a line

    def _read_command(self) -> Command:
        """Wait a moment for a line, and return a tick if none has come."""
        if self._pending_line is None:
            try:
                self._pending_line = _read_line_in_background(self.stream)
            except (OSError, AttributeError):  # the stream is missing, or is not a real file
                return super()._read_command()
        try:
            line = self._pending_line.get(timeout=_TICK_SECONDS)
        except Empty:
            return Tick(_TICK_SECONDS)
        self._pending_line = None
        return Entered(line.decode(errors="replace")) if line else Quit()


def _read_line_in_background(stream: TextIO) -> SimpleQueue[bytes]:
    """Start a thread that reads one line, and return the queue in which it will put that line."""
    # The file is unbuffered, because Python cannot exit while a thread is blocked on a buffered one.
    file = io.FileIO(stream.fileno(), closefd=False)
    result: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=lambda: result.put(file.readline(_MAX_LINE_LENGTH)), daemon=True).start()
    return result
