"""Standing orders, which tell an agent to prefer some actions and to avoid others.

They are written after the agent's name. `greedy+poison@new+tackle-heal` uses `poison` whenever that would start
something new, otherwise uses `tackle`, never uses `heal`, and plays greedily when no order applies.

The lab uses orders to look for exploits and to measure what an action is worth. Since they are part of a name,
whatever it finds can be watched in a battle. Orders keep no state between decisions.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from duelkit.agents.scoring import perform_option, score_option, threat_to_foes, trial_copy
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import TooManyOutcomes
from duelkit.engine.base.requests import CARD, Option
from duelkit.engine.mechanics.dry_run import could_have_effect
from duelkit.engine.mechanics.field_conditions import holder_of
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle

# The conditions that can follow `@`. A number can too: `@3` holds for the first three rounds.
ALWAYS: Final = ""
WHEN_NEW: Final = "new"  # if the action would add a trait or a fighter that is not there yet
WHEN_ODD_ROUND: Final = "odd"  # in odd rounds
WHEN_LOW_HEALTH: Final = "low"  # if the ally that it is aimed at, or else its user, is below half health

_ORDER_PATTERN: Final = re.compile(r"(?P<sign>[+-])(?P<id>\w+)(?:@(?P<when>new|odd|low|[1-9][0-9]{0,3}))?", re.ASCII)


class Order(NamedTuple):
    """An order to use something whenever a condition holds, which is written `+ID` or `+ID@CONDITION`."""

    subject: str  # the id of an action or, in a campaign, of anything that can be bought or chosen
    when: str = ALWAYS


class Orders(NamedTuple):
    """All of an agent's standing orders."""

    wanted: tuple[Order, ...] = ()  # the first that applies is carried out
    banned: frozenset[str] = frozenset()  # the ids that it must do without, each written `-ID`


NO_ORDERS: Final = Orders()


def parse_orders(text: str) -> Orders | None:
    """Read orders such as `+poison@new-heal`. Return None if they are malformed."""
    wanted: list[Order] = []
    banned: list[str] = []
    position = 0
    while position < len(text):
        match = _ORDER_PATTERN.match(text, position)
        if match is None:
            return None
        if match["sign"] == "+":
            wanted.append(Order(match["id"], match["when"] or ALWAYS))
        elif match["when"]:
            return None  # a ban takes no condition
        else:
            banned.append(match["id"])
        position = match.end()
    return Orders(tuple(wanted), frozenset(banned))


def format_orders(orders: Orders) -> str:
    """The text for some orders, as it follows an agent's name."""
    parts: list[str] = []
    for order in orders.wanted:
        parts.append(f"+{order.subject}")
        if order.when != ALWAYS:
            parts.append(f"@{order.when}")
    for banned_id in sorted(orders.banned):
        parts.append(f"-{banned_id}")
    return "".join(parts)


def remove_banned_options(battle: Battle, banned: frozenset[str]) -> None:
    """Take the banned actions out of the battle's pending request.

    A ban gives way if it would leave no option. In a battle without cards, banned attacks also stay if there is no
    other attack, since nobody could win without one.
    """
    request = battle.request
    assert request is not None
    allowed = [option for option in request.options if option.action not in banned]
    if len(allowed) == len(request.options) or request.kind == CARD:
        return
    actions = battle.rules.actions
    has_attack = any([actions[option.action].is_attack for option in allowed])
    if not has_attack and not battle.roster.has_cards:
        allowed = [option for option in request.options if option in allowed or actions[option.action].is_attack]
    if allowed:
        battle.request = request._replace(options=tuple(allowed))


def ordered_option(battle: Battle, wanted: tuple[Order, ...]) -> Option | None:
    """The option that carries out the first order that applies to the pending request, or None if none applies."""
    request = battle.request
    assert request is not None
    if request.kind == CARD:
        return None  # its options name cards to move, and not actions to use
    actor = battle.fighters[request.actor]
    for index, order in enumerate(wanted):
        candidates = [option for option in request.options if _carries_out(battle, actor, option, order)]
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            later_actions = [later.subject for later in wanted[index + 1 :]]
            ranks = [_rank_target(battle, actor, option, later_actions) for option in candidates]
            return candidates[ranks.index(max(ranks))]
    return None


def _carries_out(battle: Battle, actor: Fighter, option: Option, order: Order) -> bool:
    """Whether an option is the ordered action, the order's condition holds, and the action would not be wasted."""
    if option.action != order.subject:
        return False
    if order.when == WHEN_NEW:
        return _adds_trait_or_fighter(battle, actor, option)
    if not _is_right_time(battle, actor, option, order.when):
        return False
    action = battle.rules.actions[option.action]
    return action.is_attack or could_have_effect(battle, actor, action, option.target)


def _is_right_time(battle: Battle, actor: Fighter, option: Option, when: str) -> bool:
    """Whether a condition other than `new` holds."""
    if when == ALWAYS:
        return True
    if when == WHEN_ODD_ROUND:
        return battle.round % 2 == 1
    if when == WHEN_LOW_HEALTH:
        patient = actor
        if option.target is not None and not battle.rules.actions[option.action].selector.is_hostile:
            patient = battle.fighters[option.target]
        return patient.hp < patient.max_hp / 2
    return battle.round <= int(when)


def _adds_trait_or_fighter(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Whether, if the option succeeds, the battle has a trait or a standing fighter that it did not have before."""
    trial = trial_copy(battle)
    try:
        perform_option(trial, actor.index, option)
    except (TooManyOutcomes, RuleError):
        return False
    if _field_condition_keys(trial) - _field_condition_keys(battle):
        return True
    traits_before = _traits_by_standing_fighter(battle)
    for index, traits in _traits_by_standing_fighter(trial).items():
        if index not in traits_before or traits - traits_before[index]:
            return True
    return False


def _field_condition_keys(battle: Battle) -> set[tuple[int, str]]:
    """The holder and the trait's id of each field condition."""
    return {(holder_of(condition), condition.rule.id) for condition in battle.field_conditions}


def _traits_by_standing_fighter(battle: Battle) -> dict[int, set[str]]:
    """The ids of each standing fighter's traits, by the fighter's index."""
    traits: dict[int, set[str]] = {}
    for fighter in battle.fighters:
        if fighter.standing:
            traits[fighter.index] = {instance.rule.id for instance in fighter.traits}
    return traits


class _TargetRank(NamedTuple):
    """How good a target is for an ordered action. Ranks compare as tuples, so the first field matters most."""

    can_follow_up: bool  # it is an ally that has an action of a later order
    greedy_score: float
    ally_threat: float  # how hard it hits, if it is an ally


def _rank_target(battle: Battle, actor: Fighter, option: Option, later_actions: list[str]) -> _TargetRank:
    """Rank an option's target. Help goes to an ally who can carry out the later orders, or else who hits hardest."""
    target = actor if option.target is None else battle.fighters[option.target]
    greedy_score = score_option(battle, actor, option)
    if target.side != actor.side:
        return _TargetRank(can_follow_up=False, greedy_score=greedy_score, ally_threat=0.0)
    can_follow_up = not target.derived.action_ids.isdisjoint(later_actions)
    return _TargetRank(can_follow_up, greedy_score, threat_to_foes(battle, target))
