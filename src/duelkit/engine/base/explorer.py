"""Dice that fall every way in turn, so that the real rules can be run for each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import product, total

_WIDEST_ROLL = 100_000


class TooMany(Exception):
    pass


@lru_cache(maxsize=64)
def _totals(count: int, sides: int) -> list[tuple[int, float]]:
    if product(count * count, sides) > 20 * _WIDEST_ROLL:
        raise TooMany
    odds = [1.0]
    for _ in range(count):
        sums = [0.0, *accumulate(odds)]
        odds = [
            max(0.0, sums[min(index + 1, len(odds))] - sums[max(0, index + 1 - sides)]) / sides
            for index in range(len(odds) + sides - 1)
        ]
    return list(enumerate(odds, start=count))


class Explorer(Dice):
    """Follows a path of earlier decisions, then takes the first branch of each new draw."""

    __slots__ = ("depth", "path", "rough", "weight")

    def __init__(self, rough: bool) -> None:
        super().__init__(None)
        self.rough = rough
        self.path: list[list[int]] = []  # [branch taken, branches] for each draw
        self.depth, self.weight = 0, 1.0

    def _branch(self, results: Sequence[tuple[int, float]]) -> int:
        if self.depth == len(self.path):
            self.path.append([0, len(results)])
        result, odds = results[self.path[self.depth][0]]
        self.depth += 1
        self.weight *= odds
        return result

    def next_path(self) -> bool:
        while self.path and self.path[-1][0] + 1 == self.path[-1][1]:
            self.path.pop()
        if self.path:
            self.path[-1][0] += 1
        self.depth, self.weight = 0, 1.0
        return bool(self.path)

    def chance(self, label: str, percent: float) -> bool:
        # Even a certain critical gets its other branch, at no weight, to show what a plain hit does.
        if percent <= 0 or (percent >= 100 and (label != "crit" or self.rough)):
            return percent > 0
        odds = min(percent, 100) / 100
        return bool(self._branch(((1, odds), (0, 1 - odds))))

    def roll(self, label: str, low: int, high: int) -> int:
        if self.rough and label not in ("hit", "target"):
            return (low + high) // 2
        if high - low > _WIDEST_ROLL:
            raise TooMany
        if self.depth == len(self.path):
            self.path.append([0, high - low + 1])
        self.depth += 1
        self.weight /= high - low + 1
        return low + self.path[self.depth - 1][0]

    def total(self, label: str, count: int, sides: int) -> int:
        if self.rough and label != "hit":
            return product(count, sides + 1) // 2
        return self._branch(_totals(count, sides))

    def check(self, label: str, sides: int, needed: int) -> int:
        if not 1 < needed <= sides:
            return sides
        odds = (sides - needed + 1) / sides
        return self._branch(((needed, odds), (needed - 1, 1 - odds)))

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        if not (whole := total(weights)):
            return self.roll(label, 0, len(weights) - 1)
        return self._branch([(index, weight / whole) for index, weight in enumerate(weights) if weight])
