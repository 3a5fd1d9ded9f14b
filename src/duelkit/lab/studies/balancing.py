"""`balance`: every study of a pack, on fixed seeds and counts, and what they show."""

from dataclasses import replace

from duelkit.lab.measures.tally import Tally
from duelkit.lab.report import summaries
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.batches import Job
from duelkit.lab.running.jobs import BattleJob, PairJob, Playing, affordable, battle_job, run_job
from duelkit.lab.running.workers import Workers
from duelkit.lab.studies import duels, findings, targets
from duelkit.packs import Pack
from duelkit.packs.finding import PackName
from duelkit.packs.loader import as_pack

RANDOM_SHARE = 4  # random play only has to try each action, so it gets a quarter of the games


class _Studies:
    """Gathers what is to be played, so that it all runs at once and nothing runs twice."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._tallies: dict[tuple[Job, range], Tally] = {}

    def add(self, job: Job, games: range) -> Tally:
        """The tally stays empty until `run`."""
        return self._tallies.setdefault((job, games), Tally())

    def usual(self, job: Playing | PairJob, divisor: int = 1) -> Tally:
        sample, study = job.after if isinstance(job, PairJob) else job, self.pack.study
        games = study.battles if isinstance(sample, BattleJob) else study.playthroughs
        return self.add(job, range(affordable(sample, max(1, games // divisor))))

    def run(self, workers: Workers) -> None:
        for tally, played in zip(self._tallies.values(), workers.run(list(self._tallies)), strict=True):
            tally.add(played)


def _with_drawn_first_move(job: BattleJob) -> BattleJob | None:
    """A fixed first move says nothing about what it is worth, so it is drawn for a second look."""
    setup, pack = summaries.setup_of(job), job.pack
    is_fixed = (setup.first or pack.rules.ruleset.first) != "random"
    if is_fixed and setup.has_first_mover(pack.rules.book) and not pack.has_campaign:
        return replace(job, scenario=setup.replace(first="random"), census=False)
    return None


def balance(pack: Pack | PackName, *, workers: int | Workers | None = None) -> Report:
    """The result as `duelkit balance --json` prints it. `passed` is False if a target is missed."""
    pack = as_pack(pack)
    workers, studies, units = Workers.of(workers), _Studies(pack), duels.studied_units(pack)
    jobs = [battle_job(pack, name, (), census=True, quick=True) for name in pack.scenarios]
    played = [(job, studies.usual(job)) for job in jobs]
    by_greedy = [studies.usual(replace(job, agents=("greedy",) * len(job.agents))) for job in jobs]
    by_chance = [studies.usual(replace(job, agents=("random",) * len(job.agents)), RANDOM_SHARE) for job in jobs]
    redrawn = [(drawn, studies.usual(drawn)) for job in jobs if (drawn := _with_drawn_first_move(job))]
    runs = run_job(pack, (), quick=True) if pack.has_campaign else None
    journeys = studies.usual(runs) if runs else Tally()
    duel_job, duel_games = duels.matrix_job(pack, units)
    duelled = studies.add(duel_job, duel_games)
    stats = {name: studies.add(*work) for name, work in duels.stat_jobs(pack, units).items()}
    measures = []
    for target in pack.targets.values():
        job = targets.job_for(pack, target)
        if isinstance(job, BattleJob) and not target.games:
            job = replace(job, census=True)  # which is the study above, if its agents are the same
        measures.append((target, studies.add(job, range(target.games)) if target.games else studies.usual(job)))
    studies.run(workers)

    matrix, verdicts = (
        duels.Matrix(duel_job, duelled, units),
        [targets.verdict(*measure, workers.interrupted) for measure in measures],
    )
    missed = [row for row in verdicts if row["status"] == "missed"]
    found = [
        *map(targets.as_finding, missed),
        *(finding for study in played for finding in findings.in_scenario(*study)),
        *(finding for study in redrawn for finding in findings.first_move(*study)),
        *(findings.in_campaign(runs, journeys) if runs else ()),
        *findings.untouchable(pack, [duelled], "in a duel"),
        *findings.among_peers(matrix),
        *findings.among_actions(pack, by_greedy, duelled, by_chance),
    ]
    names = pack.rules.stats
    gains: list[Report] = [
        {"id": s, "name": names[s].name, "gain": duels.stat_gain(tally)} for s, tally in stats.items()
    ]
    return {
        "pack": pack.id,
        "passed": not missed,
        "findings": findings.distinct(found),
        "targets": verdicts,
        "matchups": matrix.to_json(),
        "stats": sorted(gains, key=lambda row: -row["gain"]["value"]),
        "scenarios": [summaries.battles(*study) for study in played],
        "campaign": summaries.playthroughs(runs, journeys) if runs else None,
        "interrupted": workers.interrupted,
    }
