"""The functions that effects compile to, where they run often enough to belong in the compiled build."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import round_up, tidy, value_of
from duelkit.engine.mechanics import changes
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Context
from duelkit.engine.mechanics.targeting import Finder, can_replace

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.rules import TraitRule

Deed = Callable[[Context], None]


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


def _count_repeats(context: Context, count: int, place: str) -> None:
    context.repeats += count
    if context.repeats > limits.EFFECT_REPEATS:
        raise RuleError(f"{place}: one action may repeat its effects {limits.EFFECT_REPEATS:,} times")


def aimed(run: Deed, finder: Finder, place: str) -> Deed:
    def run_on_each(context: Context) -> None:
        target, reached = context.target, finder.select(context)
        _count_repeats(context, len(reached), place)
        for fighter in reached:
            context.target = fighter
            run(context)
        context.target = target

    return run_on_each


def repeated(run: Deed, times: Formula, place: str) -> Deed:
    def run_again(context: Context) -> None:
        count = max(0, int(times(context)))
        _count_repeats(context, count, place)
        for _ in range(count):
            run(context)

    return run_again


def applying(rule: TraitRule, stacks: Formula, duration: Formula | None, quiet: bool) -> Deed:
    def apply(context: Context) -> None:
        changes.apply_trait(context, rule, value_of(stacks, context), duration, quiet)

    return apply


def saving(bonus: Formula, against: Formula, die: int, on_pass: Deed, on_fail: Deed) -> Deed:
    def save(context: Context) -> None:
        if context.target.hp <= 0:
            return
        added, needed = value_of(bonus, context), value_of(against, context)
        least = round_up(needed - added)
        roll = context.battle.dice.check("save", die, least)
        if (log := context.battle.log) is not None:
            log.append(events.Saved(context.target.index, roll >= least, tidy(roll + added), tidy(needed)))
        (on_pass if roll >= least else on_fail)(context)

    return save


def using(action: str, place: str) -> Deed:
    def use(context: Context) -> None:
        if context.depth >= limits.EFFECT_DEPTH:
            raise RuleError(f"{place}: actions may use each other {limits.EFFECT_DEPTH} levels deep")
        _count_repeats(context, 1, place)
        rule = context.battle.rules.actions[action]
        inner = Context(context.battle, context.user, context.target, rule, context.held)
        inner.depth, inner.repeats = context.depth + 1, context.repeats
        rule.perform(inner)
        context.amount, context.repeats = inner.amount, inner.repeats

    return use


def switch(context: Context) -> None:
    battle, user, target = context.battle, context.user, context.target
    if target.hp <= 0:
        return
    if target.zone == BENCH and user.zone == ACTIVE and can_replace(target, user):
        changes.switch(battle, user, target)
    elif target.zone == ACTIVE and (reserves := changes.reserves_for(battle, target)):
        changes.switch(battle, target, battle.dice.pick("target", reserves))
    else:
        changes.unaffected(context, "failed")
