"""Agents that leave it to the dice."""

from duelkit.agents.base import Agent
from duelkit.engine.observation import Observation
from duelkit.engine.records import Option


class RandomAgent(Agent):
    """Picks an action, each as likely as the next, and only then its target."""

    def choose(self, observation: Observation) -> Option:
        request, dice = observation.request, self.dice(observation)
        assert request is not None
        by_action: dict[str, list[Option]] = {}
        for option in request.options:
            by_action.setdefault(option.action, []).append(option)
        groups = list(by_action.values())
        weights = [self.weight(observation, request.actor, options[0]) for options in groups]
        return dice.pick("target", groups[dice.weighted("action", weights)])

    def weight(self, observation: Observation, actor: int, option: Option) -> float:
        return 1


class HabitAgent(RandomAgent):
    """Picks actions in proportion to the unit's `habits`. One with no habit has a weight of 1."""

    def weight(self, observation: Observation, actor: int, option: Option) -> float:
        habit = observation.rules.habits[observation.fighters[actor].unit].get(option.action)
        return max(0, observation.evaluate(habit, actor, option)) if habit else 1
