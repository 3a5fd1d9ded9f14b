"""The sides take it in turns, one fighter at a time."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.roster import Roster


def _interleaved(roster: Roster, first: list[int], second: list[int]) -> list[int]:
    return [slot for pair in zip_longest(first, second) for slot in pair if slot is not None]


ORDER = TurnOrder(slots=_interleaved)
