"""`simulate`: many battles, or many playthroughs of a campaign, between agents."""

import math
from collections.abc import Sequence

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.audit.observed import campaign_findings, scenario_findings
from duelkit.lab.measures.outcomes import win_rate
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.schema import BattleSummary, CampaignSummary, Report
from duelkit.lab.report.summaries import summarise_battles, summarise_campaign
from duelkit.lab.running.batches import Work
from duelkit.lab.running.jobs import CampaignJob, GameJob, make_game_job
from duelkit.lab.running.workers import Workers, prepare_workers
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_DEFAULT_GAMES = 1000
_FINEST_PRECISION = 0.001  # which may take a million games
_COARSEST_PRECISION = 0.5
_FIRST_STAGE_GAMES = 100
_MAX_STAGE_GROWTH = 8  # times the games so far, since an early estimate of the number needed is rough
_STAGE_MARGIN = 1.02  # so that a stage seldom falls just short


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
    """Play many games, and return what happened as `duelkit simulate --json` prints it.

    With a `precision`, it plays until the win rate's interval reaches no further than that either way, and `games` is
    a cap. With `campaign`, a game is a playthrough; in a pack that has no campaign, that is one battle. `team` and
    `foes` put units in the first places of each side.
    """
    pack = as_pack(pack)
    workers = prepare_workers(workers)
    setup = BattleSetup(scenario, team=tuple(team), foes=tuple(foes))
    job = make_game_job(pack, setup, agents, seed, campaign=campaign, census=True)
    if precision is None:
        tally = workers.run_one(job, range(_DEFAULT_GAMES if games is None else games))
    else:
        tally = _play_to_precision(job, precision, math.inf if games is None else games, workers)

    summary: BattleSummary | CampaignSummary
    if isinstance(job, CampaignJob):
        summary = summarise_campaign(job, tally)
        findings = campaign_findings(job, tally)
    else:
        summary = summarise_battles(job, tally)
        findings = scenario_findings(job, tally)
    return {"pack": pack.id, "seed": seed, **summary, "findings": findings, "interrupted": workers.interrupted}


def _play_to_precision(job: GameJob, precision: float, max_games: float, workers: Workers) -> Tally:
    """Play in stages until the win rate is known precisely enough.

    The size of each stage follows from the results so far and from nothing else, so any workers give the same answer.
    """
    if not _FINEST_PRECISION <= precision < _COARSEST_PRECISION:
        allowed = f"from {_FINEST_PRECISION:.1%} up to {_COARSEST_PRECISION:.0%}"
        raise DuelkitError(f"a precision goes {allowed}; write 2% or 0.02, not {precision:g}")
    tally = workers.run_one(job, range(int(min(_FIRST_STAGE_GAMES, max_games))))
    while tally.games < max_games and not workers.interrupted:
        estimate = win_rate(tally)
        half_width = max(estimate["high"] - estimate["value"], estimate["value"] - estimate["low"])
        if half_width <= precision:
            break
        # An interval narrows with the square root of the number of games.
        games_needed = math.ceil(_STAGE_MARGIN * tally.games * (half_width / precision) ** 2)
        next_total = int(min(games_needed, _MAX_STAGE_GROWTH * tally.games, max_games))
        (stage,) = workers.run([Work(job, range(tally.games, next_total))])
        tally.add(stage)
    return tally
