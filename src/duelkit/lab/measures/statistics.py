"""Estimates of shares, means and medians, each with a confidence interval."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

# How many standard errors a two-sided interval reaches either way.
Z_95 = 1.959963984540054
Z_99_9 = 3.290526731491926  # for findings: `balance` makes hundreds of comparisons, so 95% would raise false alarms

_VALUE_DIGITS = 9
_BOUND_DIGITS = 6


class Estimate(TypedDict):
    """A measured value and the ends of its confidence interval, which is a 95% one unless stated."""

    value: float
    low: float
    high: float


class Proportion(NamedTuple):
    """A number of successes in independent trials."""

    successes: int
    trials: int

    def estimate(self) -> Estimate:
        """The share of successes."""
        return wilson_interval(self.successes, self.trials)

    def is_surely_above(self, threshold: float) -> bool:
        """Whether the whole 99.9% interval of the share lies above the threshold."""
        return wilson_interval(self.successes, self.trials, Z_99_9)["low"] > threshold


class ClusteredProportion(NamedTuple):
    """A number of successes in trials that come several to a battle, such as turns or attacks.

    The trials of one battle are correlated, so the interval is only as narrow as the number of battles allows.
    """

    successes: int
    trials: int
    battles: int

    def estimate(self, z: float = Z_95) -> Estimate:
        """The share of successes, with a Wilson interval that counts at most one trial for each battle."""
        effective_trials = min(self.trials, self.battles)
        effective_successes = self.successes * effective_trials / max(1, self.trials)
        return wilson_interval(effective_successes, effective_trials, z)


def _rounded(value: float, low: float, high: float) -> Estimate:
    return Estimate(value=round(value, _VALUE_DIGITS), low=round(low, _BOUND_DIGITS), high=round(high, _BOUND_DIGITS))


def map_estimate(estimate: Estimate, convert: Callable[[float], float]) -> Estimate:
    """Apply a function to an estimate's value and to both ends of its interval."""
    return Estimate(value=convert(estimate["value"]), low=convert(estimate["low"]), high=convert(estimate["high"]))


def divide_estimate(estimate: Estimate, divisor: float) -> Estimate:
    """An estimate expressed in units of `divisor`."""
    return map_estimate(estimate, lambda number: round(number / divisor, _BOUND_DIGITS))


def share(part: float, whole: float) -> float:
    """`part / whole`, rounded for a report, or 0 if the whole is 0."""
    return round(part / whole, _BOUND_DIGITS) if whole else 0


def wilson_interval(successes: float, trials: int, z: float = Z_95) -> Estimate:
    """A share with its Wilson score interval.

    Unlike the plain normal interval, it stays sound with few trials and near 0% or 100%, where flaws are found.
    """
    if not trials:
        return Estimate(value=0, low=0, high=1)
    value = successes / trials
    shrinkage = z**2 / trials  # how far the interval is pulled towards a half
    centre = (value + shrinkage / 2) / (1 + shrinkage)
    half_width = z * math.sqrt(value * (1 - value) / trials + shrinkage / (4 * trials)) / (1 + shrinkage)
    low = max(0.0, centre - half_width)
    high = min(1.0, centre + half_width)
    return Estimate(value=value, low=round(low, _BOUND_DIGITS), high=round(high, _BOUND_DIGITS))


def paired_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """How much a share rose between paired games, with Bonett and Price's interval.

    `gained` pairs turned from a failure into a success, and `lost` pairs the other way. Pairs that ended alike add no
    noise, so this is much narrower than a comparison of two separate shares.
    """
    # The method adds one imaginary pair of each kind, which keeps it sound when few pairs differ.
    gain_rate = (gained + 1) / (pairs + 2)
    loss_rate = (lost + 1) / (pairs + 2)
    centre = gain_rate - loss_rate
    half_width = Z_95 * math.sqrt((gain_rate + loss_rate - centre**2) / (pairs + 2))
    value = (gained - lost) / pairs if pairs else 0
    # Those pairs shift the centre, so the interval is stretched to take in the value.
    low = min(value, centre - half_width)
    high = max(value, centre + half_width)
    return _rounded(value, max(-1.0, low), min(1.0, high))


def spread(shares: Sequence[Estimate]) -> Estimate:
    """The greatest share less the least, with the widest interval that their own intervals allow."""
    if not shares:
        return Estimate(value=0, low=0, high=0)
    values = [estimate["value"] for estimate in shares]
    lows = [estimate["low"] for estimate in shares]
    highs = [estimate["high"] for estimate in shares]
    return _rounded(max(values) - min(values), max(0, max(lows) - min(highs)), max(highs) - min(lows))


def mean(histogram: Mapping[int, int] | Mapping[float, int]) -> Estimate:
    """The mean of a histogram, which maps each value to how often it came up, with a normal interval."""
    count = sum(histogram.values())
    average = sum(value * times for value, times in histogram.items()) / max(1, count)
    squared_errors = math.fsum((value - average) ** 2 * times for value, times in histogram.items())
    variance = squared_errors / max(1, count - 1)
    half_width = Z_95 * math.sqrt(variance / max(1, count))
    return _rounded(average, average - half_width, average + half_width)


def mean_of(values: Iterable[float]) -> Estimate:
    """The mean of some values, with a normal interval."""
    return mean(Counter(values))


def _value_at_rank(histogram: Mapping[int, int], rank: float) -> int:
    """The value at this place in sorted order, counting from 1. A rank out of range gives the nearest end."""
    seen = 0
    for value, times in sorted(histogram.items()):
        seen += times
        if seen >= rank:
            return value
    return max(histogram, default=0)


def quantile(histogram: Mapping[int, int], fraction: float) -> int:
    """The least value that this fraction of a histogram lies at or below."""
    return _value_at_rank(histogram, sum(histogram.values()) * fraction)


def median(histogram: Mapping[int, int]) -> Estimate:
    """The median of a histogram.

    Its interval lies between two order statistics, so it assumes nothing about the shape of the distribution.
    """
    count = sum(histogram.values())
    middle = count / 2
    half_width = Z_95 * math.sqrt(count) / 2  # in ranks: the count below the true median is binomial
    return Estimate(
        value=_value_at_rank(histogram, middle),
        low=_value_at_rank(histogram, middle - half_width),
        high=_value_at_rank(histogram, middle + (half_width + 1)),
    )
