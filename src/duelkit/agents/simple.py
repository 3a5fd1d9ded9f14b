"""Agents that choose without judging their options."""

from duelkit.agents.base import Agent
from duelkit.agents.policies import random_option
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, known_battle_of


class RandomAgent(Agent):
    """Picks an action at random and then its target, so that having many targets makes an action no likelier."""

    def choose(self, observation: Observation) -> Option:
        return random_option(known_battle_of(observation), self.dice(observation), by_habit=False)


class HabitAgent(Agent):
    """Picks actions at random, weighted by the unit's `habits`. An action with no habit has a weight of 1."""

    def choose(self, observation: Observation) -> Option:
        return random_option(known_battle_of(observation), self.dice(observation), by_habit=True)


class FirstAgent(Agent):
    """Takes the first option, as a player does who only presses Enter."""

    def choose(self, observation: Observation) -> Option:
        assert observation.request is not None
        return observation.request.options[0]
