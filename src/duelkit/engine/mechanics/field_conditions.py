"""Field conditions: traits, such as weather or spikes, that are held by the field or by a side instead of a fighter.

A condition's *holder* is a side's index, or `FIELD`. It affects the active fighters there as if it were their own
trait. Its duration counts rounds, whatever becomes of the fighter who applied it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import FIELD, NO_HOLDER, TraitInstance, TraitSource
from duelkit.engine.mechanics.derived_stats import condition_covers
from duelkit.engine.mechanics.messages import log_unaffected
from duelkit.engine.mechanics.refreshing import refresh_all
from duelkit.engine.mechanics.state import Context, idle_context
from duelkit.engine.mechanics.traits import has_lapsed, why_unchanged
from duelkit.engine.mechanics.triggers import queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def holder_named(context: Context, word: str) -> int:
    """The holder that "field", "own_side" or "enemy_side" means to the context's user."""
    if word == "field":
        return FIELD
    own_side = context.user.side
    return own_side if word == "own_side" else 1 - own_side


def holder_of(condition: TraitInstance) -> int:
    """The side's index, or `FIELD`, that holds a condition. It is `NO_HOLDER` for a fighter's trait."""
    return NO_HOLDER if condition.source is None else condition.source.holder


def describe_condition(condition: TraitInstance) -> events.PlaceState:
    """A field condition as the plain record that events and observations show."""
    holder = holder_of(condition)
    side = None if holder == FIELD else holder
    return events.PlaceState(side, condition.rule.id, condition.stacks, condition.turns_left)


def apply_condition(
    context: Context, holder: int, rule: TraitRule, change: float, duration: Formula | None, action_id: str
) -> None:
    """Put a trait on the field or a side, or stack or renew it. It replaces any condition in the same trait slot there.

    `change` is the number of stacks to add, and `duration` overrides the trait's own. `action_id` names the action
    that the trait blocks, forces or grants, if any.
    """
    battle = context.battle
    if rule.requires is not None and not rule.requires(context):
        log_unaffected(context, "failed", rule.id)
        return

    existing = _find_condition(battle, holder, rule)
    old_stacks = 0.0 if existing is None else existing.stacks
    stacks = clamp(old_stacks + change, rule.min_stacks, rule.max_stacks)
    duration = duration or rule.duration
    can_be_renewed = duration is not None and not rule.slot and stacks != 0
    if stacks == old_stacks and not can_be_renewed:
        log_unaffected(context, why_unchanged(rule, old_stacks, change), rule.id)
        return

    displaced = _rivals_for_slot(battle, holder, rule)
    if existing is not None and stacks == 0:
        displaced.append(existing)
    remove_conditions(battle, lambda condition: condition in displaced)
    if stacks != 0:
        rounds = 0 if duration is None else max(1, int(duration(context)))
        source = TraitSource(context.user.index, action_id, holder)
        _set_condition(battle, TraitInstance(rule, stacks, rounds, source))


def _find_condition(battle: Battle, holder: int, rule: TraitRule) -> TraitInstance | None:
    for condition in battle.field_conditions:
        if condition.rule is rule and holder_of(condition) == holder:
            return condition
    return None


def _rivals_for_slot(battle: Battle, holder: int, rule: TraitRule) -> list[TraitInstance]:
    """The holder's other conditions that take the same trait slot as `rule`, as one weather does another's."""
    rivals: list[TraitInstance] = []
    if rule.slot:
        for condition in battle.field_conditions:
            if holder_of(condition) == holder and condition.rule is not rule and condition.rule.slot == rule.slot:
                rivals.append(condition)
    return rivals


def _set_condition(battle: Battle, condition: TraitInstance) -> None:
    """Add a condition, in place of any that its holder has of the same trait."""
    holder = holder_of(condition)
    others = [
        other for other in battle.field_conditions if other.rule is not condition.rule or holder_of(other) != holder
    ]
    battle.field_conditions = (*others, condition)
    _log_change(battle, condition)
    refresh_all(battle)
    _queue_triggers_on_covered(battle, "gained", condition)


def remove_conditions(battle: Battle, should_remove: Callable[[TraitInstance], bool]) -> bool:
    """Remove the field conditions that pass a test, and return whether there were any."""
    lost = [condition for condition in battle.field_conditions if should_remove(condition)]
    if not lost:
        return False
    for condition in lost:
        _queue_triggers_on_covered(battle, "lost", condition)
        _log_change(battle, condition._replace(stacks=0, turns_left=0))
    battle.field_conditions = tuple([condition for condition in battle.field_conditions if condition not in lost])
    refresh_all(battle)
    return True


def apply_opening_conditions(battle: Battle) -> None:
    """Apply the conditions that the scenario starts with: each side's, then the field's."""
    scenario = battle.roster.scenario
    for side in range(2):
        for trait_id in scenario.sides[side].traits:
            _apply_opening_condition(battle, trait_id, holder=side, giving_side=side)
    for trait_id in scenario.field:
        _apply_opening_condition(battle, trait_id, holder=FIELD, giving_side=0)


def _apply_opening_condition(battle: Battle, trait_id: str, *, holder: int, giving_side: int) -> None:
    """Apply one stack in the name of a side's first fighter, since a condition's formulas need a giver."""
    context = idle_context(battle, battle.first_fighter_of(giving_side))
    apply_condition(context, holder, battle.rules.traits[trait_id], change=1, duration=None, action_id="")


def tick_conditions(battle: Battle) -> None:
    """Count one round off every field condition that has a duration, and remove those that run out."""
    for condition in battle.field_conditions:
        if _is_in_last_round(condition):
            _queue_triggers_on_covered(battle, "expired", condition)
    remove_conditions(battle, _is_in_last_round)
    battle.field_conditions = tuple([_one_round_later(condition) for condition in battle.field_conditions])
    for condition in battle.field_conditions:
        if condition.turns_left > 0:
            _log_change(battle, condition, quiet=True)
    refresh_all(battle)


def _is_in_last_round(condition: TraitInstance) -> bool:
    return condition.turns_left == 1


def _one_round_later(condition: TraitInstance) -> TraitInstance:
    return condition._replace(turns_left=max(0, condition.turns_left - 1))  # 0 means no duration, and stays 0


def remove_lapsed_conditions(battle: Battle) -> bool:
    """Remove the field conditions that have lapsed, and return whether there were any."""

    def is_lapsed(condition: TraitInstance) -> bool:
        # In the `while` formula of a field condition, `holder` means the fighter who applied it.
        source = condition.source
        return source is not None and has_lapsed(battle, battle.fighters[source.giver], condition)

    return remove_conditions(battle, is_lapsed)


def _log_change(battle: Battle, condition: TraitInstance, *, quiet: bool = False) -> None:
    if battle.log is not None:
        state = describe_condition(condition)
        battle.log.append(events.PlaceChanged(state.side, state.trait, state.stacks, state.rounds, quiet))


def _queue_triggers_on_covered(battle: Battle, moment: str, condition: TraitInstance) -> None:
    """Queue the `gained`, `lost` or `expired` triggers of every fighter that the condition affects."""
    if not battle.features.has_trait_triggers:
        return
    for fighter in battle.fighters:
        if (
            fighter.standing
            and condition_covers(condition, fighter)
            and condition.rule.id in fighter.derived.effective_traits
        ):
            queue_triggers(battle, moment, fighter, trait=condition.rule)
