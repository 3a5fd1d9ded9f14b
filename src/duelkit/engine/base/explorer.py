"""Dice that give every possible sequence of results in turn, so that the real rules can be run once for each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Final

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import safe_multiply, sum_in_order

# The results that one draw can give, each with its probability.
Distribution = Sequence[tuple[int, float]]

_MAX_ROLL_RANGE: Final = 100_000
_MAX_DISTRIBUTION_STEPS: Final = 2_000_000  # of the work to find the distribution of a sum of dice
_ALWAYS_EXACT_ROLLS: Final = ("hit", "target")  # by label: an average makes no sense for these


class TooManyOutcomes(Exception):
    """A draw has too many possible results to try each one."""


@lru_cache(maxsize=64)
def _distribution_of_sum(count: int, sides: int) -> list[tuple[int, float]]:
    """Each total that `count` dice with `sides` sides can show, with its probability."""
    if safe_multiply(count * count, sides) > _MAX_DISTRIBUTION_STEPS:
        raise TooManyOutcomes
    probabilities = [1.0]
    for _ in range(count):
        probabilities = _with_another_die(probabilities, sides)
    return list(enumerate(probabilities, start=count))


def _with_another_die(probabilities: list[float], sides: int) -> list[float]:
    """Given the probabilities of consecutive totals, return those of the totals with one more die added."""
    # Each new total is reached from a window of up to `sides` old ones. Running sums add up a window in one step.
    running_sums = [0.0, *accumulate(probabilities)]
    result = []
    for index in range(len(probabilities) + sides - 1):
        window_start = max(0, index + 1 - sides)
        window_end = min(index + 1, len(probabilities))
        window_sum = running_sums[window_end] - running_sums[window_start]
        result.append(max(0.0, window_sum) / sides)
    return result


class _BranchPoint:
    """One draw on a path: how many results it can give, and the index of the one that the path takes."""

    __slots__ = ("branch_count", "taken")

    def __init__(self, branch_count: int) -> None:
        self.branch_count = branch_count
        self.taken = 0


class ExploringDice(Dice):
    """Dice that walk the tree of possible draws depth first.

    A *path* is one result for each draw that some code makes. Run the code with these dice, read the probability of
    the path, and call `next_path`; repeat until that returns False. Each run repeats the draws that it shares with the
    last one, and takes the first result of any draw that is new.

    Approximate dice have far fewer paths: a roll gives its middle value, unless it decides a hit or a target.
    """

    __slots__ = ("_path", "approximate", "depth", "path_probability")

    def __init__(self, approximate: bool) -> None:
        super().__init__(None)
        self.approximate = approximate
        self.depth = 0  # how many branch points this run has passed
        self.path_probability = 1.0  # the probability of this run's results so far
        self._path: list[_BranchPoint] = []

    def next_path(self) -> bool:
        """Get ready for a run along the next path. Return False if every path has been taken."""
        self.depth = 0
        self.path_probability = 1.0
        while self._path:
            last = self._path[-1]
            last.taken += 1
            if last.taken != last.branch_count:
                return True
            self._path.pop()
        return False

    def chance(self, label: str, percent: float) -> bool:
        if percent <= 0:
            return False
        # Even a certain critical hit gets its other branch, with probability 0, to show what a plain hit does.
        if percent >= 100 and (label != "crit" or self.approximate):
            return True
        probability = min(percent, 100) / 100
        return bool(self._draw_from(((1, probability), (0, 1 - probability))))

    def roll(self, label: str, low: int, high: int) -> int:
        if self.approximate and label not in _ALWAYS_EXACT_ROLLS:
            return (low + high) // 2
        if high - low > _MAX_ROLL_RANGE:
            raise TooManyOutcomes
        result_count = high - low + 1
        self.path_probability /= result_count
        return low + self._take_branch(result_count)

    def total(self, label: str, count: int, sides: int) -> int:
        if self.approximate and label != "hit":
            return safe_multiply(count, sides + 1) // 2
        return self._draw_from(_distribution_of_sum(count, sides))

    def check(self, label: str, sides: int, needed: int) -> int:
        if not 1 < needed <= sides:
            return sides  # every roll passes, or none does, so any one will do
        pass_probability = (sides - needed + 1) / sides
        return self._draw_from(((needed, pass_probability), (needed - 1, 1 - pass_probability)))

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        total_weight = sum_in_order(weights)
        if not total_weight:
            return self.roll(label, 0, len(weights) - 1)
        return self._draw_from([(index, share / total_weight) for index, share in enumerate(weights) if share])

    def _draw_from(self, distribution: Distribution) -> int:
        """Return the result that the path takes at this draw, and count in its probability."""
        result, probability = distribution[self._take_branch(len(distribution))]
        self.path_probability *= probability
        return result

    def _take_branch(self, branch_count: int) -> int:
        """Pass the next branch point, adding it to the path if it is new. Return the index of the branch taken."""
        if self.depth == len(self._path):
            self._path.append(_BranchPoint(branch_count))
        point = self._path[self.depth]
        self.depth += 1
        return point.taken
