"""Gives fighters traits, stacks them, counts their durations down, and removes them.

A trait *expires* when its duration runs out. It *lapses* when its `while` condition fails, or when it ends with its
giver and that fighter has gone.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import TraitInstance, TraitSource, TriggerCause
from duelkit.engine.mechanics.messages import log_unaffected
from duelkit.engine.mechanics.modifiers import modified_value
from duelkit.engine.mechanics.refreshing import refresh_after_trait_change
from duelkit.engine.mechanics.secrecy import reveal_gear
from duelkit.engine.mechanics.state import BENCH, NOBODY, Context, Fighter, idle_context
from duelkit.engine.mechanics.triggers import queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def apply_trait(
    context: Context,
    rule: TraitRule,
    change: float = 1,
    duration: Formula | None = None,
    quiet: bool = False,
    action_id: str = "",
) -> None:
    """Give the target a trait, or stack or renew the one that it has.

    `change` is the number of stacks to add, and `duration` overrides the trait's own. If `quiet`, a failure has no
    event. `action_id` names the action that the trait blocks, forces or grants, if any.
    """
    target = context.target
    if target.hp <= 0:
        return
    old_stacks = target.stacks(rule.id)
    real_change = _modified_for_trait(context, rule, "stacks_gained", change)
    stacks = clamp(old_stacks + real_change, rule.min_stacks, rule.max_stacks)
    duration = duration or rule.duration

    failure = None
    if is_immune(context, rule) or (change != 0 and real_change == 0):
        failure = "immune"
    elif rule.slot and rule.slot in target.derived.slots:
        # The only thing that can be done to a taken slot is to change the stacks of the trait that is in it.
        if old_stacks == 0 or stacks == old_stacks:
            failure = "occupied"
    elif stacks == old_stacks:
        can_be_renewed = duration is not None and stacks != 0
        if not can_be_renewed and not action_id:
            failure = why_unchanged(rule, old_stacks, real_change)

    if failure is None:
        turns = 0 if duration is None else _turns_to_last(context, rule, duration)
        instance = _make_instance(rule, stacks, turns, _source_of(context, action_id))
        set_trait(context.battle, target, instance, context.user)
    elif not quiet:
        log_unaffected(context, failure, rule.id)


def is_immune(context: Context, rule: TraitRule) -> bool:
    """Whether the target cannot be given this trait, because of an immunity or the trait's own `requires`."""
    immunities = context.target.derived.immunities
    if len(immunities) > 0 and not immunities.isdisjoint(rule.labels):
        return True
    return rule.requires is not None and not rule.requires(context)


def why_unchanged(rule: TraitRule, stacks: float, change: float) -> str:
    """The reason, for an `Unaffected` event, why adding `change` to these stacks of a trait made no difference."""
    if stacks != 0 and rule.max_stacks == 1:
        return "occupied"
    return "highest" if change > 0 else "lowest"


def _modified_for_trait(context: Context, rule: TraitRule, quantity: str, value: float) -> float:
    """Apply the target's modifiers of `stacks_gained` or `duration`, whose formulas read `rule` as `trait`."""
    if quantity not in context.target.derived.modifiers:
        return value
    outer_cause = context.cause
    context.cause = TriggerCause(outer_cause.moment, outer_cause.actor, rule)
    value = modified_value(context, context.target, quantity, value)
    context.cause = outer_cause
    return value


def _turns_to_last(context: Context, rule: TraitRule, duration: Formula) -> int:
    """The count that a trait's duration starts from, when it is applied to the target now."""
    turns = max(1, int(_modified_for_trait(context, rule, "duration", duration(context))))
    if rule.ticks == "turn_end" and context.target.index == context.battle.acting:
        turns += 1  # the turn in which a fighter gains a trait is not one of the turns that it lasts
    return turns


def _source_of(context: Context, action_id: str) -> TraitSource | None:
    """Where a trait that is being applied came from.

    The giver is left out where no rule reads it, so that more fighters can share the same derived stats.
    """
    if context.battle.features.has_givers:
        return TraitSource(context.user.index, action_id)
    return TraitSource(NOBODY, action_id) if action_id else None


def _make_instance(rule: TraitRule, stacks: float, turns_left: int, source: TraitSource | None) -> TraitInstance:
    """The same as calling `TraitInstance`, but twice as quick."""
    return tuple.__new__(TraitInstance, (rule, stacks, turns_left, source))


