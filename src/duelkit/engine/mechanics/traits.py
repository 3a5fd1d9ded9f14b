"""Gaining, stacking, losing and outlasting traits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.refreshing import refresh
from duelkit.engine.mechanics.remarks import unaffected
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def apply_trait(
    context: Context, rule: TraitRule, change: float = 1, duration: Formula | None = None, quiet: bool = False
) -> None:
    """Give the target a trait, or stack or renew the one it has. If `quiet`, a failure has no event."""
    battle, target, trait = context.battle, context.target, rule.definition
    if target.hp <= 0:
        return
    before = target.stacks(rule.id)
    stacks = clamp(before + change, trait.min_stacks, trait.max_stacks)
    duration = duration or rule.duration
    failure = None
    if rule.requires is not None and not rule.requires(context):
        failure = "immune"
    elif trait.slot and trait.slot in target.sheet.slots:
        failure = None if before and stacks != before else "occupied"
    elif stacks == before and (duration is None or not stacks):
        failure = "occupied" if before and trait.max_stacks == 1 else "highest" if change > 0 else "lowest"
    if failure:
        if not quiet:
            unaffected(context, failure, rule.id)
        return
    turns = 0
    if duration is not None:
        # The turn in which a fighter gains a trait is not one of the turns that it lasts.
        turns = max(1, int(duration(context))) + (trait.ticks == "turn_end" and target.index == battle.acting)
    others = tuple(held for held in target.traits if held.rule is not rule)
    target.traits = (*others, Held(rule, stacks, turns)) if stacks else others
    if battle.log is not None:
        battle.log.append(events.TraitChanged(target.index, rule.id, stacks, stacks - before))
    refresh(battle, target)


def remove_traits(battle: Battle, fighter: Fighter, goes: Callable[[Held], bool], quiet: bool = False) -> None:
    if not (lost := [held for held in fighter.traits if goes(held)]):
        return
    fighter.traits = tuple(held for held in fighter.traits if held not in lost)
    if battle.log is not None:
        battle.log += [events.TraitChanged(fighter.index, held.rule.id, 0, -held.stacks, True, quiet) for held in lost]
    refresh(battle, fighter)


def start_timers(battle: Battle, fighter: Fighter) -> None:
    """A trait that a fighter brings into a battle lasts as long as if just applied, unless its count has begun."""
    timed, context = [], Context(battle, fighter, fighter, battle.rules.wait)
    for held in fighter.traits:
        duration = None if held.turns_left else held.rule.duration
        timed.append(held if duration is None else Held(held.rule, held.stacks, max(1, int(duration(context)))))
    if tuple(timed) != fighter.traits:
        fighter.traits = tuple(timed)
        refresh(battle, fighter)


def tick(battle: Battle, fighter: Fighter, moment: str) -> None:
    """Count down the durations that run on this moment."""
    remove_traits(battle, fighter, lambda held: held.turns_left == 1 and held.rule.definition.ticks == moment)
    fighter.traits = tuple(
        Held(held.rule, held.stacks, held.turns_left - 1)
        if held.turns_left and held.rule.definition.ticks == moment
        else held
        for held in fighter.traits
    )
    refresh(battle, fighter)
