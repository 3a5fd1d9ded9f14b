from duelkit.agents.base import Agent
from duelkit.agents.tree import Search
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation

ITERATIONS = 300


class SearchAgent(Agent):
    """Looks ahead by Monte Carlo tree search. Its budget is in iterations, so a seed always plays the same."""

    def __init__(self, seed: int = 0, iterations: int = ITERATIONS) -> None:
        super().__init__(seed)
        self.iterations = iterations

    def begin(self, observation: Observation) -> Search:
        """The search with no iteration run yet, for a caller that has frames to draw between them."""
        return Search(observation, self.dice(observation), self.iterations)

    def choose(self, observation: Observation) -> Option:
        search = self.begin(observation)
        while search.step():
            pass
        return search.best()
