"""Finds pairs of team-mates that are fair apart, and nearly unbeatable together."""

import math
from itertools import combinations, permutations
from typing import NamedTuple

from duelkit.agents.orders import WHEN_NEW, Order
from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.baselines import Baseline, measure_baseline
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.exploits import HIGH_WIN_RATE
from duelkit.lab.audit.findings import join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, Matchup
from duelkit.lab.audit.peers import eligible_units, is_among_peers
from duelkit.lab.audit.samples import Sample
from duelkit.lab.audit.strategies import (
    ALWAYS,
    NO_STRATEGY,
    Strategy,
    describe_strategy,
    only_deals_damage,
    ordered_actions,
    with_orders,
)
from duelkit.lab.audit.strategy_search import SCREENING_GAMES, rank_strategies
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE
from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.schema import Finding, PairResult
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

Pair = tuple[str, str]

_BUDGET = 6_000  # half for finding each pair's orders, and half for measuring it
_CONFIRMATION_BUDGET = 400  # for each sample of a confirmation
_MEASURING_SEED = 2  # neither the one that orders are chosen on, nor the one that pairs are confirmed on
_MIN_GAMES = 8  # for each pair
_MAX_GAMES = 48
_MAX_PAIRS = 120
_MAX_UNITS_PAIRED = 60  # where pairs must be sampled
_MAX_UNITS_AS_FOES = 50
_MAX_FOE_PAIRS = 6
_MAX_OTHER_PARTNERS = 6
_MAX_CONFIRMATIONS = 3
_ORDERS_PER_SCORE = 10  # each order must add a tenth to a pair's score

# Win rates.
_SUSPECT_WIN_RATE = 0.8
_MIN_WIN_RATE_TOGETHER = 0.87
_MAX_WIN_RATE_APART = 0.7


class _TeamBattle(NamedTuple):
    """A scenario whose first side is a team, and the units that may be in it."""

    scenario: Scenario
    units: list[str]


class _MeasuredPair(NamedTuple):
    """How a pair did with the best orders that were found for it."""

    pair: Pair
    baseline: Baseline
    strategy: Strategy
    sample: Sample


def find_dominant_pairs(audit: AuditContext) -> Experiment[None]:
    """Measure the pairs among each set of peers that plays in teams, and report any that is too strong together."""
    team_battles = _team_battles(audit.pack)
    budget_each = audit.scale_budget(_BUDGET) / max(1, len(team_battles))
    yield from together(_audit_pairs(audit, team_battle, budget_each) for team_battle in team_battles)


def _team_battles(pack: Pack) -> list[_TeamBattle]:
    """One scenario for each set of three or more peers: the smallest team, preferring one that shares the field."""

    def preference(scenario: Scenario) -> tuple[bool, int]:
        side = scenario.sides[FIRST_SIDE]
        return side.slot_count == 1, len(side.team)

    with_teams = [scenario for scenario in pack.scenarios.values() if len(scenario.sides[FIRST_SIDE].team) > 1]
    by_units: dict[tuple[str, ...], _TeamBattle] = {}
    for scenario in sorted(with_teams, key=preference):
        units = eligible_units(pack, scenario)
        if len(units) > 2:
            by_units.setdefault(tuple(units), _TeamBattle(scenario, units))
    return list(by_units.values())


def _audit_pairs(audit: AuditContext, team_battle: _TeamBattle, budget: float) -> Experiment[None]:
    """Measure as many pairs as a budget allows in one scenario, and look closer at the few that win most."""
    first_pair = (team_battle.units[0], team_battle.units[1])
    pilot = yield from measure_baseline(_pair_matchup(audit, team_battle, [first_pair]), audit.player)
    battle_cost = pilot.battle_cost()
    pairs = _choose_pairs(audit, team_battle, limit=min(_MAX_PAIRS, int(budget / 2 / (_MIN_GAMES * battle_cost))))

    half_budget_each = budget / 2 / max(1, len(pairs))
    # A pair is measured twice, with its orders and with none. Having none also takes one place in the screening.
    games = games_within(half_budget_each, 2 * battle_cost, at_least=_MIN_GAMES, at_most=_MAX_GAMES)
    max_strategies = max(0, int(half_budget_each / (SCREENING_GAMES * battle_cost)) - 1)
    measurements = []
    for pair in pairs:
        # The pilot's sample stands in for the pair's own, as only its cost is read.
        baseline = Baseline(_pair_matchup(audit, team_battle, [pair]), audit.player, pilot.sample)
        strategies = _pair_strategies(audit.pack, pair, team_battle.units)[:max_strategies]
        measurements.append(_measure_pair(audit, pair, baseline, strategies, games))
    measured_pairs = yield from together(measurements)

    suspects = [measured for measured in measured_pairs if measured.sample.win_rate >= _SUSPECT_WIN_RATE]
    suspects.sort(key=lambda measured: -measured.sample.score)
    yield from together(_confirm(audit, team_battle, suspect) for suspect in suspects[:_MAX_CONFIRMATIONS])


def _choose_pairs(audit: AuditContext, team_battle: _TeamBattle, limit: int) -> list[Pair]:
    """Every pair of the units or, if those are too many, a random sample. The rest are reported as not tested."""
    scenario, units = team_battle
    total = math.comb(len(units), 2)
    if total <= limit:
        return list(combinations(units, 2))
    dice = Dice(0)
    some_units = dice.shuffled("pool", units)[:_MAX_UNITS_PAIRED]
    pairs = dice.shuffled("pairs", list(combinations(some_units, 2)))[:limit]
    audit.report.not_tested.append(f"{total - len(pairs):,} of the {total:,} pairs in {scenario.name} were not tried.")
    return pairs


