"""Agents that take whatever does the most good right now."""

from duelkit.agents.base import Agent
from duelkit.agents.policies import best_option
from duelkit.agents.simple import RandomAgent
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, world_of

LAPSE_PERCENT = 35


class GreedyAgent(Agent):
    """Deals the most damage, heals when in danger, and follows each action's `appeal`. It never plans ahead."""

    def choose(self, observation: Observation) -> Option:
        return best_option(world_of(observation))


class ErraticAgent(GreedyAgent):
    """Greedy, with a lapse into chance now and then."""

    def choose(self, observation: Observation) -> Option:
        if self.dice(observation).chance("lapse", LAPSE_PERCENT):
            return RandomAgent(~self.seed).choose(observation)
        return super().choose(observation)
