"""Output in which text from a pack or a player stays text."""

from typing import Any

from rich.console import Console
from rich.text import Text

from duelkit.engine.base.schema import CONTROL_CHARACTERS


def plain(text: object, style: str = "") -> Text:
    return Text(CONTROL_CHARACTERS.sub("?", str(text)), style)


def make_console(**options: Any) -> Console:
    console = Console(markup=False, highlight=False, emoji=False, **options)
    if not console.is_terminal:
        console.width = 240  # a pipe has no width, and a reader wants each message on one line
    return console
