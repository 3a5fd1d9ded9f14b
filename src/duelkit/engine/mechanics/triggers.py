"""Reactions to what happens. They queue up during an action and run after it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.state import BENCH, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.mechanics.state import Deed
    from duelkit.engine.play.battle import Battle


class TriggerRule:
    def __init__(self, on: str, whose: str, when: Formula | None, run: Deed) -> None:
        self.on, self.whose, self.when, self.run = on, whose, when, run


Reaction = tuple[TriggerRule, Context]


def _reactions(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter,
    action: ActionRule,
    amount: float,
    blow: Context | None,
) -> Iterator[Reaction]:
    for holder in battle.fighters if battle.rules.has_watchers else (subject,):
        own = holder is subject
        if not own and (holder.zone == BENCH or not holder.standing):
            continue
        relation = "ally" if holder.side == subject.side else "enemy"
        for trigger, held in holder.sheet.triggers.get(moment, ()):
            if trigger.whose in (relation, "anyone") or (own and trigger.whose == "own"):
                context = Context(battle, holder, holder, action, held)
                context.other = other if trigger.whose == "own" else subject
                context.amount, context.reaction = amount, battle.reacting
                if blow is not None:
                    context.roll, context.natural = blow.roll, blow.natural
                    context.critical, context.effectiveness = blow.critical, blow.effectiveness
                yield trigger, context


def awaited(battle: Battle, subject: Fighter, moment: str) -> bool:
    """Whether any trigger may be waiting for this moment of `subject`'s."""
    triggers = subject.sheet.triggers
    return (len(triggers) > 0 and moment in triggers) or battle.rules.has_watchers


def announce(
    battle: Battle,
    moment: str,
    subject: Fighter,
    other: Fighter | None = None,
    action: ActionRule | None = None,
    amount: float = 0,
    blow: Context | None = None,
) -> None:
    """Queue the triggers that wait for this moment of `subject`'s."""
    if awaited(battle, subject, moment):
        battle.reactions += tuple(
            _reactions(battle, moment, subject, other or subject, action or battle.rules.wait, amount, blow)
        )
        battle.unsettled = True


def _react(trigger: TriggerRule, context: Context) -> None:
    holder, held = context.user, context.held
    still_holds = holder.hp > 0 and held is not None and held.rule.id in holder.sheet.traits  # it may have waited
    if (still_holds or trigger.on == "fainted") and (trigger.when is None or trigger.when(context)):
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
        _react(trigger, context)
        battle.reacting = False


def find_objection(battle: Battle, actor: Fighter, target: Fighter, action: ActionRule) -> Held | None:
    """Run the `before_action` triggers at once, and give the trait that cancels the action, if any."""
    for trigger, context in _reactions(battle, "before_action", actor, target, action, 0, None):
        _react(trigger, context)
        if context.cancelled:
            return context.held
    return None
