"""The gap between the runner and the quarry, which is the enemy that flees ahead of it."""

from collections.abc import Sequence

from duelkit.games.dash.definitions import Running
from duelkit.games.dash.running.cells import CLEAR_ROWS_BETWEEN_TILES, EGG, Row

_JUST_OUT_OF_REACH = 1  # the gap, in rows, at which a quarry that cannot be caught yet is held


class Pursuit:
    """Keeps the gap to the quarry, in rows, and says when it has been caught.

    The quarry stays just out of reach until the runner has passed everything that the player would be sorry to miss.
    One that is never caught is cornered where the track ends.
    """

    def __init__(self, rules: Running, rows: Sequence[Row], quarry_speed: float) -> None:
        self._quarry_speed = quarry_speed
        self._row_metres = rules.row_metres
        self._track_length = len(rows)
        self._earliest_catch = max(rules.earliest_catch * len(rows), _row_after_highlights(rows))
        self.head_start = max(_JUST_OUT_OF_REACH, rules.head_start * len(rows))
        self.gap = self.head_start
        self.is_caught = False

    def advance(self, seconds: float, runner_speed: float, position: float) -> None:
        """Let both of them run for a time, which has brought the runner to `position`."""
        rows_gained = seconds * (runner_speed - self._quarry_speed) / self._row_metres
        self.close_gap(rows_gained, position)

    def close_gap(self, rows: float, position: float) -> None:
        """Bring a runner that is at `position` some rows nearer the quarry. A negative number opens the gap."""
        if not self._quarry_speed:
            # A quarry with no speed is always cornered, so the gap only shows how much of the track is left.
            share_left = 1 - position / self._track_length
            self.gap = max(_JUST_OUT_OF_REACH, self.head_start * share_left)
            return
        min_gap = _JUST_OUT_OF_REACH if position < self._earliest_catch else 0
        self.gap = max(min_gap, self.gap - rows)
        self.is_caught = self.gap <= 0


def _row_after_highlights(rows: Sequence[Row]) -> int:
    """The row by which the runner has passed the red rings, the egg, the set piece and one of each kind of section."""
    last_highlight = 0
    sections_seen = set()
    for index, row in enumerate(rows):
        is_new_section = bool(row.section) and row.section not in sections_seen
        sections_seen.add(row.section)
        if is_new_section or row.red_ring or EGG in row.cells or row.set_piece:
            last_highlight = index
    return last_highlight + CLEAR_ROWS_BETWEEN_TILES
