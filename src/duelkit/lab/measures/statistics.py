"""Estimates with their intervals, as `{"value", "low", "high"}`."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

Z_95 = 1.959963984540054
Z_SURE = 3.290526731491926  # 99.9%: `balance` makes hundreds of comparisons, and should not cry wolf on one of them
Estimate = dict[str, float]


def _estimate(value: float, low: float, high: float) -> Estimate:
    return {"value": round(value, 9), "low": round(low, 6), "high": round(high, 6)}


def share(part: float, whole: float) -> float:
    return round(part / whole, 6) if whole else 0


def wilson(successes: float, trials: int, z: float = Z_95) -> Estimate:
    """A share with its Wilson interval."""
    if not trials:
        return _estimate(0, 0, 1)
    value, pull = successes / trials, z**2 / trials
    centre = (value + pull / 2) / (1 + pull)
    reach = z * math.sqrt(value * (1 - value) / trials + pull / (4 * trials)) / (1 + pull)
    return {**_estimate(value, max(0.0, centre - reach), min(1.0, centre + reach)), "value": value}


def by_battles(successes: float, trials: int, battles: int, z: float = Z_95) -> Estimate:
    """A share of turns. Those of one battle hang together, so its interval is only as narrow as the battles allow."""
    count = min(trials, battles)
    return wilson(successes * count / max(1, trials), count, z)


def paired_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """How much a share rose between paired games, by Bonett and Price's interval."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    reach = Z_95 * math.sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    value = (gained - lost) / pairs if pairs else 0
    return _estimate(value, max(-1.0, min(value, up - down - reach)), min(1.0, max(value, up - down + reach)))


def spread(shares: Sequence[Estimate]) -> Estimate:
    """The greatest share less the least. Its interval is as wide as all of theirs allow."""
    ends = {key: [one[key] for one in shares] or [0] for key in ("value", "low", "high")}
    value = max(ends["value"]) - min(ends["value"])
    return _estimate(value, max(0, max(ends["low"]) - min(ends["high"])), max(ends["high"]) - min(ends["low"]))


def mean(histogram: Mapping[int, int] | Mapping[float, int]) -> Estimate:
    count = sum(histogram.values())
    value = sum(item * times for item, times in histogram.items()) / max(1, count)
    squares = math.fsum((item - value) ** 2 * times for item, times in histogram.items())
    reach = Z_95 * math.sqrt(squares / max(1, count - 1) / max(1, count))
    return _estimate(value, value - reach, value + reach)


def mean_of(values: Iterable[float]) -> Estimate:
    return mean(Counter(values))


def _at_rank(histogram: Mapping[int, int], rank: float) -> int:
    for item, times in sorted(histogram.items()):
        if (rank := rank - times) <= 0:
            return item
    return max(histogram, default=0)


def quantile(histogram: Mapping[int, int], fraction: float) -> int:
    return _at_rank(histogram, sum(histogram.values()) * fraction)


def median(histogram: Mapping[int, int]) -> Estimate:
    """Its interval lies between the order statistics that bracket the middle."""
    count = sum(histogram.values())
    reach = Z_95 * math.sqrt(count) / 2
    return _estimate(*(_at_rank(histogram, count / 2 + shift) for shift in (0, -reach, reach + 1)))
