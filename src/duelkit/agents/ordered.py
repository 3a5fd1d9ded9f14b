from duelkit.agents.base import Agent, ask
from duelkit.agents.orders import Orders, ordered_option, shun
from duelkit.agents.search import Thinker
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation, world_of


class ObedientAgent(Agent):
    """Follows its orders, and leaves the rest to another agent."""

    def __init__(self, agent: Agent, orders: Orders, seed: int = 0) -> None:
        super().__init__(seed)
        self.agent, self.orders = agent, orders
        if isinstance(agent, Thinker):
            agent.shunned = orders.shunned

    def choose(self, observation: Observation) -> Option:
        world = world_of(observation)
        if (option := ordered_option(world, self.orders.wanted)) is not None:
            return option
        shun(world, self.orders.shunned)
        return ask(self.agent, observation)
