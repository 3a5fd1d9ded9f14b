"""Gaining, stacking, losing and outlasting traits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import TraitInstance, TraitSource, TriggerCause
from duelkit.engine.mechanics.messages import unaffected
from duelkit.engine.mechanics.modifiers import modified
from duelkit.engine.mechanics.refreshing import refresh_traits
from duelkit.engine.mechanics.secrecy import expose
from duelkit.engine.mechanics.state import BENCH, Context, Fighter
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def _swayed(context: Context, rule: TraitRule, quantity: str, value: float) -> float:
    if quantity not in context.target.derived.modifiers:
        return value
    outer, context.cue = context.cue, TriggerCause(context.cue.moment, context.cue.actor, rule)
    value = modified(context, context.target, quantity, value)
    context.cue = outer
    return value


def is_immune(context: Context, rule: TraitRule) -> bool:
    immune = context.target.derived.immune
    if len(immune) > 0 and not immune.isdisjoint(rule.labels):
        return True
    return rule.requires is not None and not rule.requires(context)


def why_unchanged(rule: TraitRule, before: float, change: float) -> str:
    return "occupied" if before and rule.definition.max_stacks == 1 else "highest" if change > 0 else "lowest"


def apply_trait(
    context: Context,
    rule: TraitRule,
    change: float = 1,
    duration: Formula | None = None,
    quiet: bool = False,
    about: str = "",
) -> None:
    """Give the target a trait, or stack or renew the one it has. If `quiet`, a failure has no event."""
    battle, target = context.battle, context.target
    if target.hp <= 0:
        return
    before, swayed = target.stacks(rule.id), _swayed(context, rule, "stacks_gained", change)
    stacks = clamp(before + swayed, rule.min_stacks, rule.max_stacks)
    duration = duration or rule.duration
    failure = None
    if is_immune(context, rule) or (change and not swayed):
        failure = "immune"
    elif rule.slot and rule.slot in target.derived.slots:
        failure = None if before and stacks != before else "occupied"
    elif stacks == before and not about and (duration is None or not stacks):
        failure = why_unchanged(rule, before, swayed)
    if failure:
        if not quiet:
            unaffected(context, failure, rule.id)
        return
    turns = 0
    if duration is not None:
        turns = max(1, int(_swayed(context, rule, "duration", duration(context))))
        # The turn in which a fighter gains a trait is not one of the turns that it lasts.
        turns += rule.ticks == "turn_end" and target.index == battle.acting
    ties = (
        TraitSource(context.user.index if battle.features.has_givers else -1, about)
        if about or battle.features.has_givers
        else None
    )
    hold(battle, target, tuple.__new__(TraitInstance, (rule, stacks, turns, ties)), context.user)  # twice as quick


def hold(battle: Battle, fighter: Fighter, held: TraitInstance, giver: Fighter) -> None:
    """Make this the fighter's, in place of any of the same trait."""
    rule, before = held.rule, fighter.stacks(held.rule.id)
    others = tuple([other for other in fighter.traits if other.rule is not rule])
    fighter.traits = (*others, held) if held.stacks else others
    if battle.roster.has_secrets:
        expose(battle, fighter, rule)
    if battle.log is not None:
        about = None if held.ties is None else held.ties.action or None
        battle.log.append(events.TraitChanged(fighter.index, rule.id, held.stacks, held.stacks - before, action=about))
    if battle.features.watches_traits and not held.stacks:
        announce(battle, "lost", fighter, giver, trait=rule)
    refresh_traits(battle, fighter)
    if battle.features.watches_traits and held.stacks:
        announce(battle, "gained", fighter, giver, amount=held.stacks - before, trait=rule)


def remove_traits(battle: Battle, fighter: Fighter, goes: Callable[[TraitInstance], bool], quiet: bool = False) -> None:
    if not (lost := [held for held in fighter.traits if goes(held)]):
        return
    fighter.traits = tuple([held for held in fighter.traits if held not in lost])
    for held in lost:
        if battle.roster.has_secrets:
            expose(battle, fighter, held.rule)
        if battle.log is not None:
            battle.log.append(events.TraitChanged(fighter.index, held.rule.id, 0, -held.stacks, True, quiet))
        if battle.features.watches_traits:
            announce(battle, "lost", fighter, trait=held.rule)
    refresh_traits(battle, fighter)


def start_timers(battle: Battle, fighter: Fighter) -> None:
    """A trait that a fighter brings into a battle lasts as long as if just applied, unless its count has begun."""
    timed, context = [], Context(battle, fighter, fighter, battle.rules.wait)
    for held in fighter.traits:
        duration = None if held.turns_left else held.rule.duration
        timed.append(held if duration is None else held._replace(turns_left=max(1, int(duration(context)))))
    if tuple(timed) != fighter.traits:
        fighter.traits = tuple(timed)
        refresh_traits(battle, fighter)


def tick(battle: Battle, fighter: Fighter, moment: str, only_auras: bool = False) -> None:
    """Count down the durations that run on this moment."""
    counted: list[TraitInstance] = []
    ending: list[TraitInstance] = []
    for held in fighter.traits:
        rule, turns_left = held.rule, held.turns_left
        runs = turns_left > 0 and rule.ticks == moment
        if not runs or (only_auras and (rule.reach is None or fighter.zone not in rule.zones)):
            counted.append(held)
        elif turns_left > 1:
            counted.append(tuple.__new__(TraitInstance, (rule, held.stacks, turns_left - 1, held.ties)))
        else:
            ending.append(held)
    for held in ending if battle.features.watches_traits else []:
        announce(battle, "expired", fighter, trait=held.rule)
    if ending:
        remove_traits(battle, fighter, lambda held: held in ending)
    fighter.traits = tuple(counted)
    if len(counted) > 0:
        refresh_traits(battle, fighter)


def has_lapsed(battle: Battle, holder: Fighter, held: TraitInstance) -> bool:
    if not held.rule.may_lapse:
        return False
    context = Context(battle, holder, holder, battle.rules.wait, held)
    giver_is_gone = held.ties is not None and (not context.giver.standing or context.giver.zone == BENCH)
    if giver_is_gone and held.rule.definition.ends_with_giver:
        return True
    return held.rule.holds_while is not None and not held.rule.holds_while(context)


def drop_lapsed_traits(battle: Battle, fighter: Fighter) -> bool:
    before = fighter.traits
    for held in before:
        if held.rule.may_lapse:
            remove_traits(battle, fighter, lambda held: has_lapsed(battle, fighter, held))
            break
    return fighter.traits is not before
