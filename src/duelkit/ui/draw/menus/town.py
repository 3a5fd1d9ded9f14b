"""The `town` menu: a street, along which stand the people and places that can be visited."""

from duelkit.ui.draw.buttons import draw_next_page_button, page_at_cursor
from duelkit.ui.draw.canvas import INK, STILL_POSE, Canvas
from duelkit.ui.draw.menus.common import draw_item_bar, draw_name_sign
from duelkit.ui.draw.shapes import WIDTH, Oval, Rect
from duelkit.ui.draw.widgets import draw_arrow
from duelkit.ui.shell.screens import Menu

_MAX_SPOTS = 7


def draw_town(canvas: Canvas, menu: Menu) -> None:
    """Draw the town's spots side by side, in pages if there are many, and the bar that describes the selected one."""
    shown = range(menu.card_count)
    if menu.card_count > _MAX_SPOTS:
        page = page_at_cursor(canvas, shown, per_page=_MAX_SPOTS - 1)
        draw_next_page_button(canvas, page, Rect(WIDTH - 220, 96, 200, max(56, canvas.min_control_size)))
        shown = page.indexes
    width = min(290, (WIDTH - 30) // max(1, len(shown)))
    left = (WIDTH - len(shown) * width) / 2
    for column, index in enumerate(shown):
        _draw_spot(canvas, menu, index, x=left + (column + 0.5) * width, width=width)
    draw_item_bar(canvas, menu)


def _draw_spot(canvas: Canvas, menu: Menu, index: int, x: float, width: float) -> None:
    """Draw one person or place, centred on `x`, with its name below it."""
    item = menu.items[index]
    accent = canvas.look.accent
    is_selected = index == canvas.cursor
    is_icon = item.art.startswith("icon:")
    ground = canvas.bar_top - 62
    size = min(220 if is_icon else 370, width * 1.4)

    canvas.add_target(Rect(x - width / 2, ground - 270, width, 328), index)
    shadow = Rect(x - size * 0.3, ground - 12, size * 0.6, 24)
    canvas.add(Oval(shadow, accent if is_selected else INK, alpha=0.35))
    canvas.draw_sprite(item.art, x, ground, size, "idle" if is_selected else STILL_POSE)
    draw_name_sign(canvas, item.label, Rect(x - width / 2 + 8, ground + 14, width - 16, 40), is_selected=is_selected)
    if is_selected:
        picture_top = ground - size * (0.62 if is_icon else 0.78)
        draw_arrow(canvas, x, picture_top + canvas.oscillate(amplitude=5, speed=5), 22, accent, down=True)
