"""duelkit: turn-based battle games, written as data and measured on the rules that they ship."""

from duelkit.agents import Agent, make_agent
from duelkit.engine.battle import Battle
from duelkit.engine.errors import DuelkitError, IllegalChoice, PackError, RuleError
from duelkit.engine.events import Event
from duelkit.engine.observation import Observation
from duelkit.engine.records import Option, Outcome, Request
from duelkit.engine.scenarios import Scenario
from duelkit.packs import Pack, load

__all__ = [
    "Agent",
    "Battle",
    "DuelkitError",
    "Event",
    "IllegalChoice",
    "Observation",
    "Option",
    "Outcome",
    "Pack",
    "PackError",
    "Request",
    "RuleError",
    "Scenario",
    "load",
    "make_agent",
]
