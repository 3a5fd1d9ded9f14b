import sys
import time
from collections.abc import Iterable
from typing import TextIO

from duelkit.ui.commands import Command, Entered, Quit, Skip
from duelkit.ui.interfaces import Controller
from duelkit.ui.screens import Snapshot

_PAUSE_SECONDS = {"slow": 1.0, "normal": 0.45, "fast": 0.2, "instant": 0}
_LONGEST_LINE = 1_000_000


class LineInput(Controller):
    """Reads a line whenever the screen asks something. Between messages it pauses, if a person is watching."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdin
        self.watched = self.stream is not None and self.stream.isatty() and sys.stdout.isatty()

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        screen = snapshot.screen
        try:
            if screen.menu or screen.entry or screen.insists:
                line = self.stream.readline(_LONGEST_LINE) if self.stream else ""
                return [Entered(line) if line else Quit()]
            if self.watched:
                time.sleep(_PAUSE_SECONDS[snapshot.settings.text_speed])
        except KeyboardInterrupt:
            return [Quit()]
        return [Skip()]
