"""Audits what a party can get in a campaign: first for loops that make money, and then for things that decide a run."""

from duelkit.engine.base.dice import Dice
from duelkit.lab.audit.baselines import measure_baseline
from duelkit.lab.audit.context import PILOT_RUNS, AuditContext
from duelkit.lab.audit.matchups import Matchup
from duelkit.lab.audit.money_loops import find_money_loops
from duelkit.lab.audit.obtainables import measure_obtainables
from duelkit.lab.running.experiments import Experiment
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup, scouting_run

# Rough costs of the work around the battles themselves.
_RUN_OVERHEAD = 1
_FIGHT_IN_A_RUN_OVERHEAD = 2
_KIND_OF_CHOICE_COST = 0.5  # for each different choice that a run makes
_SINGLE_FIGHT_OVERHEAD = 1


def audit_economy(audit: AuditContext) -> Experiment[None]:
    """Look for money loops, and measure what the party can get. A pack with no campaign has neither."""
    pack = audit.pack
    if not pack.world.has_campaign:
        return
    fights = Dice(0).shuffled("fights", audit.campaign_fights())
    matchup = Matchup(pack, title="", scenarios=tuple(fights), setup=BattleSetup(), opponent=audit.opponent)
    battle_cost = 0.0
    if fights:
        baseline = yield from measure_baseline(matchup, audit.player)
        battle_cost = baseline.battle_cost()
    run_cost = _estimate_run_cost(pack, battle_cost)

    yield from find_money_loops(audit, run_cost)
    if fights:
        yield from measure_obtainables(
            audit, matchup, fight_cost=_SINGLE_FIGHT_OVERHEAD + battle_cost, run_cost=run_cost
        )


def _estimate_run_cost(pack: Pack, battle_cost: float) -> float:
    """The cost of one playthrough, judged by the fights and choices of a few pilot runs."""
    results = [scouting_run(pack, number) for number in range(PILOT_RUNS)]
    fight_cost = _FIGHT_IN_A_RUN_OVERHEAD + battle_cost
    costs = [
        len(result.fight_results) * fight_cost + len(result.choice_counts) * _KIND_OF_CHOICE_COST for result in results
    ]
    return _RUN_OVERHEAD + sum(costs) / len(costs)
