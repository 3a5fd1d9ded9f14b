"""Protects a screen that came up by itself from a press that was meant for the screen before it."""

from duelkit.ui.shell.commands import Command, Key, Point, Typed

GUARD_SECONDS = 0.45


class InputGuard:
    """Blocks answers for a moment after a screen appears. Times are by the model's clock.

    Moving the cursor shows that the player has seen the new screen, and lifts the guard early. After a live screen
    the guard is stricter, because the player may still be hammering keys: each answer starts the wait again, and
    early moves are blocked too.
    """

    def __init__(self, now: float, *, follows_live_screen: bool) -> None:
        self._ends_at = now + GUARD_SECONDS
        self._follows_live_screen = follows_live_screen

    def intercept(self, command: Command, *, now: float, screen_age: float) -> bool:
        """Take note of a command, and return whether the model should drop it."""
        if now >= self._ends_at:
            return False
        if _is_answer(command):
            if self._follows_live_screen:
                self._ends_at = now + GUARD_SECONDS
            return True
        if not isinstance(command, Key):
            return False
        if self._follows_live_screen and screen_age <= GUARD_SECONDS:
            return True
        self._ends_at = now
        return False


def _is_answer(command: Command) -> bool:
    """Whether the command could choose something, or dismiss the screen."""
    if isinstance(command, Point):
        return command.pick
    return isinstance(command, Typed) or command in (Key.CONFIRM, Key.BACK)
