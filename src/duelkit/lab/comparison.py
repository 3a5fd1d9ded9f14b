"""What a change did: both packs play the same seeds, so that most of the luck cancels."""

from collections.abc import Sequence

from duelkit.engine.errors import DuelkitError
from duelkit.lab import summaries
from duelkit.lab.batches import Workers
from duelkit.lab.jobs import PairJob, Playing, battle_job, run_job
from duelkit.lab.statistics import mean, paired_difference
from duelkit.lab.summaries import Row
from duelkit.packs import Pack


def compare(
    before: Pack,
    after: Pack,
    scenario: str | None = None,
    games: int = 1000,
    *,
    seed: int = 0,
    agents: Sequence[str] = (),
    campaign: bool = False,
    workers: int | Workers | None = None,
) -> Row:
    """The result as `duelkit compare --json` prints it. Differences are `after` less `before`."""
    if campaign and scenario:
        raise DuelkitError(f"--campaign plays the whole campaign, so it takes no scenario such as {scenario!r}")

    def job(pack: Pack) -> Playing:
        try:
            return run_job(pack, tuple(agents), seed) if campaign else battle_job(pack, name, tuple(agents), seed)
        except DuelkitError as error:
            raise DuelkitError(f"{pack.id}: {error}") from None

    name, workers = None if campaign else scenario or before.scenario().id, Workers.of(workers)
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
