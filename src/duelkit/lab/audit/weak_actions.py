"""Finds actions that are never worth their turn, among those that greedy does not choose.

Greedy judges a *plain* attack, which only deals damage, well enough that its passing one over is evidence. It may
misjudge a *utility action*, which is any other, so those are tried out. Either way, nothing is reported until a planner
has passed it over too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from duelkit.lab.audit.baselines import UNUSED_SHARE, Baseline, measure_baseline
from duelkit.lab.audit.budget import count_within, games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.findings import join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, Matchup
from duelkit.lab.audit.observed import PlayedScenario
from duelkit.lab.audit.peers import kit_of, scenario_sides
from duelkit.lab.audit.strategies import only_deals_damage, ordered_actions
from duelkit.lab.audit.strategy_search import SearchResult
from duelkit.lab.audit.turn_value import BATTLES_PER_GAME, Moment, TurnValueJob, TurnValues
from duelkit.lab.measures.statistics import ClusteredProportion, divide_estimate
from duelkit.lab.measures.tally import Tally
from duelkit.lab.measures.totals import ActionTotals, action_totals, owner_of
from duelkit.lab.report.schema import Finding
from duelkit.lab.running.experiments import Experiment, play, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

_BUDGET = 6_000  # for all the actions
_MIN_BUDGET_SHARES = 6  # so that one action never gets more than a sixth of it
_PLAIN_ATTACKS_PER_EFFORT = 8  # how many are put to a planner
_MIN_EVIDENCE = 40  # offers, and battles, before a plain attack counts as passed over
_PLANNER_UNUSED_SHARE = 0.03  # of the turns that offer an action

_SCREENING_GAMES = 8 * len(Moment)
_MAX_GAMES = 120 * len(Moment)
# An action is weak if it is worth less than this share of a usual turn, and its whole interval is below the second.
_WEAK_SHARE = 0.3
_SURELY_WEAK_SHARE = 0.4


@dataclass
class _Usage:
    """How often greedy chose an action."""

    setup: BattleSetup  # a battle in which it is on offer
    chosen: int = 0
    offered: int = 0
    battles: int = 0

    @property
    def is_unused(self) -> bool:
        """Whether it was chosen in no more than a trace of the turns that offered it."""
        return self.chosen < UNUSED_SHARE * self.offered


class _SubtleAction(NamedTuple):
    """An action that does more than deal damage, and a matchup that offers it."""

    action: str
    baseline: Baseline


def find_weak_actions(
    audit: AuditContext,
    baselines: Sequence[Baseline],
    searches: Sequence[SearchResult],
    greedy_scenarios: Sequence[PlayedScenario],
    duel_census: Tally,
) -> Experiment[None]:
    """Test the actions that greedy passes over, as far as the budget goes, and report those that are weak.

    In `greedy_scenarios`, greedy has played every seat.
    """
    pack = audit.pack
    usage = _usage_by_action(pack, greedy_scenarios, duel_census)
    exempt = _helpful_actions(searches) | audit.report.blamed_ids() | _overshadowed_ids(audit)
    plain_attacks = [action for action in _unused_plain_attacks(pack, usage) if action not in exempt]
    utilities = [unused for unused in _unused_utility_actions(baselines, usage) if unused.action not in exempt]

    budget = audit.scale_budget(_BUDGET)
    costs = (BATTLES_PER_GAME * _SCREENING_GAMES * baseline.battle_cost("greedy") for _, baseline in utilities)
    utility_count = count_within(budget / 2, costs)  # half is kept for the confirmations
    plain_count = min(len(plain_attacks), int(_PLAIN_ATTACKS_PER_EFFORT * audit.effort))
    skipped = [action for action, _ in utilities[utility_count:]] + plain_attacks[plain_count:]
    if skipped:
        audit.report.not_tested.append(
            f"Greedy never chooses these, which may be its own fault: {join_names(pack, skipped)}."
        )

    budget_each = budget / max(_MIN_BUDGET_SHARES, utility_count + plain_count)
    checks = [
        _check_utility_action(audit, action, baseline, budget_each) for action, baseline in utilities[:utility_count]
    ]
    checks += [_check_plain_attack(audit, action, usage[action], budget_each) for action in plain_attacks[:plain_count]]
    yield from together(checks)


def _usage_by_action(pack: Pack, scenarios: Sequence[PlayedScenario], duel_census: Tally) -> dict[str, _Usage]:
    """How often greedy chose each action, wherever that was a fair test of it."""
    habitual = _habitual_units(pack)
    usage: dict[str, _Usage] = {}

    def count(totals: ActionTotals, tally: Tally, setup: BattleSetup) -> None:
        """Add one unit's use of one action, unless the unit plays by habit."""
        if totals.unit in habitual:
            return
        action_usage = usage.setdefault(totals.action, _Usage(setup))
        action_usage.chosen += totals.chosen
        action_usage.offered += totals.offered
        if totals.offered:
            action_usage.battles += owner_of(tally, totals).battles

    for job, tally in scenarios:
        for totals in action_totals(tally):
            count(totals, tally, job.setup)
    for totals in action_totals(duel_census):
        rule = pack.rules.actions[totals.action]
        # A duel is no fair test of an action that hits an area, or that has a cost or a like limit.
        if rule.selector.is_chosen and not rule.is_restricted:
            count(totals, duel_census, BattleSetup(team=(totals.unit,), foes=(totals.unit,)))
    return usage


