"""Computer players, called agents. Each works for any pack, and sees only an `Observation` of its battle.

There are three families:

- `simple` agents choose at random, or take the first option.
- `greedy` agents take the option that does the most good at once.
- *Lookahead* agents start from the greedy choice, and play the battle forward to see whether another does better.

`registry` makes an agent from its name, and `orders` describes the standing orders that can follow a name.
"""

from duelkit.agents.base import Agent, decide, play_out
from duelkit.agents.registry import HUMAN, agent_name_problem, make_agent, seat_agents, seat_names, without_search

__all__ = [
    "HUMAN",
    "Agent",
    "agent_name_problem",
    "decide",
    "make_agent",
    "play_out",
    "seat_agents",
    "seat_names",
    "without_search",
]
