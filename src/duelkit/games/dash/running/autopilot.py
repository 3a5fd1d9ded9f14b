"""Plays a chase along the solver's route, with the same controls as a player has."""

from duelkit.engine.mechanics.state import NO_SLOT, Fighter
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import Route


class Autopilot:
    """Steers, jumps, slides, changes the lead and, unless told not to, dashes whenever the meter is full."""

    def __init__(self, chase: Chase, *, uses_dash: bool = True) -> None:
        self._chase = chase
        self._uses_dash = uses_dash
        self._route = Route(chase.rows)
        self._row_steered_for: int | None = None
        self._is_landing = False

    def run(self) -> None:
        """Play a row at a time until the chase finishes or crashes."""
        while self._chase.is_running:
            self.steer()
            self._chase.run_row()

    def steer(self) -> None:
        """Work the controls for the next row. It acts once a row, however often it is called."""
        chase = self._chase
        if self._row_steered_for == chase.next_row or chase.is_finished:
            return
        self._row_steered_for = chase.next_row
        self._follow_route()
        section_row = chase.signposted_row()
        if section_row is not None and (section := chase.section_at(section_row)):
            self._lead_with_type(section.needs)
        if self._uses_dash:
            chase.dash()

    def _follow_route(self) -> None:
        """Take the lane and make the move that the solver gives for the next row."""
        chase = self._chase
        if self._route.rows is not chase.rows:  # an endless run has laid another leg
            self._route = Route(chase.rows)
        step = self._route.step(chase.next_row - chase.first_row, chase.lane, self._is_landing)
        self._is_landing = step.move is not None
        chase.steer(step.lane - chase.lane)
        if step.move:
            chase.start_move(step.move)

    def _lead_with_type(self, type_id: str) -> None:
        """Put a unit of this type in front, if the Main Grid has one and its card is ready."""
        chase = self._chase
        cards = [_card_of(fighter) for fighter in chase.fighters if type_id in fighter.derived.types]
        able_cards = [card for card in cards if card is not None]
        if able_cards and chase.lead_card not in able_cards:
            chase.give_lead_to(max(able_cards, key=chase.readiness))
        if chase.lead_card in able_cards:
            while type_id not in chase.leader.derived.types:
                chase.swap_partner()


def _card_of(fighter: Fighter) -> int | None:
    """The number of a unit's card in the Main Grid; None for a unit of the Secondary Grid."""
    if fighter.spec.home_slot is not None:  # it shares its card with partners
        return fighter.spec.home_slot
    return fighter.slot if fighter.slot != NO_SLOT else None
