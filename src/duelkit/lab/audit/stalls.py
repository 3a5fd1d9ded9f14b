"""Explains battles that drag on, by finding the action or trait without which they end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from duelkit.lab.audit.baselines import measure_baseline
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.findings import join_names, make_finding
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, Matchup
from duelkit.lab.audit.samples import Sample
from duelkit.lab.audit.strategies import with_orders
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE
from duelkit.lab.measures.totals import action_totals, sum_by_action
from duelkit.lab.report.schema import BattleSummary, Finding
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

_BUDGET = 400  # for each sample
_SLOW_ROUNDS = 50  # a scenario is slow if one battle in ten takes longer than this
_MAX_BATTLES_EXPLAINED = 3
_MAX_SUSPECT_ACTIONS = 3

# Removing something cures a stall if battles become this many times shorter,
_CURE_LENGTH_RATIO = 3
# or if they stalled at least this often, and then stall this many times less.
_MIN_STALL_RATE = 0.1
_CURE_STALL_RATIO = 5


class _Cause(NamedTuple):
    """What makes battles drag on, and how long they take without it."""

    culprits: list[str]
    mean_rounds: float


def explain_stalls(audit: AuditContext, scenarios: Sequence[BattleSummary]) -> Experiment[None]:
    """Look for the cause of the stalemates that have been reported, and of any scenario that is very slow."""
    stalemates = {finding["subject"]: finding for finding in audit.report.findings_of_kind("stalemate")}
    slow = [summary["scenario"] for summary in scenarios if summary["rounds"]["p90"] > _SLOW_ROUNDS]
    playable = {*audit.pack.scenarios, *(fight.id for fight in audit.campaign_fights())}
    battle_ids = [battle_id for battle_id in dict.fromkeys([*stalemates, *slow]) if battle_id in playable]
    yield from together(
        _explain(audit, battle_id, stalemates.get(battle_id)) for battle_id in battle_ids[:_MAX_BATTLES_EXPLAINED]
    )


def _explain(audit: AuditContext, battle_id: str, stalemate: Finding | None) -> Experiment[None]:
    """Find why a scenario or fight drags on. The cause is added to its finding if it has one, or else reported."""
    matchup = Matchup.from_setups(audit.pack, [BattleSetup(battle_id)], opponent=audit.opponent)
    baseline = yield from measure_baseline(matchup, audit.player)
    games = games_within(_BUDGET, baseline.battle_cost(), at_least=16, at_most=80)
    usual = yield from matchup.play(audit.player, games, seed=CONFIRMATION_SEED, census=True)
    cause = yield from _find_cause(matchup, audit.player, usual, games)
    if cause is None:
        return

    names = join_names(audit.pack, cause.culprits)
    explanation = f"{names} is why: without it, a battle takes {cause.mean_rounds:.0f} rounds."
    if stalemate is not None:
        stalemate["culprits"] = list(dict.fromkeys(cause.culprits))
        stalemate["message"] += f" {explanation}"
        return
    finding = make_finding(
        "stalemate",
        "minor",
        subject=battle_id,
        culprits=cause.culprits,
        message=f"{matchup.scenarios[0].name} drags on, for {usual.mean_rounds:.0f} rounds on average. {explanation}",
        effect=usual.length_estimate(),
        reproduce=matchup.simulate_command(audit.player, games=games),
    )
    audit.report.findings.append(finding)


def _find_cause(matchup: Matchup, player: str, usual: Sample, games: int) -> Experiment[_Cause | None]:
    """Take each suspect away from both sides, and return the one whose removal shortens battles most, if any does."""
    suspects: list[list[str]] = []
    ablations: list[Experiment[Sample]] = []
    for action in _suspect_actions(matchup.pack, usual):
        restricted_player = with_orders(player, banned=[action])
        restricted_foe = with_orders(matchup.foe_agent, banned=[action])
        suspects.append([action])
        ablations.append(matchup.play(restricted_player, games, opponent=restricted_foe, seed=CONFIRMATION_SEED))
    passives = _passive_traits(matchup.pack, usual)
    if passives:
        scenarios = tuple(scenario.replace(passives=False) for scenario in matchup.scenarios)
        suspects.append(passives)
        ablations.append(replace(matchup, scenarios=scenarios).play(player, games, seed=CONFIRMATION_SEED))

    samples = yield from together(ablations)
    causes = [
        _Cause(culprits, sample.mean_rounds)
        for culprits, sample in zip(suspects, samples, strict=True)
        if _is_cured(before=usual, after=sample)
    ]
    return min(causes, key=lambda cause: cause.mean_rounds, default=None)


def _suspect_actions(pack: Pack, sample: Sample) -> list[str]:
    """The actions likeliest to prolong a battle: those that heal most, and then the most used that are no attack."""
    all_totals = action_totals(sample.tally)
    uses = sum_by_action(all_totals, lambda totals: totals.uses)
    healing = sum_by_action(all_totals, lambda totals: totals.healing)
    used = [action for action in uses if action in pack.actions]
    used.sort(key=lambda action: (-healing[action], pack.rules.actions[action].is_attack, -uses[action]))
    return used[:_MAX_SUSPECT_ACTIONS]


def _passive_traits(pack: Pack, sample: Sample) -> list[str]:
    """The traits that the units of both sides are born with."""
    traits: list[str] = []
    for unit in (*sample.units_offered(FIRST_SIDE), *sample.units_offered(SECOND_SIDE)):
        traits += pack.units[unit].traits
    return traits


def _is_cured(*, before: Sample, after: Sample) -> bool:
    """Whether battles became far shorter, or stall far less often."""
    if not after.games:
        return False
    is_far_shorter = _CURE_LENGTH_RATIO * after.mean_rounds <= before.mean_rounds
    stalled_often = before.stall_rate >= _MIN_STALL_RATE
    stalls_far_less = after.stall_rate <= before.stall_rate / _CURE_STALL_RATIO
    return is_far_shorter or (stalled_often and stalls_far_less)
