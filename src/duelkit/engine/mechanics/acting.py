"""One action, from its cost to the faints that it causes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.health import faint
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.targeting import draw
from duelkit.engine.mechanics.traits import remove_traits
from duelkit.engine.mechanics.triggers import announce, awaited, find_objection, run_reactions

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def aim(context: Context, chosen: int | None) -> list[Fighter]:
    """The action's targets. If the chosen one is no longer legal, another that is takes its place."""
    battle, finder = context.battle, context.action.finder
    if not finder.chosen:
        return finder.select(context)
    if chosen is not None:
        target = battle.fighters[chosen]
        if target in finder.candidates(context) if battle.rules.has_taunts else finder.allows(context, target):
            return [target]
    if not (others := finder.candidates(context)):
        return []
    if chosen is not None and (home := battle.fighters[chosen].place.home) is not None:
        others = [other for other in others if other.slot == home] or others
    return [draw(context, others, battle.roster.aims[context.user.side] if finder.hostile else None)]


def drop(battle: Battle, actor: Fighter, action: ActionRule, reason: str, by_trait: bool = False) -> None:
    if battle.log is not None:
        battle.log.append(events.Dropped(actor.index, action.id, reason, by_trait))


def use(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> None:
    """Use an action in play, unless a trait objects or it has no target."""
    battle.last_actor = actor.index
    if awaited(battle, actor, "before_action"):
        objection = find_objection(battle, actor, actor if chosen is None else battle.fighters[chosen], action)
        if objection is not None:
            return drop(battle, actor, action, objection.rule.id, by_trait=True)
        if actor.standing and actor.hp <= 0:
            return None
    context = Context(battle, actor, actor, action)
    if not (targets := aim(context, chosen)):
        return drop(battle, actor, action, "no_target")
    if battle.log is not None:
        battle.log.append(events.Used(actor.index, action.id, [target.index for target in targets]))
    pay(battle, actor, action)
    return perform(context, targets)


def pay(battle: Battle, actor: Fighter, action: ActionRule) -> None:
    if action.uses is not None:
        actor.spent = actor.spent.copy()
        actor.spent[action.id] = spent = actor.spent.get(action.id, 0) + 1
        actor.drained = actor.drained or spent >= action.uses
        refresh_live(battle)
    if action.gated:
        for pool, amount in action.cost.items():
            adjust_pool(battle, actor, pool, -amount, quiet=True)
        if action.cooldown:
            actor.ready = {**actor.ready, action.id: battle.round + action.cooldown + 1}


def perform(context: Context, targets: list[Fighter]) -> None:
    for target in targets:
        context.turn_to(target)
        context.action.perform(context)
    announce(context.battle, "after_action", context.user, context.other, context.action)


def settle(battle: Battle) -> None:
    """Run the reactions and settle the faints, until nothing more follows."""
    chain: list[str] = []
    while battle.unsettled:
        run_reactions(battle, chain)
        battle.unsettled = False
        for fighter in battle.fighters:
            if fighter.hp <= 0 and fighter.standing:
                faint(battle, fighter)
    if battle.rules.has_lapsing_traits:
        while any(_drop_lapsed_traits(battle, fighter) for fighter in battle.fighters):
            pass  # one trait's going may end another


def _drop_lapsed_traits(battle: Battle, fighter: Fighter) -> bool:
    def has_lapsed(held: Held) -> bool:
        holds = held.rule.holds_while
        return holds is not None and not holds(Context(battle, fighter, fighter, battle.rules.wait, held))

    before = fighter.traits
    for held in before:
        if held.rule.holds_while is not None:
            remove_traits(battle, fighter, has_lapsed)
            break
    return fighter.traits is not before
