"""Agents that look ahead. Their budgets are in trials and not in seconds, so a seed always plays the same."""

from abc import abstractmethod

from duelkit.agents.base import Agent
from duelkit.agents.planning import Plan
from duelkit.agents.tree_search import Search
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation

ITERATIONS = 300


class Thinker(Agent):
    shunned: frozenset[str] = frozenset()  # actions that it must not count on

    @abstractmethod
    def begin(self, observation: Observation) -> Search | Plan:
        """With no trial run yet, for a caller that has frames to draw between them."""

    def choose(self, observation: Observation) -> Option:
        thought = self.begin(observation)
        while thought.step():
            pass
        return thought.best()


class PlannerAgent(Thinker):
    """Greedy, unless a few short trials show that a status, a buff, a switch or the like does better."""

    def begin(self, observation: Observation) -> Plan:
        return Plan(observation, self.dice(observation), self.shunned)


class SearchAgent(Thinker):
    """Monte Carlo tree search."""

    def __init__(self, seed: int = 0, iterations: int = ITERATIONS) -> None:
        super().__init__(seed)
        self.iterations = iterations

    def begin(self, observation: Observation) -> Search:
        return Search(observation, self.dice(observation), self.iterations, self.shunned)
