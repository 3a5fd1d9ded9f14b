"""How effects are strung together: in order, on a condition, on several fighters, or again and again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import value_of
from duelkit.engine.mechanics.modifiers import modified
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.mechanics.targeting import CompiledSelector

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula


def nothing(context: Context) -> None:
    pass


def in_order(runs: list[CompiledEffect]) -> CompiledEffect:
    def run_all(context: Context) -> None:
        for run in runs:
            run(context)

    return run_all if len(runs) > 1 else runs[0] if runs else nothing


def _odds(context: Context, chance: Formula) -> float:
    odds = value_of(chance, context)
    if len(context.user.derived.modifiers) + len(context.target.derived.modifiers) > 0 and context.is_direct:
        odds = modified(context, context.user, "effect_chance", odds)
        if context.target is not context.user:
            odds = modified(context, context.target, "effect_chance_taken", odds)
    return odds


def guarded(
    run: CompiledEffect, when: Formula | None, chance: Formula | None, otherwise: CompiledEffect
) -> CompiledEffect:
    def run_or_else(context: Context) -> None:
        holds = when is None or when(context)
        if holds and (chance is None or context.battle.dice.chance("chance", _odds(context, chance))):
            run(context)
        else:
            otherwise(context)

    return run_or_else


def count_repeats(context: Context, count: int, place: str) -> None:
    context.repeats += count
    if context.repeats > limits.EFFECT_REPEATS:
        raise RuleError.at(place, f"one action may repeat its effects {limits.EFFECT_REPEATS:,} times")


def aimed(run: CompiledEffect, finder: CompiledSelector, place: str) -> CompiledEffect:
    def run_on_each(context: Context) -> None:
        target, reached = context.target, finder.select(context)
        count_repeats(context, len(reached), place)
        for fighter in reached:
            context.target = fighter
            run(context)
        context.target = target

    return run_on_each


def _move_on(context: Context) -> bool:
    """To another of the fallen target's side, whom the action could have been aimed at."""
    finder, side = context.action.finder, context.target.side
    others = context.battle.fighters if finder.fixed or not context.is_direct else finder.candidates(context)
    if found := [other for other in others if other.side == side and other.slot >= 0 and other.hp > 0]:
        context.target = context.battle.dice.pick("target", found)
    return len(found) > 0


def repeated(run: CompiledEffect, times: Formula, place: str, retargets: bool) -> CompiledEffect:
    def run_again(context: Context) -> None:
        count, first = max(0, int(times(context))), context.target
        count_repeats(context, count, place)
        for _ in range(count):
            if context.target.hp <= 0 and not (retargets and _move_on(context)):
                break
            run(context)
        context.target = first

    return run_again
