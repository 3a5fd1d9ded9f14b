"""What a track is made of.

A track is a list of rows, and a row has one cell for each of the three lanes. A cell is one character, as a tile writes
it: the row `"o^."` has a ring on the left, spikes in the middle, and nothing on the right.
"""

from enum import StrEnum
from typing import NamedTuple

from duelkit.games.dash.definitions import Tile

LANES = range(3)
LEFT_LANE, MIDDLE_LANE, RIGHT_LANE = LANES
CLEAR_ROWS_BETWEEN_TILES = 2  # enough to land, and to cross to any lane

CLEAR = "."
RING = "o"
SPIKES = "^"
BARRIER = "="
BOULDER = "#"
WALKER = "b"  # a robot on the ground
FLYER = "f"  # a robot in the air
SPRING = "s"
MAGNET = "m"
SHIELD = "+"
# These three are placed by a stage or thrown by the quarry, and cannot be written in a tile.
RED_RING = "R"
EGG = "E"
BOMB = "*"


class Move(StrEnum):
    """What the runner can do to get past a hazard without leaving the lane."""

    JUMP = "jump"
    SLIDE = "slide"


RING_VALUES = {RING: 1, "1": 10, "3": 30, "5": 50}
PICKUPS = (*RING_VALUES, RED_RING, EGG, SPRING, MAGNET, SHIELD)
ROBOTS = (WALKER, FLYER)
# Each cell that hurts, with the move that passes it; None if it has to be steered round.
HAZARDS: dict[str, Move | None] = {
    SPIKES: Move.JUMP,
    BARRIER: Move.SLIDE,
    BOULDER: None,
    WALKER: Move.JUMP,
    FLYER: Move.JUMP,
    BOMB: None,
}
TILE_SYMBOLS = tuple(cell for cell in (CLEAR, *PICKUPS, *HAZARDS) if cell not in (RED_RING, EGG, BOMB))


class Row(NamedTuple):
    """One step along a track: three cells from left to right, and anything that spans all three lanes."""

    cells: str = CLEAR * len(LANES)
    section: str = ""  # the id of the `Section` that stands here, if one does
    is_checkpoint: bool = False
    red_ring: int = 0  # which of the stage's red rings is here, counted from 1
    awaits_bomb: bool = False  # the quarry will throw a bomb here, into whichever lane the runner is in
    tile: Tile | None = None  # the tile that it was laid from
    bend: float = 0  # this and `hill` change only the picture
    hill: float = 0

    @property
    def set_piece(self) -> Tile | None:
        """The row's tile, if that is a set piece."""
        return self.tile if self.tile and self.tile.landmark else None

    def with_cell(self, lane: int, cell: str) -> "Row":
        """A copy of the row with one of its cells replaced."""
        return self._replace(cells=self.cells[:lane] + cell + self.cells[lane + 1 :])


EMPTY_ROW = Row()


def lanes_near(lane: int) -> range:
    """A lane and those beside it, from left to right."""
    return LANES[max(LEFT_LANE, lane - 1) : lane + 2]
