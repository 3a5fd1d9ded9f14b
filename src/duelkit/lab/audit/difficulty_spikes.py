"""Looks again at a campaign's hardest fights: can a better player win them, and if not, at what level can anyone?"""

from dataclasses import replace

from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.baselines import Baseline, measure_baseline
from duelkit.lab.audit.budget import games_within
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.matchups import CONFIRMATION_SEED, Matchup
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE
from duelkit.lab.report.schema import Finding
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup, scouted_fights

_BUDGET = 700  # for the planner's battles, and again for those at all the levels
_MAX_SPIKES = 3
_SCOUTING_RUNS = 8  # in which to find a party that reaches the fight
_FAIR_WIN_RATE = 0.7  # a fight only calls for skill if a planner wins this often, and the player under half as often
_WINNABLE_RATE = 0.5
_LEVEL_RAISES = (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 70, 100)


def explain_difficulty_spikes(audit: AuditContext) -> Experiment[None]:
    """Add what more can be learned to the findings about the deadliest fights."""
    spikes = sorted(audit.report.findings_of_kind("difficulty_spike"), key=lambda spike: -spike["effect"]["value"])
    if not spikes:
        return
    fights = {fight.id: fight for fight in scouted_fights(audit.pack, _SCOUTING_RUNS)}
    reachable = [spike for spike in spikes[:_MAX_SPIKES] if spike["subject"] in fights]
    yield from together(_explain(audit, spike, fights[spike["subject"]]) for spike in reachable)


def _explain(audit: AuditContext, spike: Finding, fight: Scenario) -> Experiment[None]:
    """Lower a spike to a note if a planner overcomes it.

    Otherwise blame its foes too and, if it is severe, find the level that the party needs.
    """
    matchup = Matchup(audit.pack, fight.name, (fight,), BattleSetup(fight.id), opponent=audit.opponent)
    baseline = yield from measure_baseline(matchup, audit.player)
    games = games_within(_BUDGET, baseline.battle_cost("planner"), at_least=8, at_most=40)
    planned = yield from matchup.play("planner", games, seed=CONFIRMATION_SEED)
    if planned.win_rate >= _FAIR_WIN_RATE and baseline.sample.win_rate < _FAIR_WIN_RATE / 2:
        spike["severity"] = "note"
        spike["message"] += f" A planner wins {planned.win_rate:.0%} there."
        return
    spike["culprits"] += _foes_met_only_in(fight, audit.pack)
    if spike["severity"] == "severe":
        yield from _add_level_needed(spike, fight, baseline)


def _foes_met_only_in(fight: Scenario, pack: Pack) -> list[str]:
    """The units of a fight's foes that appear in no other encounter."""
    met_elsewhere: set[str | None] = set()
    for place in pack.world.places.values():
        if place.id != fight.id:
            met_elsewhere.update(member.unit for member in place.foes)
    foes = dict.fromkeys(member.unit for member in fight.sides[SECOND_SIDE].team if member.unit)
    return [unit for unit in foes if unit not in met_elsewhere]


def _add_level_needed(spike: Finding, fight: Scenario, baseline: Baseline) -> Experiment[None]:
    """Add to a finding the lowest of several levels at which a rested party wins its fight half the time."""
    matchup = baseline.matchup
    max_level = matchup.pack.rules.ruleset.max_level
    arrival_level = max(member.level or 1 for member in fight.sides[FIRST_SIDE].team)
    levels = list(dict.fromkeys(min(max_level, arrival_level + extra) for extra in _LEVEL_RAISES))
    games = games_within(_BUDGET, len(levels) * baseline.battle_cost(), at_least=10, at_most=40)

    experiments = []
    for level in levels:
        raised = _with_rested_party(fight, extra_levels=level - arrival_level, max_level=max_level)
        experiments.append(replace(matchup, scenarios=(raised,)).play(baseline.player, games, seed=CONFIRMATION_SEED))
    samples = yield from together(experiments)
    if not all(sample.games for sample in samples):  # it was interrupted
        return

    winnable = [level for level, sample in zip(levels, samples, strict=True) if sample.win_rate >= _WINNABLE_RATE]
    level_needed = min(winnable, default=None)
    when = f"at level {level_needed}" if level_needed else f"at no level up to {levels[-1]}"
    spike["level"] = level_needed
    spike["message"] += f" The party comes at level {arrival_level}, and rested it wins half the time {when}."


def _with_rested_party(fight: Scenario, *, extra_levels: int, max_level: int) -> Scenario:
    """The same fight, with the party some levels higher, at full health, and with no uses spent."""
    party, foes = fight.sides
    team = []
    for member in party.team:
        level = min(max_level, (member.level or 1) + extra_levels)
        team.append(member.replace(level=level, hp=None, spent={}))
    return fight.replace(sides=(party.replace(team=tuple(team)), foes))
