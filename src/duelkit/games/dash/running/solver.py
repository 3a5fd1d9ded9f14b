"""Finds a way through a track without a hit. It proves tiles and tracks passable, and steers the autopilot.

The solver allows itself less than a player has: one lane change a row, and a clear row to land on after each jump or
slide. It never counts on a spring, a shield or a homing attack, which only help.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from duelkit.games.dash.running.cells import (
    CLEAR_ROWS_BETWEEN_TILES,
    EGG,
    EMPTY_ROW,
    FLYER,
    HAZARDS,
    LANES,
    MAGNET,
    MIDDLE_LANE,
    RED_RING,
    RING_VALUES,
    SHIELD,
    SPRING,
    TILE_SYMBOLS,
    WALKER,
    Move,
    Row,
    lanes_near,
)

# How much a route wants to pass through each cell, in rings.
_CELL_SCORES = {**RING_VALUES, RED_RING: 1000, EGG: 1000, SPRING: 4, MAGNET: 8, SHIELD: 8, WALKER: 3, FLYER: 3}
_BLOCKED = -math.inf  # the score of any way that runs into a hit
_MAX_QUOTED_CHARACTERS = 20


class RouteStep(NamedTuple):
    """How to cross one row: the lane to be in, and the move to make there, if any."""

    lane: int
    move: Move | None


class Route:
    """The way along a track that collects the most without a hit, from any row and any lane.

    It is worked out backwards from the end of the track. A runner that has just jumped or slid is *landing*, and cannot
    make another move on the next row, so each row is scored both for a runner that is landing and for one that is not.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        # The best score from each row to the end, by row and by the lane that the runner arrives in.
        nothing_more = [0.0] * len(LANES)
        self._scores_running = [nothing_more] * (len(rows) + 1)
        self._scores_landing = [nothing_more] * (len(rows) + 1)
        for index in reversed(range(len(rows))):
            self._scores_running[index] = self._best_scores(index, is_landing=False)
            self._scores_landing[index] = self._best_scores(index, is_landing=True)

    def _best_scores(self, index: int, is_landing: bool) -> list[float]:
        """For each lane that the runner may arrive in, the score of the best lane that is within reach."""
        left, middle, right = [self._score_through(index, lane, is_landing) for lane in LANES]
        return [max(left, middle), max(left, middle, right), max(middle, right)]

    def _score_through(self, index: int, lane: int, is_landing: bool) -> float:
        """The best score to the end of the track, for a runner that crosses this row in this lane."""
        cell = self.rows[index].cells[lane]
        if cell not in HAZARDS:
            return _CELL_SCORES.get(cell, 0) + self._scores_running[index + 1][lane]
        if is_landing or HAZARDS[cell] is None:
            return _BLOCKED
        return _CELL_SCORES.get(cell, 0) + self._scores_landing[index + 1][lane]

    def is_passable(self, lane: int = MIDDLE_LANE) -> bool:
        """Whether a runner that starts in this lane can reach the end without a hit."""
        return self._scores_running[0][lane] > _BLOCKED

    def step(self, index: int, lane: int, is_landing: bool) -> RouteStep:
        """The best way across a row, for a runner that arrives in this lane. On a tie it stays in its lane."""

        def preference(candidate: int) -> tuple[float, bool]:
            return self._score_through(index, candidate, is_landing), candidate == lane

        best_lane = max(lanes_near(lane), key=preference)
        return RouteStep(best_lane, HAZARDS.get(self.rows[index].cells[best_lane]))


def find_tile_fault(tile_rows: Sequence[str]) -> str:
    """What is wrong with a tile's rows, in a designer's words; empty if they can be passed from every lane."""
    for number, cells in enumerate(tile_rows, start=1):
        if len(cells) != len(LANES) or any(cell not in TILE_SYMBOLS for cell in cells):
            return f"row {number} is {cells[:_MAX_QUOTED_CHARACTERS]!r}; a row is three of {' '.join(TILE_SYMBOLS)}"
    approach = [EMPTY_ROW] * CLEAR_ROWS_BETWEEN_TILES
    route = Route(approach + [Row(cells) for cells in tile_rows])
    if not all(route.is_passable(lane) for lane in LANES):
        return "there is no way through without a hit; leave a row to land on"
    return ""
