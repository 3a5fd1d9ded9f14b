from abc import ABC, abstractmethod
from collections.abc import Sequence

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import DuelkitError, fault_in_code
from duelkit.engine.base.requests import Option, Outcome
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation


class Agent(ABC):
    """Plays one seat of one battle."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @abstractmethod
    def choose(self, observation: Observation) -> Option:
        """One of `observation.request.options`."""

    def dice(self, observation: Observation) -> Dice:
        """Dice for this one decision. An agent that keeps no other state plays the same after a save is reloaded."""
        return Dice(self.seed + observation.decisions)


def ask(agent: Agent, observation: Observation) -> Option:
    """A mistake in a user's own agent becomes a message that says where it is."""
    try:
        return agent.choose(observation)
    except Exception as error:
        if isinstance(error, DuelkitError) or type(agent).__module__.startswith("duelkit."):
            raise
        raise DuelkitError(f"the agent {type(agent).__name__} failed: {fault_in_code(error)}") from error


def decide(battle: Battle, agents: Sequence[Agent | None]) -> Option:
    """What the agent in the requested seat chooses."""
    assert battle.request is not None
    agent = agents[battle.request.seat]
    assert agent is not None
    return ask(agent, battle.observe(battle.request.seat))


def play_out(battle: Battle, agents: Sequence[Agent | None]) -> Outcome:
    while battle.outcome is None:
        battle.choose(decide(battle, agents))
    return battle.outcome
