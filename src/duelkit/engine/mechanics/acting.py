"""One action, from its cost to the faints that it causes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.notes import Declared
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.defence import reached
from duelkit.engine.mechanics.field_conditions import lift_the_lapsed
from duelkit.engine.mechanics.gauges import set_back
from duelkit.engine.mechanics.health import faint
from duelkit.engine.mechanics.memory import remember_action
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.reaction_prompts import invite
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.secrecy import show
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.targeting import draw
from duelkit.engine.mechanics.traits import drop_lapsed_traits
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
    if chosen is not None and (home := battle.fighters[chosen].spec.home) is not None:
        others = [other for other in others if other.slot == home] or others
    return [draw(context, others, battle.roster.aims[context.user.side] if finder.hostile else None)]


def drop(battle: Battle, actor: Fighter, action: ActionRule, reason: str, by_trait: bool = False) -> None:
    if battle.log is not None:
        battle.log.append(events.Dropped(actor.index, action.id, reason, by_trait))
    if battle.features.remembers:
        remember_action(battle, actor, None)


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
    declare(battle, actor, action, targets)
    if battle.features.has_answers and _waits_for_answers(battle, actor, action, targets):
        return None
    return perform(context, targets)


def declare(battle: Battle, actor: Fighter, action: ActionRule, targets: list[Fighter]) -> None:
    if battle.log is not None:
        battle.log.append(events.Used(actor.index, action.id, [target.index for target in targets]))
    pay(battle, actor, action)


def _waits_for_answers(battle: Battle, actor: Fighter, action: ActionRule, targets: list[Fighter]) -> bool:
    if action is battle.rules.wait or not actor.standing:
        return False
    invited = len(battle.commons.invitations)
    invite(battle, "before_action", actor, targets[0], action, 0)
    for target in targets:
        if target.side != actor.side:
            invite(battle, "targeted", target, actor, action, 0)
    if len(battle.commons.invitations) == invited:
        return False
    declared = Declared(actor.index, action.id, tuple([target.index for target in targets]))
    battle.commons = battle.commons._replace(declared=declared)
    return True


def pay(battle: Battle, actor: Fighter, action: ActionRule) -> None:
    if battle.roster.keeps_notes:
        if battle.roster.has_secrets:
            show(actor, action)
        if battle.roster.has_cards and cards.is_card(battle, actor, action):
            cards.play(battle, actor, action)
        if action.recharge:
            actor.notes = actor.notes._replace(recharging=(*actor.notes.recharging, action.id))
        if action.delay:
            set_back(battle, actor, action.delay, quiet=True)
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


def reach_each(context: Context, targets: list[Fighter]) -> None:
    has_defenders = context.battle.features.has_defenders and context.cue.moment != "targeted"
    for aimed in targets:
        if (target := reached(context, aimed) if has_defenders else aimed) is not None:
            context.turn_to(target)
            context.action.perform(context)


def perform(context: Context, targets: list[Fighter]) -> None:
    reach_each(context, targets)
    if context.battle.features.remembers:
        remember_action(context.battle, context.user, context.action)
    announce(context.battle, "after_action", context.user, context.other, context.action)


def settle(battle: Battle) -> None:
    """Run the reactions and settle the faints, until nothing more follows."""
    if not (battle.unsettled or battle.features.has_lapsing_traits):
        return
    chain: list[str] = []
    while True:
        while battle.unsettled:
            run_reactions(battle, chain)
            battle.unsettled = False
            for fighter in battle.fighters:
                if fighter.hp <= 0 and fighter.standing:
                    faint(battle, fighter)
        if not (battle.features.has_lapsing_traits and _drop_what_has_lapsed(battle)):  # one's going may end another
            return


def _drop_what_has_lapsed(battle: Battle) -> bool:
    for fighter in battle.fighters:
        if drop_lapsed_traits(battle, fighter):
            return True
    return len(battle.shared) > 0 and lift_the_lapsed(battle)
