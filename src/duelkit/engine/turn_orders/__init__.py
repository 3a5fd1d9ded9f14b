"""Turn orders, which decide who acts when in a round. Each is one module with an `ORDER`, named once below."""

from importlib import import_module

from duelkit.engine.turn_orders.order import TurnOrder

_BUILT_IN = (
    "alternating",
    "rotation",
    "sides",
    "speed",
    "initiative",
    "simultaneous",
    "gauge",
)

# By the name that a pack gives as its `turn_order`.
TURN_ORDERS: dict[str, TurnOrder] = {name: import_module(f"{__name__}.{name}").ORDER for name in _BUILT_IN}
