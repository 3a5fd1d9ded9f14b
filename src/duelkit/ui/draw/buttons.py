"""Buttons, and the two ways to show part of a long menu: scrolling for keys and a mouse, and pages for touch."""

import math
from typing import NamedTuple

from duelkit.support.language import tr
from duelkit.ui.draw.canvas import INK, MUTED, WHITE, Canvas, mix_colors
from duelkit.ui.draw.shapes import Box, Rect
from duelkit.ui.draw.widgets import draw_arrow
from duelkit.ui.shell.commands import Command, Point
from duelkit.ui.shell.screens import Item, Menu

_NUMBER_KEYS = 9  # the keys 1 to 9 pick a menu's first items
_CORNER_RADIUS = 11


def _button_color(canvas: Canvas, item: Item, *, is_selected: bool) -> str:
    """Return a button's colour: duller for a way back, much duller if it is refused, and lighter under the cursor."""
    look = canvas.look
    if item.color:
        color = item.color
    elif item.value is None:
        color = mix_colors(look.button, look.panel, 0.45)
    else:
        color = look.button
    if item.refusal:
        return mix_colors(color, look.panel, 0.7)
    if is_selected:
        return mix_colors(color, WHITE, 0.1)
    return color


def _draw_button_text(canvas: Canvas, item: Item, face: Rect, color: str, *, is_selected: bool, centred: bool) -> None:
    """Write an item's label, with its note to the right, or below it if the button is too narrow for both."""
    indent = 14 if canvas.is_touch else 34
    inner = Rect(face.x + indent, face.y, face.w - indent - 12, face.h)
    note = f"< {item.note} >" if item.adjustable and is_selected else item.note

    min_width_for_one_line = 330 if canvas.is_touch else 250
    if note and face.w < min_width_for_one_line:
        canvas.draw_text(item.label, inner.strip(1, face.h * 0.56), 29 if canvas.is_touch else 19, color)
        canvas.draw_text(note, inner.strip(face.h * 0.54, face.h * 0.4), 14, color, bold=False)
        return

    note_box = Rect(inner.x + inner.w * 0.4, inner.y, inner.w * 0.6, inner.h)
    note_width = canvas.draw_text(note, note_box, 18, color, align="right")
    full_size = 29 if canvas.is_touch else 24
    size = full_size if face.h > 46 else 22
    if centred:
        canvas.draw_text(item.label, face.inset(indent, 0), size, color, align="centre")
    else:
        gap = 8 if note else 0
        canvas.draw_text(item.label, inner._replace(w=inner.w - note_width - gap), size, color)


def draw_button(canvas: Canvas, menu: Menu, index: int, rect: Rect, *, centred: bool = False) -> None:
    """Draw a menu's item as a button that can be pointed at anywhere in `rect`."""
    item = menu.items[index]
    look = canvas.look
    is_selected = index == canvas.cursor
    color = _button_color(canvas, item, is_selected=is_selected)
    canvas.add_target(rect, index)

    # On a touch screen the targets have no gaps between them, so the gap is drawn inside each.
    face = rect.inset(5, 6) if canvas.is_touch else rect
    shadow = face._replace(y=face.y + 3)
    canvas.add(Box(shadow, mix_colors(look.panel, "#000000", 0.55), _CORNER_RADIUS))
    if is_selected:
        canvas.add(Box(face, color, _CORNER_RADIUS, edge=look.accent, edge_width=3))
    else:
        canvas.add(Box(face, color, _CORNER_RADIUS))

    # The left margin shows the cursor, or else the number key that picks the item.
    if not canvas.is_touch:
        if is_selected:
            draw_arrow(canvas, face.x + 25 + canvas.oscillate(amplitude=2, speed=7), face.centre_y, 13, look.accent)
        elif index < _NUMBER_KEYS and not centred:
            margin = Rect(face.x + 8, face.y, 20, face.h)
            canvas.draw_text(str(index + 1), margin, 15, mix_colors(color, WHITE, 0.55), align="centre")

    text_color = mix_colors(MUTED, color, 0.35) if item.refusal else WHITE
    _draw_button_text(canvas, item, face, text_color, is_selected=is_selected, centred=centred)


