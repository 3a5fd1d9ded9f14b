"""What protects a target from an enemy's action: `targeted` triggers, which block or redirect it, and resistances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.triggers import TriggerRule, reactions_to, run_trigger

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def may_be_defended(battle: Battle, action: ActionRule, user: Fighter, target: Fighter) -> bool:
    """Whether a `targeted` trigger might run if the action were used now. It draws nothing from the battle's dice."""
    if not battle.features.has_targeted_reactions or target.side == user.side:
        return False
    real_dice = battle.dice
    explorer = ExploringDice(approximate=False)
    battle.dice = explorer
    try:
        reactions = reactions_to(battle, "targeted", target, user, action)
        would_run = [trigger.when is None or bool(trigger.when(context)) for trigger, context in reactions]
        has_rolled_dice = explorer.depth > 0  # a condition that failed on this roll may hold on another
        return any(would_run) or has_rolled_dice
    except TooManyOutcomes:
        return True
    finally:
        battle.dice = real_dice


def resolve_defences(context: Context, target: Fighter) -> Fighter | None:
    """Run the `targeted` triggers, and return the fighter that the action reaches in the end, or None if it is blocked.

    After a redirection, the triggers that guard the new target run too.
    """
    already_run: list[tuple[TriggerRule, Fighter]] = []
    while target.side != context.user.side and target.hp > 0:
        new_target = _run_targeted_triggers(context, target, already_run)
        if new_target is None or new_target is target:
            return new_target
        target = new_target
    return target


def _run_targeted_triggers(
    context: Context, target: Fighter, already_run: list[tuple[TriggerRule, Fighter]]
) -> Fighter | None:
    """Run the triggers that guard one target until one blocks or redirects the action. Return its target after that.

    `already_run` holds each trigger with its holder. None runs twice, so that a chain of redirections always ends.
    """
    battle = context.battle
    for trigger, defence in reactions_to(battle, "targeted", target, context.user, context.action):
        if (trigger, defence.user) in already_run or defence.trait_instance is None:
            continue
        already_run.append((trigger, defence.user))
        trait_id = defence.trait_instance.rule.id
        defence.depth = context.depth + 1
        defence.repeats = context.repeats
        run_trigger(trigger, defence)

        if defence.cancelled:
            if battle.log is not None:
                battle.log.append(events.Unaffected(target.index, "blocked", trait_id))
            return None
        new_target = defence.redirected_to
        if new_target is not None and new_target is not target:
            if battle.log is not None:
                battle.log.append(events.Redirected(context.user.index, target.index, new_target.index, trait_id))
            return new_target
    return target


def resistance_factor(context: Context, fighter: Fighter) -> float:
    """What the fighter's resistances multiply the damage by: 0 for immunity, and below 0 if the damage heals it.

    Every factor for the damage's type counts and, unless a trigger deals the damage, every factor for one of the
    action's tags.
    """
    factor = 1.0
    for factors in fighter.derived.resists:
        factor *= factors.get(context.damage_type, 1.0)
        if context.is_direct:
            for tag in context.action.tags:
                if tag != context.damage_type:  # a word that is both a type and a tag counts once
                    factor *= factors.get(tag, 1.0)
    return factor
