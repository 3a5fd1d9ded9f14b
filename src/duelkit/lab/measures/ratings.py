"""Elo ratings from games between pairs of players, by Bradley and Terry's model.

The model gives each player a strength, and has A beat B with the chance `strength_a / (strength_a + strength_b)`.
"""

import math
from collections.abc import Mapping

from duelkit.engine.base.dice import Dice
from duelkit.lab.measures.statistics import Estimate, map_estimate

# For each pair of players, by index: the first one's score on each seed, as a share of that seed's two battles.
SeedScores = Mapping[tuple[int, int], list[float]]

_BATTLES_PER_SEED = 2
_ELO_PER_TENFOLD_STRENGTH = 400
_PRIOR_WINS = 0.25  # given to both players of each pair, so that one who never loses has a finite rating
_MAX_ITERATIONS = 2_000
_TOLERANCE = 1e-5  # the fit is done when no strength changes by this share
_RESAMPLES = 300
_RESAMPLES_PER_TAIL = int(0.025 * _RESAMPLES)  # left outside each end of a 95% interval


def elo_ratings(player_count: int, scores: SeedScores) -> list[Estimate]:
    """Rate each player, with a mean rating of 0. The intervals come from a bootstrap over the seeds."""
    dice = Dice(0)
    resampled_fits = [_fit_ratings(player_count, _resample(scores, dice)) for _ in range(_RESAMPLES)]
    estimates = []
    for player, rating in enumerate(_fit_ratings(player_count, scores)):
        resampled = sorted(fit[player] for fit in resampled_fits)
        low = min(rating, resampled[_RESAMPLES_PER_TAIL])
        high = max(rating, resampled[-1 - _RESAMPLES_PER_TAIL])
        estimates.append(map_estimate(Estimate(value=rating, low=low, high=high), lambda points: round(points, 1)))
    return estimates


def _resample(scores: SeedScores, dice: Dice) -> SeedScores:
    """Draw each pair's seeds again, with replacement."""
    resampled = {}
    for pair, shares in scores.items():
        padded = [*shares, 0.0, 1.0]  # or a clean sweep would have an interval of no width
        resampled[pair] = [dice.pick("seed", padded) for _ in shares]
    return resampled


def _fit_ratings(player_count: int, scores: SeedScores) -> list[float]:
    """The ratings that make these scores most likely, found by Zermelo's iteration."""
    wins = _wins_with_prior(player_count, scores)
    battles = {pair: _BATTLES_PER_SEED * len(shares) + 2 * _PRIOR_WINS for pair, shares in scores.items()}
    strengths = [1.0] * player_count
    for _ in range(_MAX_ITERATIONS):
        previous = strengths
        strengths = _next_strengths(previous, wins, battles)
        if all(abs(new / old - 1) < _TOLERANCE for new, old in zip(strengths, previous, strict=True)):
            break
    ratings = [_ELO_PER_TENFOLD_STRENGTH * math.log10(strength) for strength in strengths]
    mean_rating = sum(ratings) / player_count
    return [rating - mean_rating for rating in ratings]


def _wins_with_prior(player_count: int, scores: SeedScores) -> list[float]:
    """Each player's wins over all its opponents."""
    wins = [0.0] * player_count
    for (first, second), shares in scores.items():
        wins[first] += _BATTLES_PER_SEED * sum(shares) + _PRIOR_WINS
        wins[second] += _BATTLES_PER_SEED * (len(shares) - sum(shares)) + _PRIOR_WINS
    return wins


def _next_strengths(strengths: list[float], wins: list[float], battles: Mapping[tuple[int, int], float]) -> list[float]:
    """One step of the iteration: scale each strength by the player's real wins over its expected wins."""
    expected_wins_per_strength = [0.0] * len(strengths)
    for (first, second), count in battles.items():
        rate = count / (strengths[first] + strengths[second])
        expected_wins_per_strength[first] += rate
        expected_wins_per_strength[second] += rate
    return [won / expected for won, expected in zip(wins, expected_wins_per_strength, strict=True)]