def draw_control(canvas: Canvas, label: str, command: Command, rect: Rect, color: str = "") -> None:
    """Draw a button that is not an item of the menu, and that sends `command` when it is pressed."""
    canvas.controls.append((rect, label, command))
    face = rect.inset(4, 5)
    panel_color = canvas.look.panel
    canvas.add(Box(face, color or panel_color, radius=14, edge=mix_colors(panel_color, WHITE, 0.5), edge_width=2))
    canvas.draw_text(label, face.inset(8, 0), 26, align="centre")


def grid_cells(area: Rect, *, columns: int, row_height: float) -> list[Rect]:
    """Divide an area into cells, row by row. There are no gaps, so that every touch lands on a cell."""
    cells = []
    for row in range(int(area.h // row_height)):
        for column in range(columns):
            width = area.w // columns
            cells.append(Rect(area.x + column * width, area.y + row * row_height, width, row_height))
    return cells


def draw_scroll_bar(canvas: Canvas, track: Rect, *, start: float, share: float) -> None:
    """Draw a vertical scroll bar. `start` is the share of the content above the view, and `share` is that in view."""
    thumb_height = max(16, round(track.h * share))
    thumb_top = min(track.h - thumb_height, round(track.h * start))
    canvas.add(Box(track, INK, radius=3))
    canvas.add(Box(track.strip(thumb_top, thumb_height), canvas.look.accent, radius=3))


def scroll_to_cursor(canvas: Canvas, rows: list[range], area: Rect, *, max_rows: int, bar_gap: float) -> list[range]:
    """Return the rows of a menu that are in view. If some are not, draw a scroll bar `bar_gap` to the right of `area`.

    The view moves by whole pages, so that an item never slides away from under the mouse.
    """
    if len(rows) <= max_rows:
        return rows
    cursor_row = next((number for number, row in enumerate(rows) if canvas.cursor in row), len(rows) - 1)
    first = min(cursor_row // max_rows * max_rows, len(rows) - max_rows)
    track = Rect(area.right + bar_gap, area.y, 6, area.h)
    draw_scroll_bar(canvas, track, start=first / len(rows), share=max_rows / len(rows))
    return rows[first : first + max_rows]


class MenuPage(NamedTuple):
    """One page of a menu that has too many items to show at once."""

    indexes: range  # of the items on it
    number: int  # from 1
    page_count: int
    next_index: int  # of the first item on the next page, which after the last page is the first again


def page_at_cursor(canvas: Canvas, indexes: range, *, per_page: int) -> MenuPage:
    """Split some of a menu's items into pages, and return the page that has the cursor, or is nearest to it."""
    position = min(max(0, canvas.cursor - indexes.start), len(indexes) - 1)
    pages_before = position // per_page
    start = pages_before * per_page
    end = start + per_page
    return MenuPage(
        indexes=indexes[start:end],
        number=pages_before + 1,
        page_count=math.ceil(len(indexes) / per_page),
        next_index=indexes[end] if end < len(indexes) else indexes.start,
    )


def draw_next_page_button(canvas: Canvas, page: MenuPage, rect: Rect) -> None:
    """Draw the "More" button, which turns the page by moving the cursor to the next page's first item."""
    label = tr("More ({page}/{pages})", page=page.number, pages=page.page_count)
    draw_control(canvas, label, Point(page.next_index), rect)


def paginate(canvas: Canvas, indexes: range, cells: list[Rect]) -> range:
    """Return the items to show in these cells. If not all of them fit, the last cell gets the "More" button."""
    if len(indexes) <= len(cells):
        return indexes
    page = page_at_cursor(canvas, indexes, per_page=len(cells) - 1)
    draw_next_page_button(canvas, page, cells[-1])
    return page.indexes


def draw_touch_grid(canvas: Canvas, menu: Menu, area: Rect, *, columns: int, centred: bool = False) -> None:
    """Draw a whole menu as a grid of buttons that are large enough for a finger, in pages if it does not fit."""
    cells = grid_cells(area, columns=columns, row_height=canvas.min_control_size)
    shown = paginate(canvas, range(len(menu.items)), cells)
    for index, cell in zip(shown, cells, strict=False):
        draw_button(canvas, menu, index, cell, centred=centred)
