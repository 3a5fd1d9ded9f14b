"""Agents that look ahead, by playing the battle forward from each promising option.

Their budgets are counted in rollouts and not in seconds, so that a seed plays the same on any machine.
"""

from abc import abstractmethod

from duelkit.agents.base import Agent
from duelkit.agents.planning import Planner
from duelkit.agents.tree_search import TreeSearch
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation

DEFAULT_ITERATIONS = 300


class LookaheadAgent(Agent):
    """An agent whose choice takes many steps, which a caller may run one at a time."""

    banned_actions: frozenset[str] = frozenset()  # its orders forbid these, so it must not plan on using them later

    @abstractmethod
    def begin(self, observation: Observation) -> TreeSearch | Planner:
        """Set up the search for one decision without running it, so that a caller can draw frames between steps."""

    def choose(self, observation: Observation) -> Option:
        search = self.begin(observation)
        while search.step():
            pass
        return search.best()


class PlannerAgent(LookaheadAgent):
    """Plays greedily, unless a few short rollouts show that a status, a buff, a switch or the like does better."""

    def begin(self, observation: Observation) -> Planner:
        return Planner(observation, self.dice(observation), self.banned_actions)


class SearchAgent(LookaheadAgent):
    """Chooses by Monte Carlo tree search, with a fixed number of iterations for each decision."""

    def __init__(self, seed: int = 0, iterations: int = DEFAULT_ITERATIONS) -> None:
        super().__init__(seed)
        self.iterations = iterations

    def begin(self, observation: Observation) -> TreeSearch:
        return TreeSearch(observation, self.dice(observation), self.iterations, self.banned_actions)
