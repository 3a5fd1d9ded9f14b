"""A hand of cards, in the text bar, with the turn's other buttons beside it."""

from duelkit.support.language import tr
from duelkit.ui.draw import effects
from duelkit.ui.draw.buttons import button, cells, control, touch_page
from duelkit.ui.draw.canvas import INK, SOFT, WARNING, WHITE, Canvas, mix
from duelkit.ui.draw.menus import bottom_bar
from duelkit.ui.draw.shapes import WIDTH, Box, Rect
from duelkit.ui.shell.commands import Point
from duelkit.ui.shell.screens import Item, Menu

_PAPER, _WIDEST, _NARROWEST = "#f6eeda", 176, 92


def _card(canvas: Canvas, item: Item, index: int, place: Rect) -> None:
    chosen, look = index == canvas.snapshot.cursor, canvas.look
    canvas.targets.append((place, index))
    rect = place.inset(4, 0)._replace(y=place.y + (0 if chosen else 8), h=place.h - 10)
    color, paper = item.color or look.button, _PAPER
    if item.refusal:
        color, paper = mix(color, look.panel, 0.65), mix(paper, look.panel, 0.55)
    canvas.add(Box(rect, paper, 12, look.accent if chosen else INK, 5 if chosen else 2))
    head = rect.inset(7).strip(0, 38)
    canvas.add(Box(head, color, 8))
    canvas.text(item.label, head.inset(3, 0), 21, align="centre")
    body = Rect(rect.x + 8, head.bottom + 4, rect.w - 16, rect.bottom - head.bottom - (36 if item.note else 10))
    if item.art and not canvas.finger:
        canvas.sprite(item.art, body.centre[0], body.y + 40, 68, "idle0", optional=True)
        body = body.strip(40, body.h - 40)
    words = item.detail[-1].replace(" · ", "\n") if item.detail else ""
    if not canvas.paragraph(words, body, 19, INK, align="centre"):
        effects.particle(canvas, effects.STYLES["strike"], *body.centre, 18, 0)
    if item.note:
        cost = Rect(rect.x + 10, rect.bottom - 33, rect.w - 20, 26)
        canvas.add(Box(cost, mix(color, INK, 0.45), 13))
        canvas.text(item.note, cost.inset(4, 0), 16, align="centre")


def _cards(canvas: Canvas, menu: Menu, area: Rect) -> None:
    """They turn by pages if there are too many to read, or to touch."""
    shown, room = range(menu.cards), int(area.w // max(_NARROWEST, canvas.finger, 6 * canvas.legible))
    if menu.cards > room:
        shown, label, turn = touch_page(canvas, menu.cards, room - 1)
        control(canvas, label, turn, Rect(area.right - area.w // room, area.y, area.w // room, area.h))
        area = area._replace(w=area.w - area.w // room)
    width = min(_WIDEST, area.w // max(1, len(shown)))
    for column, index in enumerate(shown):
        _card(canvas, menu.items[index], index, Rect(area.x + column * width, area.y, width, area.h))


def _buttons(canvas: Canvas, menu: Menu, area: Rect) -> None:
    shown = range(menu.cards, len(menu.items))
    across, height = 2 if canvas.finger or len(shown) > 4 else 1, canvas.finger or area.h // 4
    places = list(cells(area, across, height))
    if len(shown) > len(places):
        room = len(places) - 1
        page = max(0, canvas.snapshot.cursor - menu.cards) // room
        rest, shown = shown[(page + 1) * room :], shown[page * room :][:room]
        control(
            canvas,
            tr("More ({page}/{pages})", page=page + 1, pages=-((menu.cards - len(menu.items)) // room)),
            Point(rest[0] if rest else menu.cards),
            places[-1],
        )
    for index, place in zip(shown, places, strict=False):
        button(canvas, menu.items[index], index, place if canvas.finger else place.inset(3))


def hand_menu(canvas: Canvas, menu: Menu) -> None:
    bar, item = bottom_bar(canvas), menu.items[canvas.snapshot.cursor]
    if funds := canvas.screen.status:
        pill = Rect(14, bar.y - 46, min(500, round(canvas.measure(funds, max(27, canvas.legible), True)) + 40), 52)
        canvas.add(Box(pill, canvas.look.accent, 16, INK, 3))
        canvas.text(funds, pill.inset(12, 0), 27, INK, align="centre")
    line, screen = Rect(20, bar.y + 5, 1240, 36), canvas.screen
    taken = (
        canvas.text(
            f"{screen.speaker}: {screen.text}" if screen.speaker else screen.text, line._replace(w=520), 24, WHITE
        )
        + 24
    )
    about = item.refusal or " · ".join(filter(None, item.detail))
    canvas.text(
        about, Rect(line.x + taken, line.y, line.w - taken, line.h), 19, WARNING if item.refusal else SOFT, bold=False
    )
    beside = 0 if menu.cards == len(menu.items) else 330
    _cards(canvas, menu, Rect(14, bar.y + 44, WIDTH - 28 - beside, bar.h - 46))
    if beside:
        _buttons(canvas, menu, Rect(WIDTH - beside - 8, bar.y + 44, beside, bar.h - 48))
