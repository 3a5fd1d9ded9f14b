"""The `title` menu: a stack of buttons in the middle of the screen, for title screens and the pause menu."""

import math

from duelkit.ui.draw.buttons import draw_button, draw_touch_grid, scroll_to_cursor
from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.draw.shapes import WIDTH, Box, Rect
from duelkit.ui.shell.screens import Menu

_MAX_TOUCH_HEIGHT = 450
_MAX_ROW_HEIGHT = 58


def title_menu_columns(canvas: Canvas, menu: Menu) -> int:
    """Return how many columns the menu has: one, or two if buttons for a finger would not fit in one."""
    if canvas.is_touch and len(menu.items) > _MAX_TOUCH_HEIGHT // canvas.min_control_size:
        return 2
    return 1


def draw_title_menu(canvas: Canvas, menu: Menu) -> None:
    """Draw the menu's buttons on a translucent panel."""
    if canvas.is_touch:
        _draw_for_touch(canvas, menu)
    else:
        _draw_for_keyboard(canvas, menu)


def _draw_translucent_panel(canvas: Canvas, rect: Rect) -> None:
    canvas.add(Box(rect, canvas.look.panel, radius=20, alpha=0.85))


def _draw_for_touch(canvas: Canvas, menu: Menu) -> None:
    """Draw the buttons large enough for a finger, in one or two columns."""
    columns = title_menu_columns(canvas, menu)
    rows = min(_MAX_TOUCH_HEIGHT // canvas.min_control_size, math.ceil(len(menu.items) / columns))
    width = 340 if columns == 1 else 560
    height = canvas.min_control_size * rows
    area = Rect((WIDTH - width) / 2, 478 - height / 2, width, height)
    _draw_translucent_panel(canvas, area.inset(-9, -8))
    draw_touch_grid(canvas, menu, area, columns=columns, centred=True)


def _draw_for_keyboard(canvas: Canvas, menu: Menu) -> None:
    """Draw the buttons in one column, which closes up as the menu grows, and then scrolls."""
    area = Rect(480, 272, 320, 420)
    rows = scroll_to_cursor(canvas, menu.rows, area, max_rows=9, bar_gap=22)
    row_height = min(_MAX_ROW_HEIGHT, 428 // len(rows))
    total_height = row_height * len(rows)
    top = area.y + max(0, (360 - total_height) // 2)
    if row_height < _MAX_ROW_HEIGHT:  # a long menu starts higher, to stay on the screen
        top -= 12
    _draw_translucent_panel(canvas, Rect(area.x - 16, top - 16, area.w + 32, total_height + 24))

    gap = row_height // 6 + 1
    for row, indexes in enumerate(rows):
        rect = Rect(area.x, top + row_height * row, area.w, row_height - gap)
        draw_button(canvas, menu, indexes.start, rect, centred=True)
