"""The lab's basic jobs: a battle, a playthrough of a campaign, and either of those played twice.

A job is called with a game's number, plays that game, and counts the result into a tally.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from duelkit.agents import decide, play_out, seat_agents, seat_names, without_search
from duelkit.agents.registry import may_read_events
from duelkit.campaign.results import FightResult
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.requests import Outcome
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.lab.measures.census import Census
from duelkit.lab.measures.outcomes import (
    FIRST_SIDE,
    NO_WINNER,
    SECOND_SIDE,
    CampaignCount,
    GameCount,
    Notable,
    NotableBattle,
    PairedCount,
    total_rounds,
    win_count,
)
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.running.batches import play_games
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

_GAME_SEED_STREAM = 2  # keeps these seeds apart from others that are derived from the same one
_SEED_LIMIT = 10**12  # so that a seed is short enough to show in a command
_WINNER_BY_RUN_RESULT = {"won": FIRST_SIDE, "lost": SECOND_SIDE, None: NO_WINNER}

_PILOT_GAMES = 6  # played to see how long the battles are
_ROUNDS_PER_GAME = 40  # where battles average more than this, fewer are played
_MIN_GAMES = 20  # however long they are


def game_seed(seed: int, game: int) -> int:
    """The seed of the game with this number, in a measurement that starts from `seed`."""
    return derive_seed(seed, _GAME_SEED_STREAM, game) % _SEED_LIMIT


def play_battle(battle: Battle, agents: Sequence[str], tally: Tally) -> tuple[Outcome, Census | None]:
    """Play a battle to its end with these agents in its seats. If it builds events, add their census to the tally."""
    players = seat_agents(agents, battle.seed)
    if battle.log is None:
        return play_out(battle, players), None
    census = Census(battle)
    while battle.outcome is None:
        census.choose(decide(battle, players))
    census.close(tally.counts)
    return battle.outcome, census


@dataclass(frozen=True)
class BattleJob:
    """Plays one battle of a scenario, and counts how it ended."""

    pack: Pack
    scenario: Scenario
    agents: tuple[str, ...]  # by seat
    seed: int = 0
    census: bool = False  # whether to count who did what, which is slower
    setup: BattleSetup = field(default=BattleSetup(), compare=False)  # how a command line names the scenario

    def __call__(self, game: int, tally: Tally) -> None:
        needs_events = self.census or may_read_events(self.agents)
        battle = self.pack.battle(self.scenario, game_seed(self.seed, game), events=needs_events)
        outcome, census = play_battle(battle, self.agents, tally)
        tally[GameCount.WINNER, NO_WINNER if outcome.winner is None else outcome.winner] += 1
        tally[GameCount.END_REASON, outcome.reason] += 1
        tally[GameCount.LENGTH, outcome.rounds] += 1
        if outcome.winner == battle.first_side:
            tally[GameCount.FIRST_MOVER_WINS] += 1
        _record_if_notable(game, battle, outcome, census, tally)


def _record_if_notable(game: int, battle: Battle, outcome: Outcome, census: Census | None, tally: Tally) -> None:
    """Enter a finished battle for the tally's records of the shortest, the longest and the greatest comeback."""

    def enter(record: Notable, *, rank: int, tie_break: int) -> None:
        tally.record(record, *NotableBattle(rank, tie_break, -game, battle.seed, outcome.rounds))

    enter(Notable.SHORTEST, rank=-outcome.rounds, tie_break=-battle.decisions)
    enter(Notable.LONGEST, rank=outcome.rounds, tie_break=battle.decisions)
    if census is None or outcome.winner is None:
        return
    deficit = -census.min_lead if outcome.winner == FIRST_SIDE else census.max_lead
    deficit_in_thousandths = round(deficit * MILLI)
    if deficit_in_thousandths:
        enter(Notable.MOST_SURPRISING, rank=deficit_in_thousandths, tie_break=outcome.winner)


@dataclass(frozen=True)
class CampaignJob:
    """Plays one whole run of a pack's campaign, and counts how it and each of its fights went."""

    pack: Pack
    agents: tuple[str, ...]  # only the player's
    seed: int = 0
    skip_search: bool = False  # whether greedy stands in for foes who would search
    starters: tuple[str, ...] = ()  # the games take these in turn; with none, the player chooses

    def __call__(self, game: int, tally: Tally) -> None:
        agent = self.agents[0]
        starter = ""
        if self.starters:
            starter = self.starters[game % len(self.starters)]
            agent = f"{agent}+{starter}"
        result = self.pack.plugin.play_through(self.pack, game_seed(self.seed, game), agent, self.skip_search)

        tally[GameCount.WINNER, _WINNER_BY_RUN_RESULT[result.result]] += 1
        tally[CampaignCount.STARTER_RUNS, starter] += 1
        if result.result == "won":
            tally[CampaignCount.STARTER_WINS, starter] += 1
            for thing in result.final_traits:
                tally[CampaignCount.WON_WITH, thing] += 1
        for (how, thing), amount in result.money_flows.items():
            tally[CampaignCount.MONEY, how, thing] += round(MILLI * amount)
        if result.ending:
            tally[CampaignCount.STORY_ENDING, result.ending] += 1
        if result.stuck_at:
            tally[CampaignCount.STUCK_AT, result.stuck_at] += 1
        for fight in result.fight_results:
            _count_fight(fight, tally)


