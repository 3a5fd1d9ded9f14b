"""The `hand` menu: a hand of cards in the bottom bar, with the turn's other buttons beside it."""

from duelkit.ui.draw import effects
from duelkit.ui.draw.buttons import draw_button, draw_next_page_button, grid_cells, page_at_cursor, paginate
from duelkit.ui.draw.canvas import INK, MUTED, PAPER, WARNING, WHITE, Canvas, mix_colors
from duelkit.ui.draw.menus.common import button_indexes
from duelkit.ui.draw.shapes import WIDTH, Box, Rect
from duelkit.ui.draw.widgets import draw_bottom_bar
from duelkit.ui.shell.screens import Item, Menu

_MAX_CARD_WIDTH = 176
_MIN_CARD_WIDTH = 92
_BUTTONS_WIDTH = 330


def draw_hand(canvas: Canvas, menu: Menu) -> None:
    """Draw the bottom bar with a line of text, the cards and the buttons."""
    bar = draw_bottom_bar(canvas)
    if canvas.screen.status:
        _draw_energy(canvas, bar)
    _draw_prompt_line(canvas, menu.items[canvas.cursor], Rect(20, bar.y + 5, 1240, 36))

    has_buttons = menu.card_count < len(menu.items)
    buttons_width = _BUTTONS_WIDTH if has_buttons else 0
    _draw_cards(canvas, menu, Rect(14, bar.y + 44, WIDTH - 28 - buttons_width, bar.h - 46))
    if has_buttons:
        _draw_buttons(canvas, menu, Rect(WIDTH - buttons_width - 8, bar.y + 44, buttons_width, bar.h - 48))


def _draw_energy(canvas: Canvas, bar: Rect) -> None:
    """Draw the screen's status, which says what there is to spend on cards, on the top edge of the bar."""
    status = canvas.screen.status
    width = min(500, round(canvas.text_width(status, max(27, canvas.legible_size))) + 40)
    pill = Rect(14, bar.y - 46, width, 52)
    canvas.add(Box(pill, canvas.look.accent, radius=16, edge=INK, edge_width=3))
    canvas.draw_text(status, pill.inset(12, 0), 27, INK, align="centre")


def _draw_prompt_line(canvas: Canvas, item: Item, line: Rect) -> None:
    """Write the prompt, and after it the selected item's details, or why it is refused."""
    screen = canvas.screen
    prompt = f"{screen.speaker}: {screen.text}" if screen.speaker else screen.text
    indent = canvas.draw_text(prompt, line._replace(w=520), 24, WHITE) + 24
    rest_of_line = Rect(line.x + indent, line.y, line.w - indent, line.h)
    if item.refusal:
        canvas.draw_text(item.refusal, rest_of_line, 19, WARNING, bold=False)
    else:
        canvas.draw_text(" · ".join(filter(None, item.detail)), rest_of_line, 19, MUTED, bold=False)


def _draw_cards(canvas: Canvas, menu: Menu, area: Rect) -> None:
    """Draw the cards in a row, which turns by pages if they would be too narrow to read or to touch."""
    min_width = max(_MIN_CARD_WIDTH, canvas.min_control_size, 6 * canvas.legible_size)
    max_cards = int(area.w // min_width)
    shown = range(menu.card_count)
    if menu.card_count > max_cards:
        page = page_at_cursor(canvas, shown, per_page=max_cards - 1)
        button_width = area.w // max_cards
        draw_next_page_button(canvas, page, Rect(area.right - button_width, area.y, button_width, area.h))
        area = area._replace(w=area.w - button_width)
        shown = page.indexes
    width = min(_MAX_CARD_WIDTH, area.w // max(1, len(shown)))
    for column, index in enumerate(shown):
        _draw_card(canvas, menu, index, Rect(area.x + column * width, area.y, width, area.h))


def _draw_card(canvas: Canvas, menu: Menu, index: int, cell: Rect) -> None:
    """Draw one card, with its name, what it does and its cost. The selected card stands higher than the rest."""
    item = menu.items[index]
    look = canvas.look
    color = item.color or look.button
    paper = PAPER
    if item.refusal:
        color = mix_colors(color, look.panel, 0.65)
        paper = mix_colors(paper, look.panel, 0.55)

    canvas.add_target(cell, index)
    card = cell.inset(4, 0).strip(0, cell.h - 10)
    if index == canvas.cursor:
        canvas.add(Box(card, paper, radius=12, edge=look.accent, edge_width=5))
    else:
        card = card._replace(y=card.y + 8)
        canvas.add(Box(card, paper, radius=12, edge=INK, edge_width=2))

    header = card.inset(7).strip(0, 38)
    canvas.add(Box(header, color, radius=8))
    canvas.draw_text(item.label, header.inset(3, 0), 21, align="centre")

    body_height = card.bottom - header.bottom - (36 if item.note else 10)
    _draw_card_body(canvas, item, Rect(card.x + 8, header.bottom + 4, card.w - 16, body_height))
    if item.note:
        cost_pill = Rect(card.x + 10, card.bottom - 33, card.w - 20, 26)
        canvas.add(Box(cost_pill, mix_colors(color, INK, 0.45), radius=13))
        canvas.draw_text(item.note, cost_pill.inset(4, 0), 16, align="centre")


def _draw_card_body(canvas: Canvas, item: Item, body: Rect) -> None:
    """Draw a card's picture and the last line of its details. A card with nothing to say shows a star."""
    if item.art and not canvas.is_touch:
        canvas.draw_icon(item.art, body.centre_x, body.y + 40, 68)
        body = body.below(40)
    text = item.detail[-1].replace(" · ", "\n") if item.detail else ""
    text_height = canvas.draw_paragraph(text, body, 19, INK, align="centre")
    if text_height == 0:
        effects.draw_particle(canvas, effects.STYLES["strike"], body.centre_x, body.centre_y, size=18, angle=0)


def _draw_buttons(canvas: Canvas, menu: Menu, area: Rect) -> None:
    """Draw the items that are not cards, such as "End turn", in a grid that turns by pages."""
    indexes = button_indexes(menu)
    columns = 2 if canvas.is_touch or len(indexes) > 4 else 1
    row_height = canvas.min_control_size if canvas.is_touch else area.h // 4
    cells = grid_cells(area, columns=columns, row_height=row_height)
    for index, cell in zip(paginate(canvas, indexes, cells), cells, strict=False):
        draw_button(canvas, menu, index, cell if canvas.is_touch else cell.inset(3))
