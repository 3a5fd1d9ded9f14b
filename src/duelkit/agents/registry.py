"""Agents by name."""

import importlib
import inspect
from collections.abc import Sequence
from typing import cast

from duelkit.agents.base import Agent
from duelkit.agents.chance import HabitAgent, RandomAgent
from duelkit.agents.greedy import ErraticAgent, GreedyAgent
from duelkit.engine.dice import derive_seed
from duelkit.engine.errors import DuelkitError, unknown

HUMAN = "human"
BUILT_IN: dict[str, type[Agent]] = {
    "random": RandomAgent,
    "habit": HabitAgent,
    "erratic": ErraticAgent,
    "greedy": GreedyAgent,
}


def make_agent(name: str, seed: int = 0) -> Agent:
    """A built-in agent, or `module:Class`: any class with `choose`, given the seed if it takes one."""
    if name in BUILT_IN:
        return BUILT_IN[name](seed)
    module_name, _, class_name = name.partition(":")
    if not module_name or not class_name.isidentifier():
        raise DuelkitError(unknown("agent", name, [HUMAN, *BUILT_IN]))
    try:
        module = importlib.import_module(module_name)
    except (ImportError, SyntaxError, TypeError) as error:
        raise DuelkitError(f"cannot import the agent {name!r}: {error}") from None
    kind = getattr(module, class_name, None)
    if not inspect.isclass(kind) or not callable(getattr(kind, "choose", None)):
        raise DuelkitError(f"{module_name!r} has no class {class_name!r} with a choose(observation) method")
    arguments = {"seed": seed} if "seed" in inspect.signature(kind).parameters else {}
    return cast(Agent, kind(**arguments))


def seat_names(defaults: Sequence[str], chosen: Sequence[str] = (), unattended: bool = False) -> list[str]:
    """Who plays each seat. Seats left out keep their default, and if `unattended` a human becomes greedy."""
    if len(chosen) > len(defaults):
        raise DuelkitError(f"this battle has {len(defaults)} seats, but {len(chosen)} agents were given")
    names = [*(name or default for name, default in zip(chosen, defaults, strict=False)), *defaults[len(chosen) :]]
    return ["greedy" if unattended and name == HUMAN else name for name in names]


def seat_agents(names: Sequence[str], seed: int) -> list[Agent | None]:
    """An agent for each seat, or None for a person."""
    return [None if name == HUMAN else make_agent(name, derive_seed(seed, 1, seat)) for seat, name in enumerate(names)]
