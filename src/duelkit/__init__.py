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

# The module that defines each public name.
_MODULES = {
    "Agent": "duelkit.agents",
    "Battle": "duelkit.engine.play.battle",
    "DuelkitError": "duelkit.engine.base.errors",
    "Event": "duelkit.engine.base.events",
    "IllegalChoice": "duelkit.engine.base.errors",
    "Observation": "duelkit.engine.play.observation",
    "Option": "duelkit.engine.base.requests",
    "Outcome": "duelkit.engine.base.requests",
    "Pack": "duelkit.packs",
    "PackError": "duelkit.engine.base.errors",
    "Request": "duelkit.engine.base.requests",
    "RuleError": "duelkit.engine.base.errors",
    "Scenario": "duelkit.engine.definitions.scenarios",
    "load": "duelkit.packs",
    "make_agent": "duelkit.agents",
}


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, which lets the command start faster."""
    if name not in _MODULES:
        raise AttributeError(f"module 'duelkit' has no attribute {name!r}")
    value = getattr(import_module(_MODULES[name]), name)
    globals()[name] = value  # so that the next use does not come here
    return value


def __dir__() -> list[str]:
    """List the module's names, including the public ones that are not imported yet."""
    return sorted({*globals(), *__all__})
