"""Finds a way through a track without a hit. It proves tiles and tracks passable, and steers the autopilot.

It allows itself less than a player has: one lane a row, and a clear row to land on after each jump or slide. It never
counts on a spring, a shield or a homing attack, which only help.
"""

from collections.abc import Sequence
from typing import NamedTuple

from duelkit.games.dash.definitions import Tile

LANES = range(3)
JUMP, SLIDE = "jump", "slide"
CLEAR, RED, EGG, BOMB = ".", "R", "E", "*"  # the last three are laid by a stage, and never written in a tile
WALKER, FLYER, SPRING, MAGNET, SHIELD = "b", "f", "s", "m", "+"
RING_VALUES = {"o": 1, "1": 10, "3": 30, "5": 50}
HAZARDS = {"^": JUMP, "=": SLIDE, "#": None, WALKER: JUMP, FLYER: JUMP, BOMB: None}  # with the move that passes each
ROBOTS = (WALKER, FLYER)
PRIZES = {**RING_VALUES, RED: 1000, EGG: 1000, SPRING: 4, MAGNET: 8, SHIELD: 8}  # by what each is worth to a route
LEAD_IN = 2  # clear rows between tiles: enough to land, and to cross to any lane
_WORTH = {**PRIZES, WALKER: 3, FLYER: 3}
_BLOCKED = float("-inf")


class Row(NamedTuple):
    """Three cells, left to right. A section or a checkpoint spans them all."""

    cells: str = CLEAR * 3
    section: str = ""
    checkpoint: bool = False
    red_ring: int = 0  # which of the stage's red rings is here
    volley: bool = False  # the quarry will throw a bomb here, into whichever lane the runner is in
    tile: Tile | None = None
    bend: float = 0
    hill: float = 0

    def with_cell(self, lane: int, cell: str) -> "Row":
        return self._replace(cells=self.cells[:lane] + cell + self.cells[lane + 1 :])


class Route:
    """The best lane for each row, from any lane, counting the rings on the way."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        # By row, by whether it is landing from a move, and by the lane that it comes from.
        self._worth = [[[0.0] * 3, [0.0] * 3] for _ in range(len(rows) + 1)]
        for index in reversed(range(len(rows))):
            for landing in (False, True):
                ways = [self._through(index, lane, landing) for lane in LANES]
                self._worth[index][landing] = [max(ways[max(0, lane - 1) : lane + 2]) for lane in LANES]

    def _through(self, index: int, lane: int, landing: bool) -> float:
        cell = self.rows[index].cells[lane]
        if cell in HAZARDS and (landing or HAZARDS[cell] is None):
            return _BLOCKED
        return _WORTH.get(cell, 0) + self._worth[index + 1][cell in HAZARDS][lane]

    def passable(self, lane: int = 1) -> bool:
        return self._worth[0][False][lane] > _BLOCKED

    def step(self, index: int, lane: int, landing: bool) -> tuple[int, str | None]:
        """The lane to take at a row, and the move that it needs."""
        near = (other for other in LANES if abs(other - lane) <= 1)
        best = max(near, key=lambda other: (self._through(index, other, landing), other == lane))
        return best, HAZARDS.get(self.rows[index].cells[best])


def tile_fault(rows: Sequence[str]) -> str:
    symbols = [cell for cell in (CLEAR, *PRIZES, *HAZARDS) if cell not in (RED, EGG, BOMB)]
    for number, cells in enumerate(rows, start=1):
        if len(cells) != len(LANES) or not set(cells) <= set(symbols):
            return f"row {number} is {cells[:20]!r}; a row is three of {' '.join(symbols)}"
    route = Route([Row()] * LEAD_IN + [Row(cells) for cells in rows])
    return "" if all(map(route.passable, LANES)) else "there is no way through without a hit; leave a row to land on"
