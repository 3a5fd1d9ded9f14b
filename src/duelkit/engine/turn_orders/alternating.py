"""The `alternating` turn order: the sides take it in turns, one fighter at a time."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.roster import Roster


def _interleave(roster: Roster, leading_slots: list[int], trailing_slots: list[int]) -> list[int]:
    """Take a slot from each side in turn. If one side has more, its remaining slots come last."""
    order: list[int] = []
    for pair in zip_longest(leading_slots, trailing_slots):
        order += [slot for slot in pair if slot is not None]
    return order


ORDER = TurnOrder(slots=_interleave)
