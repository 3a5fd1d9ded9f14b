"""What a change did: both packs play the same seeds, so that most of the luck cancels."""

from collections.abc import Sequence

from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.measures.statistics import mean, paired_difference
from duelkit.lab.report import summaries
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.jobs import PairJob, Playing, playing
from duelkit.lab.running.workers import Workers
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
    """The result as `duelkit compare --json` prints it. Differences are `after` less `before`."""
    before, after = as_pack(before), as_pack(after)

    def job(pack: Pack) -> Playing:
        try:
            return playing(pack, BattleSetup(name), campaign, agents, seed)
        except DuelkitError as error:
            raise DuelkitError(f"{pack.id}: {error}") from None

    name, workers = (
        scenario or (None if campaign and before.has_campaign else before.scenario().id),
        Workers.of(workers),
    )
    tally = workers.run_one(PairJob(job(before), job(after)), range(games))
    sides = {}
    for label, pack in (("before", before), ("after", after)):
        part = tally.part(label)
        part["games"] = tally.games
        sides[label] = {"pack": pack.id, **summaries.outcomes(part)}
    difference = paired_difference(tally["gained"], tally["lost"], tally.games)
    return {
        "scenario": name,
        "seed": seed,
        "games": tally.games,
        **sides,
        "difference": difference,
        "significant": difference["low"] > 0 or difference["high"] < 0,
        "gained": tally["gained"],
        "lost": tally["lost"],
        "rounds_difference": mean(tally.under("longer by")),
        "interrupted": workers.interrupted,
    }
