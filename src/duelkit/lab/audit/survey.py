"""Chooses where the audit looks: enough matchups to have every action on offer, each as close a fight as there is."""

import math
from collections.abc import Iterator
from dataclasses import replace

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.baselines import Baseline, measure_baseline
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.findings import join_names
from duelkit.lab.audit.matchups import Matchup
from duelkit.lab.audit.peers import eligible_units, is_among_peers, kit_of
from duelkit.lab.measures.outcomes import FIRST_SIDE
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

_MAX_CAMPAIGN_FIGHTS = 8
_MAX_KITS = 24  # for one scenario
_MAX_STALL_RATE = 0.5  # where more battles than this stall, their results say little


def survey_matchups(audit: AuditContext) -> Experiment[list[Baseline]]:
    """Measure a baseline in every candidate matchup, and return those that are worth searching.

    A matchup is kept if it offers an action that no better one does. One among peers is also kept for a new set of
    known actions, because a combination may be open to one unit alone.
    """
    matchups = [*_scenario_matchups(audit), *_campaign_matchups(audit)]
    candidates = yield from together(measure_baseline(matchup, audit.player) for matchup in matchups)
    candidates.sort(key=lambda baseline: (not baseline.matchup.among_peers, _lopsidedness(baseline)))

    kept: list[Baseline] = []
    seen_actions: set[str] = set()
    for baseline in candidates:
        matchup = baseline.matchup
        actions = set(baseline.actions)
        new_actions = tuple(action for action in baseline.actions if action not in seen_actions)
        is_new_combination = not any(actions.issubset(other.actions) for other in kept)
        if baseline.sample.stall_rate > _MAX_STALL_RATE:
            audit.report.not_tested.append(f"Most battles stall in {matchup.title}, so nothing was weighed there.")
        elif new_actions or (matchup.among_peers and is_new_combination):
            kept.append(replace(baseline, new_actions=new_actions))
        seen_actions |= actions
    _report_unseen_actions(audit, seen_actions)
    return kept


def _lopsidedness(baseline: Baseline) -> float:
    """How far a matchup is from even. An easy win counts double, as it hides an exploit more surely than a defeat."""
    lead = baseline.sample.lead
    return lead if lead > 0 else -lead / 2


def _report_unseen_actions(audit: AuditContext, seen_actions: set[str]) -> None:
    """Report the actions that no matchup offers. What the party can get in the campaign is tested there."""
    pack = audit.pack
    covered = {*seen_actions, *pack.world.obtainable, *BUILT_IN_ACTIONS}
    unseen = [action for action in pack.actions if action not in covered]
    if unseen:
        audit.report.not_tested.append(
            f"Never on offer to the first side in a trial, so neither hunted nor weighed: {join_names(pack, unseen)}."
        )


def _scenario_matchups(audit: AuditContext) -> Iterator[Matchup]:
    """Each scenario as it is written, and again with a leader for each other kit that may play there."""
    pack = audit.pack
    # A set of units is tried in one scenario only: for preference a random one, and then the smallest.
    scenarios = sorted(
        pack.scenarios.values(), key=lambda scenario: (not scenario.is_random, len(scenario.sides[FIRST_SIDE].team))
    )
    tried_sets: list[list[str]] = []
    for scenario in scenarios:
        eligible = eligible_units(pack, scenario)
        leaders = [] if eligible in tried_sets else _one_unit_per_kit(pack, eligible)
        tried_sets.append(eligible)
        among_peers = is_among_peers(pack, scenario, eligible)
        for title, setup in _variations(pack, scenario, leaders):
            yield Matchup.from_setups(pack, [setup], title=title, opponent=audit.opponent, among_peers=among_peers)


def _variations(pack: Pack, scenario: Scenario, leaders: list[str]) -> Iterator[tuple[str, BattleSetup]]:
    """A title and a setup for each way to play a scenario with these leaders."""
    has_choice = len(leaders) > 1
    if not (has_choice and scenario.is_random):  # or the leaders cover all that it could draw
        yield scenario.name, BattleSetup(scenario.id)
    if not has_choice:
        return
    already_fielded = [member.unit for member in scenario.sides[FIRST_SIDE].team]
    for unit in leaders:
        if unit not in already_fielded:
            yield f"{scenario.name} with {pack.units[unit].name}", BattleSetup(scenario.id, team=(unit,))


def _one_unit_per_kit(pack: Pack, units: list[str]) -> list[str]:
    """The first unit with each different kit, starting with the kits that add the most to those before them."""
    unit_by_kit: dict[frozenset[str], str] = {}
    for unit in units:
        unit_by_kit.setdefault(kit_of(pack, unit), unit)
    chosen: list[str] = []
    covered: set[str] = set()
    while unit_by_kit and len(chosen) < _MAX_KITS:
        best_kit = max(unit_by_kit, key=lambda kit: len(kit - covered))
        chosen.append(unit_by_kit.pop(best_kit))
        covered |= best_kit
    return chosen


def _campaign_matchups(audit: AuditContext) -> Iterator[Matchup]:
    """A few of the campaign's fights, evenly spaced from the last one backwards."""
    fights = [fight for fight in audit.campaign_fights() if fight.id not in audit.pack.scenarios]
    fights.reverse()
    spacing = max(1, math.ceil(len(fights) / _MAX_CAMPAIGN_FIGHTS))
    for fight in fights[::spacing]:
        title = f"the fight at {fight.name}"
        yield Matchup(audit.pack, title, (fight,), BattleSetup(fight.id), opponent=audit.opponent)
