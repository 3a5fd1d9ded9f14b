"""The fastest first, read afresh each round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.turn_orders.order import TurnOrder
from duelkit.engine.turn_orders.ranking import queue_by_speed

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def order_by_speed(battle: Battle, _: int) -> None:
    queue_by_speed(battle, by_priority=False)


ORDER = TurnOrder(queue=order_by_speed)