def set_trait(battle: Battle, fighter: Fighter, instance: TraitInstance, giver: Fighter) -> None:
    """Put a trait on a fighter, with no checks, in place of any that it has of the same kind. 0 stacks removes it."""
    rule = instance.rule
    change = instance.stacks - fighter.stacks(rule.id)
    is_removal = instance.stacks == 0
    others = tuple([other for other in fighter.traits if other.rule is not rule])
    fighter.traits = others if is_removal else (*others, instance)
    if battle.roster.has_secrets:
        reveal_gear(battle, fighter, rule)
    if battle.log is not None:
        source = instance.source
        action_id = source.action if source is not None and source.action else None
        battle.log.append(events.TraitChanged(fighter.index, rule.id, instance.stacks, change, action=action_id))

    # Triggers are found in the derived stats. For the trait's own to run, "lost" is queued before the refresh and
    # "gained" after it.
    if is_removal and battle.features.has_trait_triggers:
        queue_triggers(battle, "lost", fighter, giver, trait=rule)
    refresh_after_trait_change(battle, fighter)
    if not is_removal and battle.features.has_trait_triggers:
        queue_triggers(battle, "gained", fighter, giver, amount=change, trait=rule)


def remove_traits(
    battle: Battle, fighter: Fighter, should_remove: Callable[[TraitInstance], bool], quiet: bool = False
) -> None:
    """Remove those of a fighter's traits that pass a test. A `quiet` loss is logged but not narrated."""
    lost = [instance for instance in fighter.traits if should_remove(instance)]
    if not lost:
        return
    fighter.traits = tuple([instance for instance in fighter.traits if instance not in lost])
    for instance in lost:
        rule = instance.rule
        if battle.roster.has_secrets:
            reveal_gear(battle, fighter, rule)
        if battle.log is not None:
            battle.log.append(
                events.TraitChanged(fighter.index, rule.id, 0, -instance.stacks, removed=True, quiet=quiet)
            )
        if battle.features.has_trait_triggers:
            queue_triggers(battle, "lost", fighter, trait=rule)
    refresh_after_trait_change(battle, fighter)


def start_durations(battle: Battle, fighter: Fighter) -> None:
    """Give each trait that a fighter brings into a battle its full duration, unless its count has already begun."""
    context = idle_context(battle, fighter)
    started = tuple([_with_duration_started(context, instance) for instance in fighter.traits])
    if started != fighter.traits:
        fighter.traits = started
        refresh_after_trait_change(battle, fighter)


def _with_duration_started(context: Context, instance: TraitInstance) -> TraitInstance:
    duration = instance.rule.duration
    if duration is None or instance.turns_left != 0:
        return instance
    return instance._replace(turns_left=max(1, int(duration(context))))


def tick_durations(battle: Battle, fighter: Fighter, moment: str, *, only_working_auras: bool = False) -> None:
    """Count down those of a fighter's durations that run on this moment, and remove the traits that expire."""
    remaining: list[TraitInstance] = []
    expired: list[TraitInstance] = []
    for instance in fighter.traits:
        rule = instance.rule
        is_counting = instance.turns_left > 0 and rule.ticks == moment
        if not is_counting or (only_working_auras and not _is_working_aura(fighter, rule)):
            remaining.append(instance)
        elif instance.turns_left > 1:
            remaining.append(_make_instance(rule, instance.stacks, instance.turns_left - 1, instance.source))
        else:
            expired.append(instance)

    if expired:
        _expire(battle, fighter, expired)
    fighter.traits = tuple(remaining)
    if remaining:
        refresh_after_trait_change(battle, fighter)


def _is_working_aura(holder: Fighter, rule: TraitRule) -> bool:
    return rule.reach is not None and holder.zone in rule.zones


def _expire(battle: Battle, fighter: Fighter, expired: list[TraitInstance]) -> None:
    """Remove traits whose durations have run out, and queue the triggers that wait for that."""
    if battle.features.has_trait_triggers:
        for instance in expired:
            queue_triggers(battle, "expired", fighter, trait=instance.rule)
    remove_traits(battle, fighter, lambda candidate: candidate in expired)


def has_lapsed(battle: Battle, holder: Fighter, instance: TraitInstance) -> bool:
    """Whether a trait must go now: its `while` condition fails, or it ends with a giver that is down or benched."""
    rule = instance.rule
    if not rule.may_lapse:
        return False
    context = idle_context(battle, holder, instance)
    if instance.source is not None and rule.definition.ends_with_giver:
        giver = context.giver
        if not giver.standing or giver.zone == BENCH:
            return True
    return rule.holds_while is not None and not rule.holds_while(context)


def remove_lapsed_traits(battle: Battle, fighter: Fighter) -> bool:
    """Remove the fighter's traits that have lapsed, and return whether there were any."""
    if not _has_trait_that_may_lapse(fighter):
        return False
    count_before = len(fighter.traits)
    remove_traits(battle, fighter, lambda instance: has_lapsed(battle, fighter, instance))
    return len(fighter.traits) < count_before


def _has_trait_that_may_lapse(fighter: Fighter) -> bool:
    for instance in fighter.traits:  # noqa: SIM110 - a loop, to build no list in a function that runs very often
        if instance.rule.may_lapse:
            return True
    return False
