"""Makes text fit a width, by shrinking it, cutting it short or wrapping it.

The same texts are fitted in every frame, and measuring them is slow, so the results are cached.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from duelkit.engine.base.schema import CONTROL_CHARACTERS

TextMeasurer = Callable[[str, int, bool], float]
"""Gives the width of a text, from the text, its size and whether it is bold. Each back end supplies its own."""

MIN_TEXT_SIZE = 12
# Nothing longer could fit on the screen, so longer texts are cut before any time is spent on measuring them.
_MAX_LINE_LENGTH = 400
_MAX_PARAGRAPH_LENGTH = 4000
_ELLIPSIS = "…"


class FittedLine(NamedTuple):
    """A line of text as it is to be drawn, with the width that it then has."""

    text: str
    size: int
    width: float


def _count_fitting_letters(measure: TextMeasurer, text: str, size: int, bold: bool, width: float, suffix: str) -> int:
    """Find, by binary search, the longest start of `text` that fits in `width` with `suffix` added to it."""
    low = 0
    high = min(len(text), _MAX_LINE_LENGTH)
    while low < high:
        middle = (low + high + 1) // 2
        if measure(text[:middle] + suffix, size, bold) <= width:
            low = middle
        else:
            high = middle - 1
    return low


@lru_cache(maxsize=2048)
def fit_line(measure: TextMeasurer, text: str, size: int, bold: bool, width: float) -> FittedLine:
    """Fit a text on one line: shrink it by up to a third, and if that is not enough, cut it short with an ellipsis."""
    text = CONTROL_CHARACTERS.sub("?", text[:_MAX_LINE_LENGTH]).replace("\n", " ")
    min_size = max(min(size, MIN_TEXT_SIZE), size * 2 // 3)

    # Width is nearly proportional to size, so start from an estimate and then step down.
    full_width = measure(text, size, bold)
    if full_width > max(0, width):
        size = max(min_size, int(size * width / full_width))
    while size > min_size and measure(text, size, bold) > width:
        size -= 1

    if measure(text, size, bold) > width:
        letters = _count_fitting_letters(measure, text, size, bold, width, suffix=_ELLIPSIS)
        text = text[:letters].rstrip() + _ELLIPSIS if letters else ""
    return FittedLine(text, size, measure(text, size, bold))


@lru_cache(maxsize=1024)
def wrap_text(measure: TextMeasurer, text: str, size: int, bold: bool, width: float) -> tuple[str, ...]:
    """Break a text into lines no wider than `width`: at newlines, at spaces, and inside a word only if it must."""
    lines = []
    for rest in text[:_MAX_PARAGRAPH_LENGTH].split("\n"):
        while measure(rest[:_MAX_LINE_LENGTH], size, bold) > width:
            letters = max(1, _count_fitting_letters(measure, rest, size, bold, width, suffix=""))
            last_space = rest.rfind(" ", 0, letters + 1)
            can_break_at_space = last_space > 0 and rest[:last_space].strip()
            end = last_space if can_break_at_space else letters
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        lines.append(rest)
    return tuple(lines)
