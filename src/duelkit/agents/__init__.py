"""Computer players. Each works for any pack, and sees only an `Observation`."""

from duelkit.agents.base import Agent, decide, play_out
from duelkit.agents.registry import BUILT_IN, HUMAN, make_agent, seat_agents, seat_names

__all__ = ["BUILT_IN", "HUMAN", "Agent", "decide", "make_agent", "play_out", "seat_agents", "seat_names"]