def _pair_matchup(audit: AuditContext, team_battle: _TeamBattle, pairs: list[Pair]) -> Matchup:
    """The scenario with each of these pairs in turn leading the first side.

    Foes who are fixed, and are peers, might include one of the pair. So various other pairs take their place.
    """
    scenario, units = team_battle
    has_fixed_foes = bool(scenario.sides[SECOND_SIDE].team[0].unit)
    varies_foes = has_fixed_foes and is_among_peers(audit.pack, scenario, units)
    setups = []
    for pair in pairs:
        others = [unit for unit in units[:_MAX_UNITS_AS_FOES] if unit not in pair]
        if varies_foes and len(others) >= 2:
            foe_pairs = list(combinations(others, 2))[:_MAX_FOE_PAIRS]
            setups += [BattleSetup(scenario.id, team=pair, foes=foes) for foes in foe_pairs]
        else:
            setups.append(BattleSetup(scenario.id, team=pair))
    title = f"{scenario.name} with {join_names(audit.pack, pairs[0])}"
    return Matchup.from_setups(audit.pack, setups, title=title, opponent=audit.opponent)


def _pair_strategies(pack: Pack, pair: Pair, peers: list[str]) -> list[Strategy]:
    """Strategies for the actions that set a pair apart from its peers: each alone, and then one after another."""
    common = set.intersection(*(set(pack.units[unit].actions) for unit in peers))
    first, second = pair
    known = dict.fromkeys([*pack.units[first].actions, *pack.units[second].actions])
    distinctive = [action for action in known if action not in common]
    actions = [action for action in distinctive if not only_deals_damage(pack, action)]

    strategies: list[Strategy] = []
    for timing in (WHEN_NEW, ALWAYS):
        strategies += [(Order(action, timing),) for action in actions]
    for timing in (ALWAYS, WHEN_NEW):
        strategies += [
            (Order(setup, WHEN_NEW), Order(follow_up, timing)) for setup, follow_up in permutations(actions, 2)
        ]
    return strategies


def _measure_pair(
    audit: AuditContext, pair: Pair, baseline: Baseline, strategies: list[Strategy], games: int
) -> Experiment[_MeasuredPair]:
    """Screen a pair's strategies, play the best against having no orders, and report the better of the two."""
    finalists = [NO_STRATEGY]
    if strategies:
        gains = yield from rank_strategies(baseline, strategies, SCREENING_GAMES)
        best_strategy = next(iter(gains))
        if best_strategy != NO_STRATEGY:
            finalists.append(best_strategy)
    samples = yield from together(
        baseline.matchup.play(with_orders(baseline.player, strategy), games, seed=_MEASURING_SEED)
        for strategy in finalists
    )
    candidates = [
        _MeasuredPair(pair, baseline, strategy, sample) for strategy, sample in zip(finalists, samples, strict=True)
    ]
    best = max(candidates, key=lambda measured: measured.sample.score - len(measured.strategy) / _ORDERS_PER_SCORE)
    if best.sample.games:
        audit.report.pairs.append(
            PairResult(
                units=list(pair),
                names=[audit.pack.name_of(unit) for unit in pair],
                agent=with_orders(baseline.player, best.strategy),
                games=best.sample.games,
                win_rate=best.sample.win_estimate,
            )
        )
    return best


def _confirm(audit: AuditContext, team_battle: _TeamBattle, suspect: _MeasuredPair) -> Experiment[None]:
    """Play a pair on fresh seeds, and each of the two with other partners. Report it if only the pair wins."""
    pair, baseline, strategy, _ = suspect
    agent = with_orders(baseline.player, strategy)
    games = games_within(_CONFIRMATION_BUDGET, baseline.battle_cost(), at_least=40, at_most=160)
    others = [unit for unit in team_battle.units if unit not in pair]
    partners = Dice(0).shuffled("others", others)[:_MAX_OTHER_PARTNERS]
    matchups = [baseline.matchup]
    for unit in pair:
        matchups.append(_pair_matchup(audit, team_battle, [(unit, partner) for partner in partners]))
    both, first_apart, second_apart = yield from together(
        matchup.play(agent, games, seed=CONFIRMATION_SEED) for matchup in matchups
    )

    is_strong_together = both.win_rate >= _MIN_WIN_RATE_TOGETHER and both.win_estimate["low"] >= HIGH_WIN_RATE
    is_fair_apart = max(first_apart.win_rate, second_apart.win_rate) <= _MAX_WIN_RATE_APART
    if is_strong_together and is_fair_apart:
        win_rates = (
            f"they win {both.win_rate:.0%} of battles in {team_battle.scenario.name}, "
            f"and {first_apart.win_rate:.0%} and {second_apart.win_rate:.0%} with other partners"
        )
        audit.report.findings.append(_pair_finding(suspect, both.win_estimate, evidence=win_rates, games=games))


def _pair_finding(suspect: _MeasuredPair, win_rate: Estimate, *, evidence: str, games: int) -> Finding:
    """The finding that reports a dominant pair, which was confirmed in this many games."""
    pair, baseline, strategy, _ = suspect
    pack = baseline.matchup.pack
    agent = with_orders(baseline.player, strategy)
    advice = describe_strategy(pack, strategy) if strategy else ""
    finding = make_finding(
        "dominant_pair",
        "severe",
        culprits=[*pair, *ordered_actions(strategy)],
        message=f"{join_names(pack, pair)} are too strong together: {evidence}. {advice}".strip(),
        effect=win_rate,
        reproduce=baseline.matchup.simulate_command(agent, games=games),
    )
    finding["strategy"] = advice
    finding["watch"] = baseline.matchup.watch_command(agent, game=0)
    return finding
