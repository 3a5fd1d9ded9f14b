"""Makes agents from their names, and checks such names.

A name is one of these, followed by any standing orders (see `orders.py`):

- a built-in agent, such as `greedy`;
- `search:ITERATIONS`, which is the search agent with that budget;
- `module:Class`, which is a user's own agent.

`human` can stand in a list of names, for a seat that a person plays.
"""

import importlib
import inspect
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from duelkit.agents.base import Agent
from duelkit.agents.greedy import ErraticAgent, GreedyAgent
from duelkit.agents.lookahead import PlannerAgent, SearchAgent
from duelkit.agents.order_following import OrderFollowingAgent
from duelkit.agents.orders import Orders, parse_orders
from duelkit.agents.simple import FirstAgent, HabitAgent, RandomAgent
from duelkit.engine.base.dice import derive_seed
from duelkit.engine.base.errors import DuelkitError, problem_from_exception, unknown_name_message

HUMAN = "human"
BUILT_IN_AGENTS: dict[str, type[Agent]] = {
    "first": FirstAgent,
    "random": RandomAgent,
    "habit": HabitAgent,
    "erratic": ErraticAgent,
    "greedy": GreedyAgent,
    "planner": PlannerAgent,
    "search": SearchAgent,
}
_SEARCH_WITH_BUDGET = re.compile(r"search:(?P<iterations>[1-9][0-9]{0,6})")
_START_OF_ORDERS = re.compile(r"[+-]")
_AGENT_SEED_STREAM = 1  # keeps the agents' seeds apart from others that are derived from a battle's


class AgentName(NamedTuple):
    """The two parts of a name such as `greedy+ember`."""

    base: str  # such as `greedy`
    orders: Orders


@lru_cache(maxsize=1024)
def parse_agent_name(name: str) -> AgentName:
    """Split an agent's name from its orders. Raises `DuelkitError` if the orders are malformed."""
    base = _START_OF_ORDERS.split(name)[0]
    orders = parse_orders(name.removeprefix(base))
    if orders is None:
        raise DuelkitError(
            f"cannot read the orders in {name[:80]!r}: write +ID to use something, with @new, @odd, @low or a number "
            "of rounds such as @3, and -ID to do without it"
        )
    return AgentName(base, orders)


def orders_problem(name: str, known_ids: Collection[str]) -> str:
    """A message about the first id in an agent's orders that is not among `known_ids`, or "" if there is none."""
    orders = parse_agent_name(name).orders
    wanted_ids = [order.subject for order in orders.wanted]
    for ordered_id in wanted_ids + sorted(orders.banned):
        if ordered_id not in known_ids:
            return unknown_name_message("thing to order", ordered_id, known_ids)
    return ""


def agent_name_problem(name: str, *also_allowed: str) -> str:
    """A message that says why a pack may not name this agent, or "" if it may.

    A pack may name only built-in agents and those in `also_allowed`. `module:Class` is refused, as it would run code.
    """
    try:
        base = parse_agent_name(name).base
    except DuelkitError as error:
        return str(error)
    if base in also_allowed or _is_built_in(base):
        return ""
    if base.startswith("search:"):
        return f"{base[:40]!r}: after `search:` comes a number of iterations, from 1 to 9999999"
    return unknown_name_message("agent", base, [*also_allowed, *BUILT_IN_AGENTS])


def _is_built_in(base_name: str) -> bool:
    return base_name in BUILT_IN_AGENTS or _SEARCH_WITH_BUDGET.fullmatch(base_name) is not None


def make_agent(name: str, seed: int = 0) -> Agent:
    """Make an agent from its name, such as `greedy`, `search:50`, `planner-tackle` or `my_module:MyAgent`.

    A user's own agent may be any class with a `choose` method. It is given `seed` if it has a parameter of that name.
    Raises `DuelkitError` if there is no such agent, or if it cannot be made.
    """
    if name in BUILT_IN_AGENTS:
        return BUILT_IN_AGENTS[name](seed)
    base, orders = parse_agent_name(name)
    if base != name:
        return OrderFollowingAgent(make_agent(base, seed), orders, seed)
    if (match := _SEARCH_WITH_BUDGET.fullmatch(name)) is not None:
        return SearchAgent(seed, int(match["iterations"]))
    return _make_user_agent(name, seed)


def _make_user_agent(name: str, seed: int) -> Agent:
    """Make the agent that `module:Class` names."""
    agent_class = _import_agent_class(name)
    takes_seed = "seed" in inspect.signature(agent_class).parameters
    try:
        agent = agent_class(seed=seed) if takes_seed else agent_class()
    except Exception as error:
        raise DuelkitError(f"cannot make the agent {name!r}: {problem_from_exception(error)}") from error
    return cast(Agent, agent)  # it need not inherit from `Agent`


def _import_agent_class(name: str) -> type:
    """Import the class that `module:Class` names, and check that it has a `choose` method."""
    module_name, _, class_name = name.partition(":")
    if not module_name or not class_name.isidentifier():
        # Most likely a misspelling of a built-in name. Only `human` is a valid name and yet no agent.
        raise DuelkitError(agent_name_problem(name, HUMAN) or "a person is no agent")
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise DuelkitError(f"cannot import the agent {name!r}: {problem_from_exception(error)}") from error
    agent_class = getattr(module, class_name, None)
    if not inspect.isclass(agent_class) or not callable(getattr(agent_class, "choose", None)):
        raise DuelkitError(f"{module_name!r} has no class {class_name!r} with a choose(observation) method")
    return agent_class


def seat_names(defaults: Sequence[str], chosen: Sequence[str] = (), unattended: bool = False) -> list[str]:
    """The name of the agent for each seat: the chosen one, or the seat's default if that is empty or left out.

    `chosen` may also be one string with commas. If `unattended`, nobody is there to play, so `human` becomes `greedy`.
    """
    if isinstance(chosen, str):
        chosen = chosen.split(",")
    if len(chosen) > len(defaults):
        raise DuelkitError(f"this battle has {len(defaults)} seats, but {len(chosen)} agents were given")
    names = list(defaults)
    for seat, name in enumerate(chosen):
        if name:
            names[seat] = name
    if unattended:
        return ["greedy" if name == HUMAN else name for name in names]
    return names


def seat_agents(names: Sequence[str], seed: int) -> list[Agent | None]:
    """Make an agent for each seat, each with a seed of its own. A person's seat gets None."""
    agents: list[Agent | None] = []
    for seat, name in enumerate(names):
        if name == HUMAN:
            agents.append(None)
        else:
            agents.append(make_agent(name, derive_seed(seed, _AGENT_SEED_STREAM, seat)))
    return agents


def without_search(name: str) -> str:
    """The name with the slow search agent replaced by `greedy`, and any orders kept. Other names are unchanged."""
    base = parse_agent_name(name).base
    if base == "search" or _SEARCH_WITH_BUDGET.fullmatch(base):
        return "greedy" + name.removeprefix(base)
    return name


def may_read_events(names: Sequence[str]) -> bool:
    """Whether any of these agents is a user's own, and so may read `Observation.events`.

    Built-in agents never do, and a battle is quicker if it records no events.
    """
    return any(name not in BUILT_IN_AGENTS and agent_name_problem(name, HUMAN) for name in names)
