"""The `list` menu: a column of buttons on the left, and on the right a panel that describes the selected item."""

from duelkit.support.language import tr
from duelkit.ui.draw.buttons import draw_button, draw_touch_grid, scroll_to_cursor
from duelkit.ui.draw.canvas import WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.menus.common import draw_facts, join_lines, needs_two_taps
from duelkit.ui.draw.shapes import Dot, Rect
from duelkit.ui.shell.screens import Item, Menu

_ROW_HEIGHT = 58
_ROW_GAP = 8
_MAX_FACTS = 4
_FACT_HEIGHT = 32


def draw_list_menu(canvas: Canvas, menu: Menu) -> None:
    """Draw the list, and the selected item's description beside it."""
    if canvas.is_touch:
        draw_touch_grid(canvas, menu, Rect(20, 94, 626, 622), columns=1)
    else:
        _draw_scrolling_list(canvas, menu, Rect(60, 112, 620, 572))

    item = menu.items[canvas.cursor]
    panel = _description_panel(canvas, menu)
    canvas.draw_panel(panel, radius=20)
    inner = panel.inset(28, 20)
    if canvas.is_touch and needs_two_taps(menu, item) and not item.refusal:
        hint_box = inner.strip(inner.h - 28, 32)
        canvas.draw_text(tr("Tap it again to choose"), hint_box, 22, canvas.look.accent, align="centre")
        inner = inner._replace(h=inner.h - hint_box.h)
    _draw_description(canvas, item, inner)


def _draw_scrolling_list(canvas: Canvas, menu: Menu, area: Rect) -> None:
    """Draw the items that are in view as a column of buttons, one to a row."""
    for row, indexes in enumerate(scroll_to_cursor(canvas, menu.rows, area, max_rows=10, bar_gap=12)):
        draw_button(canvas, menu, indexes.start, area.strip(_ROW_HEIGHT * row, _ROW_HEIGHT - _ROW_GAP))


def _description_panel(canvas: Canvas, menu: Menu) -> Rect:
    """Return where the description goes. With no picture to show, it need be no taller than the list."""
    if canvas.is_touch:
        return Rect(660, 100, 596, 604)
    panel = Rect(716, 112, 504, 572)
    if any(item.art for item in menu.items):
        return panel
    list_height = _ROW_HEIGHT * len(menu.items) - _ROW_GAP
    return panel._replace(h=max(282, min(panel.h, list_height)))


def _draw_description(canvas: Canvas, item: Item, box: Rect) -> None:
    """Stack an item's picture, label, details, facts and refusal, and then the screen's own text."""
    look = canvas.look
    top = 0.0
    if item.art:
        canvas.add(Dot(box.centre_x, box.y + 88, 86, mix_colors(look.panel, look.button, 0.6)))
        canvas.draw_sprite(item.art, box.centre_x, box.y + 152, 200, optional=True)
        top = 186
    canvas.draw_text(item.label, box.strip(top, 44), 30, look.accent)
    top += 50

    detail_box = box.strip(top, 112 if item.facts else 190)
    top += canvas.draw_paragraph(join_lines(item.detail), detail_box, 21, WHITE) + 8

    facts = item.facts[:_MAX_FACTS]
    draw_facts(canvas, facts, box.strip(top, _MAX_FACTS * _FACT_HEIGHT), 21)
    top += _FACT_HEIGHT * len(facts) + 4

    refusal_box = box.strip(top, min(54, box.h - top))
    top += canvas.draw_paragraph(item.refusal, refusal_box, 20, WARNING, bold=True)
    canvas.draw_paragraph(canvas.screen.text, box.below(top + 20), 20)
