"""What a turn order is made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.mechanics.turns import Step, ask_plan, slot_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle
    from duelkit.engine.play.roster import Roster


def side_by_side(roster: Roster, first: list[int], second: list[int]) -> list[int]:
    return first + second


class TurnOrder:
    """`slots` puts the first and the second side's slots in a line, and each then has its turn.

    With `queue`, nobody goes first as a side: that step runs once a round, and puts the turns on the agenda itself,
    last first. Saves hold its name. If `sealed`, everyone chooses before it runs.
    """

    def __init__(
        self,
        slots: Callable[[Roster, list[int], list[int]], list[int]] = side_by_side,
        queue: Callable[[Battle, int], None] | None = None,
        sealed: bool = False,
        has_gauges: bool = False,
    ) -> None:
        self.slots, self.queue, self.sealed = slots, queue, sealed
        self.has_gauges = has_gauges  # then `delay` counts, the next turns are shown, and `first` settles ties

    @property
    def has_first_side(self) -> bool:
        return self.queue is None or self.has_gauges

    def round(self, roster: Roster, first_side: int) -> list[Step]:
        """One round's steps, last first, as the agenda is a stack."""
        sides = [[slot for slot, owner in enumerate(roster.slot_sides) if owner == side] for side in (0, 1)]
        slots = self.slots(roster, sides[first_side], sides[1 - first_side])
        planning = [slot for slot in slots if roster.telegraphs[roster.slot_sides[slot]]]
        if self.sealed:
            planning += [slot for slot in sorted(slots) if slot not in planning]
        steps: list[Step] = [(ask_plan, slot) for slot in planning]
        if self.queue is None:
            steps += [(slot_turn, slot) for slot in slots]
        else:
            steps.append((self.queue, 0))
        return steps[::-1]
