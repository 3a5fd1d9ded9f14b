"""Agents by name."""

import importlib
import inspect
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import cast

from duelkit.agents.base import Agent
from duelkit.agents.greedy import ErraticAgent, GreedyAgent
from duelkit.agents.ordered import ObedientAgent
from duelkit.agents.orders import Orders, split_orders
from duelkit.agents.search import PlannerAgent, SearchAgent
from duelkit.agents.simple import FirstAgent, HabitAgent, RandomAgent
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError, fault_in_code, unknown

HUMAN = "human"
BUILT_IN: dict[str, type[Agent]] = {
    "first": FirstAgent,
    "random": RandomAgent,
    "habit": HabitAgent,
    "erratic": ErraticAgent,
    "greedy": GreedyAgent,
    "planner": PlannerAgent,
    "search": SearchAgent,
}
_BUDGETED = re.compile(r"search:([1-9][0-9]{0,6})")


@lru_cache(maxsize=1024)
def read_name(name: str) -> tuple[str, Orders]:
    """The agent's own name, and its orders."""
    base, orders = split_orders(name)
    if orders is None:
        raise DuelkitError(
            f"cannot read the orders in {name[:80]!r}: write +ID to use something, with @new, @odd, @low or a number "
            "of rounds such as @3, and -ID to do without it"
        )
    return base, orders


def orders_fault(name: str, known: Collection[str]) -> str:
    """Why its orders do not fit a pack with these things; empty if they do."""
    orders = read_name(name)[1]
    things = [*(order.thing for order in orders.wanted), *sorted(orders.shunned)]
    return next((unknown("thing to order", thing, known) for thing in things if thing not in known), "")


def built_in_fault(name: str, *others: str) -> str:
    """Why data may not name this agent; empty if it may. `module:Class` is refused, as it would run code."""
    try:
        name = name if name in others else read_name(name)[0]
    except DuelkitError as error:
        return str(error)
    if name in BUILT_IN or name in others or _BUDGETED.fullmatch(name):
        return ""
    if name.startswith("search:"):
        return f"{name[:40]!r}: after `search:` comes a number of iterations, from 1 to 9999999"
    return unknown("agent", name, [*others, *BUILT_IN])


def make_agent(name: str, seed: int = 0) -> Agent:
    """A built-in agent, or `module:Class`: any class with `choose`, given the seed if it takes one."""
    if name in BUILT_IN:
        return BUILT_IN[name](seed)
    base, orders = read_name(name)
    if base != name:
        return ObedientAgent(make_agent(base, seed), orders, seed)
    if budgeted := _BUDGETED.fullmatch(name):
        return SearchAgent(seed, int(budgeted[1]))
    module_name, _, class_name = name.partition(":")
    if not module_name or not class_name.isidentifier():
        raise DuelkitError(built_in_fault(name, HUMAN) or "a person is no agent")
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise DuelkitError(f"cannot import the agent {name!r}: {fault_in_code(error)}") from error
    kind = getattr(module, class_name, None)
    if not inspect.isclass(kind) or not callable(getattr(kind, "choose", None)):
        raise DuelkitError(f"{module_name!r} has no class {class_name!r} with a choose(observation) method")
    arguments = {"seed": seed} if "seed" in inspect.signature(kind).parameters else {}
    try:
        return cast(Agent, kind(**arguments))
    except Exception as error:
        raise DuelkitError(f"cannot make the agent {name!r}: {fault_in_code(error)}") from error


def seat_names(defaults: Sequence[str], chosen: Sequence[str] = (), unattended: bool = False) -> list[str]:
    """Who plays each seat. Seats left out keep their default, and if `unattended` a human becomes greedy."""
    chosen = chosen.split(",") if isinstance(chosen, str) else chosen
    if len(chosen) > len(defaults):
        raise DuelkitError(f"this battle has {len(defaults)} seats, but {len(chosen)} agents were given")
    names = [*(name or default for name, default in zip(chosen, defaults, strict=False)), *defaults[len(chosen) :]]
    return ["greedy" if unattended and name == HUMAN else name for name in names]


def seat_agents(names: Sequence[str], seed: int) -> list[Agent | None]:
    """An agent for each seat, or None for a person."""
    return [None if name == HUMAN else make_agent(name, derive_seed(seed, 1, seat)) for seat, name in enumerate(names)]


def without_search(name: str) -> str:
    base = read_name(name)[0]
    return "greedy" + name[len(base) :] if base.partition(":")[0] == "search" and not built_in_fault(base) else name


def may_read_events(names: Sequence[str]) -> bool:
    """Ours never do, and battles are quicker without."""
    return any(name not in BUILT_IN and built_in_fault(name, HUMAN) for name in names)
