"""Changes to health: damage, shields, healing, fainting and revival."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.numbers import clamp, drop_float_noise
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.mechanics.defence import resistance_factor
from duelkit.engine.mechanics.fighter_memory import remember_wound
from duelkit.engine.mechanics.messages import log_unaffected
from duelkit.engine.mechanics.modifiers import modified_value
from duelkit.engine.mechanics.positions import standing_bit
from duelkit.engine.mechanics.refreshing import refresh_fighter, refresh_live_stats
from duelkit.engine.mechanics.secrecy import reveal_gear
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.traits import remove_traits
from duelkit.engine.mechanics.triggers import queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def damage(context: Context, amount: float, kind: str | None = None) -> None:
    """Deal the target a plain amount of damage, rounded by the pack's rules, with no hit check or damage formula.

    `kind` is the damage's type. If it is left out, an action's damage has that action's type and a trigger's has none.
    """
    if kind is None:
        kind = context.action.type if context.is_direct else ""
    context.damage_type = kind
    take_damage(context, max(0, context.battle.rules.round_amount(amount)))


def take_damage(context: Context, amount: float, damage_steps: dict[str, float] | None = None) -> None:
    """Take health from the target, after its resistances and shields, and leave what it lost in `context.amount`.

    A strike passes the `damage_steps` of its formula, for the event. A target that reaches 0 health faints later, when
    the battle is settled.
    """
    battle = context.battle
    target = context.target
    context.amount = 0.0
    if target.hp <= 0:
        return
    derived = target.derived
    if amount > 0 and len(derived.shields) + len(derived.resists) + len(derived.modifiers) > 0:
        remaining = _damage_after_defences(context, amount)
        if remaining is None:
            return
        amount = remaining

    hp_before = target.hp
    if amount >= hp_before:
        target.hp = 0.0
        battle.unsettled = True
    elif amount >= 0:
        target.hp = hp_before - amount
    else:  # a negative resistance turns damage into healing
        target.hp = min(hp_before - amount, target.max_hp)
    context.amount = hp_before - target.hp

    if battle.log is not None:
        battle.log.append(_damaged_event(context, amount, damage_steps))
    if battle.features.has_memory:
        remember_wound(context)
    refresh_live_stats(battle)
    if amount > 0:
        queue_triggers(battle, "damaged", target, context.user, context.action, context.amount)


def _damaged_event(context: Context, amount: float, damage_steps: dict[str, float] | None) -> events.Damaged:
    target = context.target
    by_trait = context.trait_instance is not None
    event = events.Damaged(context.user.index, target.index, amount, target.hp, _cause_id(context), by_trait)
    if damage_steps is not None:
        event.critical = context.critical
        event.effectiveness = drop_float_noise(context.effectiveness)
        event.sums = damage_steps
    return event


def _cause_id(context: Context) -> str:
    """The id of the trait that is dealing the damage or, if no trait is, of the action."""
    return context.action.id if context.trait_instance is None else context.trait_instance.rule.id


def _damage_after_defences(context: Context, amount: float) -> float | None:
    """Apply resistances, then shields, then the modifiers of `health_lost`. Return None if nothing gets through."""
    target = context.target
    rounded = context.battle.rules.round_amount
    if len(target.derived.resists) > 0:
        factor = resistance_factor(context, target)
        if factor == 0:
            if context.is_direct:
                log_unaffected(context, "immune")
            return None
        amount = clamp(rounded(amount * factor), 1 - limits.MAX_NUMBER, limits.MAX_NUMBER - 1)
    if amount > 0 and len(target.derived.shields) > 0:
        amount = _absorb_with_shields(context, amount)
        if amount <= 0:
            return None
    if amount > 0 and "health_lost" in target.derived.modifiers:
        context.amount = amount  # for the modifiers' formulas to read
        amount = rounded(modified_value(context, target, "health_lost", amount))
        context.amount = 0.0
    return amount


def _absorb_with_shields(context: Context, amount: float) -> float:
    """Wear down the target's shields, oldest first, and return the damage that is left.

    A shield is a trait that stops one point for each stack. Unless it `spills`, it stops all of a hit that breaks it.
    """
    for shield in context.target.derived.shields:
        absorbed = min(amount, shield.stacks)
        if absorbed > 0 and _shield_applies(context, shield, amount):
            _wear_down(context, shield, absorbed)
            amount = amount - absorbed if shield.rule.definition.spills else 0
    refresh_fighter(context.battle, context.target)
    return amount


def _shield_applies(context: Context, shield: TraitInstance, amount: float) -> bool:
    """Whether the shield's `absorbs_if` condition, if it has one, holds for this damage."""
    condition = shield.rule.absorbs_if
    if condition is None:
        return True
    outer_trait = context.trait_instance
    context.trait_instance = shield
    context.amount = amount
    applies = bool(condition(context))
    context.trait_instance = outer_trait
    context.amount = 0.0
    return applies


