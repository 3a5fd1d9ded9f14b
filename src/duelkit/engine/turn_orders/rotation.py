"""A fixed order that the scenario lists. Whoever joins later comes after."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.roster import Roster


def _as_listed(roster: Roster, first: list[int], second: list[int]) -> list[int]:
    if not roster.scenario.rotation:
        return first + second
    left, order = sorted(first + second), []
    for unit in roster.scenario.rotation:
        order.append(next(slot for slot in left if roster.fighters[roster.field[slot]].unit == unit))
        left.remove(order[-1])
    return order + left


ORDER = TurnOrder(slots=_as_listed)
