"""The `speed` turn order: fastest first, by speeds that are read afresh in each round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder
from duelkit.engine.turn_orders.ranking import queue_by_speed

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def order_by_speed(battle: Battle, _: int) -> None:
    """Queue the turns of a round, by the speeds that the fighters have as it begins."""
    queue_by_speed(battle, by_priority=False)


ORDER = TurnOrder(queue=order_by_speed)
