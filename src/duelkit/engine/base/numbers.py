"""Arithmetic for the battle loop, with rounding as a designer expects it."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Final

SLACK: Final = 1e-9  # 50 * 2.3 is 114.99999999999999 in binary, and must round down to 115


def product(left: int, right: int) -> int:
    """For a factor that may pass 2**30. Compiled, `*` aborts the process if a signal lands inside such a product."""
    result: int = operator.mul(left, right)
    return result


def total(values: Iterable[float]) -> float:
    """Added up in order. `sum` rounds differently from Python 3.12 on, and seeds must play the same everywhere."""
    result = 0.0
    for value in values:
        result += value
    return result


def round_down(value: float) -> int:
    return math.floor(value + SLACK)


def round_up(value: float) -> int:
    return math.ceil(value - SLACK)


def round_nearest(value: float) -> int:
    """Halves go up, unlike Python's `round`."""
    return round_down(value + 0.5)


def exact(value: float) -> int | float:
    """The same number without a needless `.0`."""
    return value if value % 1 else int(value)


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def tidy(value: float) -> int | float:
    """Drop binary noise too, for reports."""
    return exact(round(value, 9))


def shown_health(health: float) -> int:
    """Health as players see it: a whole number, and never 0 for the living."""
    return max(1, round_nearest(health)) if health > 0 else 0


class Constant:
    """A number that stands where a formula could."""

    def __init__(self, value: float) -> None:
        self.value = value

    def __call__(self, context: object) -> float:
        return self.value


def value_of(formula: Callable[[Any], float], context: object) -> float:
    """The same as calling it, but much quicker for a constant in the compiled build."""
    return formula.value if isinstance(formula, Constant) else formula(context)


ROUNDINGS: dict[str, Callable[[float], float]] = {
    "down": round_down,
    "up": round_up,
    "nearest": round_nearest,
    "none": lambda value: value,
}
