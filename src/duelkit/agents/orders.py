"""Standing orders, written after an agent's name: `greedy+daub@new+tap-mend`.

The lab hunts exploits and measures worth with them, so whatever it finds can be watched. They keep no state.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from duelkit.agents.policies import menace, score
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.base.requests import CARD, Option
from duelkit.engine.mechanics.acting import aim, perform
from duelkit.engine.mechanics.dry_run import could_change
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.battle import Battle

NEW: Final = "new"
ODD: Final = "odd"
LOW: Final = "low"
_ORDER: Final = re.compile(r"([+-])(\w+)(?:@(new|odd|low|[1-9][0-9]{0,3}))?", re.ASCII)


class Order(NamedTuple):
    """`when` is empty, `new`, `odd`, `low`, or the number of opening rounds that it holds for."""

    thing: str
    when: str = ""


class Orders(NamedTuple):
    """`wanted` are tried in turn. A thing is an action or, in a campaign, anything that can be bought or chosen."""

    wanted: tuple[Order, ...] = ()
    shunned: frozenset[str] = frozenset()


NO_ORDERS: Final = Orders()


def split_orders(name: str) -> tuple[str, Orders | None]:
    """The agent's own name, and its orders; None if they cannot be read."""
    base = re.split(r"[+-]", name)[0]
    found = list(_ORDER.finditer(name, len(base)))
    if base + "".join([match[0] for match in found]) != name or any([m[1] == "-" and m[3] for m in found]):
        return base, None
    wanted = tuple([Order(match[2], match[3] or "") for match in found if match[1] == "+"])
    return base, Orders(wanted, frozenset([match[2] for match in found if match[1] == "-"]))


def written(orders: Orders) -> str:
    wanted = [f"+{order.thing}@{order.when}" if order.when else f"+{order.thing}" for order in orders.wanted]
    return "".join(wanted + [f"-{thing}" for thing in sorted(orders.shunned)])


def shun(battle: Battle, shunned: frozenset[str]) -> None:
    """Take these actions out of the request. An attack stays while there is no other, or nobody could win."""
    request, actions = battle.request, battle.rules.actions
    assert request is not None
    kept = [option for option in request.options if option.action not in shunned]
    if len(kept) == len(request.options) or request.kind == CARD:
        return
    if not (battle.roster.has_cards or any([actions[option.action].is_attack for option in kept])):
        kept = [option for option in request.options if option in kept or actions[option.action].is_attack]
    if kept:
        battle.request = request._replace(options=tuple(kept))


def _holdings(battle: Battle) -> set[tuple[int, str]]:
    found = {(-1 if held.ties is None else -2 - held.ties.place, held.rule.id) for held in battle.shared}
    for fighter in battle.fighters:
        if fighter.standing:
            found.add((fighter.index, ""))
            found.update([(fighter.index, held.rule.id) for held in fighter.traits])
    return found


def _starts_something(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Whether, if it comes off, there is a trait or a fighter that was not there."""
    trial = battle.copy()
    trial.dice, trial.log = Explorer(rough=True), None
    user = trial.fighters[actor.index]
    context = Context(trial, user, user, trial.rules.actions[option.action])
    try:
        perform(context, aim(context, option.target))
    except (TooMany, RuleError):
        return False
    return not _holdings(trial) <= _holdings(battle)


def _is_due(battle: Battle, actor: Fighter, option: Option, when: str) -> bool:
    action = battle.rules.actions[option.action]
    if when == NEW:
        return _starts_something(battle, actor, option)
    if when == LOW:
        patient = actor if option.target is None or action.finder.hostile else battle.fighters[option.target]
        is_time = patient.hp < patient.max_hp / 2
    else:
        is_time = not when or (battle.round % 2 == 1 if when == ODD else battle.round <= int(when))
    return is_time and (action.is_attack or could_change(battle, actor, action, option.target))


def _aim_worth(battle: Battle, actor: Fighter, option: Option, later: list[str]) -> tuple[bool, float, float]:
    """Help goes to whoever carries out the later orders, and else to whoever hits hardest."""
    target = actor if option.target is None else battle.fighters[option.target]
    if target.side != actor.side:
        return False, score(battle, actor, option), 0.0
    return not target.derived.action_ids.isdisjoint(later), score(battle, actor, option), menace(battle, target)


def ordered_option(battle: Battle, wanted: tuple[Order, ...]) -> Option | None:
    """By the first order that can be carried out now."""
    request = battle.request
    assert request is not None
    actor = battle.fighters[request.actor]
    for index, order in enumerate(wanted if request.kind != CARD else ()):
        due = [o for o in request.options if o.action == order.thing and _is_due(battle, actor, o, order.when)]
        if len(due) > 1:
            later = [other.thing for other in wanted[index + 1 :]]
            worths = [_aim_worth(battle, actor, option, later) for option in due]
            return due[worths.index(max(worths))]
        if due:
            return due[0]
    return None
