"""Triggers: the parts of a trait that run effects when something happens.

What happens is a *moment*, such as "struck" or "turn_end". Its *subject* is the fighter that it happens to, and its
*other* is the second fighter involved, such as the attacker. A trigger that a moment has set off is a *reaction*.
Reactions queue up while an action runs, and run after it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.requests import TraitInstance, TriggerCause
from duelkit.engine.mechanics.reaction_prompts import MOMENTS_CAUSED_BY_SUBJECT, is_watching, queue_prompts
from duelkit.engine.mechanics.secrecy import reveal_gear
from duelkit.engine.mechanics.state import BENCH, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.mechanics.state import CompiledEffect
    from duelkit.engine.play.battle import Battle


class TriggerRule:
    """A trigger, compiled."""

    def __init__(self, on: str, whose: str, when: Formula | None, run: CompiledEffect) -> None:
        self.on = on  # the moment that it waits for
        self.whose = whose  # who the subject must be to its holder: "own", "ally", "enemy" or "anyone"
        self.when = when
        self.run = run


Reaction = tuple[TriggerRule, Context]
"""A trigger that has been set off, with the context that it will run in."""


def may_have_triggers(battle: Battle, subject: Fighter, moment: str) -> bool:
    """Whether any trigger or answer might be waiting for this moment of the subject's. It is a quick first test."""
    triggers = subject.derived.triggers
    return (len(triggers) > 0 and moment in triggers) or battle.features.has_watchers


def queue_triggers(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter | None = None,
    action: ActionRule | None = None,
    amount: float = 0,
    *,
    strike: Context | None = None,
    trait: TraitRule | None = None,
) -> None:
    """Queue the triggers, and the prompts for answers, that wait for this moment of the subject's.

    The other arguments are the details that their formulas can read. `strike` is the context of the strike that hit
    or missed, and `trait` is the one that was gained, was lost or expired.
    """
    if not may_have_triggers(battle, subject, moment):
        return
    if other is None:
        other = subject
    if action is None:
        action = battle.rules.wait
    battle.reactions += tuple(reactions_to(battle, moment, subject, other, action, amount, strike=strike, trait=trait))
    battle.unsettled = True
    if battle.features.has_answers:
        queue_prompts(battle, moment, subject=subject, other=other, action=action, amount=amount)


def reactions_to(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter,
    action: ActionRule,
    amount: float = 0,
    *,
    strike: Context | None = None,
    trait: TraitRule | None = None,
) -> list[Reaction]:
    """The triggers that a moment sets off, each with its context. Their conditions are not tested until they run.

    The subject's own triggers always count. Another fighter's count only while it is standing and off the bench.
    """
    reactions: list[Reaction] = []
    holders = battle.fighters if battle.features.has_watchers else [subject]
    for holder in holders:
        if holder is not subject and (holder.zone == BENCH or not holder.standing):
            continue
        triggers = holder.derived.triggers.get(moment)
        if triggers is None:
            continue
        for trigger, instance in triggers:
            if not is_watching(holder, subject, trigger.whose):
                continue
            if moment == "expired" and instance.rule is not trait:  # a trait hears only of its own expiry
                continue
            actor = subject if moment in MOMENTS_CAUSED_BY_SUBJECT else other
            context = Context(battle, holder, holder, action, instance)
            context.other = other if trigger.whose == "own" else subject
            context.amount = amount
            context.reaction = battle.reacting
            context.cause = tuple.__new__(TriggerCause, (moment, actor.index, trait))  # for speed
            if strike is not None:
                _copy_strike_results(strike, context)
            reactions.append((trigger, context))
    return reactions


def _copy_strike_results(strike: Context, context: Context) -> None:
    context.natural = strike.natural
    context.roll = strike.roll
    context.critical = strike.critical
    context.effectiveness = strike.effectiveness


def run_trigger(trigger: TriggerRule, context: Context) -> None:
    """Run a trigger's effects, if it still applies and its condition holds. Secret gear is revealed by doing so."""
    if not _still_applies(context):
        return
    if trigger.when is not None and not trigger.when(context):
        return
    if context.battle.roster.has_secrets and context.trait_instance is not None:
        reveal_gear(context.battle, context.user, context.trait_instance.rule)
    trigger.run(context)


def _still_applies(context: Context) -> bool:
    """Whether a queued trigger may run, given that its holder may since have fallen or lost the trait."""
    cause = context.cause
    if cause.moment in ("fainted", "left"):  # these are meant to run after the subject has gone
        return True
    holder = context.user
    instance = context.trait_instance
    if holder.hp <= 0 or instance is None:
        return False
    is_about_own_trait = instance.rule is cause.trait  # a trait may react to its own loss
    return is_about_own_trait or instance.rule.id in holder.derived.effective_traits


def run_reactions(battle: Battle, chain: list[str]) -> None:
    """Run queued reactions, oldest first, until there are none left.

    `chain` gathers the ids of the traits that have reacted so far, so that an endless loop can be stopped and named.
    """
    while battle.reactions:
        if len(chain) >= limits.MAX_TRIGGER_CHAIN:
            _stop_chain(battle, chain)
            return
        trigger, context = battle.reactions[0]
        battle.reactions = battle.reactions[1:]
        assert context.trait_instance is not None
        chain.append(context.trait_instance.rule.id)
        battle.reacting = True
        run_trigger(trigger, context)
        battle.reacting = False


def _stop_chain(battle: Battle, chain: list[str]) -> None:
    """Drop all waiting triggers, as they have set each other off for too long. `chain` lists their traits' ids."""
    battle.reactions = ()
    if battle.log is not None:
        looping = chain[len(chain) // 2 :]  # the first half may hold traits that only led into the loop
        battle.log.append(events.ChainStopped(sorted(set(looping))))


def run_before_action_triggers(
    battle: Battle, actor: Fighter, target: Fighter, action: ActionRule
) -> TraitInstance | None:
    """Run the `before_action` triggers at once, and return the trait that cancels the action, if one does."""
    for trigger, context in reactions_to(battle, "before_action", actor, target, action):
        run_trigger(trigger, context)
        if context.cancelled:
            return context.trait_instance
    return None
