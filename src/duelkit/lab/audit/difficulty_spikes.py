"""A campaign's hardest fights, looked at again: can a better player win them, and if not, at what level?"""

from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit.survey import AuditConfig, scout
from duelkit.lab.audit.trials import FRESH, Arena, Trial, afford, sample
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs.battle_setups import BattleSetup, fights_met

TO_CONFIRM = 700
MOST_WALLS = 3
WINNABLE, FAIR = 0.5, 0.7  # win rates: for a level, and for a planner to clear the fight's name
SCOUTS = 8  # runs
_RAISES = (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 70, 100)


def _rested(fight: Scenario, more: int, highest: int) -> Scenario:
    ours, theirs = fight.sides
    team = tuple(one.replace(level=min(highest, (one.level or 1) + more), hp=None, spent={}) for one in ours.team)
    return fight.replace(sides=(ours.replace(team=team), theirs))


def _measure(brief: AuditConfig, spike: Report, fight: Scenario) -> Experiment[None]:
    pack, arena = brief.pack, Arena(brief.pack, fight.name, (fight,), BattleSetup(fight.id), brief.rival)
    ground, highest = (yield from scout(arena, brief.player)), pack.rules.ruleset.max_level
    planned = yield from sample(Trial(arena, "planner", seed=FRESH), afford(TO_CONFIRM, ground.cost("planner"), 8, 40))
    if planned.wins >= FAIR > 2 * ground.usual.wins:
        spike |= {"severity": "note", "message": f"{spike['message']} A planner wins {planned.wins:.0%} there."}
        return
    others = {member.unit for place in pack.world.encounters.values() if place.id != fight.id for member in place.team}
    spike["culprits"] += [unit for unit in dict.fromkeys(m.unit for m in fight.sides[1].team) if unit not in others]
    if spike["severity"] != "severe":
        return
    level = max(member.level or 1 for member in fight.sides[0].team)
    levels = list(dict.fromkeys(min(highest, level + more) for more in _RAISES))
    arenas = (Arena(pack, "", (_rested(fight, at - level, highest),), arena.venue, brief.rival) for at in levels)
    games = afford(TO_CONFIRM, len(levels) * ground.cost(), 10, 40)
    results = yield from together(sample(Trial(raised, brief.player, seed=FRESH), games) for raised in arenas)
    if not all(result.games for result in results):
        return
    needed = next((at for at, result in zip(levels, results, strict=True) if result.wins >= WINNABLE), None)
    advice = f"The party comes at level {level}, and rested it wins half the time "
    advice += f"at level {needed}." if needed else f"at no level up to {levels[-1]}."
    spike |= {"level": needed, "message": f"{spike['message']} {advice}"}


def measure_walls(brief: AuditConfig) -> Experiment[None]:
    spikes = [found for found in brief.dossier.findings if found["kind"] == "difficulty_spike"]
    spikes = sorted(spikes, key=lambda spike: -spike["effect"]["value"])[:MOST_WALLS]
    fights = {fight.id: fight for fight in fights_met(brief.pack, SCOUTS)} if spikes else {}
    yield from together(
        _measure(brief, spike, fights[spike["subject"]]) for spike in spikes if spike["subject"] in fights
    )
