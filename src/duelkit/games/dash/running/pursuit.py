"""The quarry, and the gap to it."""

from duelkit.games.dash.definitions import Running
from duelkit.games.dash.running.solver import EGG, LEAD_IN, Row

JUST_AHEAD = 1  # rows


def _last_sight(rows: list[Row]) -> int:
    """The row by which the runner has met a red ring, an egg, the set piece and each kind of section."""
    firsts = {row.section: index for index, row in reversed(list(enumerate(rows))) if row.section}
    sights = (i for i, row in enumerate(rows) if row.red_ring or EGG in row.cells or (row.tile and row.tile.landmark))
    return max([*firsts.values(), *sights], default=0) + LEAD_IN


class Pursuit:
    """It stays just out of reach until there is nothing left to miss, and is cornered where the track ends."""

    def __init__(self, running: Running, rows: list[Row], speed: float) -> None:
        self.running, self.speed, self.length = running, speed, len(rows)
        self.head_start = self.gap = max(JUST_AHEAD, running.head_start * len(rows))
        self.earliest = max(running.earliest_catch * len(rows), _last_sight(rows))
        self.is_caught = False

    def close(self, rows: float, position: float) -> None:
        """With less than 0, the gap opens."""
        if not self.speed:
            self.gap = max(JUST_AHEAD, self.head_start * (1 - position / self.length))
        else:
            self.gap = max(JUST_AHEAD if position < self.earliest else 0, self.gap - rows)
            self.is_caught = self.gap <= 0

    def run(self, seconds: float, speed: float, position: float) -> None:
        self.close(seconds * (speed - self.speed) / self.running.row_metres, position)
