"""The `album` menu: a grid of small cards to look through, and beside it a large view of the selected one."""

from duelkit.support.language import tr
from duelkit.ui.draw.buttons import (
    MenuPage,
    draw_button,
    draw_next_page_button,
    grid_cells,
    page_at_cursor,
    scroll_to_cursor,
)
from duelkit.ui.draw.canvas import INK, MUTED, PAPER, STILL_POSE, WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.menus.common import button_indexes, card_rows
from duelkit.ui.draw.shapes import Box, Dot, Rect
from duelkit.ui.draw.widgets import draw_badges
from duelkit.ui.shell.screens import Item, Menu

_GRID = Rect(28, 100, 776, 484)
_LARGE_VIEW = Rect(826, 96, 430, 610)
_VISIBLE_ROWS = 2
_MAX_FACTS = 6
_TEXT_COLOR = "#2b2440"


def draw_album(canvas: Canvas, menu: Menu) -> None:
    """Draw the grid, a line of text and the buttons under it, and the large view."""
    # Very large buttons take their room from the grid.
    grid = _GRID._replace(h=_GRID.h - max(0, canvas.min_control_size - 80))
    rows = card_rows(menu)
    columns = len(rows[0]) if rows else 1
    page = None
    if canvas.is_touch and len(rows) > _VISIBLE_ROWS:
        page = page_at_cursor(canvas, range(menu.card_count), per_page=_VISIBLE_ROWS * columns)
        visible_rows = [row for row in rows if row.start in page.indexes]
    else:
        visible_rows = scroll_to_cursor(canvas, rows, grid, max_rows=_VISIBLE_ROWS, bar_gap=6)

    _draw_grid(canvas, menu, visible_rows, grid, columns)
    _draw_message(canvas, menu, Rect(grid.x, grid.bottom + 4, grid.w, 32))
    button_height = canvas.min_control_size if canvas.is_touch else 56
    _draw_buttons(canvas, menu, page, Rect(grid.x, grid.bottom + 40, grid.w, button_height))

    item = menu.items[canvas.cursor]
    if item.art:
        _draw_large_card(canvas, item)
    else:
        _draw_description(canvas, item)


