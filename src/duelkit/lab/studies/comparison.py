"""`compare`: what a change to a pack did. Both versions play the same seeds, so that most of the luck cancels."""

from collections.abc import Sequence

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.outcomes import PairedCount, win_rate_change
from duelkit.lab.measures.statistics import mean
from duelkit.lab.report.schema import Report
from duelkit.lab.report.summaries import summarise_outcomes
from duelkit.lab.running.jobs import GameJob, PairedJob, make_game_job
from duelkit.lab.running.workers import Workers, prepare_workers
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName


def compare(
    before: Pack | PackName,
    after: Pack | PackName,
    scenario: str | None = None,
    games: int = 1000,
    *,
    seed: int = 0,
    agents: Sequence[str] = (),
    campaign: bool = False,
    workers: int | Workers | None = None,
) -> Report:
    """Play the same games in two packs, and return how they differ as `duelkit compare --json` prints it.

    Each difference is `after` less `before`.
    """
    before = as_pack(before)
    after = as_pack(after)
    plays_campaign = campaign and before.has_campaign
    if not scenario:
        # The default scenario is named, because the other pack's default might be a different one.
        scenario = None if plays_campaign else before.scenario().id
    workers = prepare_workers(workers)

    def job_for(pack: Pack) -> GameJob:
        """The job for one of the packs. An error says which pack it is about."""
        try:
            return make_game_job(pack, BattleSetup(scenario), agents, seed, campaign=campaign)
        except DuelkitError as error:
            raise DuelkitError(f"{pack.id}: {error}") from None

    tally = workers.run_one(PairedJob(job_for(before), job_for(after)), range(games))
    difference = win_rate_change(tally)
    return {
        "scenario": scenario,
        "seed": seed,
        "games": tally.games,
        "before": {"pack": before.id, **summarise_outcomes(tally.section(PairedCount.BEFORE))},
        "after": {"pack": after.id, **summarise_outcomes(tally.section(PairedCount.AFTER))},
        "difference": difference,
        "significant": difference["low"] > 0 or difference["high"] < 0,
        "gained": tally[PairedCount.GAINED],
        "lost": tally[PairedCount.LOST],
        "rounds_difference": mean(tally.breakdown(PairedCount.EXTRA_ROUNDS)),
        "interrupted": workers.interrupted,
    }
