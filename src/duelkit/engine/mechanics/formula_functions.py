"""The functions of the formula language that look at a battle. Each has the name that packs call it by."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule


def gave(giver: Fighter, trait: str, holder: Fighter) -> bool:
    """Whether `holder` is standing and has the trait with this id from `giver`."""
    if not holder.standing:
        return False
    for instance in holder.traits:
        source = instance.source
        if instance.rule.id == trait and source is not None and source.giver == giver.index:
            return True
    return False


def givings(context: Context, giver: Fighter, trait: str) -> int:
    """How many standing fighters have the trait with this id from `giver`."""
    return len([holder for holder in context.battle.fighters if gave(giver, trait, holder)])


def uses_left(fighter: Fighter, action: ActionRule) -> int:
    """How many more times the fighter can use the action, or 1 if it has no limit."""
    if action.uses is None:
        return 1
    return max(0, action.uses - fighter.spent.get(action.id, 0))


def once(context: Context, key: str, roll: Callable[[], float]) -> float:
    """Make a roll the first time that an action asks for it, and give the same result for each later target.

    `key` is the source of the roll's formula.
    """
    if context.kept_rolls is None:
        context.kept_rolls = {}
    if key not in context.kept_rolls:
        context.kept_rolls[key] = roll()
    return context.kept_rolls[key]


def random_action(context: Context, label: str) -> ActionRule:
    """A random one of the pack's actions with this id, group or tag, or `wait` if none of them can be borrowed."""
    rules = context.battle.rules
    actions = [rules.actions[action_id] for action_id in rules.book.actions]
    return _pick_borrowable(context, [action for action in actions if label in action.labels])


def random_action_of(context: Context, fighter: Fighter) -> ActionRule:
    """A random one of the fighter's actions, apart from the common ones, or `wait` if none can be borrowed."""
    common_ids = context.battle.rules.ruleset.common_actions
    return _pick_borrowable(context, [action for action in fighter.derived.actions if action.id not in common_ids])


def can_be_borrowed(action: ActionRule) -> bool:
    """Whether an effect that picks an action in play, as a mimic does, may use this one.

    It may not use an item, an answer, a switch, or another action that borrows.
    """
    return not (
        action.uses_computed_action or action.is_item or action.answers is not None or action.selector.reserves_only
    )


def _pick_borrowable(context: Context, actions: list[ActionRule]) -> ActionRule:
    """Draw one of the actions that another action may use. With none to draw, the result is `wait`."""
    borrowable = [action for action in actions if can_be_borrowed(action)]
    if not borrowable:
        return context.battle.rules.wait
    return context.battle.dice.pick("action", borrowable)
