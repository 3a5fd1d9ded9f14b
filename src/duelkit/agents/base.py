"""The interface of an agent, and the functions that let agents play a battle."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import DuelkitError, problem_from_exception
from duelkit.engine.base.requests import Option, Outcome
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of


class Agent(ABC):
    """A computer player, which makes the choices for one seat of one battle."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @abstractmethod
    def choose(self, observation: Observation) -> Option:
        """Return one of `observation.request.options`."""

    def dice(self, observation: Observation) -> Dice:
        """Make dice for this one decision.

        They depend only on the seed and on how far the battle has come. So an agent that keeps no other state plays
        the same after a save is reloaded.
        """
        return Dice(self.seed + observation.decisions)


def ask_agent(agent: Agent, observation: Observation) -> Option:
    """Return the agent's choice. A mistake in a user's own agent becomes a `DuelkitError` that says what it is."""
    agent_class = type(agent)
    if agent_class.__module__.startswith("duelkit."):
        return agent.choose(observation)
    try:
        choice = agent.choose(observation)
    except DuelkitError:
        raise
    except Exception as error:
        raise DuelkitError(f"the agent {agent_class.__name__} failed: {problem_from_exception(error)}") from error
    # Checked here, since an agent that wraps this one may read the choice before the battle sees it.
    assert observation.request is not None
    return known_battle_of(observation).find_option(observation.request, choice)


def decide(battle: Battle, agents: Sequence[Agent | None]) -> Option:
    """Return the answer to the battle's pending request, from the agent in that seat. `agents` are listed by seat."""
    assert battle.request is not None
    seat = battle.request.seat
    agent = agents[seat]
    assert agent is not None
    return ask_agent(agent, battle.observe(seat))


def play_out(battle: Battle, agents: Sequence[Agent | None]) -> Outcome:
    """Let the agents play the battle to its end, and return its outcome."""
    while battle.outcome is None:
        battle.choose(decide(battle, agents))
    return battle.outcome
