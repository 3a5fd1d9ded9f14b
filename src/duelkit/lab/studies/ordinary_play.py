"""The first stage of `balance`: it plays the scenarios, the campaign, the targets and the duels as they are written."""

from collections.abc import Sequence
from dataclasses import replace

from duelkit.lab.audit.budget import cost_factor
from duelkit.lab.audit.context import AuditContext
from duelkit.lab.audit.duels import DuelResults, measure_stat_gains, play_duels
from duelkit.lab.audit.findings import pack_command
from duelkit.lab.audit.ineffective_actions import find_ineffective_actions
from duelkit.lab.audit.matchups import Matchup
from duelkit.lab.audit.observed import (
    PlayedScenario,
    campaign_findings,
    find_first_move_advantage,
    find_unhittable_units,
    is_first_move_drawn,
    scenario_findings,
)
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.schema import BattleSummary, CampaignSummary, StatGain, TargetResult
from duelkit.lab.report.summaries import summarise_battles, summarise_campaign
from duelkit.lab.running.experiments import Experiment, play, together
from duelkit.lab.running.jobs import BattleJob, GameJob, PairedJob, affordable_games, make_battle_job, make_campaign_job
from duelkit.lab.running.workers import Workers
from duelkit.lab.studies.targets import job_for_target, judge_target, missed_target_finding
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup
from duelkit.packs.targets import Target

_MAX_GAMES_DIVISOR = 5  # agents that think at length play fewer games, but at least a fifth as many


class OrdinaryPlay:
    """Plays a pack with no experiments. `measure` fills in the attributes, and adds findings to the audit's report."""

    duels: DuelResults

    def __init__(self, audit: AuditContext, workers: Workers) -> None:
        self.scenarios: list[BattleSummary] = []
        self.greedy_scenarios: list[PlayedScenario] = []  # with greedy in every seat
        self.campaign: CampaignSummary | None = None
        self.targets: list[TargetResult] = []
        self.stat_gains: list[StatGain] = []
        self._audit = audit
        self._pack = audit.pack
        self._findings = audit.report.findings
        self._workers = workers
        self._games_divisor = min(_MAX_GAMES_DIVISOR, cost_factor(audit.player, audit.opponent))

    def measure(self) -> Experiment[None]:
        """Play all the games of this stage, in one go."""
        yield from together(
            [
                self._measure_scenarios(),
                self._measure_campaign(),
                self._measure_targets(),
                self._measure_duels(),
                self._measure_stats(),
            ]
        )

    def _measure_scenarios(self) -> Experiment[None]:
        """Play each scenario as asked, by greedy alone, at random, and with any fixed first move drawn instead."""
        jobs = [self._scenario_job(scenario_id) for scenario_id in self._pack.scenarios]
        greedy_jobs = [_played_by("greedy", job) for job in jobs]
        random_jobs = [_played_by("random", job) for job in jobs]  # these try every action
        drawn_first_jobs = [_with_first_move_drawn(job) for job in jobs if _should_test_first_move(job)]
        as_asked, by_greedy, at_random, drawn_first = yield from together(
            _play_scenarios(group, self._games_divisor) for group in (jobs, greedy_jobs, random_jobs, drawn_first_jobs)
        )
        for job, tally in as_asked:
            self._findings += scenario_findings(job, tally)
        for job, tally in drawn_first:
            self._findings += find_first_move_advantage(job, tally)
        self._findings += find_ineffective_actions(self._pack, [*at_random, *by_greedy])
        self.scenarios = [summarise_battles(job, tally) for job, tally in as_asked]
        self.greedy_scenarios = by_greedy

    def _scenario_job(self, scenario_id: str) -> BattleJob:
        """The job for a scenario, with the audit's agents if any were chosen, and otherwise with its own."""
        player = self._audit.player
        opponent = self._audit.opponent
        agents: list[str] = []
        if player != "greedy" or opponent:
            matchup = Matchup.from_setups(self._pack, [BattleSetup(scenario_id)], opponent=opponent)
            agents = matchup.agents_by_seat(self._pack.scenario(scenario_id), player)
        return make_battle_job(self._pack, scenario_id, agents, census=True, skip_search=True)

    def _measure_campaign(self) -> Experiment[None]:
        """Play the campaign, if there is one, and report the flaws that its runs show."""
        if not self._pack.has_campaign:
            return
        job = make_campaign_job(self._pack, [self._audit.player], skip_search=True)
        tally = yield from _play_usual_games(job, self._games_divisor)
        self._findings += campaign_findings(job, tally)
        self.campaign = summarise_campaign(job, tally)

    def _measure_targets(self) -> Experiment[None]:
        """Judge each of the pack's targets. Those that are missed go before all other findings."""
        targets = list(self._pack.targets.values())
        tallies = yield from together(_play_target(self._pack, target) for target in targets)
        for target, tally in zip(targets, tallies, strict=True):
            self.targets.append(judge_target(target, tally, interrupted=self._workers.interrupted))
        missed = [result for result in self.targets if result["status"] == "missed"]
        self._findings[:0] = [missed_target_finding(self._pack, result) for result in missed]

    def _measure_duels(self) -> Experiment[None]:
        """Play the duels, and report any unit that cannot be hit in them."""
        self.duels = yield from play_duels(self._pack, self._audit.player, self._games_divisor)
        attacker = self.duels.matrix_units[0]

        def duel_command(unit: str) -> str:
            setup = BattleSetup(team=(attacker,), foes=(unit,))
            return pack_command(self._pack, "simulate", *setup.cli_arguments, "-n", "100")

        census = self.duels.census
        self._findings += find_unhittable_units(self._pack, census, where="in a duel", command_for=duel_command)

    def _measure_stats(self) -> Experiment[None]:
        self.stat_gains = yield from measure_stat_gains(self._pack, self._audit.player, self._games_divisor)


