"""The `answers` menu: the replies in a scene, stacked from the top of the screen over the heads of those who talk."""

from duelkit.ui.draw.buttons import draw_button, draw_next_page_button, page_at_cursor, scroll_to_cursor
from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.draw.menus.text_bar import draw_text_bar
from duelkit.ui.draw.shapes import WIDTH, Rect
from duelkit.ui.shell.screens import Menu

_AREA_TOP = 96


def _first_row_top(menu: Menu) -> float:
    return _AREA_TOP if len(menu.items) > 2 else _AREA_TOP + 20


def _row_height(canvas: Canvas) -> float:
    return canvas.min_control_size if canvas.is_touch else 58


def _row_width(canvas: Canvas, menu: Menu) -> float:
    """Return a width that suits the longest answer."""
    size = max(29 if canvas.is_touch else 24, canvas.legible_size)
    longest = max(canvas.text_width(f"{item.label}  {item.note}", size) for item in menu.items)
    return min(1200, max(420, round(longest) + 100))


def answers_bottom(canvas: Canvas, menu: Menu) -> float:
    """Return the y at which the stack would end if it showed every answer."""
    return _first_row_top(menu) + _row_height(canvas) * len(menu.items)


def draw_answers(canvas: Canvas, menu: Menu) -> None:
    """Draw the question in the text bar, and the answers above it. Too many of them scroll, or turn by pages."""
    draw_text_bar(canvas)
    width = _row_width(canvas, menu)
    height = _row_height(canvas)
    area = Rect((WIDTH - width) // 2, _AREA_TOP, width, canvas.bar_top - 110)
    max_rows = int(area.h // height)

    shown = range(len(menu.items))
    page = None
    if len(shown) > max_rows and canvas.is_touch:
        page = page_at_cursor(canvas, shown, per_page=max_rows - 1)
        shown = page.indexes
    elif len(shown) > max_rows:
        rows = scroll_to_cursor(canvas, menu.rows, area, max_rows=max_rows, bar_gap=8)
        shown = range(rows[0].start, rows[-1].stop)

    stack = area._replace(y=_first_row_top(menu))
    for row, index in enumerate(shown):
        cell = stack.strip(row * height, height)
        draw_button(canvas, menu, index, cell if canvas.is_touch else cell.inset(0, 4))
    if page is not None:
        draw_next_page_button(canvas, page, stack.strip(len(shown) * height, height))
