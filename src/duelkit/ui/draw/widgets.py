"""Small parts that many screens share: health bars, badges, arrows and the bottom bar."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from duelkit.ui.draw.canvas import AMBER, GREEN, INK, RED, WHITE, Canvas, mix_colors
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Box, Polygon, Rect
from duelkit.ui.narration.badges import Badge

_EMPTY_BAR_COLOR = "#0b0818"
_LOST_HEALTH_COLOR = "#fff0e8"
_BADGE_GAP = 4
_BADGE_ROW_GAP = 3
_OVERFLOW_BADGE_WIDTH = 30  # of the "+2" that counts the badges for which there is no room


def draw_bottom_bar(canvas: Canvas) -> Rect:
    """Draw the empty bar that holds text and menus at the bottom of the screen, and return its rectangle."""
    bar = Rect(0, canvas.bar_top, WIDTH, HEIGHT - canvas.bar_top)
    canvas.add(Box(bar, canvas.look.panel))
    canvas.add(Box(bar.strip(0, 3), mix_colors(canvas.look.panel, canvas.look.accent, 0.5)))
    return bar


def _health_color(share: float) -> str:
    if share > 0.5:
        return GREEN
    if share > 0.2:
        return AMBER
    return RED


def _fill_bar(canvas: Canvas, rect: Rect, share: float, color: str) -> None:
    """Fill a share of a bar from the left. Any share above nothing shows at least a sliver."""
    if share > 0:
        width = round(max(rect.h, rect.w * min(share, 1)))
        canvas.add(Box(rect._replace(w=width), color, radius=rect.h / 2))


def draw_health_bar(canvas: Canvas, rect: Rect, share: float, trail: float = 0) -> None:
    """Draw a bar filled to `share`, from 0 to 1. Health that was just lost shows as a pale stretch up to `trail`."""
    radius = rect.h / 2
    color = _health_color(share)
    canvas.add(Box(rect, _EMPTY_BAR_COLOR, radius))
    if trail > share:
        _fill_bar(canvas, rect, trail, _LOST_HEALTH_COLOR)
    _fill_bar(canvas, rect, share, color)

    has_room_for_gloss = share * rect.w > 2 * rect.h and rect.h >= 12
    if has_room_for_gloss:
        gloss = Rect(rect.x + radius, rect.y + 3, round(rect.w * min(share, 1) - rect.h), 3)
        canvas.add(Box(gloss, mix_colors(color, WHITE, 0.55), radius=1))


class _SizedBadge(NamedTuple):
    """A badge, with the width of the pill that it is drawn in."""

    badge: Badge
    width: float


def _row_width(row: list[_SizedBadge]) -> float:
    """Return the width of a row of badges, counting a gap after each."""
    return sum(sized.width + _BADGE_GAP for sized in row)


def _take_row(waiting: deque[_SizedBadge], width: float, *, is_last_row: bool) -> list[_SizedBadge]:
    """Take as many badges as fit in one row, and at least one. The last row ends with a count of any left over."""
    row = [waiting.popleft()]
    while waiting:
        room = width - _row_width(row)
        if is_last_row and len(waiting) > 1:
            room -= _OVERFLOW_BADGE_WIDTH + _BADGE_GAP
        if waiting[0].width > room:
            break
        row.append(waiting.popleft())
    if is_last_row and waiting:
        row.append(_SizedBadge(Badge(f"+{len(waiting)}"), _OVERFLOW_BADGE_WIDTH))
    return row


def draw_badges(canvas: Canvas, badges: Iterable[Badge], box: Rect, height: int, *, centred: bool = False) -> float:
    """Draw badges as rows of coloured pills of this height, and return the height that the rows take."""
    text_size = int(height * (0.74 if canvas.is_touch else 0.62))
    waiting: deque[_SizedBadge] = deque()
    for badge in badges:
        full_width = round(canvas.text_width(badge.text, text_size)) + 16
        waiting.append(_SizedBadge(badge, min(box.w - 40, full_width)))

    top = 0
    while waiting and top + height <= box.h:
        row = _take_row(waiting, box.w, is_last_row=top + 2 * height + _BADGE_ROW_GAP > box.h)
        x = box.x
        if centred:
            x += round((box.w - _row_width(row) + _BADGE_GAP) / 2)
        for badge, width in row:
            pill = Rect(x, box.y + top, width, height)
            canvas.add(
                Box(pill, badge.color, radius=height / 2, edge=mix_colors(badge.color, WHITE, 0.3), edge_width=1)
            )
            canvas.draw_text(badge.text, pill.inset(3, 0), text_size, align="centre", may_enlarge=False)
            x += width + _BADGE_GAP
        top += height + _BADGE_ROW_GAP
    return top


def _triangle(x: float, y: float, length: float, color: str, *, overshoot: float, down: bool) -> Polygon:
    """Return a triangle that points right or down, with its tip `overshoot` beyond `x`, `y`."""
    base = overshoot - length - overshoot / 4
    half_width = length * 0.62
    if down:
        return Polygon(((x, y + overshoot), (x - half_width, y + base), (x + half_width, y + base)), color)
    return Polygon(((x + overshoot, y), (x + base, y - half_width), (x + base, y + half_width)), color)


def draw_arrow(canvas: Canvas, x: float, y: float, size: float, color: str, *, down: bool = False) -> None:
    """Draw a triangle with a dark outline and its tip at `x`, `y`. It points right, or down."""
    canvas.add(_triangle(x, y, size + 5, INK, overshoot=3.5, down=down))
    canvas.add(_triangle(x, y, size, color, overshoot=0, down=down))