def _play_usual_games(job: GameJob | PairedJob, games_divisor: float = 1) -> Experiment[Tally]:
    """Play as many battles or playthroughs as the pack's `[balance]` table asks for, or a fraction of that."""
    game_job = job.after if isinstance(job, PairedJob) else job
    settings = game_job.pack.balance_settings
    usual_games = settings.battles if isinstance(game_job, BattleJob) else settings.playthroughs
    wanted = max(1, int(usual_games / games_divisor))
    return play(job, range(affordable_games(game_job, wanted)))


def _play_scenarios(jobs: Sequence[BattleJob], games_divisor: float) -> Experiment[list[PlayedScenario]]:
    tallies = yield from together(_play_usual_games(job, games_divisor) for job in jobs)
    return [PlayedScenario(job, tally) for job, tally in zip(jobs, tallies, strict=True)]


def _play_target(pack: Pack, target: Target) -> Experiment[Tally]:
    """Play a target's games: its own number of them if it gives one, and otherwise the usual number."""
    job = job_for_target(pack, target)
    if target.games:
        return play(job, range(target.games))
    if isinstance(job, BattleJob):
        # With a census and the same agents, this is the scenario's own job, so its battles are not played twice.
        job = replace(job, census=True)
    return _play_usual_games(job)


def _played_by(agent: str, job: BattleJob) -> BattleJob:
    """The same job, with this agent in every seat."""
    return replace(job, agents=(agent,) * len(job.agents))


def _should_test_first_move(job: BattleJob) -> bool:
    """Whether a scenario's first move is fixed, so that its battles say nothing of what that move is worth.

    A game with a campaign is not tested, as its sides are not meant to be even.
    """
    has_first_mover = job.scenario.has_first_mover(job.pack.rules.book)
    return has_first_mover and not is_first_move_drawn(job) and not job.pack.has_campaign


def _with_first_move_drawn(job: BattleJob) -> BattleJob:
    """The same job, with the dice deciding which side moves first, and with no census taken."""
    return replace(job, scenario=job.scenario.replace(first="random"), census=False)
