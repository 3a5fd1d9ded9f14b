"""Carries out one action, from aiming it and paying for it to the triggers and faints that it causes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.extra_state import DeclaredAction
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.defence import resolve_defences
from duelkit.engine.mechanics.field_conditions import remove_lapsed_conditions
from duelkit.engine.mechanics.fighter_memory import end_streak, remember_action
from duelkit.engine.mechanics.gauges import delay_turn
from duelkit.engine.mechanics.health import faint
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.reaction_prompts import queue_prompts
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.secrecy import reveal_action
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.targeting import pick_at_random
from duelkit.engine.mechanics.traits import remove_lapsed_traits
from duelkit.engine.mechanics.triggers import (
    may_have_triggers,
    queue_triggers,
    run_before_action_triggers,
    run_reactions,
)

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def attempt_action(battle: Battle, actor: Fighter, action: ActionRule, chosen: int | None) -> None:
    """Use an action in play, unless a trait cancels it or it has no target.

    `chosen` is the index of the target that the player picked, if any. If a fighter may answer the action out of turn,
    it is paid for now and takes effect later, in `play/prompts.py`. Call `settle` afterwards.
    """
    battle.last_actor = actor.index
    if may_have_triggers(battle, actor, "before_action"):
        target = actor if chosen is None else battle.fighters[chosen]
        cancelling_trait = run_before_action_triggers(battle, actor, target, action)
        if cancelling_trait is not None:
            drop_action(battle, actor, action, cancelling_trait.rule.id, by_trait=True)
            return
        if actor.standing and actor.hp <= 0:  # a trigger has just knocked it out
            return

    context = Context(battle, actor, actor, action)
    targets = resolve_targets(context, chosen)
    if not targets:
        drop_action(battle, actor, action, "no_target")
        return

    declare_action(battle, actor, action, targets)
    if battle.features.has_answers and _prompt_for_answers(battle, actor, action, targets):
        target_indexes = tuple([fighter.index for fighter in targets])
        battle.extras = battle.extras._replace(declared=DeclaredAction(actor.index, action.id, target_indexes))
    else:
        perform_action(context, targets)


def drop_action(battle: Battle, actor: Fighter, action: ActionRule, reason: str, *, by_trait: bool = False) -> None:
    """Record that an action did not happen. If `by_trait`, the reason is the id of the trait that cancelled it."""
    if battle.log is not None:
        battle.log.append(events.Dropped(actor.index, action.id, reason, by_trait))
    if battle.features.has_memory:
        end_streak(battle, actor)


def resolve_targets(context: Context, chosen: int | None) -> list[Fighter]:
    """The fighters that the context's action is aimed at, given the index of the one that was picked, if any.

    If the action needs a choice and `chosen` is not, or is no longer, a legal one, a legal target is drawn at random.
    """
    selector = context.action.selector
    if not selector.is_chosen:
        return selector.select(context)
    battle = context.battle
    if chosen is not None and _is_legal_target(context, battle.fighters[chosen]):
        return [battle.fighters[chosen]]

    candidates = selector.candidates(context)
    if not candidates:
        return []
    if chosen is not None:
        candidates = _prefer_partner_of(battle.fighters[chosen], candidates)
    weight_stat = battle.roster.aim_stats[context.user.side] if selector.is_hostile else None
    return [pick_at_random(context, candidates, weight_stat)]


def _is_legal_target(context: Context, target: Fighter) -> bool:
    selector = context.action.selector
    if context.battle.rules.has_taunts:  # a taunt rules the others out, so all the candidates must be looked at
        return target in selector.candidates(context)
    return selector.allows(context, target)


def _prefer_partner_of(lost_target: Fighter, candidates: list[Fighter]) -> list[Fighter]:
    """Narrow the candidates to the partner that has taken over the lost target's slot, if there is one."""
    home_slot = lost_target.spec.home_slot
    if home_slot is None:
        return candidates
    partners = [fighter for fighter in candidates if fighter.slot == home_slot]
    return partners or candidates


def declare_action(battle: Battle, actor: Fighter, action: ActionRule, targets: list[Fighter]) -> None:
    """Log that an action is being used, and pay for it."""
    if battle.log is not None:
        battle.log.append(events.Used(actor.index, action.id, [target.index for target in targets]))
    pay_costs(battle, actor, action)


