"""Terminal output in which text from a pack or a player stays text, and never becomes markup or an escape code."""

from typing import Any

from rich.console import Console
from rich.text import Text

from duelkit.engine.base.schema import CONTROL_CHARACTERS

_PIPE_COLUMNS = 240  # a pipe has no width, and whoever reads it wants each message on one line


def safe_text(text: object, style: str = "") -> Text:
    """Wrap untrusted text for printing, with each control character replaced by a question mark."""
    return Text(CONTROL_CHARACTERS.sub("?", str(text)), style)


def make_console(**options: Any) -> Console:
    """Create a Rich console that interprets nothing in what it prints. The options are passed on to Rich."""
    console = Console(markup=False, highlight=False, emoji=False, **options)
    if not console.is_terminal:
        console.width = _PIPE_COLUMNS
    return console
