"""duelkit: turn-based battle games, written as data and measured on the rules that they ship."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from duelkit.agents import Agent, make_agent
    from duelkit.engine.base.errors import DuelkitError, IllegalChoice, PackError, RuleError
    from duelkit.engine.base.events import Event
    from duelkit.engine.base.requests import Option, Outcome, Request
    from duelkit.engine.definitions.scenarios import Scenario
    from duelkit.engine.play.battle import Battle
    from duelkit.engine.play.observation import Observation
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
_HOMES = (
    "packs",
    "agents",
    "engine.base.errors",
    "engine.base.requests",
    "engine.base.events",
    "engine.play.battle",
    "engine.definitions.scenarios",
)


def __getattr__(name: str) -> Any:
    """Names are imported on first use, which lets the command start faster."""
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"duelkit.{home}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module 'duelkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
