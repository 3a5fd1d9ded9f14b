"""How effects are strung together: in order, on a condition, on several fighters, or again and again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import value_of
from duelkit.engine.mechanics.state import Context, Deed
from duelkit.engine.mechanics.targeting import Finder

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula


def nothing(context: Context) -> None:
    pass


def in_order(runs: list[Deed]) -> Deed:
    def run_all(context: Context) -> None:
        for run in runs:
            run(context)

    return run_all if len(runs) > 1 else runs[0] if runs else nothing


def guarded(run: Deed, when: Formula | None, chance: Formula, otherwise: Deed) -> Deed:
    def run_or_else(context: Context) -> None:
        if (when is None or when(context)) and context.battle.dice.chance("chance", value_of(chance, context)):
            run(context)
        else:
            otherwise(context)

    return run_or_else


def count_repeats(context: Context, count: int, place: str) -> None:
    context.repeats += count
    if context.repeats > limits.EFFECT_REPEATS:
        raise RuleError.at(place, f"one action may repeat its effects {limits.EFFECT_REPEATS:,} times")


def aimed(run: Deed, finder: Finder, place: str) -> Deed:
    def run_on_each(context: Context) -> None:
        target, reached = context.target, finder.select(context)
        count_repeats(context, len(reached), place)
        for fighter in reached:
            context.target = fighter
            run(context)
        context.target = target

    return run_on_each


def repeated(run: Deed, times: Formula, place: str) -> Deed:
    def run_again(context: Context) -> None:
        count = max(0, int(times(context)))
        count_repeats(context, count, place)
        for _ in range(count):
            run(context)
            if context.target.hp <= 0:
                return

    return run_again
