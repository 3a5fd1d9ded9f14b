"""The `sides` turn order: all of one side's fighters, and then all of the other's."""

from duelkit.engine.turn_orders.order import TurnOrder, one_side_then_the_other

ORDER = TurnOrder(slots=one_side_then_the_other)
