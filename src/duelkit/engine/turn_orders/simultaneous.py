"""The `simultaneous` turn order: everyone chooses in secret, and the actions then go by priority and speed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder
from duelkit.engine.turn_orders.ranking import queue_by_speed

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def order_plans(battle: Battle, _: int) -> None:
    """Queue the turns of a round, once everyone has chosen an action."""
    queue_by_speed(battle, by_priority=True)


ORDER = TurnOrder(queue=order_plans, sealed=True)