def _count_fight(fight: FightResult, tally: Tally) -> None:
    """Add one fight of a playthrough to the counters of its encounter."""
    encounter = fight.place_id
    tally[CampaignCount.FIGHTS, encounter] += 1
    if fight.won:
        tally[CampaignCount.FIGHT_WINS, encounter] += 1
    if fight.lost:
        tally[CampaignCount.FIGHT_LOSSES, encounter] += 1
    if fight.stalled:
        tally[CampaignCount.FIGHT_STALLS, encounter] += 1
    tally[CampaignCount.FIGHT_STEP_SUM, encounter] += fight.step
    tally[CampaignCount.FIGHT_LEVEL_SUM, encounter] += fight.level
    tally[CampaignCount.FIGHT_LENGTH, encounter, fight.rounds] += 1
    tally[CampaignCount.FIGHT_FUNDS, encounter, fight.funds] += 1
    tally[GameCount.LENGTH, fight.rounds] += 1


GameJob = BattleJob | CampaignJob


@dataclass(frozen=True)
class PairedJob:
    """Plays the same game with two jobs, and counts how the results differ.

    Each job's own counts go into a section of the tally: `PairedCount.BEFORE` or `PairedCount.AFTER`.
    """

    before: GameJob
    after: GameJob
    encounter: str | None = None  # compare the wins at this fight of a campaign, and not those of the whole game

    @property
    def agents(self) -> tuple[str, ...]:
        """The agents of both jobs, so that a cluster can be sent their code."""
        return self.before.agents + self.after.agents

    def __call__(self, game: int, tally: Tally) -> None:
        before = Tally()
        after = Tally()
        self.before(game, before)
        self.after(game, after)
        tally.add_section(PairedCount.BEFORE, before)
        tally.add_section(PairedCount.AFTER, after)
        if self._wins(after) > self._wins(before):
            tally[PairedCount.GAINED] += 1
        elif self._wins(after) < self._wins(before):
            tally[PairedCount.LOST] += 1
        tally[PairedCount.EXTRA_ROUNDS, total_rounds(after) - total_rounds(before)] += 1

    def _wins(self, tally: Tally) -> int:
        """The wins at the job's encounter if it names one, and otherwise the games won."""
        return tally[CampaignCount.FIGHT_WINS, self.encounter] if self.encounter else win_count(tally)


def make_battle_job(
    pack: Pack,
    setup: BattleSetup | str | None,
    agents: Sequence[str],
    seed: int = 0,
    *,
    census: bool = False,
    skip_search: bool = False,
) -> BattleJob:
    """Make the job for a battle. `setup` may be just a scenario's id, or None for the pack's default scenario.

    `agents` take the first seats from the scenario's own. If `skip_search`, greedy stands in for any of the
    scenario's own agents that would search.
    """
    if not isinstance(setup, BattleSetup):
        setup = BattleSetup(setup)
    scenario = setup.to_scenario(pack)
    default_agents = [without_search(name) if skip_search else name for name in scenario.agents]
    seated = seat_names(default_agents, agents, unattended=True)
    pack.check_agents(seated)  # so that a mistake is reported here, and not from a worker
    if not setup.cli_arguments:
        setup = BattleSetup(scenario.id)
    return BattleJob(pack, scenario, tuple(seated), seed, census=census, setup=setup)


def make_campaign_job(pack: Pack, agents: Sequence[str], seed: int = 0, *, skip_search: bool = False) -> CampaignJob:
    """Make the job for a pack's campaign. `agents` may name the player, who is greedy otherwise."""
    if not pack.has_campaign:
        raise DuelkitError(f"{pack.name} has no campaign")
    seated = seat_names(["greedy"], agents, unattended=True)
    pack.check_agents(seated)
    return CampaignJob(pack, tuple(seated), seed, skip_search=skip_search)


def make_game_job(
    pack: Pack, setup: BattleSetup, agents: Sequence[str], seed: int, *, campaign: bool, census: bool = False
) -> GameJob:
    """Make the job for a battle or, if `campaign`, for a playthrough. With no campaign, a playthrough is one battle."""
    if not (campaign and pack.has_campaign):
        return make_battle_job(pack, setup, agents, seed, census=census)
    if setup.cli_arguments:
        raise DuelkitError(
            f"--campaign plays the whole campaign, so it takes no scenario or team: drop {setup.cli_arguments[0]!r}"
        )
    return make_campaign_job(pack, agents, seed)


def affordable_games(job: GameJob, wanted: int, rounds_per_game: int = _ROUNDS_PER_GAME) -> int:
    """How many of the wanted games to play: fewer, if a few pilot battles average more than `rounds_per_game`.

    That way a stalemate is reported, and not waited for. Rounds are counted, and not seconds, so that the result is
    the same on any machine.
    """
    if isinstance(job, CampaignJob) or wanted <= _MIN_GAMES:
        return wanted
    mean_rounds = total_rounds(play_games(job, range(_PILOT_GAMES))) / _PILOT_GAMES
    affordable = int(wanted * rounds_per_game / max(1, mean_rounds))
    return min(wanted, max(_MIN_GAMES, affordable))
