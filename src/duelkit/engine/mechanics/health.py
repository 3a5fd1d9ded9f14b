"""Damage, shields, healing, falling and rising again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.numbers import clamp, tidy
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.mechanics.defence import resistance
from duelkit.engine.mechanics.memory import remember_wound
from duelkit.engine.mechanics.messages import unaffected
from duelkit.engine.mechanics.modifiers import modified
from duelkit.engine.mechanics.refreshing import refresh, refresh_live
from duelkit.engine.mechanics.secrecy import expose
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.traits import remove_traits
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def _cause(context: Context) -> tuple[str, bool]:
    return (context.action.id, False) if context.held is None else (context.held.rule.id, True)


def _absorb(context: Context, amount: float) -> float:
    """Wear down the target's shields, oldest first, and give the damage that is left."""
    battle, target = context.battle, context.target
    for shield in target.derived.shields:
        rule, stopped = shield.rule, min(amount, shield.stacks)
        if stopped <= 0 or not _soaks(context, shield, amount):
            continue
        amount, left = amount - stopped if rule.definition.spills else 0, shield.stacks - stopped
        worn = [held._replace(stacks=left) if held.rule is rule else held for held in target.traits]
        target.traits = tuple([held for held in worn if held.stacks])
        expose(battle, target, rule)
        if battle.log is not None:
            battle.log.append(events.Absorbed(context.user.index, target.index, rule.id, stopped, *_cause(context)))
            battle.log.append(events.TraitChanged(target.index, rule.id, left, -stopped, left == 0, left > 0))
        if not left and battle.features.watches_traits:
            announce(battle, "lost", target, context.user, trait=rule)
    refresh(battle, target)
    return amount


def _soaks(context: Context, shield: TraitInstance, amount: float) -> bool:
    if (test := shield.rule.absorbs_if) is None:
        return True
    outer, context.held, context.amount = context.held, shield, amount
    soaks = bool(test(context))
    context.held, context.amount = outer, 0.0
    return soaks


def _after_defences(context: Context, amount: float) -> float | None:
    """Resistances, then shields, then the modifiers of `health_lost`. None if nothing gets through."""
    target, rounded = context.target, context.battle.rules.rounded
    if len(target.derived.resists) > 0:
        if not (factor := resistance(context, target)):
            if context.is_direct:
                unaffected(context, "immune")
            return None
        amount = clamp(rounded(amount * factor), 1 - limits.NUMBER, limits.NUMBER - 1)
    if len(target.derived.shields) > 0 and amount > 0 and (amount := _absorb(context, amount)) <= 0:
        return None
    if amount > 0 and "health_lost" in target.derived.modifiers:
        context.amount = amount
        amount = rounded(modified(context, target, "health_lost", amount))
        context.amount = 0.0
    return amount


def hurt(context: Context, amount: float, sums: dict[str, float] | None = None) -> None:
    """Take health from the target, and leave what it really lost in `context.amount`."""
    battle, target = context.battle, context.target
    before = target.hp
    context.amount = 0.0
    if before <= 0:
        return
    sheet = target.derived
    if amount > 0 and len(sheet.shields) + len(sheet.resists) + len(sheet.modifiers) > 0:
        if (left := _after_defences(context, amount)) is None:
            return
        amount, before = left, target.hp
    if amount >= before:
        target.hp = 0.0
        battle.unsettled = True
    else:
        target.hp = before - amount if amount >= 0 else min(before - amount, target.max_hp)
    context.amount = before - target.hp
    if battle.log is not None:
        event = events.Damaged(context.user.index, target.index, amount, target.hp, *_cause(context))
        if sums is not None:
            event.critical, event.effectiveness, event.sums = context.critical, tidy(context.effectiveness), sums
        battle.log.append(event)
    if battle.features.remembers:
        remember_wound(context)
    refresh_live(battle)
    if amount > 0:
        announce(battle, "damaged", target, context.user, context.action, context.amount)


def damage(context: Context, amount: float, kind: str | None = None) -> None:
    """Outside the attack pipeline, and rounded by the rules. With no `kind`, it has the type of the action at work."""
    context.damage_type = kind if kind is not None else context.action.type if context.is_direct else ""
    hurt(context, max(0, context.battle.rules.rounded(amount)))


def heal(context: Context, amount: float) -> None:
    battle, target = context.battle, context.target
    before = target.hp
    if before <= 0:
        return
    offered = max(0, battle.rules.rounded(modified(context, target, "healing", amount)))
    target.hp = min(before + offered, target.max_hp)
    restored = target.hp - before
    if battle.log is not None:
        battle.log.append(events.Healed(target.index, restored, offered, target.hp))
    if restored:
        refresh_live(battle)
        announce(battle, "healed", target, context.user, context.action, restored)


def faint(battle: Battle, fighter: Fighter) -> None:
    fighter.standing, fighter.plan = False, None
    battle.lineup ^= 1 << 2 * fighter.index
    battle.unjudged = True
    if battle.log is not None:
        battle.log.append(events.Fainted(fighter.index))
    announce(battle, "fainted", fighter, battle.fighters[battle.last_actor])
    own = fighter.spec.own_traits
    remove_traits(
        battle, fighter, lambda held: held.rule not in own and held.rule.definition.lasts != "always", quiet=True
    )
    if fighter.spec.summoned:
        fighter.notes = fighter.notes._replace(exit="vanished")
        if battle.log is not None:
            battle.log.append(events.Left(fighter.index, "vanished"))
    if battle.features.has_auras or battle.features.has_live_stats:
        refresh(battle, fighter)


def revive(battle: Battle, fighter: Fighter, health: float) -> None:
    if fighter.standing or fighter.notes.exit:
        return
    fighter.standing = True
    battle.lineup ^= 1 << 2 * fighter.index
    battle.unjudged = True  # a revived reserve may have an empty slot to fill
    in_full = health >= fighter.max_hp  # which may grow, now that its own aura works again
    refresh(battle, fighter)
    fighter.scarred = fighter.scarred and not in_full
    fighter.hp = clamp(
        fighter.max_hp if in_full else battle.rules.rounded(health), min(1, fighter.max_hp), fighter.max_hp
    )
    if battle.log is not None:
        battle.log.append(events.Revived(fighter.index, fighter.hp))
    refresh_live(battle)
