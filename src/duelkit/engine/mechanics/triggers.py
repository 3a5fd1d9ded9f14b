"""Reactions to what happens. They queue up during an action and run after it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.requests import TraitInstance, TriggerCause
from duelkit.engine.mechanics.reaction_prompts import invite, is_concerned
from duelkit.engine.mechanics.secrecy import expose
from duelkit.engine.mechanics.state import BENCH, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.mechanics.state import CompiledEffect
    from duelkit.engine.play.battle import Battle


class TriggerRule:
    def __init__(self, on: str, whose: str, when: Formula | None, run: CompiledEffect) -> None:
        self.on, self.whose, self.when, self.run = on, whose, when, run


Reaction = tuple[TriggerRule, Context]
_OWN_DOINGS: Final = ("before_action", "after_action", "hit", "miss")


def reactions_to(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter,
    action: ActionRule,
    amount: float = 0,
    blow: Context | None = None,
    trait: TraitRule | None = None,
) -> list[Reaction]:
    found: list[Reaction] = []
    for holder in battle.fighters if battle.features.has_watchers else [subject]:
        if holder is not subject and (holder.zone == BENCH or not holder.standing):
            continue
        waiting = holder.derived.triggers.get(moment)
        for trigger, held in waiting if waiting is not None else []:
            if is_concerned(trigger.whose, holder, subject) and (moment != "expired" or held.rule is trait):
                context = Context(battle, holder, holder, action, held)
                context.other = other if trigger.whose == "own" else subject
                context.amount, context.reaction = amount, battle.reacting
                actor = subject if moment in _OWN_DOINGS else other
                context.cue = tuple.__new__(TriggerCause, (moment, actor.index, trait))  # twice as quick
                if blow is not None:
                    context.roll, context.natural = blow.roll, blow.natural
                    context.critical, context.effectiveness = blow.critical, blow.effectiveness
                found.append((trigger, context))
    return found


def awaited(battle: Battle, subject: Fighter, moment: str) -> bool:
    """Whether any trigger may be waiting for this moment of `subject`'s."""
    triggers = subject.derived.triggers
    return (len(triggers) > 0 and moment in triggers) or battle.features.has_watchers


def announce(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter | None = None,
    action: ActionRule | None = None,
    amount: float = 0,
    blow: Context | None = None,
    trait: TraitRule | None = None,
) -> None:
    """Queue the triggers that wait for this moment of `subject`'s."""
    if awaited(battle, subject, moment):
        other, action = other or subject, action or battle.rules.wait
        battle.reactions += tuple(reactions_to(battle, moment, subject, other, action, amount, blow, trait))
        battle.unsettled = True
        if battle.features.has_answers:
            invite(battle, moment, subject, other, action, amount)


def _still_waits(context: Context) -> bool:
    """A trigger may have been queued while its holder fell, or lost the trait."""
    holder, held, cue = context.user, context.held, context.cue
    if cue.moment in ("fainted", "left"):
        return True
    return holder.hp > 0 and held is not None and (held.rule.id in holder.derived.felt or held.rule is cue.trait)


def react(trigger: TriggerRule, context: Context) -> None:
    if _still_waits(context) and (trigger.when is None or trigger.when(context)):
        if context.battle.roster.has_secrets and context.held is not None:
            expose(context.battle, context.user, context.held.rule)
        trigger.run(context)


def run_reactions(battle: Battle, chain: list[str]) -> None:
    """Run the queue dry. `chain` gathers the traits that have reacted so far, to stop a loop and name it."""
    while battle.reactions:
        (trigger, context), battle.reactions = battle.reactions[0], battle.reactions[1:]
        if len(chain) >= limits.TRIGGER_CHAIN:
            battle.reactions = ()
            if battle.log is not None:
                battle.log.append(events.ChainStopped(sorted(set(chain[len(chain) // 2 :]))))
            return
        assert context.held is not None
        chain.append(context.held.rule.id)
        battle.reacting = True
        react(trigger, context)
        battle.reacting = False


def find_objection(battle: Battle, actor: Fighter, target: Fighter, action: ActionRule) -> TraitInstance | None:
    """Run the `before_action` triggers at once, and give the trait that cancels the action, if any."""
    for trigger, context in reactions_to(battle, "before_action", actor, target, action):
        react(trigger, context)
        if context.cancelled:
            return context.held
    return None