def _prompt_for_answers(battle: Battle, actor: Fighter, action: ActionRule, targets: list[Fighter]) -> bool:
    """Queue a prompt for everyone who may interrupt the action, and return whether there is anyone."""
    if action is battle.rules.wait or not actor.standing:
        return False
    count_before = len(battle.extras.reaction_prompts)
    queue_prompts(battle, "before_action", subject=actor, other=targets[0], action=action)
    for target in targets:
        if target.side != actor.side:
            queue_prompts(battle, "targeted", subject=target, other=actor, action=action)
    return len(battle.extras.reaction_prompts) > count_before


def pay_costs(battle: Battle, actor: Fighter, action: ActionRule) -> None:
    """Take everything that an action costs: a card, time, a use and pools. Start its recharge and its cooldown."""
    if battle.roster.keeps_extras:
        _pay_costs_kept_in_extras(battle, actor, action)
    if action.uses is not None:
        _spend_use(battle, actor, action.id, action.uses)
    if action.needs_legality_check:
        for pool, amount in action.cost.items():
            adjust_pool(battle, actor, pool, -amount, quiet=True)
        if action.cooldown:
            actor.ready = {**actor.ready, action.id: battle.round + action.cooldown + 1}


def _pay_costs_kept_in_extras(battle: Battle, actor: Fighter, action: ActionRule) -> None:
    """Take the costs that few packs have: the action's secrecy, its card, its charge and its delay."""
    if battle.roster.has_secrets:
        reveal_action(actor, action)
    if battle.roster.has_cards and cards.is_card_in_hand(battle, actor, action):
        cards.play_card(battle, actor, action)
    if action.recharge:
        actor.extras = actor.extras._replace(recharging=(*actor.extras.recharging, action.id))
    if action.delay:
        delay_turn(battle, actor, action.delay, quiet=True)


def _spend_use(battle: Battle, actor: Fighter, action_id: str, max_uses: int) -> None:
    """Count one use of an action that has only `max_uses` of them."""
    spent = actor.spent.get(action_id, 0) + 1
    actor.spent = actor.spent.copy()  # copies of the battle share the old dict
    actor.spent[action_id] = spent
    if spent >= max_uses:
        actor.may_be_out_of_uses = True
    refresh_live_stats(battle)


def perform_action(context: Context, targets: list[Fighter]) -> None:
    """Make an action that has been paid for take effect, and queue the `after_action` triggers."""
    apply_to_targets(context, targets)
    battle = context.battle
    if battle.features.has_memory:
        remember_action(battle, context.user, context.action)
    queue_triggers(battle, "after_action", context.user, context.other, context.action)


def apply_to_targets(context: Context, targets: list[Fighter]) -> None:
    """Run the action's effects on each target in turn, once `targeted` triggers have blocked or redirected it."""
    # What a `targeted` trigger does cannot itself be defended against.
    can_be_defended = context.battle.features.has_targeted_reactions and context.cause.moment != "targeted"
    for intended in targets:
        target = resolve_defences(context, intended) if can_be_defended else intended
        if target is not None:
            context.move_to_target(target)
            context.action.perform(context)


def settle(battle: Battle) -> None:
    """Resolve all that effects have left pending: queued triggers, faints, and traits whose condition has failed.

    Each of these can cause more of the others, so it goes on until nothing more follows.
    """
    if not (battle.unsettled or battle.features.has_lapsing_traits):
        return
    chain: list[str] = []  # the traits whose triggers have run, so that an endless loop of them can be cut short
    _resolve_reactions_and_faints(battle, chain)
    while battle.features.has_lapsing_traits and _remove_next_lapsed(battle):
        _resolve_reactions_and_faints(battle, chain)


def _resolve_reactions_and_faints(battle: Battle, chain: list[str]) -> None:
    while battle.unsettled:
        run_reactions(battle, chain)
        battle.unsettled = False  # a faint that queues a trigger sets it again
        for fighter in battle.fighters:
            if fighter.hp <= 0 and fighter.standing:
                faint(battle, fighter)


def _remove_next_lapsed(battle: Battle) -> bool:
    """Remove one fighter's lapsed traits, or else the lapsed field conditions. Return whether any went."""
    for fighter in battle.fighters:
        if remove_lapsed_traits(battle, fighter):
            return True
    return len(battle.field_conditions) > 0 and remove_lapsed_conditions(battle)
