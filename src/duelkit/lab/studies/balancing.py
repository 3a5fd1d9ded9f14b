"""`balance`: every study of a pack, on fixed seeds and counts, and what they show."""

from collections.abc import Sequence
from dataclasses import replace

from duelkit.agents import seat_names
from duelkit.engine.base.errors import DuelkitError
from duelkit.lab.audit import (
    ablation,
    difficulty_spikes,
    duels,
    economy,
    exploits,
    observed,
    pairs,
    peers,
    stalls,
    weak_actions,
)
from duelkit.lab.audit.findings import AuditReport, command, ranked
from duelkit.lab.audit.survey import AuditConfig, Ground, survey
from duelkit.lab.audit.trials import Arena, cost_factor
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report import summaries
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, carry_out, played, together
from duelkit.lab.running.jobs import BattleJob, PairJob, Playing, affordable, battle_job, run_job
from duelkit.lab.running.workers import Workers
from duelkit.lab.studies import targets
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

RANDOM_SHARE = 4  # random play only has to try each action, so it gets a quarter of the games
MOST_THRIFT = 5  # times fewer games, for an agent that thinks


def _usual(job: Playing | PairJob, divisor: float = 1) -> Experiment[Tally]:
    sample = job.after if isinstance(job, PairJob) else job
    games = sample.pack.study.battles if isinstance(sample, BattleJob) else sample.pack.study.playthroughs
    return played(job, range(affordable(sample, max(1, int(games / divisor)))))


def _with_drawn_first_move(job: BattleJob) -> BattleJob | None:
    """A fixed first move says nothing about what it is worth, so it is drawn for a second look."""
    setup, pack = job.scenario, job.pack
    is_fixed = (setup.first or pack.rules.ruleset.first) != "random"
    if is_fixed and setup.has_first_mover(pack.rules.book) and not pack.has_campaign:
        return replace(job, scenario=setup.replace(first="random"), census=False)
    return None


class _Audit:
    """Each step fills in its part of `result`, so that Ctrl-C leaves what is known."""

    def __init__(self, brief: AuditConfig, workers: Workers) -> None:
        self.brief, self.pack, self.workers, self.found = brief, brief.pack, workers, brief.dossier.findings
        self.thrift = min(MOST_THRIFT, cost_factor(brief.player, brief.rival))
        self.result: Report = {}
        self.by_greedy: list[weak_actions.Counted] = []
        self.grounds: list[Ground] = []
        self.hunts: list[exploits.Hunt] = []

    def _job(self, name: str) -> BattleJob:
        arena, setup = Arena.at(self.pack, "", BattleSetup(name), rival=self.brief.rival), self.pack.scenario(name)
        is_chosen = (self.brief.player, self.brief.rival) != ("greedy", "")
        return battle_job(
            self.pack, name, arena.seats(setup, self.brief.player) if is_chosen else (), census=True, quick=True
        )

    def _scenarios(self) -> Experiment[None]:
        jobs = [self._job(name) for name in self.pack.scenarios]
        greedy, chance = (
            [replace(job, agents=(name,) * len(job.agents)) for job in jobs] for name in ("greedy", "random")
        )
        redrawn = [drawn for job in jobs if (drawn := _with_drawn_first_move(job))]
        shares = [(jobs, self.thrift), (greedy, 1), (chance, RANDOM_SHARE), (redrawn, self.thrift)]
        groups = yield from together(together(_usual(job, share) for job in group) for group, share in shares)
        usual, self.by_greedy, by_chance, drawn_first = (
            list(zip(group, tallies, strict=True)) for (group, _), tallies in zip(shares, groups, strict=True)
        )
        self.found += [found for study in usual for found in observed.in_scenario(*study)]
        self.found += [found for study in drawn_first for found in observed.first_move(*study)]
        weak_actions.doing_nothing(self.brief, [*by_chance, *self.by_greedy])
        self.result["scenarios"] = [summaries.battles(*study) for study in usual]

    def _campaign(self) -> Experiment[None]:
        self.result["campaign"] = None
        if self.pack.has_campaign:
            tally = yield from _usual(job := run_job(self.pack, [self.brief.player], quick=True), self.thrift)
            self.found += observed.in_campaign(job, tally)
            self.result["campaign"] = summaries.playthroughs(job, tally)

    def _targets(self) -> Experiment[None]:
        wanted, inquiries = list(self.pack.targets.values()), []
        for target in wanted:
            job = targets.job_for(self.pack, target)
            if isinstance(job, BattleJob) and not target.games:
                job = replace(job, census=True)  # which is the scenario's own study, if its agents are the same
            inquiries.append(played(job, range(target.games)) if target.games else _usual(job))
        tallies = yield from together(inquiries)
        rows = [targets.verdict(*measure, self.workers.interrupted) for measure in zip(wanted, tallies, strict=True)]
        missed = [targets.as_finding(self.pack, row) for row in rows if row["status"] == "missed"]
        self.found[:0] = missed
        self.result |= {"passed": not missed, "targets": rows}

    def _duels(self) -> Experiment[None]:
        self.league = yield from duels.league(self.pack, self.brief.player, self.thrift)
        foe = self.league.units[0]

        def duel(unit: str) -> str:
            return command(self.pack, "simulate", *BattleSetup(None, (foe,), (unit,)).words, "-n", "100")

        self.found += observed.untouchable(self.pack, self.league.census, "in a duel", duel)
        self.result["matchups"] = self.league.to_json()

    def _stats(self) -> Experiment[None]:
        self.result["stats"] = yield from duels.stat_gains(self.pack, self.brief.player, self.thrift)

    def _strategies(self) -> Experiment[None]:
        self.grounds = yield from survey(self.brief)
        self.hunts = yield from exploits.hunt_everywhere(self.brief, self.grounds)
        yield from ablation.weigh_actions(self.brief, self.grounds, self.hunts)

    def inquiry(self) -> Experiment[None]:
        """What is too strong is sought before what is too weak, which may only be its victim."""
        brief = self.brief
        yield from together([self._scenarios(), self._campaign(), self._targets(), self._duels(), self._stats()])
        if not brief.effort or self.workers.interrupted:
            brief.dossier.not_tested.append("No exploit was hunted, and nothing was weighed by restricted play.")
            return
        explained = (stalls.explain_stalls(brief, self.result["scenarios"]), difficulty_spikes.measure_walls(brief))
        yield from together([self._strategies(), pairs.try_pairs(brief), economy.audit_spending(brief), *explained])
        yield from peers.judge_peers(brief, self.league, self.hunts)
        yield from weak_actions.seek_duds(brief, self.grounds, self.hunts, self.by_greedy, self.league.census)


