"""Seeded randomness. Every draw has a label, so tests can script it and forecasts can enumerate it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final, TypeVar
from zlib import crc32

from duelkit.engine.base import limits
from duelkit.engine.base.numbers import product, total

if TYPE_CHECKING:
    from mypy_extensions import i64

T = TypeVar("T")
_MASK: Final = (1 << 64) - 1
_MODULUS_A: Final = 2147483563
_MODULUS_B: Final = 2147483399


def derive_seed(seed: int, *parts: int | str) -> int:
    """A seed unrelated to its neighbours, for one named use of `seed` (the SplitMix64 finaliser)."""
    for part in parts or (0,):
        number = crc32(part.encode()) if isinstance(part, str) else part
        seed = (seed + product(number + 1, 0x9E3779B97F4A7C15)) & _MASK
        seed = product(seed ^ seed >> 30, 0xBF58476D1CE4E5B9) & _MASK
        seed = product(seed ^ seed >> 27, 0x94D049BB133111EB) & _MASK
        seed ^= seed >> 31
    return seed


class Dice:
    """L'Ecuyer's combined generator of 1988: two small numbers of state, and the same on every platform."""

    __slots__ = ("_a", "_b")

    def __init__(self, seed: int | None = 0) -> None:
        """With no seed, the dice are blank until their `state` is set."""
        self._a = self._b = 1
        if seed is not None:
            self.state = derive_seed(seed)

    @property
    def state(self) -> int:
        return product(self._a - 1, _MODULUS_B - 1) + self._b - 1

    @state.setter
    def state(self, state: int) -> None:
        self._a = state // (_MODULUS_B - 1) % (_MODULUS_A - 1) + 1
        self._b = state % (_MODULUS_B - 1) + 1

    def copy(self) -> "Dice":
        twin = Dice(None)
        twin._a, twin._b = self._a, self._b
        return twin

    def fraction(self) -> float:
        """From 0 up to, but not including, 1."""
        a: i64 = self._a  # machine words: as safe as `product`, and much quicker
        b: i64 = self._b
        self._a = a * 40014 % _MODULUS_A
        self._b = b * 40692 % _MODULUS_B
        return (self._a - self._b) % (_MODULUS_A - 1) / (_MODULUS_A - 1)

    def chance(self, label: str, percent: float) -> bool:
        """True `percent` times in 100. A certain result draws nothing."""
        return self.fraction() * 100 < percent if 0 < percent < 100 else percent > 0

    def roll(self, label: str, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def total(self, label: str, count: int, sides: int) -> int:
        return sum(self.roll(label, 1, sides) for _ in range(count))

    def check(self, label: str, sides: int, needed: int) -> int:
        """One die, of which it matters only whether it reaches `needed`."""
        return self.roll(label, 1, sides)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        """An index, in proportion to its weight; any index if none has weight."""
        if not (whole := total(weights)):
            return self.roll(label, 0, len(weights) - 1)
        left = self.fraction() * whole
        for index, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return index
        return max(range(len(weights)), key=weights.__getitem__)

    def pick(self, label: str, items: Sequence[T]) -> T:
        return items[self.roll(label, 0, len(items) - 1)] if len(items) > 1 else items[0]

    def shuffled(self, label: str, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.roll(label, 0, len(left) - 1)) for _ in range(len(left))]


def checked_roll(dice: Dice, label: str, low: float, high: float) -> int:
    if low > high:
        raise ValueError(f"a roll from {low:g} to {high:g} has no result")
    return dice.roll(label, int(low), int(high))


def checked_total(dice: Dice, label: str, count: float, sides: float) -> int:
    if not 0 <= count <= limits.DICE or sides < 1:
        raise ValueError(
            f"a roll takes at most {limits.DICE:,} dice with at least 1 side, not {count:g} with {sides:g}"
        )
    return dice.total(label, int(count), int(sides))


class ScriptedDice(Dice):
    """Dice for tests: each draw takes the next `(label, result)`, and fails if it is another's."""

    __slots__ = ("script",)

    def __init__(self, script: Iterable[tuple[str, int]]) -> None:
        super().__init__()
        self.script = list(script)

    def copy(self) -> "ScriptedDice":
        return ScriptedDice(self.script)

    def chance(self, label: str, percent: float) -> bool:
        return bool(self._next(label, 0, 1)) if 0 < percent < 100 else percent > 0

    def roll(self, label: str, low: int, high: int) -> int:
        return self._next(label, low, high)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        return self._next(label, 0, len(weights) - 1)

    def _next(self, label: str, low: int, high: int) -> int:
        if not self.script or self.script[0][0] != label:
            raise AssertionError(f"a {label!r} draw was made, but the script holds {self.script}")
        result = self.script.pop(0)[1]
        if not low <= result <= high:
            raise AssertionError(f"the {label!r} draw goes from {low} to {high}, so it cannot be {result}")
        return result
