"""Plays a whole run with no human player."""

from duelkit.agents import HUMAN, Agent, decide, seat_agents, without_search
from duelkit.agents.registry import parse_agent_name
from duelkit.campaign.autoplay.catching import Catcher
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.ledger import Ledger
from duelkit.campaign.autoplay.standing_orders import ordered_choice
from duelkit.campaign.results import FightResult, RunResult
from duelkit.campaign.run import Run
from duelkit.campaign.state.party import PARTY_SIDE
from duelkit.campaign.tasks import CONCLUDE, Choice
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle

# Past any of these, a run is given up as one that would never end. Roads may loop, and so may questions.
_MAX_STOPS = 1000
_MAX_CHOICES = 5_000
_MAX_STALEMATES = 3
# Where a defeat does not end the run, this many count as losing it.
_MAX_DEFEATS = 6


def play_through(run: Run, agent: str, quick: bool = False) -> RunResult:
    """Play a run to its end, with the named agent in the player's seats, and return how it went.

    The agent `first` also takes the first option between battles; for any other, `choose_between_battles` decides.
    If `quick`, `greedy` stands in for the other agents that would search.
    """
    return _Playthrough(run, agent, quick=quick).play()


class _Playthrough:
    """One simulated run, and the records that are kept as it goes."""

    def __init__(self, run: Run, agent: str, *, quick: bool) -> None:
        base_name, orders = parse_agent_name(agent)
        self._run = run
        self._agent = agent
        self._quick = quick
        self._orders = orders
        self._takes_first_option = base_name == "first"
        self._ledger = Ledger(run)
        self._fight_results: list[FightResult] = []
        self._setups: list[Scenario] = []
        self._battle_decisions = 0
        self._stalemates = 0

    def play(self) -> RunResult:
        """Play until the run ends or is given up."""
        run = self._run
        while run.result is None and not self._should_give_up():
            if run.battle is None:
                self._ledger.choose(self._next_choice())
            else:
                self._play_battle(run.battle)
        return self._result()

    def _should_give_up(self) -> bool:
        """Whether the run has gone on for so long, or failed so often, that it would probably never end."""
        run = self._run
        return (
            run.stops > _MAX_STOPS
            or run.story.choices > _MAX_CHOICES
            or run.story.defeats >= _MAX_DEFEATS
            or self._stalemates >= _MAX_STALEMATES
        )

    def _next_choice(self) -> Choice:
        """Return the next choice outside battle. A standing order comes before the player's own judgement."""
        if (choice := ordered_choice(self._run, self._orders, self._ledger)) is not None:
            return choice
        if self._takes_first_option:
            return self._run.options()[0]
        return choose_between_battles(self._run, self._orders)

    def _play_battle(self, battle: Battle) -> None:
        """Play a battle to its end, conclude it, and record it."""
        run = self._run
        # Concluding moves the run on, so these are read first.
        place_id = run.place.id
        step = run.stops
        level = run.level
        defeats_before = run.story.defeats

        agents = self._seat_agents(battle)
        while battle.outcome is None:
            self._ledger.choose_in_battle(battle, decide(battle, agents))
        self._ledger.choose(CONCLUDE)

        result = FightResult(
            place_id=place_id,
            step=step,
            won=battle.outcome.winner == PARTY_SIDE,
            lost=run.story.defeats > defeats_before,
            stalled=battle.outcome.reason == "round_cap",
            rounds=battle.outcome.rounds,
            level=level,
            funds=run.money,
        )
        self._fight_results.append(result)
        self._setups.append(battle.roster.scenario)
        self._battle_decisions += battle.decisions
        if result.stalled:
            self._stalemates += 1

    def _seat_agents(self, battle: Battle) -> list[Agent | None]:
        """Make the agent for each seat. In a campaign with a book, the player's agent also tries to fill it."""
        names = [self._stand_in_for(name) for name in battle.roster.agents]
        player, *others = seat_agents(names, battle.seed)
        if player and self._run.world.campaign.book and not self._takes_first_option:
            player = Catcher(player, self._run, self._orders.banned)
        return [player, *others]

    def _stand_in_for(self, name: str) -> str:
        """Return the name of the agent that plays a seat which the campaign gives to `name`."""
        if name == HUMAN:
            return self._agent
        return without_search(name) if self._quick else name

    def _result(self) -> RunResult:
        run = self._run
        result = _won_or_lost(run)
        return RunResult(
            result=result,
            fight_results=self._fight_results,
            ending=run.ending,
            stuck_at="" if result else _where_stuck(run),
            money_flows=self._ledger.money,
            choice_counts=self._ledger.choice_counts,
            final_traits=_traits_of_party(run),
            decisions=self._battle_decisions,
            setups=tuple(self._setups),
        )


def _won_or_lost(run: Run) -> str | None:
    """Return how a playthrough counts, or None for one that got stuck or would never end."""
    if run.result in ("won", "lost"):
        return run.result
    return "lost" if run.story.defeats >= _MAX_DEFEATS else None


def _where_stuck(run: Run) -> str:
    """Return the place to blame: the most visited one if the roads went in circles, and otherwise the current one."""
    if run.result is None and run.stops > _MAX_STOPS:
        visits = run.story.visits
        return max(visits, key=lambda place_id: visits[place_id])
    return run.place.id


def _traits_of_party(run: Run) -> frozenset[str]:
    """Return the party's relics, with the gear that its members wear and the traits that they have gained."""
    traits = {relic.id for relic in run.party.inventory.relics}
    for member in run.party.team:
        traits.update(member.traits, member.gear_ids)
    return frozenset(traits)