def _once_each(findings: list[Report]) -> list[Report]:
    """Of two that blame the same, the first stays. So a pair is said once, and not again as an exploit."""
    kept: list[Report] = []
    for found in sorted(ranked(findings), key=lambda found: found["kind"] != "dominant_pair"):
        is_echo = found["kind"] in ("exploit", "dominant_action", "dominant_item")
        if not (is_echo and any(set(found["culprits"]) & set(other["culprits"]) for other in kept)):
            kept.append(found)
    return ranked(kept)


def balance(
    pack: Pack | PackName,
    *,
    workers: int | Workers | None = None,
    agents: Sequence[str] = (),
    effort: float | None = None,
) -> Report:
    """The result as `duelkit balance --json` prints it. `passed` is False if a target is missed.

    `agents` play the first side and the second. `effort` scales the search for flaws, in place of the pack's own.
    """
    pack, workers = as_pack(pack), Workers.of(workers)
    if not 0 <= (effort := pack.study.effort if effort is None else effort) <= 1000:
        raise DuelkitError("the effort must be from 0 to 1000")
    player, rival = seat_names(["greedy", ""], agents, unattended=True)
    pack.check_agents([player, rival or player])
    audit = _Audit(AuditConfig(pack, player, rival, effort, dossier := AuditReport()), workers)
    try:
        carry_out(audit.inquiry(), workers)
    except KeyboardInterrupt:  # between two rounds of play
        if "stats" not in audit.result:
            raise
        workers.interrupted = True
    left = ["It was interrupted, so any study may be unfinished."] * workers.interrupted + dossier.not_tested
    left += ["Strategies of more than three orders, and whatever a person would see that no agent does."]
    keys = ("targets", "matchups", "stats", "scenarios", "campaign")
    return {
        "pack": pack.id,
        "passed": audit.result["passed"],
        "findings": _once_each(dossier.findings),
        "not_tested": left,
        **{key: audit.result[key] for key in keys},
        "good_play": dossier.good_play,
        "worth": sorted(dossier.worth, key=lambda row: (-row["worth"]["value"], row["id"])),
        "pairs": sorted(dossier.pairs, key=lambda row: -row["win_rate"]["value"]),
        "interrupted": workers.interrupted,
    }
