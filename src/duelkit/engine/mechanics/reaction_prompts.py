"""Who may answer a moment out of turn. They are asked in `play/questions.py`, once what is under way has settled."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.notes import ReactionPrompt
from duelkit.engine.base.requests import TriggerCause
from duelkit.engine.mechanics.cards import hand_of
from duelkit.engine.mechanics.state import BENCH, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def is_concerned(whose: str, watcher: Fighter, subject: Fighter) -> bool:
    if whose == "own":
        return watcher is subject
    return whose == "anyone" or (whose == "ally") == (watcher.side == subject.side)


def invite(battle: Battle, moment: str, subject: Fighter, other: Fighter, action: ActionRule, amount: float) -> None:
    if battle.answering:  # nobody answers an answer, so they always end
        return
    if (answers := battle.rules.answers.get(moment)) is None:
        return
    items = [answer for answer in answers if answer.is_item]
    actor = subject if moment in ("before_action", "after_action", "hit", "miss") else other
    for fighter in battle.fighters:
        if not fighter.standing or fighter.zone == BENCH:
            continue
        known = [answer for answer in fighter.derived.actions if answer.answers is not None]
        for answer in known + (hand_of(battle, fighter) if battle.roster.has_cards else []) + items:
            occasion = answer.answers
            if occasion is None or occasion.on != moment or not is_concerned(occasion.whose, fighter, subject):
                continue
            context = Context(battle, fighter, fighter, action)
            context.other = other if occasion.whose == "own" else subject
            context.amount, context.reaction, context.cue = amount, battle.reacting, TriggerCause(moment, actor.index)
            invitation, waiting = (
                ReactionPrompt(fighter.index, answer.id, subject.index, context.other.index),
                battle.commons.invitations,
            )
            if invitation not in waiting and (occasion.when is None or occasion.when(context)):
                battle.commons = battle.commons._replace(invitations=(*waiting, invitation))
                battle.unjudged = True
