"""What several styles of menu share: the texts that describe an item, and the ways to show them."""

from collections.abc import Iterable

from duelkit.ui.draw.buttons import draw_button, grid_cells
from duelkit.ui.draw.canvas import INK, MUTED, WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.shapes import Box, Rect
from duelkit.ui.draw.widgets import draw_bottom_bar
from duelkit.ui.shell.screens import Item, Menu

_FACT_COLUMN_GAP = 26


def join_lines(lines: Iterable[str]) -> str:
    """Join texts with newlines, leaving out the empty ones."""
    return "\n".join(line for line in lines if line)


def button_indexes(menu: Menu) -> range:
    """Return the indexes of the items that follow a menu's pictures, and are drawn as plain buttons."""
    return range(menu.card_count, len(menu.items))


def card_rows(menu: Menu) -> list[range]:
    """Return the rows of a menu that hold its pictures, as ranges of item indexes."""
    return [row for row in menu.rows if row.start < menu.card_count]


def needs_two_taps(menu: Menu, item: Item) -> bool:
    """Return whether a first tap only moves the cursor to an item, and a second chooses it.

    That is so in an album, in a list and on a map, where only the item under the cursor is described.
    """
    if menu.style == "album":
        return bool(item.art)
    if item.landmark_index is not None:
        return True
    return menu.style == "list" and item.value is not None and not item.adjustable


def draw_facts(canvas: Canvas, facts: tuple[tuple[str, str], ...], box: Rect, size: int, *, columns: int = 1) -> None:
    """Draw pairs of a label and a value as a table, row by row. Those that do not fit in the box are left out."""
    size = max(size, min(canvas.legible_size, 24))
    row_height = size * (1.25 if canvas.is_touch else 1.5)
    column_width = (box.w - _FACT_COLUMN_GAP * (columns - 1)) / columns
    max_facts = int(box.h // row_height) * columns
    for index, (label, value) in enumerate(facts[:max_facts]):
        width = column_width
        if columns > 1:  # or a value would be nearer to the next label than to its own
            needed_width = canvas.text_width(label, size, bold=False) + canvas.text_width(value, size) + 14
            width = min(column_width, needed_width)
        row, column = divmod(index, columns)
        cell = Rect(box.x + column * (column_width + _FACT_COLUMN_GAP), box.y + row * row_height, width, row_height)

        max_value_width = min(cell.w, column_width * 0.55)
        value_box = cell._replace(x=cell.right - max_value_width, w=max_value_width)
        value_width = canvas.draw_text(value, value_box, size, canvas.look.accent, align="right")
        canvas.draw_text(label, cell._replace(w=cell.w - value_width - 6), size, MUTED, bold=False)


def draw_name_sign(canvas: Canvas, name: str, rect: Rect, *, is_selected: bool) -> None:
    """Draw the sign that names something in a scene. The selected one is lit in the accent colour."""
    look = canvas.look
    if is_selected:
        canvas.add(Box(rect, look.accent, radius=12, edge=INK, edge_width=2))
    else:
        canvas.add(Box(rect, look.panel, radius=12, edge=mix_colors(look.panel, WHITE, 0.4), edge_width=2))
    canvas.draw_text(name, rect.inset(8, 0), 21, INK if is_selected else WHITE, align="centre")


def draw_item_bar(canvas: Canvas, menu: Menu) -> None:
    """Draw the bottom bar of a town, a map or a pen: the selected item's description, and the menu's buttons."""
    bar = draw_bottom_bar(canvas)
    _draw_item_description(canvas, menu.items[canvas.cursor], Rect(34, bar.y + 12, 560, bar.h - 20))
    _draw_bar_buttons(canvas, menu, bar)


def _draw_item_description(canvas: Canvas, item: Item, box: Rect) -> None:
    """Write an item's label with its note beside it, and below them any refusal and its details."""
    label_box = Rect(box.x, box.y, 380 if item.note else box.w, 38)
    label_width = canvas.draw_text(item.label, label_box, 29, canvas.look.accent)
    note_box = Rect(box.x + label_width + 16, box.y + 2, box.w - label_width - 16, 36)
    canvas.draw_text(item.note, note_box, 21, MUTED)
    description = join_lines([item.refusal, *item.detail])
    canvas.draw_paragraph(description, box.below(42), 21, WARNING if item.refusal else WHITE)


def _draw_bar_buttons(canvas: Canvas, menu: Menu, bar: Rect) -> None:
    """Draw a menu's buttons in the right half of the bar, in one or two rows."""
    indexes = button_indexes(menu)
    columns = 2 if len(indexes) <= 4 else 3
    row_height = canvas.min_control_size if canvas.is_touch else 64
    has_two_rows = len(indexes) > columns
    top = bar.centre_y - row_height + 1 if has_two_rows else bar.centre_y - row_height / 2
    cells = grid_cells(Rect(612, top, 660, 2 * row_height), columns=columns, row_height=row_height)
    for index, cell in zip(indexes, cells, strict=False):
        draw_button(canvas, menu, index, cell if canvas.is_touch else cell.inset(6), centred=True)