def _draw_grid(canvas: Canvas, menu: Menu, rows: list[range], grid: Rect, columns: int) -> None:
    """Draw rows of small cards. If the menu names its rows, each is on a panel with its name at the left."""
    name_width = 150 if menu.row_names else 0
    width = min(186, (grid.w - name_width) // columns)
    height = grid.h // _VISIBLE_ROWS
    left = grid.x + name_width + (grid.w - name_width - columns * width) // 2
    for row, indexes in enumerate(rows):
        top = grid.y + row * height
        if menu.row_names:
            canvas.draw_panel(Rect(grid.x, top + 2, grid.w, height - 2))
            name_box = Rect(grid.x + 16, top + 18, name_width, 150)
            canvas.draw_paragraph(menu.row_names[row], name_box, 23, canvas.look.accent, bold=True)
        for column, index in enumerate(indexes):
            _draw_small_card(canvas, menu, index, Rect(left + column * width, top + 4, width, height - 8))


def _draw_message(canvas: Canvas, menu: Menu, line: Rect) -> None:
    """Write why the selected item is refused, or else the screen's text, or else how to choose by touch."""
    warning = menu.items[canvas.cursor].refusal or canvas.screen.text
    if warning:
        canvas.draw_text(warning, line, 21, WARNING, align="centre", outline=INK)
    elif canvas.is_touch and canvas.cursor < menu.card_count:
        canvas.draw_text(tr("Tap it again to choose"), line, 21, canvas.look.accent, align="centre", outline=INK)


def _draw_buttons(canvas: Canvas, menu: Menu, page: MenuPage | None, area: Rect) -> None:
    """Draw the menu's buttons in a row, after the "More" button if the grid has pages."""
    indexes = button_indexes(menu)
    cell_count = len(indexes) if page is None else len(indexes) + 1
    if cell_count < 3:  # no button is wider than a third of the row
        area = area.inset(area.w * (3 - cell_count) / 6, 0)
    cells = grid_cells(area, columns=cell_count, row_height=area.h)
    if page is not None:
        draw_next_page_button(canvas, page, cells.pop(0))
    for index, cell in zip(indexes, cells, strict=True):
        draw_button(canvas, menu, index, cell if canvas.is_touch else cell.inset(5, 3), centred=True)


def _card_color(canvas: Canvas, item: Item) -> str:
    """Return an item's own colour, or else its first badge's, or else that of a button."""
    if item.color:
        return item.color
    return item.badges[0].color if item.badges else canvas.look.button


def _draw_picture(canvas: Canvas, item: Item, rect: Rect, size: float, pose: str) -> None:
    """Draw an item's art on a disc of its card's colour."""
    color = _card_color(canvas, item)
    disc_radius = round(min(rect.w, rect.h) * 0.46)
    canvas.add(Box(rect, mix_colors(color, INK, 0.45), radius=8))
    canvas.add(Dot(rect.centre_x, rect.centre_y, disc_radius, mix_colors(color, WHITE, 0.25)))
    feet_y = rect.centre_y + size * 0.35
    canvas.draw_sprite(item.art, rect.centre_x, feet_y, size, pose, alpha=0.5 if item.refusal else 1)


def _draw_small_card(canvas: Canvas, menu: Menu, index: int, cell: Rect) -> None:
    """Draw one card of the grid. An item with no art is an empty slot, and shows a plus sign."""
    item = menu.items[index]
    look = canvas.look
    is_selected = index == canvas.cursor
    canvas.add_target(cell, index)
    card = cell.inset(4, 6)._replace(y=cell.y if is_selected else cell.y + 8)
    if is_selected:
        canvas.add(Box(card.inset(-4), look.accent, radius=15))
    if not item.art:
        canvas.add(Box(card, look.panel, radius=12, edge=mix_colors(look.panel, WHITE, 0.35), edge_width=2))
        canvas.draw_text("+", card, 56, MUTED, align="centre")
        return

    color = _card_color(canvas, item)
    canvas.add(Box(card, PAPER, radius=12, edge=color, edge_width=4))
    picture = card.inset(7).strip(0, card.h - 72)
    size = min(picture.h * 1.1, picture.w * 1.3)
    _draw_picture(canvas, item, picture, size, "idle" if is_selected else STILL_POSE)
    if item.emblem:
        canvas.draw_icon(item.emblem, picture.x + 17, picture.y + 32, 62)

    caption = Rect(picture.x, picture.bottom + 3, picture.w, 56)
    canvas.draw_text(item.label, caption.strip(0, 29), 20, _TEXT_COLOR, align="centre", may_enlarge=False)
    canvas.draw_text(
        item.note, caption.strip(29, 24), 17, mix_colors(_TEXT_COLOR, color, 0.4), align="centre", may_enlarge=False
    )


def _draw_large_card(canvas: Canvas, item: Item) -> None:
    """Draw the selected card in full: its name, its picture and facts, its badges, and its text."""
    inner = _LARGE_VIEW.inset(18, 14)
    canvas.add(Box(_LARGE_VIEW, PAPER, radius=22, edge=_card_color(canvas, item), edge_width=8))
    canvas.draw_text(item.label, Rect(inner.x, inner.y, inner.w - 60, 40), 30, _TEXT_COLOR)

    picture_row = inner.strip(44, 150 if item.sections else 230)
    picture = picture_row._replace(w=150) if item.facts else picture_row
    _draw_picture(canvas, item, picture, picture.h * 1.15, "idle")
    if item.emblem:
        canvas.draw_icon(item.emblem, inner.right - 26, inner.y + 44, 92)
    for row, (label, value) in enumerate(item.facts[:_MAX_FACTS]):
        line = Rect(picture_row.x + 162, picture_row.y + 6 + 24 * row, picture_row.w - 166, 24)
        value_width = canvas.draw_text(value, line, 19, _TEXT_COLOR, align="right", may_enlarge=False)
        canvas.draw_text(
            label, line._replace(w=line.w - value_width - 6), 18, _TEXT_COLOR, bold=False, may_enlarge=False
        )

    top = picture_row.bottom - inner.y + 8
    top += draw_badges(canvas, item.badges, inner.strip(top, 24), height=24) + 2
    if item.sections:
        _draw_sections(canvas, item, inner.below(top))
    else:
        canvas.draw_paragraph("\n".join(item.detail), inner.below(top + 8), 23, _TEXT_COLOR)


def _draw_sections(canvas: Canvas, item: Item, box: Rect) -> None:
    """Write the sections of a large card, each of which is a heading and a short paragraph."""
    heading_color = mix_colors(_card_color(canvas, item), INK, 0.45)
    height = min(78, box.h / len(item.sections))
    for row, (heading, text) in enumerate(item.sections):
        section = box.strip(row * height, height)
        canvas.draw_text(heading, section.strip(0, 23), 19, heading_color, may_enlarge=False)
        canvas.draw_paragraph(text, section.below(22), 18, _TEXT_COLOR)


def _draw_description(canvas: Canvas, item: Item) -> None:
    """Fill the large view for an item that has no card to show, such as a button."""
    canvas.draw_panel(_LARGE_VIEW, radius=22)
    inner = _LARGE_VIEW.inset(28, 24)
    canvas.draw_text(item.label, inner.strip(0, 44), 30, canvas.look.accent)
    canvas.draw_paragraph("\n".join(item.detail), inner.below(54), 22, WHITE)
