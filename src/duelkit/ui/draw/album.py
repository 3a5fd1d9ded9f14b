"""Cards laid out to be looked through, and beside them the one under the cursor, large."""

from duelkit.support.language import tr
from duelkit.ui.draw.buttons import button, cells, control, touch_page, visible_rows
from duelkit.ui.draw.canvas import INK, SOFT, WARNING, WHITE, Canvas, mix
from duelkit.ui.draw.shapes import Box, Dot, Rect
from duelkit.ui.shell.screens import Item, Menu

_TABLE, _FACE = Rect(28, 100, 776, 520), Rect(826, 96, 430, 610)
_CARD_STOCK, _PRINT = "#f6eeda", "#2b2440"


def _color(canvas: Canvas, item: Item) -> str:
    return item.color or (item.badges[0].color if item.badges else canvas.look.button)


def _window(canvas: Canvas, item: Item, rect: Rect, size: float, pose: str) -> None:
    """The picture, on a burst of the card's colour."""
    color = _color(canvas, item)
    canvas.add(Box(rect, mix(color, INK, 0.45), 8))
    canvas.add(Dot(*rect.centre, round(min(rect.w, rect.h) * 0.46), mix(color, WHITE, 0.25)))
    canvas.sprite(item.art, rect.centre[0], rect.centre[1] + size * 0.35, size, pose, alpha=0.5 if item.refusal else 1)


def _small(canvas: Canvas, item: Item, index: int, rect: Rect) -> None:
    is_chosen, look = index == canvas.snapshot.cursor, canvas.look
    canvas.targets.append((rect, index))
    card = rect.inset(4, 6)._replace(y=rect.y + (0 if is_chosen else 8))
    if is_chosen:
        canvas.add(Box(card.inset(-4), look.accent, 15))
    if not item.art:
        canvas.add(Box(card, look.panel, 12, mix(look.panel, WHITE, 0.35), 2))
        canvas.text("+", card, 56, SOFT, align="centre")
        return
    canvas.add(Box(card, _CARD_STOCK, 12, _color(canvas, item), 4))
    window = card.inset(7).strip(0, card.h - 72)
    _window(canvas, item, window, min(window.h * 1.1, window.w * 1.3), "idle" if is_chosen else "idle0")
    if item.emblem:
        canvas.sprite(item.emblem, window.x + 17, window.y + 32, 62, "idle0", optional=True)
    words = Rect(window.x, window.bottom + 3, window.w, 56)
    canvas.text(item.label, words.strip(0, 29), 20, _PRINT, align="centre", grows=False)
    canvas.text(item.note, words.strip(29, 24), 17, mix(_PRINT, _color(canvas, item), 0.4), align="centre", grows=False)


def _large(canvas: Canvas, item: Item) -> None:
    color, inner = _color(canvas, item), _FACE.inset(18, 14)
    canvas.add(Box(_FACE, _CARD_STOCK, 22, color, 8))
    canvas.text(item.label, inner.strip(0, 40)._replace(w=inner.w - 60), 30, _PRINT)
    window = inner.strip(44, 150 if item.face else 230)
    _window(canvas, item, window._replace(w=150) if item.facts else window, window.h * 1.15, "idle")
    if item.emblem:
        canvas.sprite(item.emblem, inner.right - 26, inner.y + 44, 92, "idle0", optional=True)
    for row, (label, value) in enumerate(item.facts[:6]):
        line = Rect(window.x + 162, window.y + 6 + 24 * row, window.w - 166, 24)
        taken = canvas.text(value, line, 19, _PRINT, align="right", grows=False)
        canvas.text(label, line._replace(w=line.w - taken - 6), 18, _PRINT, bold=False, grows=False)
    used = window.bottom - inner.y + 8
    used += canvas.badges(item.badges, inner.strip(used, 24), 24) + 2
    if not item.face:
        canvas.paragraph("\n".join(item.detail), inner.strip(used + 8, inner.h - used - 8), 23, _PRINT)
    height = min(78, (inner.h - used) / max(1, len(item.face)))
    for row, (heading, words) in enumerate(item.face):
        box = inner.strip(used + row * height, height)
        canvas.text(heading, box.strip(0, 23), 19, mix(color, INK, 0.45), grows=False)
        canvas.paragraph(words, box.strip(22, height - 22), 18, _PRINT)


def _beside(canvas: Canvas, item: Item) -> None:
    canvas.panel(_FACE, 22)
    inner = _FACE.inset(28, 24)
    canvas.text(item.label, inner.strip(0, 44), 30, canvas.look.accent)
    canvas.paragraph("\n".join(item.detail), inner.strip(54, inner.h - 54), 22, WHITE)


def album(canvas: Canvas, menu: Menu) -> None:
    rows, item = [row for row in menu.rows if row.start < menu.cards], menu.items[canvas.snapshot.cursor]
    across, table = len(rows[0]) if rows else 1, _TABLE._replace(h=_TABLE.h - 36 - max(0, canvas.finger - 80))
    buttons, places = range(menu.cards, len(menu.items)), Rect(28, table.bottom + 40, _TABLE.w, canvas.finger or 56)
    turning = touch_page(canvas, menu.cards, 2 * across) if canvas.finger and len(rows) > 2 else None
    shown = (
        [r for r in rows if r.start in turning[0]] if turning else visible_rows(canvas, rows, 2, table.right + 6, table)
    )
    label = 150 if menu.shelves else 0
    width, height = min(186, (table.w - label) // across), table.h // 2
    for number, row in enumerate(shown):
        top, left = table.y + number * height, table.x + label + (table.w - label - across * width) // 2
        if menu.shelves:
            canvas.panel(Rect(table.x, top + 2, table.w, height - 2), 16)
            canvas.paragraph(
                menu.shelves[number], Rect(table.x + 16, top + 18, label, 150), 23, canvas.look.accent, True
            )
        for column, index in enumerate(row):
            _small(canvas, menu.items[index], index, Rect(left + column * width, top + 4, width, height - 8))
    advice = tr("Tap it again to choose") if canvas.finger and canvas.snapshot.cursor < menu.cards else ""
    words, line = item.refusal or canvas.screen.text, Rect(table.x, table.bottom + 4, table.w, 32)
    canvas.text(words or advice, line, 21, WARNING if words else canvas.look.accent, align="centre", outline=INK)
    count = len(buttons) + bool(turning)
    places = places if count > 2 else places.inset(places.w * (3 - count) / 6, 0)
    spots = list(cells(places, count, places.h)) if count else []
    if turning:
        control(canvas, turning[1], turning[2], spots.pop(0))
    for index, spot in zip(buttons, spots, strict=True):
        button(canvas, menu.items[index], index, spot if canvas.finger else spot.inset(5, 3), centred=True)
    (_large if item.art else _beside)(canvas, item)
