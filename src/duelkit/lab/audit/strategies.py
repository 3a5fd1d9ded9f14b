"""Strategies: short lists of standing orders, such as `+daub@new+tap`. The agent decides whatever they leave open.

A *plain attack* only deals damage, which greedy judges well. So most strategies here are about the *utility actions*,
which do something else as well or instead.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from duelkit.agents.orders import WHEN_LOW_HEALTH, WHEN_NEW, WHEN_ODD_ROUND, Order, Orders, format_orders
from duelkit.engine.effects.effect import walk_effects
from duelkit.engine.effects.heal import Heal
from duelkit.packs import Pack

Strategy = tuple[Order, ...]  # on each turn, the agent follows the first order that it can
NO_STRATEGY: Strategy = ()

# An order's timing is `WHEN_NEW`, `WHEN_ODD_ROUND`, `WHEN_LOW_HEALTH`, `ALWAYS`, or the number of opening
# rounds that it holds for.
ALWAYS = ""
_SHORT_OPENING = "3"
_LONG_OPENING = "6"
_OPENINGS = ("1", "2", "3", "4", "6", "9", "14")
_TIMING_IN_WORDS = {
    ALWAYS: "whenever it can be used",
    WHEN_NEW: "whenever what it gives is missing",
    WHEN_ODD_ROUND: "every other round",
    WHEN_LOW_HEALTH: "below half health",
    "1": "in the first round",
}
_MAX_ORDERS = 3


def with_orders(agent: str, strategy: Strategy = NO_STRATEGY, *, banned: Iterable[str] = ()) -> str:
    """The name of an agent that follows a strategy and does without some actions, such as `greedy+daub@new-mend`."""
    return agent + format_orders(Orders(strategy, frozenset(banned)))


def ordered_actions(strategy: Strategy) -> list[str]:
    """The action of each of a strategy's orders."""
    return [order.subject for order in strategy]


def only_deals_damage(pack: Pack, action: str) -> bool:
    """Whether an action does nothing but deal damage."""
    return pack.rules.actions[action].is_pure_damage


def _likeliest_order(pack: Pack, action: str) -> Order:
    """The order that a person would first try for an action that does more than damage.

    If it heals, that is to use it at low health. Otherwise it is to use it whenever it adds a trait or a fighter.
    """
    effects = walk_effects(pack.rules.actions[action].definition.effects)
    heals = any(isinstance(effect, Heal) for effect in effects)
    return Order(action, WHEN_LOW_HEALTH if heals else WHEN_NEW)


def one_order_strategies(pack: Pack, actions: Sequence[str]) -> Iterator[Strategy]:
    """Strategies of one order, the most promising first.

    One order is often enough for a combination, as greedy finds the finishing blow once it has been set up.
    """
    utility_actions = [action for action in actions if not only_deals_damage(pack, action)]
    for action in utility_actions:
        yield (_likeliest_order(pack, action),)
    for timing in (ALWAYS, _SHORT_OPENING, WHEN_ODD_ROUND, _LONG_OPENING):
        for action in utility_actions:
            yield (Order(action, timing),)
    for action in actions:
        if only_deals_damage(pack, action):
            yield (Order(action),)


def two_order_strategies(pack: Pack, actions: Sequence[str]) -> Iterator[Strategy]:
    """Strategies of two orders, the most promising first: set up and then strike, or spend and otherwise save up."""
    utility_actions = [action for action in actions if not only_deals_damage(pack, action)]
    for setup, follow_up in permutations(utility_actions, 2):
        yield Order(setup, WHEN_NEW), Order(follow_up, WHEN_NEW)
        yield Order(setup, WHEN_NEW), Order(follow_up)
    for spender, saver in permutations(actions, 2):
        if pack.rules.actions[spender].is_restricted and not only_deals_damage(pack, saver):
            yield Order(spender), Order(saver)
    for timing in (WHEN_ODD_ROUND, _SHORT_OPENING):
        for setup, follow_up in permutations(utility_actions, 2):
            yield Order(setup, timing), Order(follow_up)


def neighbours(pack: Pack, strategy: Strategy, actions: Sequence[str]) -> Iterator[Strategy]:
    """The strategies that differ from this one by a single order, which is dropped, timed differently or added."""
    for index, order in enumerate(strategy):
        before = strategy[:index]
        after = strategy[index + 1 :]
        if len(strategy) > 1:
            yield (*before, *after)
        if not only_deals_damage(pack, order.subject):
            for timing in (WHEN_NEW, ALWAYS, WHEN_ODD_ROUND, *_OPENINGS):
                yield (*before, Order(order.subject, timing), *after)
    if len(strategy) >= _MAX_ORDERS:
        return
    for action in actions:
        if action in ordered_actions(strategy):
            continue
        yield (*strategy, Order(action))
        if not only_deals_damage(pack, action):
            yield (_likeliest_order(pack, action), *strategy)


def describe_strategy(pack: Pack, strategy: Strategy, finishers: Sequence[str] = ()) -> str:
    """A strategy as advice to a player. `finishers` are the actions that it relies on the agent to choose."""
    steps = []
    for order in strategy:
        timing = _TIMING_IN_WORDS.get(order.when, f"for the first {order.when} rounds")
        steps.append(f"{pack.name_of(order.subject)} {timing}")
    fallback = " or ".join(pack.name_of(action) for action in finishers) or "the best blow"
    return f"Use {', else '.join(steps)}; otherwise {fallback}."
