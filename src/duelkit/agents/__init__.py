"""Computer players. Each works for any pack, and sees only an `Observation`."""

from duelkit.agents.base import Agent, decide, play_out
from duelkit.agents.registry import HUMAN, built_in_fault, make_agent, seat_agents, seat_names, without_search

__all__ = [
    "HUMAN",
    "Agent",
    "built_in_fault",
    "decide",
    "make_agent",
    "play_out",
    "seat_agents",
    "seat_names",
    "without_search",
]
