"""Where each fighter stands on the battlefield. The first side is on the left, and the second on the right."""

from dataclasses import dataclass
from typing import NamedTuple

from duelkit.ui.draw.shapes import WIDTH, Position
from duelkit.ui.narration.board import Board

_MAX_SPRITE_SIZE = 470
_SIZES_BY_COUNT = {2: 320, 3: 270}


class Platform(NamedTuple):
    """The patch of ground on which a fighter stands: its centre, and the size of an ordinary sprite on it."""

    x: float
    y: float
    size: float


@dataclass
class Actor:
    """How one fighter appears in this frame. It starts at rest, and the animation then changes it."""

    art: str
    platform: Platform
    size: float  # of its sprite
    side: int
    facing: int  # 1 for right, and -1 for left
    pose: str = "idle"
    dx: float = 0  # how far it has moved from the centre of its platform
    dy: float = 0
    alpha: float = 1
    flash: float = 0
    zoom: float = 1

    @property
    def feet(self) -> Position:
        """Where its feet are when it is at rest."""
        return self.platform.x, self.platform.y

    @property
    def chest(self) -> Position:
        """The middle of its body when it is at rest, which is where attacks land."""
        return self.platform.x, self.platform.y - self.size * 0.36

    @property
    def head_top(self) -> float:
        """The y of the top of its head when it is at rest."""
        return self.platform.y - self.size * 0.74


def _platform_in_line(side: int, position: int, count: int) -> Platform:
    """Place one of `count` fighters on a side that has no back row. They stand near and far by turns.

    Positions run from left to right on both sides, as the name plates do.
    """
    if count == 1:
        return Platform(x=950, y=462, size=370) if side else Platform(x=335, y=508, size=420)
    size = _SIZES_BY_COUNT.get(count, max(120, 880 // count))
    x = 20 + 560 * (position + 0.5) / count
    places_from_edge = position
    if side:
        x += 680
        places_from_edge = count - 1 - position
    is_near = places_from_edge % 2 == 0
    return Platform(x, 522 if is_near else 452, size)


def _platform_in_row(side: int, position: int, count: int, *, is_back_row: bool) -> Platform:
    """Place one of the `count` fighters in a row, which runs from far to near. The front row is nearer the middle."""
    nearness = (position + 0.5) / count
    row_x = 150 if is_back_row else 450
    slant = 90 if count < 3 else 150
    from_edge = row_x + slant * (1 - 2 * nearness)
    x = WIDTH - from_edge if side else from_edge
    return Platform(x, 415 + 140 * nearness, max(130, 330 - 40 * count))


def _platforms_of_side(board: Board, side: int) -> dict[int, Platform]:
    """Place a side's fighters on the field, and return their platforms by fighter index."""
    on_field = board.on_field(side)
    back_row = [index for index in on_field if board.fighters[index].back]
    if not back_row:
        return {index: _platform_in_line(side, position, len(on_field)) for position, index in enumerate(on_field)}

    front_row = [index for index in on_field if index not in back_row]
    platforms = {}
    for position, index in enumerate(front_row):
        platforms[index] = _platform_in_row(side, position, len(front_row), is_back_row=False)
    for position, index in enumerate(back_row):
        platforms[index] = _platform_in_row(side, position, len(back_row), is_back_row=True)
    return platforms


def place_actors(board: Board, bar_top: float) -> dict[int, Actor]:
    """Return an actor at rest for each fighter on the field, by fighter index. A tall bottom bar pushes them all up."""
    shift_up = max(0, 550 - bar_top)
    actors = {}
    for side in (0, 1):
        platforms = _platforms_of_side(board, side)
        for index, platform in platforms.items():
            fighter = board.fighters[index]
            actor = Actor(
                art=board.art(index),
                platform=platform._replace(y=platform.y - shift_up),
                size=min(_MAX_SPRITE_SIZE, platform.size * board.pack.units[fighter.unit].size),
                side=side,
                facing=-1 if side else 1,
            )
            if fighter.hp <= 0:  # in a team it stays as a ghost, and alone it vanishes
                actor.pose = "faint"
                actor.alpha = 0.35 if len(platforms) > 1 else 0
            actors[index] = actor
    return actors
