"""The runner's jumps, slides and flights. They are measured in rows, so each covers the same ground at any speed."""

from typing import NamedTuple

from duelkit.games.dash.running.cells import Move

_JUMP_BUFFER_ROWS = 0.6  # a jump that is pressed this near to landing is made on landing
_HOMING_RUN_UP_ROWS = 1  # a homing flight is dated back by this much, as the runner is already off the ground
_JUST_PAST_ROW = 1.01  # added to a row's number, it gives a position at which that row has just been crossed


class Flight(NamedTuple):
    """The positions between which a spring or a homing attack carries the runner above every hazard."""

    start: float
    end: float


class Motion:
    """The move that the runner is making, if any, and its latest flight. Each method is given the runner's position."""

    def __init__(self, move_rows: float) -> None:
        self.move_rows = move_rows  # the length of a jump or a slide
        self.move: Move | None = None
        self.move_start = 0.0
        self.flight = Flight(0.0, 0.0)
        self.is_homing = False
        self._is_jump_buffered = False

    def is_in_flight(self, position: float) -> bool:
        """Whether a spring or a homing attack is still carrying the runner."""
        return position < self.flight.end

    def start_move(self, move: Move, position: float) -> None:
        """Begin a jump or a slide, cutting short any other."""
        self.move = move
        self.move_start = position
        self._is_jump_buffered = False

    def buffer_jump(self, position: float) -> None:
        """Remember a jump that was pressed during another, if the landing is near enough."""
        self._is_jump_buffered = position >= self.move_start + self.move_rows - _JUMP_BUFFER_ROWS

    def land_if_due(self, position: float) -> None:
        """End a move that has run its length. A buffered jump starts exactly where it ended."""
        landing = self.move_start + self.move_rows
        if self.move is None or position < landing:
            return
        if self._is_jump_buffered:
            self.start_move(Move.JUMP, landing)
        else:
            self.move = None

    def start_homing(self, position: float, target_row: int) -> None:
        """Fly at a robot, over whatever is in between. A flight that is under way is lengthened if need be."""
        start = self.flight.start if self.is_in_flight(position) else position - _HOMING_RUN_UP_ROWS
        end = max(self.flight.end, target_row + _JUST_PAST_ROW)
        self.flight = Flight(start, end)
        self.is_homing = True

    def bounce(self, position: float) -> None:
        """End a homing attack with a fresh jump, from which the runner can home in on the next robot."""
        self.start_move(Move.JUMP, position)
        self.is_homing = False

    def stop_homing_if_landed(self, position: float) -> None:
        """End a homing attack that has missed."""
        if not self.is_in_flight(position):
            self.is_homing = False
