"""Elo ratings from games between pairs, by Bradley and Terry's model."""

import math
from collections.abc import Mapping

from duelkit.engine.base.dice import Dice
from duelkit.lab.measures.statistics import Estimate

Scores = Mapping[tuple[int, int], tuple[float, float]]  # by pair of players: what each won
RESAMPLES = 300
_PRIOR = 0.25  # a made-up share of a win for each, so that one who never loses has a finite rating
_MOST_STEPS, _SETTLED = 2_000, 1e-5


def _fit(count: int, scores: Scores) -> list[float]:
    """Zermelo's iteration. The ratings average 0."""
    strengths = [1.0] * count
    for _ in range(_MOST_STEPS):
        wins, weights = [0.0] * count, [0.0] * count
        for pair, won in scores.items():
            for player, points in zip(pair, won, strict=True):
                wins[player] += points + _PRIOR
                weights[player] += (sum(won) + 2 * _PRIOR) / (strengths[pair[0]] + strengths[pair[1]])
        before, strengths = strengths, [won / weight for won, weight in zip(wins, weights, strict=True)]
        if all(abs(new / old - 1) < _SETTLED for new, old in zip(strengths, before, strict=True)):
            break
    ratings = [400 * math.log10(strength) for strength in strengths]
    return [rating - sum(ratings) / count for rating in ratings]


def elo(count: int, games: Mapping[tuple[int, int], list[float]]) -> list[Estimate]:
    """`games` has the first one's share of each seed's two battles. Intervals come from drawing the seeds again."""
    dice = Dice(0)

    def scores(by_pair: Mapping[tuple[int, int], list[float]]) -> Scores:
        return {pair: (2 * sum(shares), 2 * (len(shares) - sum(shares))) for pair, shares in by_pair.items()}

    def again(shares: list[float]) -> list[float]:
        padded = [*shares, 0.0, 1.0]  # or a clean sweep would have an interval of no width
        return [dice.pick("seed", padded) for _ in shares]

    samples = [_fit(count, scores({pair: again(shares) for pair, shares in games.items()})) for _ in range(RESAMPLES)]
    ratings, tail = [], int(0.025 * RESAMPLES)
    for value, others in zip(_fit(count, scores(games)), map(sorted, zip(*samples, strict=True)), strict=True):
        ends = {"value": value, "low": min(value, others[tail]), "high": max(value, others[-1 - tail])}
        ratings.append({key: round(end, 1) for key, end in ends.items()})
    return ratings
