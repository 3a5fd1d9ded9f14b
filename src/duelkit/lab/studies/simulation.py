"""Many battles, or many playthroughs, between agents."""

import math
from collections.abc import Sequence

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.audit import observed
from duelkit.lab.measures.statistics import wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report import summaries
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.jobs import Playing, RunJob, playing
from duelkit.lab.running.workers import Workers
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

GAMES = 1000
FIRST_LOOK = 100
FINEST = 0.001  # which may take a million games


def _measure(job: Playing, games: int | None, precision: float | None, workers: Workers) -> Tally:
    """Each look at the interval decides the next count from results alone, so any workers give the same answer."""
    if precision is None:
        return workers.run_one(job, range(GAMES if games is None else games))
    if not FINEST <= precision < 0.5:
        raise DuelkitError(f"a precision goes from {FINEST:.1%} up to 50%; write 2% or 0.02, not {precision:g}")
    most = math.inf if games is None else games
    tally = workers.run_one(job, range(int(min(FIRST_LOOK, most))))
    while tally.games < most and not workers.interrupted:
        rate = wilson(tally["winner", 0], tally.games)
        if (reach := max(rate["high"] - rate["value"], rate["value"] - rate["low"])) <= precision:
            break
        goal = min(most, 8 * tally.games, math.ceil(1.02 * tally.games * (reach / precision) ** 2))
        tally.add(workers.run([(job, range(tally.games, int(goal)))])[0])
    return tally


def simulate(
    pack: Pack | PackName,
    scenario: str | None = None,
    games: int | None = None,
    *,
    seed: int = 0,
    agents: Sequence[str] = (),
    precision: float | None = None,
    campaign: bool = False,
    workers: int | Workers | None = None,
    team: Sequence[str] = (),
    foes: Sequence[str] = (),
) -> Report:
    """The result as `duelkit simulate --json` prints it.

    With a `precision`, it plays until the win rate's interval reaches no further than that either way, or until
    `games`. With `campaign`, a game is a playthrough; in a pack that has none, that is one battle.
    """
    pack, workers = as_pack(pack), Workers.of(workers)
    job = playing(pack, BattleSetup(scenario, tuple(team), tuple(foes)), campaign, agents, seed, census=True)
    tally = _measure(job, games, precision, workers)
    if isinstance(job, RunJob):
        result, found = summaries.playthroughs(job, tally), observed.in_campaign(job, tally)
    else:
        result, found = summaries.battles(job, tally), observed.in_scenario(job, tally)
    return {"pack": pack.id, "seed": seed, **result, "findings": found, "interrupted": workers.interrupted}
