"""Seeded randomness.

Every draw has a label, such as "hit" or "crit", that says what it decides. Ordinary dice ignore the label. It lets
tests script draws (`ScriptedDice`), and lets forecasts treat some draws differently from others (`explorer.py`).
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final, TypeVar
from zlib import crc32

from duelkit.engine.base import limits
from duelkit.engine.base.numbers import safe_multiply, sum_in_order

if TYPE_CHECKING:
    from mypy_extensions import i64

T = TypeVar("T")

# The published constants of SplitMix64.
_LOW_64_BITS: Final = (1 << 64) - 1
_SPLITMIX_INCREMENT: Final = 0x9E3779B97F4A7C15
_SPLITMIX_MULTIPLIER_1: Final = 0xBF58476D1CE4E5B9
_SPLITMIX_MULTIPLIER_2: Final = 0x94D049BB133111EB

# The published constants of L'Ecuyer's two generators, A and B.
_MULTIPLIER_A: Final = 40014
_MULTIPLIER_B: Final = 40692
_MODULUS_A: Final = 2147483563
_MODULUS_B: Final = 2147483399


def derive_seed(seed: int, *parts: int | str) -> int:
    """A new seed for one named use of `seed`, as in `derive_seed(seed, "team", 3)`.

    Neighbouring seeds, or neighbouring parts, give unrelated results.
    """
    for part in parts or (0,):
        number = crc32(part.encode()) if isinstance(part, str) else part
        seed = _mix_bits((seed + safe_multiply(number + 1, _SPLITMIX_INCREMENT)) & _LOW_64_BITS)
    return seed


def _mix_bits(value: int) -> int:
    """Scramble a 64-bit number with the finaliser of SplitMix64."""
    value = safe_multiply(value ^ (value >> 30), _SPLITMIX_MULTIPLIER_1) & _LOW_64_BITS
    value = safe_multiply(value ^ (value >> 27), _SPLITMIX_MULTIPLIER_2) & _LOW_64_BITS
    return value ^ (value >> 31)


class Dice:
    """A source of random draws that gives the same results on every platform.

    It is L'Ecuyer's combined generator of 1988. Its state is two small numbers, so it is cheap to copy and to save.
    """

    __slots__ = ("_a", "_b")

    def __init__(self, seed: int | None = 0) -> None:
        """With a `seed` of None, the cost of seeding is skipped, and the dice stay blank until `state` is set."""
        self._a = 1
        self._b = 1
        if seed is not None:
            self.state = derive_seed(seed)

    @property
    def state(self) -> int:
        """The states of both generators packed into one number, as saves hold it."""
        return safe_multiply(self._a - 1, _MODULUS_B - 1) + self._b - 1

    @state.setter
    def state(self, state: int) -> None:
        # Each generator's state runs from 1 to its modulus less 1, so any whole number gives a valid pair.
        self._a = state // (_MODULUS_B - 1) % (_MODULUS_A - 1) + 1
        self._b = state % (_MODULUS_B - 1) + 1

    def copy(self) -> "Dice":
        """Independent dice that will make the same draws as these."""
        copied = Dice(None)
        copied._a = self._a
        copied._b = self._b
        return copied

    def fraction(self) -> float:
        """Draw a number from 0 up to, but not including, 1."""
        # When compiled, `i64` is a machine word. Multiplying those is as safe from signals as the helper for large
        # products in `numbers.py`, and much quicker.
        a: i64 = self._a
        b: i64 = self._b
        self._a = a * _MULTIPLIER_A % _MODULUS_A
        self._b = b * _MULTIPLIER_B % _MODULUS_B
        return (self._a - self._b) % (_MODULUS_A - 1) / (_MODULUS_A - 1)

    def chance(self, label: str, percent: float) -> bool:
        """Return True `percent` times in 100. Nothing is drawn if the result is certain."""
        if 0 < percent < 100:
            return self.fraction() * 100 < percent
        return percent > 0

    def roll(self, label: str, low: int, high: int) -> int:
        """Draw a whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def total(self, label: str, count: int, sides: int) -> int:
        """Roll `count` dice with `sides` sides each, and add them up."""
        return sum(self.roll(label, 1, sides) for _ in range(count))

    def check(self, label: str, sides: int, needed: int) -> int:
        """Roll one die, of which it matters only whether it reaches `needed`.

        Knowing that lets a forecast follow two outcomes in place of one for each side of the die.
        """
        return self.roll(label, 1, sides)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        """Draw an index into `weights`, in proportion to its weight. If all are 0, each is as likely."""
        total_weight = sum_in_order(weights)
        if not total_weight:
            return self.roll(label, 0, len(weights) - 1)
        remaining = self.fraction() * total_weight
        for index, weight in enumerate(weights):
            remaining -= weight
            if remaining < 0:
                return index
        # Only a rounding error leads here. The heaviest is taken, since the last might have no weight.
        return max(range(len(weights)), key=weights.__getitem__)

    def pick(self, label: str, items: Sequence[T]) -> T:
        """Draw one of the items. Nothing is drawn if there is only one."""
        if len(items) > 1:
            return items[self.roll(label, 0, len(items) - 1)]
        return items[0]

    def shuffled(self, label: str, items: Iterable[T]) -> list[T]:
        """A new list of the items in a random order."""
        remaining = list(items)
        shuffled = []
        while remaining:
            index = self.roll(label, 0, len(remaining) - 1)
            shuffled.append(remaining.pop(index))
        return shuffled


def checked_roll(dice: Dice, label: str, low: float, high: float) -> int:
    """Run a formula's `roll(low, high)`, raising `ValueError` if the range is empty."""
    if low > high:
        raise ValueError(f"a roll from {low:g} to {high:g} has no result")
    return dice.roll(label, int(low), int(high))


def checked_total(dice: Dice, label: str, count: float, sides: float) -> int:
    """Run a formula's `dice(count, sides)`, raising `ValueError` if there are too many dice or too few sides."""
    if not 0 <= count <= limits.MAX_DICE or sides < 1:
        raise ValueError(
            f"a roll takes at most {limits.MAX_DICE:,} dice with at least 1 side, not {count:g} with {sides:g}"
        )
    return dice.total(label, int(count), int(sides))


class ScriptedDice(Dice):
    """Dice for tests, which give the results in a script of `(label, result)` pairs, in order.

    With `[("hit", 1), ("crit", 0)]`, an attack hits and is not critical. A draw raises `AssertionError` if the next
    pair has another label, or a result that the draw could not give.
    """

    __slots__ = ("script",)

    def __init__(self, script: Iterable[tuple[str, int]]) -> None:
        super().__init__()
        self.script = list(script)  # the pairs that are not used yet

    def copy(self) -> "ScriptedDice":
        return ScriptedDice(self.script)

    def chance(self, label: str, percent: float) -> bool:
        if 0 < percent < 100:
            return bool(self._next_result(label, 0, 1))
        return percent > 0

    def roll(self, label: str, low: int, high: int) -> int:
        return self._next_result(label, low, high)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        return self._next_result(label, 0, len(weights) - 1)

    def _next_result(self, label: str, low: int, high: int) -> int:
        """Take the next result from the script, and check that it suits this draw."""
        next_label = self.script[0][0] if self.script else None
        if next_label != label:
            raise AssertionError(f"a {label!r} draw was made, but the script holds {self.script}")
        _, result = self.script.pop(0)
        if not low <= result <= high:
            raise AssertionError(f"the {label!r} draw goes from {low} to {high}, so it cannot be {result}")
        return result
