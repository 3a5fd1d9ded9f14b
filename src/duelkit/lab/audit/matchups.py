"""Matchups: the battles in which the audit tries out one way of playing against another."""

from collections.abc import Sequence
from dataclasses import dataclass

from duelkit.agents import HUMAN, decide, seat_agents
from duelkit.agents.registry import may_read_events, parse_agent_name
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.lab.audit.budget import cost_factor, decision_microseconds
from duelkit.lab.audit.findings import pack_command
from duelkit.lab.audit.samples import Sample, SampleCount, record_result
from duelkit.lab.measures.census import Census, health_lead
from duelkit.lab.measures.outcomes import FIRST_SIDE, GameCount
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.running.experiments import Experiment, play
from duelkit.lab.running.jobs import game_seed
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

# Whatever is picked for doing well on some seeds was partly lucky on them, so it is measured again on others.
SCREENING_SEED = 0
CONFIRMATION_SEED = 1

_MAX_ROUNDS = 150  # after which a battle is given up as a stall
_MAX_DECISIONS = 60 * _MAX_ROUNDS  # likewise, for one that loops within its rounds


@dataclass(frozen=True, eq=False)
class Matchup:
    """Who fights whom: one scenario, or several that the battles take in turn."""

    pack: Pack
    title: str  # how a finding names it, as in "wins 90% of battles in TITLE"
    scenarios: tuple[Scenario, ...]
    setup: BattleSetup  # how a command line names the first scenario
    opponent: str = ""  # an agent that plays in place of the foes' own
    among_peers: bool = False  # whether the two sides are meant to be about even

    @staticmethod
    def from_setups(
        pack: Pack, setups: Sequence[BattleSetup], *, title: str = "", opponent: str = "", among_peers: bool = False
    ) -> "Matchup":
        """Make a matchup of the battles that these setups name."""
        scenarios = tuple(setup.to_scenario(pack) for setup in setups)
        return Matchup(pack, title, scenarios, setups[0], opponent=opponent, among_peers=among_peers)

    def play(
        self, player: str, games: int, *, opponent: str = "", seed: int = SCREENING_SEED, census: bool = False
    ) -> Experiment[Sample]:
        """Play some battles with this agent on the first side. `opponent` overrides the matchup's own."""
        job = MatchupJob(self, player, opponent, seed, census)
        tally = yield from play(job, range(games))
        return Sample(tally)

    def scenario_for(self, game: int) -> Scenario:
        """The scenario that the game with this number plays."""
        return self.scenarios[game % len(self.scenarios)]

    def agents_by_seat(self, scenario: Scenario, player: str, opponent: str = "") -> list[str]:
        """Who plays each seat of a scenario. The player takes the first, and any other of that side's human seats."""
        player_side, foe_side = scenario.sides
        agents = []
        for seat, agent in enumerate(player_side.agents):
            is_the_players = seat == 0 or agent == HUMAN
            agents.append(player if is_the_players else _quick_substitute(agent))
        for agent in foe_side.agents:
            agents.append(opponent or self.opponent or _quick_substitute(agent))
        return agents

    @property
    def foe_agent(self) -> str:
        """The agent that plays the foes of the first scenario, or their last seat if they have several."""
        _, foe_side = self.scenarios[0].sides
        return self.opponent or _quick_substitute(foe_side.agents[-1])

    def simulate_command(self, player: str, *, games: int, opponent: str = "") -> str:
        """The command that plays the first scenario on the confirmation seeds."""
        arguments = [*self._arguments(player, opponent), "--seed", str(CONFIRMATION_SEED), "-n", str(max(1, games))]
        return pack_command(self.pack, "simulate", *arguments)

    def watch_command(self, player: str, game: int) -> str:
        """The command that shows the first scenario on the seed of one game of a confirmation."""
        seed = game_seed(CONFIRMATION_SEED, game)
        return pack_command(self.pack, "battle", *self._arguments(player), "--seed", str(seed))

    def _arguments(self, player: str, opponent: str = "") -> list[str]:
        """The command-line arguments that set up this matchup's battle between these agents."""
        agents = self.agents_by_seat(self.scenarios[0], player, opponent)
        return [*self.setup.cli_arguments, "--agents", ",".join(agents)]


def _quick_substitute(agent: str) -> str:
    """Greedy, with the same orders, in place of a person or of an agent that thinks at length."""
    name, _orders = parse_agent_name(agent)
    if agent == HUMAN or cost_factor(agent) > 1:
        return "greedy" + agent.removeprefix(name)
    return agent


def is_over_or_stalled(battle: Battle) -> bool:
    """Whether a battle has ended, or has gone on for longer than the audit waits."""
    return battle.outcome is not None or battle.round > _MAX_ROUNDS or battle.decisions > _MAX_DECISIONS


def final_lead(battle: Battle) -> float:
    """The first side's lead in health. A winner is never counted as behind, though it may have won on other terms."""
    lead = health_lead(battle)
    if battle.outcome is None or battle.outcome.winner is None:
        return lead
    return max(lead, 0) if battle.outcome.winner == FIRST_SIDE else min(lead, 0)


@dataclass(frozen=True)
class MatchupJob:
    """Plays one battle of a matchup, and counts what a `Sample` reads."""

    matchup: Matchup
    player: str
    opponent: str
    seed: int
    census: bool

    def __call__(self, game: int, tally: Tally) -> None:
        scenario = self.matchup.scenario_for(game)
        agents = self.matchup.agents_by_seat(scenario, self.player, self.opponent)
        needs_events = self.census or may_read_events(agents)
        battle = self.matchup.pack.battle(scenario, game_seed(self.seed, game), events=needs_events)
        if self.census:
            _play_with_census(battle, agents, tally)
        else:
            _play_without_census(battle, agents)

        outcome = battle.outcome
        record_result(tally, game, won=outcome is not None and outcome.winner == FIRST_SIDE)
        tally[SampleCount.LEAD, game] = round(MILLI * final_lead(battle))
        tally[SampleCount.ROUNDS] += battle.round
        tally[GameCount.LENGTH, battle.round] += 1
        if outcome is None or outcome.reason == "round_cap":
            tally[SampleCount.STALLED] += 1


def _play_without_census(battle: Battle, agents: list[str]) -> None:
    players = seat_agents(agents, battle.seed)
    while not is_over_or_stalled(battle):
        battle.choose(decide(battle, players))


def _play_with_census(battle: Battle, agents: list[str], tally: Tally) -> None:
    """Play a battle, and count its census, the cost of its decisions and the traits that it ends with."""
    players = seat_agents(agents, battle.seed)
    census = Census(battle)
    microseconds = 0
    while not is_over_or_stalled(battle):
        microseconds += decision_microseconds(battle)
        census.choose(decide(battle, players))
    census.close(tally.counts)
    tally[SampleCount.DECISION_MICROSECONDS] += microseconds
    for fighter in battle.fighters:
        for instance in fighter.traits:
            tally[SampleCount.FINAL_STACKS, instance.rule.id] += round(abs(instance.stacks))
