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

_PAUSE_SECONDS = {"slow": 1.0, "normal": 0.45, "fast": 0.2, "instant": 0}
_LONGEST_LINE = 1_000_000
_TICK_SECONDS = 0.15


class LineInput(Controller):
    """Reads a line whenever the screen asks something. Between messages it pauses, if a person is watching."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdin
        self.watched = self.stream is not None and self.stream.isatty() and sys.stdout.isatty()

    def _listen(self) -> Command:
        line = self.stream.readline(_LONGEST_LINE) if self.stream else ""
        return Entered(line) if line else Quit()

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        screen = snapshot.screen
        try:
            if screen.menu or screen.entry or screen.insists:
                return [self._listen()]
            if self.watched:
                time.sleep(_PAUSE_SECONDS[snapshot.settings.text_speed])
        except KeyboardInterrupt:
            return [Quit()]
        return [Skip()]


class TickingLineInput(LineInput):
    """Time passes while it waits for a line, for a model that has something to keep an eye on."""

    _lines: SimpleQueue[bytes] | None = None

    def _listen(self) -> Command:
        if self._lines is None:
            try:
                raw = io.FileIO(self.stream.fileno(), closefd=False)  # a buffered one cannot be left blocked at exit
            except (OSError, AttributeError):
                return super()._listen()
            self._lines = lines = SimpleQueue[bytes]()
            threading.Thread(target=lambda: lines.put(raw.readline(_LONGEST_LINE)), daemon=True).start()
        try:
            line, self._lines = self._lines.get(timeout=_TICK_SECONDS), None
        except Empty:
            return Tick(_TICK_SECONDS)
        return Entered(line.decode(errors="replace")) if line else Quit()
