"""Agents that take whichever option does the most good at once."""

from duelkit.agents.base import Agent
from duelkit.agents.policies import greedy_option
from duelkit.agents.simple import RandomAgent
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, known_battle_of

_RANDOM_CHOICE_PERCENT = 35


class GreedyAgent(Agent):
    """Deals the most damage, heals when in danger, and follows each action's `appeal`. It never plans ahead."""

    def choose(self, observation: Observation) -> Option:
        return greedy_option(known_battle_of(observation))


class ErraticAgent(GreedyAgent):
    """Plays greedily, except for about one choice in three, which it makes at random."""

    def choose(self, observation: Observation) -> Option:
        if self.dice(observation).chance("lapse", _RANDOM_CHOICE_PERCENT):
            # With the same seed, the draw above would be repeated, and would always pick one of the first actions.
            other_seed = ~self.seed
            return RandomAgent(other_seed).choose(observation)
        return super().choose(observation)
