"""The `cards` menu: rows of picture cards, with buttons below them and a footer that describes the selected item.

Cards in a single row are tall, and carry their own descriptions. In two rows they are short, and leave that to the
footer.
"""

from duelkit.ui.draw.buttons import draw_button, draw_next_page_button, grid_cells, page_at_cursor, scroll_to_cursor
from duelkit.ui.draw.canvas import INK, STILL_POSE, WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.menus.common import button_indexes, card_rows, draw_facts, join_lines
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Rect, Sprite
from duelkit.ui.draw.widgets import draw_arrow, draw_badges, draw_health_bar
from duelkit.ui.shell.screens import Item, Menu

_CARD_GAP = 18
_MAX_UNPAGED_TOUCH_CARDS = 5
_TOUCH_CARDS_PER_PAGE = 4


def draw_cards_menu(canvas: Canvas, menu: Menu) -> None:
    """Draw the menu's cards, its buttons and its footer."""
    if canvas.is_touch:
        _draw_for_touch(canvas, menu)
    else:
        _draw_for_keyboard(canvas, menu)


def _draw_for_keyboard(canvas: Canvas, menu: Menu) -> None:
    """Lay the cards out in up to two rows, which scroll."""
    area = Rect(40, 104, 1200, 424)
    rows = card_rows(menu)
    is_tall = len(rows) == 1
    columns = len(rows[0]) if rows else 1
    width = min(290, (area.w - _CARD_GAP * (columns - 1)) // columns)
    height = area.h if is_tall else area.h // 2 - 8
    left = (WIDTH - columns * (width + _CARD_GAP) + _CARD_GAP) // 2
    for row, indexes in enumerate(scroll_to_cursor(canvas, rows, area, max_rows=2, bar_gap=14)):
        for column, index in enumerate(indexes):
            rect = Rect(left + column * (width + _CARD_GAP), area.y + row * (height + 16), width, height)
            _draw_card(canvas, menu, index, rect, is_tall=is_tall)

    buttons = button_indexes(menu)
    buttons_left = (WIDTH - len(buttons) * 232 + 12) // 2
    for column, index in enumerate(buttons):
        draw_button(canvas, menu, index, Rect(buttons_left + column * 232, 546, 220, 46), centred=True)
    _draw_footer(canvas, menu, Rect(40, 610, 1200, 94), has_tall_cards=is_tall)


def _draw_for_touch(canvas: Canvas, menu: Menu) -> None:
    """Lay the cards out in one row, which turns by pages, with the buttons along the bottom of the screen."""
    shown = range(menu.card_count)
    buttons = button_indexes(menu)
    is_paged = menu.card_count > _MAX_UNPAGED_TOUCH_CARDS
    cell_count = len(buttons) + 1 if is_paged else len(buttons)
    buttons_top = HEIGHT - 4 - (canvas.min_control_size if cell_count else 10)
    buttons_width = min(1240, 270 * cell_count)
    buttons_area = Rect((WIDTH - buttons_width) // 2, buttons_top, buttons_width, canvas.min_control_size)
    cells = grid_cells(buttons_area, columns=cell_count, row_height=canvas.min_control_size)
    if is_paged:
        page = page_at_cursor(canvas, shown, per_page=_TOUCH_CARDS_PER_PAGE)
        draw_next_page_button(canvas, page, cells.pop(0))
        shown = page.indexes

    footer = Rect(40, buttons_top - 100, 1200, 96) if _needs_footer(canvas, menu) else None
    cards_bottom = footer.y if footer else buttons_top
    width = min(300, 1240 // max(1, len(shown)))
    left = (WIDTH - len(shown) * width) // 2
    for column, index in enumerate(shown):
        rect = Rect(left + column * width + 7, 98, width - 14, cards_bottom - 108)
        _draw_card(canvas, menu, index, rect, is_tall=True)
    for index, cell in zip(buttons, cells, strict=True):
        draw_button(canvas, menu, index, cell, centred=True)
    if footer:
        _draw_footer(canvas, menu, footer, has_tall_cards=True)


def _draw_card(canvas: Canvas, menu: Menu, index: int, rect: Rect, *, is_tall: bool) -> None:
    """Draw one item as a card, with its picture above its text. The selected card is raised and lit."""
    item = menu.items[index]
    look = canvas.look
    is_selected = index == canvas.cursor
    canvas.add_target(rect, index)
    if is_selected:
        rect = rect._replace(y=rect.y - 6)
        canvas.add(Box(rect, mix_colors(look.panel, WHITE, 0.14), radius=18, edge=look.accent, edge_width=4))
    else:
        color = mix_colors(look.panel, WHITE, 0.05)
        canvas.add(Box(rect, color, radius=18, edge=mix_colors(color, WHITE, 0.2), edge_width=2))

    picture_height = 122
    if is_tall:
        picture_height = 160 if canvas.is_touch else 206
    picture = rect.inset(9).strip(0, picture_height)
    _draw_card_picture(canvas, item, picture, is_selected=is_selected)
    if is_selected:
        draw_arrow(canvas, rect.centre_x, rect.y + 8, 17, look.accent, down=True)
    body = Rect(rect.x + 14, picture.bottom + 4, rect.w - 28, rect.bottom - picture.bottom - 14)
    _draw_card_text(canvas, item, body, is_tall=is_tall)


def _draw_card_picture(canvas: Canvas, item: Item, rect: Rect, *, is_selected: bool) -> None:
    """Draw an item's art on its backdrop or on a plain colour, with its note in the corner."""
    source = item.theme.source if item.theme else canvas.source
    if item.backdrop:
        canvas.add(Backdrop(source, item.backdrop, rect, radius=11))
    else:
        color = item.badges[0].color if item.badges else canvas.look.button
        canvas.add(Box(rect, mix_colors(color, canvas.look.panel, 0.42), radius=11))

    if item.gauge == 0:
        pose = "faint"
    elif is_selected:
        pose = canvas.current_pose("idle")
    else:
        pose = STILL_POSE
    size = round(min(rect.h * 1.16, rect.w * 1.1))
    canvas.add(Sprite(source, item.art, rect.centre_x, rect.bottom - 12, size, pose, alpha=0.45 if item.refusal else 1))
    if item.note:
        canvas.draw_text(item.note, rect.inset(6, 3).strip(0, 30), 18, align="right", outline=INK)


def _draw_card_text(canvas: Canvas, item: Item, body: Rect, *, is_tall: bool) -> None:
    """Stack an item's label, its health bar, its badges and, on a tall card, its details."""
    top: float = 36 if is_tall else 30
    canvas.draw_text(item.label, body.strip(0, top), 24 if is_tall else 21, align="centre")
    if item.gauge is not None:
        draw_health_bar(canvas, body.strip(top, 12), item.gauge)
        top += 19
    badge_height = 30 if canvas.is_touch else 22
    badges_box = body.strip(top, 2 * badge_height + 3 if is_tall else badge_height)
    top += draw_badges(canvas, item.badges, badges_box, badge_height, centred=True) + 4
    if is_tall:
        canvas.draw_paragraph(join_lines(item.detail), body.below(top), 19, align="centre")


def _footer_prompt(canvas: Canvas) -> str:
    """Return the screen's text if it belongs in the footer. On a screen with no title, it is the heading instead."""
    return canvas.screen.text if canvas.screen.title else ""


def _needs_footer(canvas: Canvas, menu: Menu) -> bool:
    """Return whether there is anything to say that tall cards have no room for."""
    if _footer_prompt(canvas):
        return True
    return any(item.facts or item.refusal or item.extra_detail for item in menu.items)


def _draw_footer(canvas: Canvas, menu: Menu, footer: Rect, *, has_tall_cards: bool) -> None:
    """Draw the prompt and the selected item's description, with its facts to the right. An empty footer is left out."""
    item = menu.items[canvas.cursor]
    prompt = _footer_prompt(canvas)
    is_detail_on_card = has_tall_cards and canvas.cursor < menu.card_count
    detail = () if is_detail_on_card else item.detail
    text = join_lines([item.refusal, prompt, *detail, item.extra_detail])
    if not (text or item.facts):
        return
    if canvas.screen.speaker and prompt:
        text = f"{canvas.screen.speaker}: {text}"

    canvas.draw_panel(footer)
    inner = footer.inset(22, 12)
    text_box = inner._replace(w=600) if item.facts else inner
    canvas.draw_paragraph(text, text_box, 22, WARNING if item.refusal else WHITE)

    margin_without_text = 120 if canvas.is_touch else 240
    facts_box = inner._replace(x=inner.right - 540, w=540) if text else inner.inset(margin_without_text, 0)
    draw_facts(canvas, item.facts, facts_box.inset(0, 4), 18, columns=3 if len(item.facts) >= 3 else 2)
