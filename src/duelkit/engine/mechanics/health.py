"""Damage, shields, healing, falling and rising again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp, tidy
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.refreshing import refresh, refresh_live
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
    for shield in target.sheet.shields:
        stopped = min(amount, shield.stacks)
        if stopped <= 0:
            continue
        amount -= stopped
        rule, left = shield.rule, shield.stacks - stopped
        worn = [Held(rule, left, held.turns_left) if held.rule is rule else held for held in target.traits]
        target.traits = tuple([held for held in worn if held.stacks])
        if battle.log is not None:
            battle.log.append(events.Absorbed(context.user.index, target.index, rule.id, stopped, *_cause(context)))
            battle.log.append(events.TraitChanged(target.index, rule.id, left, -stopped, left == 0, left > 0))
    refresh(battle, target)
    return amount


def hurt(context: Context, amount: float, sums: dict[str, float] | None = None) -> None:
    """Take health from the target, and leave what it really lost in `context.amount`."""
    battle, target = context.battle, context.target
    before = target.hp
    context.amount = 0.0
    if before <= 0:
        return
    if len(target.sheet.shields) > 0 and amount > 0:
        amount = _absorb(context, amount)
        if amount <= 0:
            return
        before = target.hp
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
    refresh_live(battle)
    if amount > 0:
        announce(battle, "damaged", target, context.user, context.action, context.amount)


def damage(context: Context, amount: float) -> None:
    """Outside the attack pipeline, and rounded by the rules."""
    hurt(context, max(0, context.battle.rules.rounded(amount)))


def heal(context: Context, amount: float) -> None:
    battle, target = context.battle, context.target
    before = target.hp
    if before <= 0:
        return
    offered = max(0, battle.rules.rounded(amount))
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
    own = fighter.place.own_traits
    remove_traits(battle, fighter, lambda held: held.rule not in own, quiet=True)
    if battle.rules.has_auras or battle.rules.has_live_stats:
        refresh(battle, fighter)


def revive(battle: Battle, fighter: Fighter, health: float) -> None:
    if fighter.standing:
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
