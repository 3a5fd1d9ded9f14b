"""Short strategies, as standing orders: the ones to try first, their neighbours, and each in words."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from duelkit.agents.orders import LOW, NEW, ODD, Order, Orders, written
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.effects.heal import Heal
from duelkit.packs import Pack

Strategy = tuple[Order, ...]
LONGEST = 3
_OPENINGS = ("1", "2", "3", "4", "6", "9", "14")
_IN_WORDS = {
    "": "{} whenever it can be used",
    NEW: "{} whenever what it gives is missing",
    ODD: "{} every other round",
    LOW: "{} below half health",
    "1": "{} in the first round",
}


def agent_for(player: str, strategy: Strategy = (), *shunned: str) -> str:
    return player + written(Orders(strategy, frozenset(shunned)))


def _heals(pack: Pack, name: str) -> bool:
    return any(isinstance(effect, Heal) for effect in every_effect(pack.rules.actions[name].definition.effects))


def singles(pack: Pack, actions: Sequence[str]) -> Iterator[Strategy]:
    """Greedy judges plain blows well, and finds a finisher by itself once it has been set up."""
    subtle = [name for name in actions if not pack.rules.actions[name].is_plain]
    yield from ((Order(name, LOW if _heals(pack, name) else NEW),) for name in subtle)
    yield from ((Order(name, when),) for when in ("", "3", ODD, "6") for name in subtle)
    yield from ((Order(name),) for name in actions if name not in subtle)


def couples(pack: Pack, actions: Sequence[str]) -> Iterator[Strategy]:
    """Set up and then strike; or spend when it can, and else save up."""
    rules = pack.rules.actions
    for when in (NEW, "", ODD, "3"):
        for first, then in permutations(actions, 2):
            if when == "" and rules[first].restricted and not rules[then].is_plain:
                yield Order(first), Order(then)
            elif when and not (rules[first].is_plain or rules[then].is_plain):
                yield Order(first, when), Order(then, NEW if when == NEW else "")
                yield Order(first, when), Order(then)


def neighbours(pack: Pack, strategy: Strategy, actions: Sequence[str]) -> Iterator[Strategy]:
    """With one order dropped, timed differently, or added."""
    for index, order in enumerate(strategy):
        before, after = strategy[:index], strategy[index + 1 :]
        yield from [(*before, *after)] if len(strategy) > 1 else []
        if not pack.rules.actions[order.thing].is_plain:
            yield from ((*before, Order(order.thing, when), *after) for when in (NEW, "", ODD, *_OPENINGS))
    used = {order.thing for order in strategy}
    for name in (name for name in actions if name not in used and len(strategy) < LONGEST):
        yield (*strategy, Order(name))
        if not pack.rules.actions[name].is_plain:
            yield Order(name, LOW if _heals(pack, name) else NEW), *strategy


def in_words(pack: Pack, strategy: Strategy, finishers: Sequence[str] = ()) -> str:
    steps = [_IN_WORDS.get(when, f"{{}} for the first {when} rounds").format(pack.name_of(it)) for it, when in strategy]
    last = " or ".join(map(pack.name_of, finishers)) or "the best blow"
    return f"Use {', else '.join(steps)}; otherwise {last}."