def _habitual_units(pack: Pack) -> set[str | None]:
    """The units that play by habit or by a pattern, and so are not meant to choose well."""
    teams = [side.team for side in scenario_sides(pack) if set(side.agents) == {"habit"}]
    fights = [place.fight for place in pack.world.places.values() if place.fight]
    teams += [fight.team for fight in fights if fight.agent == "habit"]
    units: set[str | None] = {unit_id for unit_id, unit in pack.units.items() if unit.habits or unit.pattern}
    for team in teams:
        units.update(member.unit for member in team)
    return units


def _helpful_actions(searches: Sequence[SearchResult]) -> set[str]:
    """The actions of every strategy that beat having no orders."""
    helpful: set[str] = set()
    for search in searches:
        for strategy, gain in search.finalists.items():
            if gain > 0:
                helpful.update(ordered_actions(strategy))
    return helpful


def _overshadowed_ids(audit: AuditContext) -> set[str]:
    """The kits that cannot be judged until another flaw is fixed.

    Any action looks useless beside something that is too strong, or in battles where nobody can be hurt.
    """
    report = audit.report
    blockers = report.findings_of_kind("stalemate", "unhittable")
    battles_are_broken = any(finding["severity"] == "severe" for finding in blockers)
    too_weak = {finding["subject"] for finding in report.findings_of_kind("useless_action", "trap")}
    other_culprits = report.blamed_ids() - too_weak
    overshadowed: set[str] = set()
    for unit in audit.pack.units:
        kit = kit_of(audit.pack, unit)
        if battles_are_broken or other_culprits & {unit, *kit}:
            overshadowed |= kit
    return overshadowed


def _unused_plain_attacks(pack: Pack, usage: dict[str, _Usage]) -> Iterator[str]:
    """The plain attacks that greedy had plenty of chances to choose, and did not."""
    for action, action_usage in usage.items():
        has_enough_evidence = min(action_usage.offered, action_usage.battles) >= _MIN_EVIDENCE
        if only_deals_damage(pack, action) and action_usage.is_unused and has_enough_evidence:
            yield action


def _unused_utility_actions(baselines: Sequence[Baseline], usage: dict[str, _Usage]) -> Iterator[_SubtleAction]:
    """The other actions that greedy does not choose, each with a matchup that offers it, the cheapest first.

    Items are left out.
    """
    for baseline in sorted(baselines, key=Baseline.battle_cost):
        for action in baseline.new_actions:
            rule = baseline.matchup.pack.rules.actions[action]
            if rule.is_pure_damage or rule.is_item or not baseline.sample.times_offered[action]:
                continue
            is_used_elsewhere = action in usage and not usage[action].is_unused
            if not (baseline.is_used(action) or is_used_elsewhere):
                yield _SubtleAction(action, baseline)


