"""The audit's experiment: one arena, one pair of players, and each battle's result kept, so that two can be paired."""

from collections import Counter
from dataclasses import dataclass

from duelkit.agents import HUMAN, decide, seat_agents
from duelkit.agents.registry import may_read_events, read_name
from duelkit.engine.base.numbers import clamp
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.lab.audit.findings import command
from duelkit.lab.measures.census import MILLI, Census, health_lead
from duelkit.lab.measures.statistics import Estimate, mean, mean_of, paired_difference, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.experiments import Experiment, played
from duelkit.lab.running.jobs import game_seed
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

PATIENCE = 150  # rounds, after which a trial is given up as a stall
FRESH = 1  # the seed of a confirmation; whatever was chosen for doing well was chosen on seed 0
THINKING = {"planner": 25, "search": 400}  # times what greedy costs, for one side
_SLOW_ROUND = 60  # decisions, beyond which a trial that loops is cut short too


def cost_factor(*agents: str) -> float:
    return 1 + sum(THINKING.get(read_name(agent)[0].partition(":")[0], 0) for agent in agents if agent)


def effort_of(battle: Battle) -> float:
    """About the microseconds that greedy takes over the request. Budgets count these, so that no clock has a say."""
    assert battle.request is not None
    size = len(battle.request.options) * len(battle.field)
    return float((5 + size**1.5) * (4 if battle.roster.has_cards else 1))


@dataclass(frozen=True, eq=False)
class Arena:
    """Its `setups` are taken in turn. `venue` names the first, and `rival` stands in for the foes' own agents."""

    pack: Pack
    title: str
    setups: tuple[Scenario, ...]
    venue: BattleSetup
    rival: str = ""
    among_peers: bool = False  # whether the two sides should be about even

    @staticmethod
    def at(pack: Pack, title: str, *venues: BattleSetup, rival: str = "", among_peers: bool = False) -> "Arena":
        return Arena(pack, title, tuple(venue.setup(pack) for venue in venues), venues[0], rival, among_peers)

    def seats(self, setup: Scenario, player: str, rival: str = "") -> list[str]:
        """Greedy stands in for whoever would think at length."""
        ours, theirs = ([_quick(name) for name in side.agents] for side in setup.sides)
        people = [not seat or name == HUMAN for seat, name in enumerate(setup.sides[0].agents)]
        ours = [player if is_person else name for is_person, name in zip(people, ours, strict=True)]
        return [*ours, *(rival or self.rival or name for name in theirs)]

    def simulate(self, player: str, rival: str = "", games: int = 200) -> str:
        return command(
            self.pack, "simulate", *self._words(player, rival), "--seed", str(FRESH), "-n", str(max(1, games))
        )

    def watch(self, player: str, game: int) -> str:
        return command(self.pack, "battle", *self._words(player), "--seed", str(game_seed(FRESH, game)))

    def _words(self, player: str, rival: str = "") -> list[str]:
        return [*self.venue.words, "--agents", ",".join(self.seats(self.setups[0], player, rival))]


def _quick(name: str) -> str:
    base = read_name(name)[0]
    return "greedy" + name[len(base) :] if name == HUMAN or cost_factor(name) > 1 else name


def margin(battle: Battle) -> float:
    """The first side's lead in health. One who has won or lost on other terms is not taken to be level."""
    lead, winner = health_lead(battle), battle.outcome.winner if battle.outcome else None
    return lead if winner is None else min(lead, 0) if winner else max(lead, 0)


def is_over(battle: Battle) -> bool:
    return battle.outcome is not None or battle.round > PATIENCE or battle.decisions > PATIENCE * _SLOW_ROUND


@dataclass(frozen=True)
class Trial:
    arena: Arena
    player: str
    rival: str = ""
    seed: int = 0
    census: bool = False

    def __call__(self, game: int, tally: Tally) -> None:
        setup = self.arena.setups[game % len(self.arena.setups)]
        seats = self.arena.seats(setup, self.player, self.rival)
        battle = self.arena.pack.battle(setup, game_seed(self.seed, game), self.census or may_read_events(seats))
        players, census = seat_agents(seats, battle.seed), Census(battle) if self.census else None
        while not is_over(battle):
            if census:
                tally["effort"] += round(effort_of(battle))
            (census or battle).choose(decide(battle, players))
        if census:
            census.close(tally.counts)
            for held in (held for fighter in battle.fighters for held in fighter.traits):
                tally["stacks", held.rule.id] += round(abs(held.stacks))
        outcome = battle.outcome
        tally["result", game] = 1 + bool(outcome and outcome.winner == 0)
        tally["lead", game] = round(MILLI * margin(battle))
        tally["rounds"] += battle.round
        tally["length", battle.round] += 1
        tally["stalled"] += outcome is None or outcome.reason == "round_cap"


class Sample:
    """A trial's results. A lead of 1 is a win with no health lost."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.games = tally, tally.games
        self.won = {game: result == 2 for game, result in tally.under("result").items()}
        self.leads = {game: tally["lead", game] / MILLI for game in self.won}
        self.win_rate = wilson(sum(self.won.values()), self.games)
        self.wins = self.win_rate["value"]
        self.lead = sum(self.leads.values()) / max(1, self.games)
        self.score = self.lead + self.wins / 3

    @property
    def length(self) -> Estimate:
        return mean(self.tally.under("length"))

    def each(self, *key: object) -> float:
        """A count for each battle, on average."""
        return self.tally[key if len(key) > 1 else key[0]] / max(1, self.games)

    def wins_over(self, other: "Sample") -> Estimate:
        pairs = [(won, other.won[game]) for game, won in self.won.items() if game in other.won]
        return paired_difference(pairs.count((True, False)), pairs.count((False, True)), len(pairs))

    def lead_over(self, other: "Sample") -> Estimate:
        return mean_of(lead - other.leads[game] for game, lead in self.leads.items() if game in other.leads)

    def by_action(self, side: int, what: str) -> Counter[str]:
        """From its census, whoever on that side did it."""
        counts: Counter[str] = Counter()
        for (_, action, counted), count in self.tally.under("action", side).items():
            if counted == what:
                counts[action] += count
        return counts

    def units(self, side: int, action: str = "") -> list[str]:
        """Those who were offered the action, or any."""
        offers = (key for key in self.tally.under("action", side) if key[2] == "offered")
        return list(dict.fromkeys(unit for unit, offered, _ in offers if action in ("", offered)))


def sample(trial: Trial, games: int) -> Experiment[Sample]:
    return Sample((yield from played(trial, range(games))))


def afford(allowance: float, cost: float, fewest: int, most: int) -> int:
    """How many games an allowance of effort buys, in milliseconds' worth."""
    return int(clamp(allowance / max(cost, 1e-3), fewest, most))
