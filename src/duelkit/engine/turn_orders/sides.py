"""All of one side, then all of the other."""

from duelkit.engine.turn_orders.order import TurnOrder

ORDER = TurnOrder()