def _wear_down(context: Context, shield: TraitInstance, absorbed: float) -> None:
    """Take stacks off one of the target's shields, and remove it if none are left."""
    battle = context.battle
    target = context.target
    rule = shield.rule
    stacks_left = shield.stacks - absorbed
    is_broken = stacks_left == 0
    traits = [
        instance._replace(stacks=stacks_left) if instance.rule is rule else instance for instance in target.traits
    ]
    target.traits = tuple([instance for instance in traits if instance.stacks != 0])
    reveal_gear(battle, target, rule)
    if battle.log is not None:
        by_trait = context.trait_instance is not None
        battle.log.append(
            events.Absorbed(context.user.index, target.index, rule.id, absorbed, _cause_id(context), by_trait)
        )
        battle.log.append(
            events.TraitChanged(target.index, rule.id, stacks_left, -absorbed, removed=is_broken, quiet=not is_broken)
        )
    if is_broken and battle.features.has_trait_triggers:
        queue_triggers(battle, "lost", target, context.user, trait=rule)


def heal(context: Context, amount: float) -> None:
    """Restore the target's health, up to its maximum. One that has none left cannot be healed, only revived."""
    battle = context.battle
    target = context.target
    hp_before = target.hp
    if hp_before <= 0:
        return
    offered = max(0, battle.rules.round_amount(modified_value(context, target, "healing", amount)))
    target.hp = min(hp_before + offered, target.max_hp)
    restored = target.hp - hp_before
    if battle.log is not None:
        battle.log.append(events.Healed(target.index, restored, offered, target.hp))
    if restored != 0:
        refresh_live_stats(battle)
        queue_triggers(battle, "healed", target, context.user, context.action, restored)


def faint(battle: Battle, fighter: Fighter) -> None:
    """Knock out a fighter that has no health left. It loses its plan and its temporary traits; a summon vanishes."""
    fighter.standing = False
    fighter.plan = None
    battle.lineup ^= standing_bit(fighter)
    battle.needs_judging = True
    if battle.log is not None:
        battle.log.append(events.Fainted(fighter.index))
    queue_triggers(battle, "fainted", fighter, battle.fighters[battle.last_actor])
    remove_traits(battle, fighter, lambda instance: not _outlasts_fainting(fighter, instance), quiet=True)
    if fighter.spec.summoned:
        fighter.extras = fighter.extras._replace(exit="vanished")
        if battle.log is not None:
            battle.log.append(events.Left(fighter.index, "vanished"))
    if battle.features.has_auras or battle.features.has_live_stats:
        refresh_fighter(battle, fighter)


def _outlasts_fainting(fighter: Fighter, instance: TraitInstance) -> bool:
    """Whether a fighter keeps this trait when it faints, as it does its own and those that last always."""
    return instance.rule in fighter.spec.own_traits or instance.rule.definition.lasts == "always"


def revive(battle: Battle, fighter: Fighter, health: float) -> None:
    """Stand a fallen fighter up again with this much health, and at least 1. One that has left cannot come back."""
    if fighter.standing or fighter.extras.exit:
        return
    fighter.standing = True
    battle.lineup ^= standing_bit(fighter)
    battle.needs_judging = True  # a revived reserve may have an empty slot to fill

    # Judged before the refresh, because its maximum may grow once its own aura works again.
    is_full_revival = health >= fighter.max_hp
    refresh_fighter(battle, fighter)
    if is_full_revival:
        fighter.counts_as_hurt = False
        fighter.hp = fighter.max_hp
    else:
        fighter.hp = clamp(battle.rules.round_amount(health), min(1, fighter.max_hp), fighter.max_hp)
    if battle.log is not None:
        battle.log.append(events.Revived(fighter.index, fighter.hp))
    refresh_live_stats(battle)
