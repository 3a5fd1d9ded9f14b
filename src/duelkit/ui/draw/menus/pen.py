"""The `pen` menu: an enclosure of wandering creatures.

Each item has a patch of ground, which its creatures never leave, so that it can always be pointed at. Where a creature
is follows from the clock alone.
"""

import math
from typing import NamedTuple

from duelkit.ui.draw.canvas import INK, STILL_POSE, WHITE, Canvas, interpolate, progress_between
from duelkit.ui.draw.menus.common import draw_item_bar, draw_name_sign
from duelkit.ui.draw.shapes import WIDTH, Oval, Rect
from duelkit.ui.draw.widgets import draw_arrow
from duelkit.ui.shell.screens import Item, Menu

_STROLL_SECONDS = 4.6  # from one setting out to the next
_WALKING_SHARE = 0.55  # of that time; for the remainder the creature rests
_HOPS_PER_STROLL = 7
_CHEER_SECONDS = 1.8


class _Creature(NamedTuple):
    """One creature in this frame. Creatures sort by depth, the nearest first."""

    depth: float  # from 0 at the front of the pen to 1 at the back
    x: float
    hop: float  # how high it is in a hop, from 0 to 1
    faces_left: bool
    item_index: int
    number: int  # among its item's crowd; the first, 0, stands for the item


def draw_pen(canvas: Canvas, menu: Menu) -> None:
    """Draw the creatures from back to front, a sign before each patch, and the bar that describes the selected one."""
    front = canvas.bar_top - 58
    width = min(300, (WIDTH - 30) // max(1, menu.card_count))
    left = (WIDTH - menu.card_count * width) / 2
    patches = [Rect(left + index * width, front - 270, width, 324) for index in range(menu.card_count)]

    creatures = []
    for index, patch in enumerate(patches):
        canvas.add_target(patch, index)
        creatures += _place_creatures(menu.items[index], index, patch, canvas.clock)
    for creature in sorted(creatures, reverse=True):
        _draw_creature(canvas, menu.items[creature.item_index], creature, front)

    for index, patch in enumerate(patches):
        item = menu.items[index]
        sign = Rect(patch.x + 8, front + 12, width - 16, 38)
        draw_name_sign(canvas, item.label, sign, is_selected=index == canvas.cursor)
        if item.emblem:
            canvas.draw_icon(item.emblem, sign.x + 6, sign.y + 22, 64)
    canvas.draw_text(canvas.screen.text, Rect(60, 96, 1160, 44), 26, WHITE, align="centre", outline=INK)
    draw_item_bar(canvas, menu)


def _resting_place(seed: int, strolls: int) -> tuple[float, float]:
    """Return where a creature rests after so many strolls: its offset across its patch, from -1 to 1, and its depth."""
    offset = math.sin(strolls * 2.4 + seed * 1.7)
    depth = (strolls * 0.618 + seed * 0.37) % 1
    return offset, depth


def _place_creatures(item: Item, item_index: int, patch: Rect, clock: float) -> list[_Creature]:
    """Work out where each of an item's creatures is now. An item with no crowd, such as an egg, stays in the middle."""
    if not item.wanderer_count:
        return [_Creature(depth=0.3, x=patch.centre_x, hop=0, faces_left=False, item_index=item_index, number=0)]
    creatures = []
    for number in range(item.wanderer_count):
        seed = item_index * 5 + number  # gives each creature its own route and timing
        strolls, stroll_progress = divmod(clock / _STROLL_SECONDS + seed * 0.41, 1)
        from_offset, from_depth = _resting_place(seed, int(strolls))
        to_offset, to_depth = _resting_place(seed, int(strolls) + 1)
        walked = progress_between(stroll_progress, 0, _WALKING_SHARE)
        creature = _Creature(
            depth=interpolate(from_depth, to_depth, walked),
            x=patch.centre_x + interpolate(from_offset, to_offset, walked) * patch.w * 0.3,
            hop=abs(math.sin(walked * math.pi * _HOPS_PER_STROLL)),
            faces_left=to_offset < from_offset,
            item_index=item_index,
            number=number,
        )
        creatures.append(creature)
    return creatures


def _draw_creature(canvas: Canvas, item: Item, creature: _Creature, front: float) -> None:
    """Draw a creature over its shadow. If it is the screen's actor and there is a portrait, it first cheers."""
    screen = canvas.screen
    age = canvas.snapshot.age
    is_first = creature.number == 0
    is_selected = creature.item_index == canvas.cursor
    is_actor = creature.item_index == screen.actor
    is_cheering = is_actor and bool(screen.portrait) and age < _CHEER_SECONDS
    x = creature.x
    y = front - 110 * creature.depth

    shadow = Rect(x - 42, y - 9, 84, 18)
    if is_first and (is_selected or is_actor):
        canvas.add(Oval(shadow, canvas.look.accent, alpha=0.6))
    else:
        canvas.add(Oval(shadow, INK, alpha=0.25))

    x += _wobble(canvas, item)
    if is_cheering:
        pose = "cheer"
        height = 26 * abs(math.sin(age * 9)) * canvas.motion_scale
    else:
        pose = "idle" if item.wanderer_count else STILL_POSE
        height = 9 * creature.hop
    size = 200 if item.wanderer_count else 150
    zoom = (1 - 0.16 * creature.depth) * (1 if is_first else 0.8)
    canvas.draw_sprite(item.art, x, y - height, size, pose, flip=creature.faces_left, zoom=zoom)

    if is_cheering:
        _draw_rising_icons(canvas, x, y - 130)
    elif is_selected and is_first:
        draw_arrow(canvas, x, y - 150 + canvas.oscillate(amplitude=5, speed=5), 20, canvas.look.accent, down=True)


def _wobble(canvas: Canvas, item: Item) -> float:
    """Return the sideways shake of an item that stays put and has a colour: half a second in every two."""
    if not item.wanderer_count and item.color and canvas.clock % 2 < 0.5:
        return canvas.oscillate(amplitude=3, speed=14)
    return 0


def _draw_rising_icons(canvas: Canvas, x: float, y: float) -> None:
    """Draw three copies of the screen's portrait, which float up from `x`, `y` one after another."""
    cheer_progress = canvas.snapshot.age / _CHEER_SECONDS
    for number, offset in enumerate((-52, 0, 52)):
        risen = 0.4 if canvas.reduced_motion else progress_between(cheer_progress - number * 0.12, 0, 0.7)
        canvas.draw_icon(canvas.screen.portrait, x + offset, y - 90 * risen, 80)
