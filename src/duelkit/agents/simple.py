"""Agents that give it no thought."""

from duelkit.agents.base import Agent
from duelkit.agents.policies import chance_option
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, world_of


class RandomAgent(Agent):
    """Picks an action, each as likely as the next, and only then its target."""

    def choose(self, observation: Observation) -> Option:
        return chance_option(world_of(observation), self.dice(observation), by_habit=False)


class HabitAgent(Agent):
    """Picks actions in proportion to the unit's `habits`. One with no habit has a weight of 1."""

    def choose(self, observation: Observation) -> Option:
        return chance_option(world_of(observation), self.dice(observation), by_habit=True)


class FirstAgent(Agent):
    """Takes the first option, as a player does who only presses Enter."""

    def choose(self, observation: Observation) -> Option:
        assert observation.request is not None
        return observation.request.options[0]
