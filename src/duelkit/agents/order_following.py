"""The agent that carries out standing orders."""

from duelkit.agents.base import Agent, ask_agent
from duelkit.agents.lookahead import LookaheadAgent
from duelkit.agents.orders import Orders, ordered_option, remove_banned_options
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, known_battle_of


class OrderFollowingAgent(Agent):
    """Carries out the first of its orders that applies. If none does, `fallback` chooses from what is not banned."""

    def __init__(self, fallback: Agent, orders: Orders, seed: int = 0) -> None:
        super().__init__(seed)
        self.fallback = fallback
        self.orders = orders
        if isinstance(fallback, LookaheadAgent):
            fallback.banned_actions = orders.banned

    def choose(self, observation: Observation) -> Option:
        battle = known_battle_of(observation)
        if (option := ordered_option(battle, self.orders.wanted)) is not None:
            return option
        remove_banned_options(battle, self.orders.banned)  # this is the observation's own copy of the battle
        return ask_agent(self.fallback, observation)
