"""Creatures that wander, each in its own patch, so that it can always be pointed at."""

import math

from duelkit.ui.draw.canvas import INK, WHITE, Canvas, span
from duelkit.ui.draw.places import item_bar, name_sign
from duelkit.ui.draw.shapes import WIDTH, Oval, Rect
from duelkit.ui.shell.screens import Menu

_STROLL, _WALKING = 4.6, 0.55  # seconds from one setting out to the next, and the share of them spent on the move
_DELIGHT = 1.8  # seconds


def _haunt(who: int, stroll: int) -> tuple[float, float]:
    """Where it rests after so many strolls: across from -1 to 1, and from the front back to 1."""
    return math.sin(stroll * 2.4 + who * 1.7), (stroll * 0.618 + who * 0.37) % 1


def _whereabouts(who: int, clock: float) -> tuple[float, float, float, bool]:
    """Across, back, the height of its hop, and whether it faces left."""
    stroll, share = divmod(clock / _STROLL + who * 0.41, 1)
    (x0, y0), (x1, y1), step = _haunt(who, int(stroll)), _haunt(who, int(stroll) + 1), span(share, 0, _WALKING)
    return x0 + (x1 - x0) * step, y0 + (y1 - y0) * step, abs(math.sin(step * math.pi * 7)), x1 < x0


def pen(canvas: Canvas, menu: Menu) -> None:
    screen, front, age = canvas.screen, canvas.bar_top - 58, canvas.snapshot.age
    width = min(300, (WIDTH - 30) // max(1, menu.cards))
    figures = []
    for index, item in enumerate(menu.items[: menu.cards]):
        middle = (WIDTH - menu.cards * width) / 2 + (index + 0.5) * width
        canvas.targets.append((Rect(middle - width / 2, front - 270, width, 324), index))
        for number in range(max(1, item.crowd)):
            across, back, hop, faces_left = (
                _whereabouts(index * 5 + number, canvas.clock) if item.crowd else (0, 0.3, 0, False)
            )
            figures.append((back, middle + across * width * 0.3, hop, faces_left, index, number))
    for back, x, hop, faces_left, index, number in sorted(figures, reverse=True):
        item, y = menu.items[index], front - 110 * back
        size, is_chosen = 200 if item.crowd else 150, index == canvas.snapshot.cursor
        is_delighted = index == screen.actor and bool(screen.portrait) and age < _DELIGHT
        lift = 26 * abs(math.sin(age * 9)) * canvas.motion if is_delighted else 9 * hop
        is_marked = not number and index in (canvas.snapshot.cursor, screen.actor)
        canvas.add(
            Oval(Rect(x - 42, y - 9, 84, 18), canvas.look.accent if is_marked else INK, 0.6 if is_marked else 0.25)
        )
        x += 0 if item.crowd or not item.color else 3 * math.sin(canvas.clock * 14) * (canvas.clock % 2 < 0.5)
        pose = "cheer" if is_delighted else "idle" if item.crowd else "idle0"
        canvas.sprite(
            item.art, x, y - lift, size, pose, flip=faces_left, zoom=(1 - 0.16 * back) * (0.8 if number else 1)
        )
        for rank in range(3 if is_delighted else 0):
            rise = span(age / _DELIGHT - rank * 0.12, 0, 0.7) if canvas.motion else 0.4
            canvas.sprite(screen.portrait, x + (rank - 1) * 52, y - 130 - 90 * rise, 80, "idle0", optional=True)
        if is_chosen and not number and not is_delighted:
            canvas.arrow(x, y - 150 + 5 * math.sin(canvas.clock * 5), 20, canvas.look.accent, down=True)
    for index, item in enumerate(menu.items[: menu.cards]):
        sign = Rect((WIDTH - menu.cards * width) / 2 + index * width + 8, front + 12, width - 16, 38)
        name_sign(canvas, item, index == canvas.snapshot.cursor, sign)
        if item.emblem:
            canvas.sprite(item.emblem, sign.x + 6, sign.y + 22, 64, "idle0", optional=True)
    canvas.text(screen.text, Rect(60, 96, 1160, 44), 26, WHITE, align="centre", outline=INK)
    item_bar(canvas, menu)
