"""What a fighter remembers, and actions as values. Nothing is kept unless a pack's formulas read it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base.notes import Notes
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def remember_action(battle: Battle, actor: Fighter, action: ActionRule | None) -> None:
    """Once it is done, so that its own formulas still read the one before. One that was lost ends the streak."""
    notes = actor.notes
    if action is None or action is battle.rules.wait or actor.slot < 0:
        actor.notes = notes._replace(streak=0)
    else:
        streak = notes.streak + 1 if notes.last_action == action.id else 1
        actor.notes = tuple.__new__(Notes, (action.id, streak, *notes[2:]))  # many times quicker than `_replace`
    refresh_live(battle)


def remember_wound(context: Context) -> None:
    user, target = context.user, context.target
    if context.is_direct and user.side != target.side and context.amount > 0:
        wound = (user.index, context.action.id, context.amount, context.battle.round)
        target.notes = tuple.__new__(Notes, (*target.notes[:2], *wound, *target.notes[6:]))


def forget(fighter: Fighter) -> None:
    fighter.notes = fighter.notes._replace(last_action="", streak=0, attacker=-1, hit_by="", wound=0, wounded_in=0)


def gave(giver: Fighter, trait: str, holder: Fighter) -> bool:
    ties = [held.ties for held in holder.traits if held.rule.id == trait and holder.standing]
    return any([tie is not None and tie.giver == giver.index for tie in ties])


def givings(context: Context, giver: Fighter, trait: str) -> int:
    return sum([gave(giver, trait, holder) for holder in context.battle.fighters])


def uses_left(fighter: Fighter, action: ActionRule) -> int:
    return 1 if action.uses is None else max(0, action.uses - fighter.spent.get(action.id, 0))


def once(context: Context, key: str, roll: Callable[[], float]) -> float:
    if context.rolled is None:
        context.rolled = {}
    if key not in context.rolled:
        context.rolled[key] = roll()
    return context.rolled[key]


def can_be_borrowed(action: ActionRule) -> bool:
    return not (action.improvises or action.is_item or action.answers is not None or action.finder.reserve)


def _any_of(context: Context, actions: list[ActionRule]) -> ActionRule:
    found = [action for action in actions if can_be_borrowed(action)]
    return context.battle.dice.pick("action", found) if found else context.battle.rules.wait


def random_action(context: Context, label: str) -> ActionRule:
    rules = context.battle.rules
    return _any_of(context, [rules.actions[name] for name in rules.book.actions if label in rules.actions[name].labels])


def random_action_of(context: Context, fighter: Fighter) -> ActionRule:
    common = context.battle.rules.ruleset.common_actions
    return _any_of(context, [action for action in fighter.derived.actions if action.id not in common])
