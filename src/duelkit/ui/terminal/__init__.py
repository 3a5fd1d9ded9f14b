"""The terminal front end: numbered menus and whole lines, so it works from a pipe and with a screen reader."""

from duelkit.ui.terminal.controller import LineInput
from duelkit.ui.terminal.view import TerminalView

__all__ = ["LineInput", "TerminalView"]
