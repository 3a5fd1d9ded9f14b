"""A page of long text that scrolls, such as the help or the battle's log."""

from typing import NamedTuple

from duelkit.support.language import tr
from duelkit.ui.draw.buttons import draw_scroll_bar
from duelkit.ui.draw.canvas import DETAIL, INK, LINE_HEIGHT, MUTED, WHITE, Canvas
from duelkit.ui.draw.shapes import Rect
from duelkit.ui.draw.text_fitting import wrap_text

_PANEL = Rect(90, 104, 1100, 560)
_TEXT_AREA = _PANEL.inset(34, 22)


class _Line(NamedTuple):
    """One line on the screen, after wrapping."""

    text: str
    is_detail: bool  # its entry is indented, as the sums under a line of the log are


def _wrap_entries(canvas: Canvas, entries: tuple[str, ...], size: int) -> list[_Line]:
    """Break a page's entries into lines that fit the panel. Empty entries are left out."""
    lines = []
    for entry in filter(None, entries):
        for text in wrap_text(canvas.measure, entry, size, bold=False, width=_TEXT_AREA.w):
            lines.append(_Line(text, is_detail=entry.startswith(" ")))
    return lines


def draw_text_page(canvas: Canvas) -> None:
    """Draw the part of the screen's page that is in view.

    The cursor counts the entries that have been scrolled past: from the top, or from the bottom for a page that is read
    from its end.
    """
    screen = canvas.screen
    size = max(22, canvas.legible_size)
    line_height = size * LINE_HEIGHT * 1.15
    max_lines = int(_TEXT_AREA.h // line_height)
    if screen.opens_at_end:
        end = len(screen.page) - canvas.cursor
        start = max(0, end - max_lines)
    else:
        start = canvas.cursor
        end = start + max_lines
    entries = screen.page[start:end]
    lines = _wrap_entries(canvas, entries, size)
    visible_lines = lines[-max_lines:] if screen.opens_at_end else lines[:max_lines]

    canvas.draw_panel(_PANEL, radius=20)
    for row, line in enumerate(visible_lines):
        box = _TEXT_AREA.strip(row * line_height, line_height)
        if line.is_detail:
            canvas.draw_text(line.text, box, 18, DETAIL, bold=False)
        else:
            canvas.draw_text(line.text, box, size, WHITE, bold=False)

    if len(lines) > max_lines or len(entries) < len(screen.page):
        track = Rect(_PANEL.right - 18, _TEXT_AREA.y, 6, _TEXT_AREA.h)
        draw_scroll_bar(canvas, track, start=start / len(screen.page), share=min(1, max_lines / len(screen.page)))
    hint = tr("Swipe to scroll · Tap to close") if canvas.is_touch else tr("Up and Down scroll · Enter closes")
    canvas.draw_text(hint, Rect(90, 672, 1100, 32), 19, MUTED, align="centre", outline=INK)
