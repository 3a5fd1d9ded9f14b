"""A local search for the best short strategy in a matchup.

Many strategies are screened on a few battles each, the leaders are varied, and the best few play more battles.
"""

from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

from duelkit.lab.audit.baselines import Baseline
from duelkit.lab.audit.strategies import (
    NO_STRATEGY,
    Strategy,
    neighbours,
    one_order_strategies,
    two_order_strategies,
    with_orders,
)
from duelkit.lab.running.experiments import Experiment, together

# How much each strategy adds to the player's score, less a penalty for each order. The best comes first.
Gains = dict[Strategy, float]

SCREENING_GAMES = 8  # for each strategy
_FINAL_GAMES = 32
_PENALTY_PER_ORDER = 0.06  # so that an order which adds only noise is left out
_REFINEMENTS = 2  # the second can reach a third order
_LEADERS_TO_VARY = 2
_CANDIDATES_PER_VARIATION = 3  # a refinement tries a third as many strategies as the first screening
_CANDIDATES_PER_FINALIST = 12


class SearchResult(NamedTuple):
    """The strategies that did best in one matchup. Having no orders is always among them."""

    baseline: Baseline
    finalists: Gains

    @property
    def best(self) -> Strategy:
        """The best strategy, which is empty if none beat having no orders."""
        return next(iter(self.finalists))


def rank_strategies(baseline: Baseline, strategies: Iterable[Strategy], games: int) -> Experiment[Gains]:
    """Play each strategy on the same seeds, and compare it with having no orders."""
    candidates = list(dict.fromkeys([NO_STRATEGY, *strategies]))
    agents = [with_orders(baseline.player, strategy) for strategy in candidates]
    samples = yield from together(baseline.matchup.play(agent, games) for agent in agents)
    score_without_orders = samples[0].score
    gains = {
        strategy: sample.score - score_without_orders - _PENALTY_PER_ORDER * len(strategy)
        for strategy, sample in zip(candidates, samples, strict=True)
    }
    return _best_first(gains)


def search_strategies(baseline: Baseline, max_candidates: int) -> Experiment[SearchResult]:
    """Find the best strategies in a matchup. `max_candidates` limits the first screening, and scales the rest."""
    pack = baseline.matchup.pack
    # Actions that no other matchup will try come first, in case there is no room for all.
    actions = sorted(baseline.actions, key=lambda action: action not in baseline.new_actions)
    candidates = chain(one_order_strategies(pack, actions), two_order_strategies(pack, actions))
    gains = yield from rank_strategies(baseline, islice(candidates, max_candidates), SCREENING_GAMES)

    for _ in range(_REFINEMENTS):
        untried: list[Strategy] = []
        for leader in _leaders(gains, _LEADERS_TO_VARY):
            untried += [strategy for strategy in neighbours(pack, leader, actions) if strategy not in gains]
        untried = untried[: max_candidates // _CANDIDATES_PER_VARIATION]
        if untried:
            new_gains = yield from rank_strategies(baseline, untried, SCREENING_GAMES)
            gains = _best_first(gains | new_gains)

    finalists = _leaders(gains, max(1, max_candidates // _CANDIDATES_PER_FINALIST))
    final_gains = yield from rank_strategies(baseline, finalists, _FINAL_GAMES)
    return SearchResult(baseline, final_gains)


def _best_first(gains: Gains) -> Gains:
    return {strategy: gains[strategy] for strategy in sorted(gains, key=lambda strategy: -gains[strategy])}


def _leaders(gains: Gains, count: int) -> list[Strategy]:
    """The best strategies that have orders, leaving out any that does clearly worse than having none."""
    promising = [strategy for strategy, gain in gains.items() if strategy and gain > -_PENALTY_PER_ORDER]
    return promising[:count]
