"""Every way that a fighter or a pool changes, each with its event and its triggers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.numbers import clamp, tidy
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.sheets import refresh
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Context, Fighter
from duelkit.engine.mechanics.targeting import can_replace
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.rules import TraitRule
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
    if before <= 0:
        return
    if len(target.sheet.shields) > 0 and amount > 0:
        amount, context.amount = _absorb(context, amount), 0.0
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
    if amount > 0:
        announce(battle, "damaged", target, context.user, context.action, context.amount)


def damage(context: Context, amount: float) -> None:
    """Outside the attack pipeline, and rounded by the rules."""
    hurt(context, max(0, context.battle.rules.rounded(amount)))


def say(context: Context, text: str) -> None:
    if (log := context.battle.log) is not None:
        log.append(events.Said(context.user.index, context.target.index, text))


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
        announce(battle, "healed", target, context.user, context.action, restored)


def unaffected(context: Context, reason: str, trait: str | None = None) -> None:
    if (log := context.battle.log) is not None:
        log.append(events.Unaffected(context.target.index, reason, trait))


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
    """A trait that a fighter brings into a battle lasts as long as if it had just been applied."""
    timed, context = [], Context(battle, fighter, fighter, battle.rules.wait)
    for held in fighter.traits:
        duration = held.rule.duration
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


def pool_value(battle: Battle, fighter: Fighter, pool: str) -> float:
    own = battle.rules.pools[pool].owner == "fighter"
    return (fighter.pools if own else battle.pools[fighter.side]).get(pool, 0)


def pool_limit(battle: Battle, fighter: Fighter, pool: str) -> float:
    limit = battle.rules.pools[pool].max
    return limits.NUMBER - 1 if limit is None else fighter.stats[limit] if isinstance(limit, str) else limit


def adjust_pool(battle: Battle, fighter: Fighter, pool: str, change: float, quiet: bool = False) -> float:
    """Change the fighter's pool, or its side's, within its bounds. Gives the change really made."""
    before = pool_value(battle, fighter, pool)
    value = clamp(before + change, 0, max(before, pool_limit(battle, fighter, pool)))
    if value == before:
        return 0
    own = battle.rules.pools[pool].owner == "fighter"
    if own:
        fighter.pools = {**fighter.pools, pool: value}
    else:
        first, second = battle.pools
        battle.pools = (first, {**second, pool: value}) if fighter.side else ({**first, pool: value}, second)
    if battle.log is not None:
        owner = fighter.index if own else None
        battle.log.append(events.PoolChanged(fighter.side, owner, pool, value - before, value, quiet))
    return value - before


def reserves_for(battle: Battle, fighter: Fighter) -> list[Fighter]:
    return [other for other in battle.fighters if other.zone == BENCH and other.hp > 0 and can_replace(other, fighter)]


def lineup_of(battle: Battle) -> int:
    """Who is standing and who is on the field, as bits. The functions below keep `battle.lineup` equal to it."""
    return sum((fighter.standing + 2 * (fighter.zone == ACTIVE)) << 2 * fighter.index for fighter in battle.fighters)


def switch(battle: Battle, leaving: Fighter, entering: Fighter) -> None:
    slot = leaving.slot
    leaving.zone, leaving.slot, leaving.plan = BENCH, -1, None
    entering.zone, entering.slot, entering.entered = ACTIVE, slot, battle.round
    field = list(battle.field)
    field[slot] = entering.index
    battle.field = tuple(field)
    battle.lineup ^= 2 << 2 * leaving.index | 2 << 2 * entering.index
    if battle.log is not None:
        battle.log.append(events.Switched(leaving.index, entering.index, slot))
    if leaving.traits:
        remove_traits(battle, leaving, lambda held: held.rule.definition.lasts == "switch", quiet=True)
    if battle.rules.zones_matter:
        refresh(battle, leaving)
        refresh(battle, entering)
    announce(battle, "entered", entering)


def faint(battle: Battle, fighter: Fighter) -> None:
    fighter.standing, fighter.plan = False, None
    battle.lineup ^= 1 << 2 * fighter.index
    battle.unjudged = True
    if battle.log is not None:
        battle.log.append(events.Fainted(fighter.index))
    announce(battle, "fainted", fighter, battle.fighters[battle.last_actor])
    own = battle.roster.own_traits[fighter.index]
    remove_traits(battle, fighter, lambda held: held.rule not in own, quiet=True)
    if battle.rules.has_auras:
        refresh(battle, fighter)


def revive(battle: Battle, fighter: Fighter, health: float) -> None:
    if fighter.standing:
        return
    fighter.standing = True
    battle.lineup ^= 1 << 2 * fighter.index
    battle.unjudged = True  # a revived reserve may have an empty slot to fill
    in_full = health >= fighter.max_hp  # which may grow, now that its own aura works again
    refresh(battle, fighter)
    fighter.hp = clamp(
        fighter.max_hp if in_full else battle.rules.rounded(health), min(1, fighter.max_hp), fighter.max_hp
    )
    if battle.log is not None:
        battle.log.append(events.Revived(fighter.index, fighter.hp))
