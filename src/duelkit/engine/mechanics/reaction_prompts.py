"""Finds the fighters who may use an action out of turn, and queues a prompt for each.

Such an action is an *answer*, as a parry answers being targeted. Effects never pause, so the prompts wait in
`battle.extras`, and `play/prompts.py` asks them once what is under way has settled.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.extra_state import ReactionPrompt
from duelkit.engine.base.requests import TriggerCause
from duelkit.engine.mechanics.cards import actions_in_hand
from duelkit.engine.mechanics.state import BENCH, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

# The moments that their own subject brings about. Any other, such as "struck", is the doing of the other fighter.
MOMENTS_CAUSED_BY_SUBJECT: Final = ("before_action", "after_action", "hit", "miss")


def is_watching(watcher: Fighter, subject: Fighter, whose: str) -> bool:
    """Whether a trigger or an answer of the watcher's, with this value of `whose`, applies to the subject's moments."""
    if whose == "own":
        return watcher is subject
    if whose == "anyone":
        return True
    if whose == "ally":
        return watcher.side == subject.side
    return watcher.side != subject.side


def queue_prompts(
    battle: Battle, moment: str, *, subject: Fighter, other: Fighter, action: ActionRule, amount: float = 0
) -> None:
    """Queue a prompt for every answer that anyone in play could make to a moment of the subject's.

    `other`, `action` and `amount` are the details of the moment, which an answer's condition may read.
    """
    if battle.answering:  # nobody can answer an answer, so that an exchange always ends
        return
    answers_to_moment = battle.rules.answers.get(moment)
    if answers_to_moment is None:
        return
    items = [answer for answer in answers_to_moment if answer.is_item]
    actor = subject if moment in MOMENTS_CAUSED_BY_SUBJECT else other
    for fighter in battle.fighters:
        if not fighter.standing or fighter.zone == BENCH:
            continue
        for answer in _known_answers_and_cards(battle, fighter) + items:
            occasion = answer.answers
            if occasion is None or occasion.on != moment or not is_watching(fighter, subject, occasion.whose):
                continue
            context = Context(battle, fighter, fighter, action)
            context.other = other if occasion.whose == "own" else subject
            context.amount = amount
            context.reaction = battle.reacting
            context.cause = TriggerCause(moment, actor.index)
            prompt = ReactionPrompt(fighter.index, answer.id, subject.index, context.other.index)
            if prompt not in battle.extras.reaction_prompts and (occasion.when is None or occasion.when(context)):
                battle.extras = battle.extras._replace(reaction_prompts=(*battle.extras.reaction_prompts, prompt))
                battle.needs_judging = True


def _known_answers_and_cards(battle: Battle, fighter: Fighter) -> list[ActionRule]:
    """The actions that a fighter might use out of turn: those it knows for that, and any card in its hand."""
    actions = [action for action in fighter.derived.actions if action.answers is not None]
    if battle.roster.has_cards:
        actions += actions_in_hand(battle, fighter)
    return actions