def _planner_ignores(action: str, baseline: Baseline, budget: float) -> Experiment[bool]:
    """Whether planners on both sides are offered an action and hardly ever choose it."""
    games = games_within(budget, baseline.battle_cost("planner", "planner"), at_least=3, at_most=24)
    sample = yield from baseline.matchup.play("planner", games, opponent="planner", seed=CONFIRMATION_SEED, census=True)
    of_action = [totals for totals in action_totals(sample.tally) if totals.action == action]
    chosen = sum(totals.chosen for totals in of_action)
    offered = sum(totals.offered for totals in of_action)
    return chosen < _PLANNER_UNUSED_SHARE * offered


def _check_plain_attack(audit: AuditContext, action: str, usage: _Usage, budget: float) -> Experiment[None]:
    """Report a plain attack as outclassed if a planner ignores it too."""
    baseline = yield from measure_baseline(Matchup.from_setups(audit.pack, [usage.setup]), "greedy")
    if not (yield from _planner_ignores(action, baseline, budget)):
        return
    definition = audit.pack.actions[action]
    # A formula may pay off in some state that no battle came upon.
    has_formula = isinstance(definition.power, str) or isinstance(definition.accuracy, str)
    message = f"{definition.name} is outclassed: it was the best choice in {usage.chosen:,} of {usage.offered:,} turns."
    finding = make_finding(
        "useless_action",
        "note" if has_formula else "minor",
        culprits=[action],
        message=message,
        effect=ClusteredProportion(usage.chosen, usage.offered, usage.battles).estimate(),
        reproduce=baseline.matchup.simulate_command("planner", opponent="planner", games=50),
    )
    audit.report.findings.append(finding)


def _check_utility_action(audit: AuditContext, action: str, baseline: Baseline, budget: float) -> Experiment[None]:
    """Report an action that is surely worth only a small part of a usual turn, if a planner ignores it too."""
    job = TurnValueJob(baseline.matchup, "greedy", action)
    screening = yield from play(job, range(_SCREENING_GAMES))
    if not TurnValues(screening).is_always_below(share=1):
        return

    cost_per_game = BATTLES_PER_GAME * baseline.battle_cost("greedy")
    games = games_within(budget, cost_per_game, at_least=_SCREENING_GAMES, at_most=_MAX_GAMES)
    tally = yield from play(job, range(games))
    values = TurnValues(tally)
    was_tried_enough = values.times_tried >= _SCREENING_GAMES
    is_surely_weak = values.action_gain["high"] < _SURELY_WEAK_SHARE * values.usual_gain
    if not (was_tried_enough and is_surely_weak and values.is_always_below(_WEAK_SHARE)):
        return
    if (yield from _planner_ignores(action, baseline, budget)):
        audit.report.findings.append(_weak_action_finding(action, baseline.matchup, values))


def _weak_action_finding(action: str, matchup: Matchup, values: TurnValues) -> Finding:
    """A finding that an action is hardly better than passing or, if it is surely worse, that it is a trap."""
    name = matchup.pack.name_of(action)
    share_of_a_turn = divide_estimate(values.action_gain, values.usual_gain)
    is_harmful = values.action_gain["high"] < 0
    verdict = "is a trap: it does more harm than passing" if is_harmful else "is hardly better than passing"
    return make_finding(
        "trap" if is_harmful else "useless_action",
        "minor",
        culprits=[action],
        message=f"{name} {verdict}. In {matchup.title} it is worth {share_of_a_turn['value']:.0%} of a usual turn.",
        effect=share_of_a_turn,
        reproduce=matchup.simulate_command(f"greedy+{action}@odd", games=200),
    )
