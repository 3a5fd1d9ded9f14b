"""How much work games take, and how many of them a budget pays for.

Costs and budgets are in units of roughly a millisecond of play. They are worked out from the battles themselves and
never from a clock, so an audit gives the same result on any machine.
"""

from collections.abc import Iterable

from duelkit.agents.registry import parse_agent_name
from duelkit.engine.base.numbers import clamp
from duelkit.engine.play.battle import Battle

_EXTRA_COST_BY_AGENT = {"planner": 25, "search": 400}  # for playing one side, in times a battle between greedy agents
_MIN_COST = 1e-3

# A rough model of greedy's time over one decision.
_DECISION_OVERHEAD_MICROSECONDS = 5
_DECISION_SIZE_EXPONENT = 1.5
_CARD_GAME_FACTOR = 4


def cost_factor(*agents: str) -> float:
    """How many times as much a battle costs with these agents as with greedy ones. Empty names are ignored."""
    factor = 1
    for agent in filter(None, agents):
        name, _orders = parse_agent_name(agent)
        kind, _, _iterations = name.partition(":")
        factor += _EXTRA_COST_BY_AGENT.get(kind, 0)
    return factor


def decision_microseconds(battle: Battle) -> int:
    """Roughly how long greedy takes over a battle's current request."""
    assert battle.request is not None
    size = len(battle.request.options) * len(battle.field)
    microseconds: float = _DECISION_OVERHEAD_MICROSECONDS + size**_DECISION_SIZE_EXPONENT
    if battle.roster.has_cards:
        microseconds *= _CARD_GAME_FACTOR
    return round(microseconds)


def games_within(budget: float, cost_per_game: float, *, at_least: int, at_most: int) -> int:
    """How many games a budget pays for, kept within bounds."""
    return int(clamp(budget / max(cost_per_game, _MIN_COST), at_least, at_most))


def count_within(budget: float, costs: Iterable[float]) -> int:
    """How many of these costs a budget pays for, taking them in order until one does not fit."""
    count = 0
    for cost in costs:
        budget -= cost
        if budget < 0:
            break
        count += 1
    return count
