"""The `rotation` turn order: a fixed order of units that the scenario lists. Whoever joins later comes last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.roster import Roster


def _order_as_listed(roster: Roster, leading_slots: list[int], trailing_slots: list[int]) -> list[int]:
    """Order the slots by the unit that starts in each. With no list, one whole side follows the other."""
    if not roster.scenario.rotation:
        return leading_slots + trailing_slots
    remaining = sorted(leading_slots + trailing_slots)
    order = []
    for unit in roster.scenario.rotation:
        # A unit may be listed more than once, and each mention takes the next slot that it fills.
        next_slot = next(slot for slot in remaining if _starting_unit(roster, slot) == unit)
        remaining.remove(next_slot)
        order.append(next_slot)
    return order + remaining


def _starting_unit(roster: Roster, slot: int) -> str:
    return roster.fighters[roster.field[slot]].unit


ORDER = TurnOrder(slots=_order_as_listed)
