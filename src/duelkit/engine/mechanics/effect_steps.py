"""Builds compiled effects out of others: in sequence, on a condition, on several fighters, or repeatedly.

A `location` is the key in the pack where the effect is written, for error messages.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import evaluate_formula
from duelkit.engine.mechanics.modifiers import modified_value
from duelkit.engine.mechanics.state import NO_SLOT, CompiledEffect, Context, Fighter
from duelkit.engine.mechanics.targeting import CompiledSelector

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula


def do_nothing(context: Context) -> None:
    """The effect that does nothing, for an empty list of effects or one that could not be compiled."""


def in_sequence(effects: list[CompiledEffect]) -> CompiledEffect:
    """An effect that runs these one after another."""
    if not effects:
        return do_nothing
    if len(effects) == 1:
        return effects[0]

    def run_all(context: Context) -> None:
        for effect in effects:
            effect(context)

    return run_all


def conditional(
    effect: CompiledEffect, when: Formula | None, chance: Formula | None, otherwise: CompiledEffect
) -> CompiledEffect:
    """An effect that runs `effect` if `when` holds and the roll for `chance` succeeds, and `otherwise` if not."""

    def run_or_else(context: Context) -> None:
        condition_holds = when is None or when(context)
        if condition_holds and (chance is None or _roll_chance(context, chance)):
            effect(context)
        else:
            otherwise(context)

    return run_or_else


def _roll_chance(context: Context, chance: Formula) -> bool:
    """Roll for an effect's `chance`. Modifiers change the odds of an action's effects, but not of a trigger's."""
    user = context.user
    target = context.target
    percent = evaluate_formula(chance, context)
    if len(user.derived.modifiers) + len(target.derived.modifiers) > 0 and context.is_direct:
        percent = modified_value(context, user, "effect_chance", percent)
        if target is not user:
            percent = modified_value(context, target, "effect_chance_taken", percent)
    return context.battle.dice.chance("chance", percent)


def count_repeats(context: Context, count: int, location: str) -> None:
    """Add to the number of times that the action has run effects, and raise `RuleError` past the limit."""
    context.repeats += count
    if context.repeats > limits.MAX_EFFECT_REPEATS:
        raise RuleError.at(location, f"one action may repeat its effects {limits.MAX_EFFECT_REPEATS:,} times")


def for_each_selected(effect: CompiledEffect, selector: CompiledSelector, location: str) -> CompiledEffect:
    """An effect that runs `effect` on each fighter that the selector picks, in place of the context's own target."""

    def run_on_each(context: Context) -> None:
        original_target = context.target
        selected = selector.select(context)
        count_repeats(context, len(selected), location)
        for fighter in selected:
            context.target = fighter
            effect(context)
        context.target = original_target

    return run_on_each


def repeated(effect: CompiledEffect, times: Formula, location: str, retargets: bool) -> CompiledEffect:
    """An effect that runs `effect` several times. If the target falls, it stops unless it `retargets`."""

    def run_repeatedly(context: Context) -> None:
        original_target = context.target
        count = max(0, int(times(context)))
        count_repeats(context, count, location)
        for _ in range(count):
            if context.target.hp <= 0:
                replacement = _pick_new_target(context) if retargets else None
                if replacement is None:
                    break
                context.target = replacement
            effect(context)
        context.target = original_target

    return run_repeatedly


def _pick_new_target(context: Context) -> Fighter | None:
    """A random active fighter of the fallen target's side that the action could have been aimed at, if any is left."""
    selector = context.action.selector
    is_limited_by_action = context.is_direct and not selector.is_fixed
    candidates = selector.candidates(context) if is_limited_by_action else context.battle.fighters
    survivors: list[Fighter] = []
    for fighter in candidates:
        if fighter.side == context.target.side and fighter.slot != NO_SLOT and fighter.hp > 0:
            survivors.append(fighter)
    return context.battle.dice.pick("target", survivors) if survivors else None
