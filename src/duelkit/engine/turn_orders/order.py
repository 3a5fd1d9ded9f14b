"""What a turn order is made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.mechanics.turns import NO_ARGUMENT, Step, ask_plan, slot_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle
    from duelkit.engine.play.roster import Roster


def one_side_then_the_other(roster: Roster, leading_slots: list[int], trailing_slots: list[int]) -> list[int]:
    """Order all the slots of the side that goes first before those of the other side."""
    return leading_slots + trailing_slots


class TurnOrder:
    """A rule for who acts when in each round. A *slot* is a position on the field, which one fighter fills at a time.

    An order that is fixed for the whole battle gives `slots`: a function that merges the slots of the side that goes
    first with those of the other side. Each slot then has its turn, in that order.

    An order that is worked out in play gives `queue`, and no side goes first. That is a step which runs once a round,
    and pushes the turns onto the battle's agenda itself, last first. Saves hold the step's name, so do not rename one.
    """

    def __init__(
        self,
        slots: Callable[[Roster, list[int], list[int]], list[int]] = one_side_then_the_other,
        queue: Callable[[Battle, int], None] | None = None,
        sealed: bool = False,
        has_gauges: bool = False,
    ) -> None:
        self.merge_slots = slots
        self.queue_turns = queue
        self.sealed = sealed  # whether everyone chooses in secret before anyone acts
        self.has_gauges = has_gauges  # if so, `delay` counts, the next turns are shown, and `first` settles ties

    @property
    def has_first_side(self) -> bool:
        """Whether it matters which side is said to go first."""
        return self.queue_turns is None or self.has_gauges

    def round_steps(self, roster: Roster, first_side: int) -> list[Step]:
        """The steps of one round: any choices made ahead, then the turns. They are last first, to go on a stack."""
        leading_slots = _slots_of_side(roster, first_side)
        trailing_slots = _slots_of_side(roster, 1 - first_side)
        slots = self.merge_slots(roster, leading_slots, trailing_slots)
        steps: list[Step] = [(ask_plan, slot) for slot in self._slots_that_choose_ahead(roster, slots)]
        if self.queue_turns is None:
            steps += [(slot_turn, slot) for slot in slots]
        else:
            steps.append((self.queue_turns, NO_ARGUMENT))  # which works out the round's turns when it is reached
        return steps[::-1]

    def _slots_that_choose_ahead(self, roster: Roster, slots: list[int]) -> list[int]:
        """The slots that choose as a round begins. Those that announce their choice go first, so others can see it."""
        announcing = [slot for slot in slots if roster.telegraphs[roster.slot_sides[slot]]]
        if not self.sealed:
            return announcing
        return announcing + [slot for slot in sorted(slots) if slot not in announcing]


def _slots_of_side(roster: Roster, side: int) -> list[int]:
    return [slot for slot, owner in enumerate(roster.slot_sides) if owner == side]
