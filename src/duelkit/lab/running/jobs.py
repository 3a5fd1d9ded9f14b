"""The kinds of game that the lab plays. Each is called with a game's number, and counts into a tally."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from duelkit.agents import decide, play_out, seat_agents, seat_names, without_search
from duelkit.agents.registry import may_read_events
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.lab.measures.census import MILLI, Census
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import play_batch
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

NO_WINNER = 2
PILOT_GAMES = 6
ROUND_BUDGET = 40  # a game, on average; where games run longer, fewer are played
FEWEST_GAMES = 20


def game_seed(seed: int, game: int) -> int:
    return derive_seed(seed, 2, game) % 10**12


def fight(battle: Battle, agents: tuple[str, ...], tally: Tally) -> Census | None:
    """Play to the end. If the battle builds events, take a census of them."""
    players = seat_agents(agents, battle.seed)
    if battle.log is None:
        play_out(battle, players)
        return None
    census = Census(battle)
    while battle.outcome is None:
        census.choose(decide(battle, players))
    census.close(tally.counts)
    return census


@dataclass(frozen=True)
class BattleJob:
    pack: Pack
    scenario: Scenario
    agents: tuple[str, ...]
    seed: int = 0
    census: bool = False
    venue: BattleSetup = field(default=BattleSetup(), compare=False)

    def __call__(self, game: int, tally: Tally) -> None:
        events = self.census or may_read_events(self.agents)
        battle = self.pack.battle(self.scenario, game_seed(self.seed, game), events)
        census, outcome = fight(battle, self.agents, tally), battle.outcome
        assert outcome is not None
        tally["winner", NO_WINNER if outcome.winner is None else outcome.winner] += 1
        tally["reason", outcome.reason] += 1
        tally["length", outcome.rounds] += 1
        tally["first mover won"] += outcome.winner == battle.first_side
        tally.record("shortest", -outcome.rounds, -battle.decisions, -game, battle.seed, outcome.rounds)
        tally.record("longest", outcome.rounds, battle.decisions, -game, battle.seed, outcome.rounds)
        behind = census and (census.greatest_lead if outcome.winner else -census.least_lead)
        if behind and outcome.winner is not None and (deficit := round(behind * MILLI)):
            tally.record("most_surprising", deficit, outcome.winner, -game, battle.seed, outcome.rounds)


@dataclass(frozen=True)
class RunJob:
    """If `quick`, greedy stands in for foes who would search."""

    pack: Pack
    agents: tuple[str, ...]
    seed: int = 0
    quick: bool = False
    starters: tuple[str, ...] = ()  # taken in turn

    def __call__(self, game: int, tally: Tally) -> None:
        starter = self.starters[game % len(self.starters)] if self.starters else ""
        agent = f"{self.agents[0]}+{starter}" if starter else self.agents[0]
        journey = self.pack.plugin.play_through(self.pack, game_seed(self.seed, game), agent, self.quick)
        tally["starter", starter, journey.result == "won"] += 1
        for thing in journey.held if journey.result == "won" else ():
            tally["won with", thing] += 1
        tally["winner", {"won": 0, "lost": 1, None: NO_WINNER}[journey.result]] += 1
        for entry, amount in journey.ledger.items():
            tally["money", *entry] += round(MILLI * amount)
        if journey.ending:
            tally["story ending", journey.ending] += 1
        if journey.stuck_at:
            tally["stuck at", journey.stuck_at] += 1
        for visit in journey.visits:
            for what in ("step", "won", "lost", "stalled", "level"):
                tally[what, visit.stop] += getattr(visit, what)
            tally["fought", visit.stop] += 1
            tally["rounds", visit.stop, visit.rounds] += 1
            tally["funds", visit.stop, visit.funds] += 1
            tally["length", visit.rounds] += 1


Playing = BattleJob | RunJob


@dataclass(frozen=True)
class PairJob:
    """The same game twice over. Each one's counts are kept under "before" and "after"."""

    before: Playing
    after: Playing
    stop: str | None = None  # judge by this encounter, and not by the whole game

    @property
    def agents(self) -> tuple[str, ...]:
        return self.before.agents + self.after.agents

    def __call__(self, game: int, tally: Tally) -> None:
        wins, rounds = [], []
        for name, job in (("before", self.before), ("after", self.after)):
            job(game, part := Tally())
            tally.absorb(name, part)
            wins.append(part["won", self.stop] if self.stop else part["winner", 0])
            rounds.append(total_rounds(part))
        tally["gained"] += wins[1] > wins[0]
        tally["lost"] += wins[1] < wins[0]
        tally["longer by", rounds[1] - rounds[0]] += 1


def total_rounds(tally: Tally) -> int:
    return sum(rounds * count for rounds, count in tally.under("length").items())


def battle_job(
    pack: Pack,
    where: BattleSetup | str | None,
    agents: Sequence[str],
    seed: int = 0,
    census: bool = False,
    quick: bool = False,
) -> BattleJob:
    """`agents` take the place of the scenario's own. If `quick`, greedy stands in where those would search."""
    venue = where if isinstance(where, BattleSetup) else BattleSetup(where)
    setup = venue.setup(pack)
    names = seat_names([without_search(name) if quick else name for name in setup.agents], agents, unattended=True)
    pack.check_agents(names)  # here, and not in a worker
    return BattleJob(pack, setup, tuple(names), seed, census, venue if venue.words else BattleSetup(setup.id))


def run_job(pack: Pack, agents: Sequence[str], seed: int = 0, quick: bool = False) -> RunJob:
    if not pack.has_campaign:
        raise DuelkitError(f"{pack.name} has no campaign")
    names = seat_names(["greedy"], agents, unattended=True)
    pack.check_agents(names)
    return RunJob(pack, tuple(names), seed, quick)


def playing(
    pack: Pack, venue: BattleSetup, campaign: bool, agents: Sequence[str], seed: int, census: bool = False
) -> Playing:
    """In a pack with no campaign, a playthrough is one battle."""
    if not (campaign and pack.has_campaign):
        return battle_job(pack, venue, agents, seed, census)
    if venue.words:
        raise DuelkitError(
            f"--campaign plays the whole campaign, so it takes no scenario or team: drop {venue.words[0]!r}"
        )
    return run_job(pack, agents, seed)


def affordable(job: Playing, games: int, rounds_each: int = ROUND_BUDGET) -> int:
    """Fewer games where battles drag on, so that a stalemate is reported and not waited for. It depends on no clock."""
    if isinstance(job, RunJob) or games <= FEWEST_GAMES:
        return games
    rounds = total_rounds(play_batch((0, range(PILOT_GAMES)), [job])[0]) / PILOT_GAMES
    return min(games, max(FEWEST_GAMES, int(games * rounds_each / max(1, rounds))))
