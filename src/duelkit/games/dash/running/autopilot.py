"""Plays a chase along the solver's route, with the same controls as a player."""

from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import Route


class Autopilot:
    def __init__(self, chase: Chase, dashes: bool = True) -> None:
        self.chase, self.dashes = chase, dashes
        self._route, self._steered, self._landing = Route(chase.rows), -1, False

    def steer(self) -> None:
        """Set up for the next row. It acts once a row, however often it is called."""
        chase = self.chase
        if self._steered == chase.next_row or chase.finished:
            return
        self._steered = chase.next_row
        if self._route.rows is not chase.rows:
            self._route = Route(chase.rows)
        lane, move = self._route.step(chase.next_row - chase.first_row, chase.lane, self._landing)
        self._landing = move is not None
        chase.steer(lane - chase.lane)
        if move:
            chase.start_move(move)
        if (ahead := chase.signposted()) is not None:
            self._lead_with(chase.catalogue.sections[chase.row(ahead).section].needs)
        if self.dashes:
            chase.dash()

    def _lead_with(self, kind: str) -> None:
        chase = self.chase
        able = [fighter for fighter in chase.battle.fighters if fighter.side == 0 and kind in fighter.derived.types]
        cards = [fighter.slot if fighter.spec.home is None else fighter.spec.home for fighter in able]
        if chase.lead not in cards:
            chase.take_lead(max((card for card in cards if card >= 0), key=chase.readiness, default=chase.lead))
        while chase.lead in cards and kind not in chase.leader.derived.types:
            chase.swap()

    def run(self) -> None:
        """To the end, or to a crash, by rows."""
        while not (self.chase.finished or self.chase.crash):
            self.steer()
            self.chase.run_row()
