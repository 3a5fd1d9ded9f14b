"""Arithmetic for the battle loop, which rounds as a designer expects and gives the same results everywhere."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Final

ROUNDING_TOLERANCE: Final = 1e-9  # 50 * 2.3 is 114.99999999999999 in binary, and must round down to 115
_MEANINGFUL_DECIMALS: Final = 9


def safe_multiply(left: int, right: int) -> int:
    """Multiply whole numbers, of which one may be above 2**30.

    In compiled code, `*` aborts the process if a signal such as Ctrl-C arrives during so large a product.
    """
    result: int = operator.mul(left, right)
    return result


def sum_in_order(values: Iterable[float]) -> float:
    """Add up floats one by one, in order.

    The built-in `sum` rounds differently from Python 3.12 on, and a seed must play the same on every version.
    """
    result = 0.0
    for value in values:
        result += value
    return result


def round_down(value: float) -> int:
    """Round down, counting a value that is a binary error short of a whole number as that number."""
    return math.floor(value + ROUNDING_TOLERANCE)


def round_up(value: float) -> int:
    """Round up, counting a value that is a binary error above a whole number as that number."""
    return math.ceil(value - ROUNDING_TOLERANCE)


def round_nearest(value: float) -> int:
    """Round to the nearest whole number. Halves go up, unlike with Python's `round`."""
    return round_down(value + 0.5)


# The function for each value of a pack's `rounding` keys.
ROUNDINGS: dict[str, Callable[[float], float]] = {
    "down": round_down,
    "up": round_up,
    "nearest": round_nearest,
    "none": lambda value: value,
}


def clamp(value: float, low: float, high: float) -> float:
    """The value, or the nearer bound if it lies outside the range from `low` to `high`."""
    if value < low:
        return low
    if value > high:
        return high
    return value


def int_if_whole(value: float) -> int | float:
    """The same number, as an `int` if it is whole, so that it is written without a needless `.0`."""
    return value if value % 1 else int(value)


def drop_float_noise(value: float) -> int | float:
    """The number as events and reports give it: 0.30000000000000004 becomes 0.3, and 2.0 becomes 2."""
    return int_if_whole(round(value, _MEANINGFUL_DECIMALS))


def displayed_health(health: float) -> int:
    """Health as players see it: a whole number, and never 0 for a fighter who has any left."""
    return max(1, round_nearest(health)) if health > 0 else 0


class ConstantFormula:
    """A formula that is only a number. It can be called with a context like any other formula."""

    def __init__(self, value: float) -> None:
        self.value = value

    def __call__(self, context: object) -> float:
        return self.value


def evaluate_formula(formula: Callable[[Any], float], context: object) -> float:
    """Return `formula(context)`. In compiled code this is much quicker than the call if the formula is a constant."""
    return formula.value if isinstance(formula, ConstantFormula) else formula(context)
