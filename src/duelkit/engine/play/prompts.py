"""What is asked in the middle of a turn: cards to choose, and answers out of turn.

They wait in `battle.commons`, with the action and the end of the turn that they hold up, so they copy and save.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.notes import ReactionPrompt
from duelkit.engine.base.requests import ANSWER, CARD, Option, Request
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.acting import aim, declare, drop, perform, settle
from duelkit.engine.mechanics.legality import answers_for
from duelkit.engine.mechanics.state import BENCH, Context, Fighter
from duelkit.engine.mechanics.triggers import find_objection
from duelkit.engine.mechanics.turns import close_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def _ask_for_a_card(battle: Battle) -> None:
    pick = battle.commons.picks[0]
    fighter = battle.fighters[pick.fighter]
    cards.restock(battle, fighter, pick.source)
    kinds = list(dict.fromkeys(cards.pile_of(battle, fighter, pick.source, pick.labels)))
    if not (fighter.standing and kinds and cards.room_in(battle, fighter, pick.into)):
        battle.commons = battle.commons._replace(picks=battle.commons.picks[1:])
        return
    request = Request(fighter.seat, fighter.index, tuple([Option(card) for card in kinds]), CARD)
    if len(kinds) > 1:
        battle.request = request
    else:
        answer_card(battle, request, request.options[0])


def answer_card(battle: Battle, request: Request, option: Option) -> None:
    pick = battle.commons.picks[0]
    battle.commons = battle.commons._replace(picks=battle.commons.picks[1:])
    cards.move(battle, battle.fighters[pick.fighter], [option.action], pick.source, pick.into)
    settle(battle)


def _interrupts(battle: Battle, invitation: ReactionPrompt) -> str:
    """The moment, if it is one that comes before an action lands."""
    occasion = battle.rules.actions[invitation.action].answers
    return occasion.on if occasion is not None and occasion.on in ("before_action", "targeted") else ""


def _is_open(battle: Battle, invitation: ReactionPrompt) -> bool:
    declared, moment = battle.commons.declared, _interrupts(battle, invitation)
    if not moment:
        return True
    if declared is None or not battle.fighters[declared.actor].standing:
        return False
    return moment == "before_action" or invitation.subject in declared.targets


def _choices(battle: Battle, fighter: Fighter) -> dict[Option, ReactionPrompt]:
    found: dict[Option, ReactionPrompt] = {}
    for invitation in battle.commons.invitations if fighter.standing and fighter.zone != BENCH else ():
        if invitation.fighter == fighter.index and _is_open(battle, invitation):
            for option in answers_for(battle, fighter, invitation):
                found.setdefault(option, invitation)
    return found


def _withdraw(battle: Battle, fighter: Fighter) -> None:
    left = [invitation for invitation in battle.commons.invitations if invitation.fighter != fighter.index]
    battle.commons = battle.commons._replace(invitations=tuple(left))


def _ask_for_an_answer(battle: Battle) -> None:
    fighter = battle.fighters[battle.commons.invitations[0].fighter]
    if options := _choices(battle, fighter):
        battle.request = Request(fighter.seat, fighter.index, (*options, battle.rules.wait.option(-1)), ANSWER)
    else:
        _withdraw(battle, fighter)


def answer_invitation(battle: Battle, request: Request, option: Option) -> None:
    fighter = battle.fighters[request.actor]
    invitation = _choices(battle, fighter).get(option)
    _withdraw(battle, fighter)
    if invitation is not None:
        battle.answering = True
        _answer(battle, fighter, option, invitation)
        settle(battle)
        battle.answering = False


def _answer(battle: Battle, fighter: Fighter, option: Option, invitation: ReactionPrompt) -> None:
    action, other = battle.rules.actions[option.action], battle.fighters[invitation.other]
    if (objection := find_objection(battle, fighter, other, action)) is not None:
        return drop(battle, fighter, action, objection.rule.id, by_trait=True)
    context = Context(battle, fighter, other, action)
    if fighter.hp <= 0 or not (targets := aim(context, option.target)):
        return None
    battle.last_actor = fighter.index
    declare(battle, fighter, action, targets)
    perform(context, targets)
    if _interrupts(battle, invitation):
        _sway(battle, context, invitation)


def _sway(battle: Battle, answer: Context, invitation: ReactionPrompt) -> None:
    """What an answer's `cancel` or `redirect` does to the declared action."""
    declared, spared = battle.commons.declared, invitation.subject
    if declared is None:
        return
    targets = declared.targets
    if answer.cancelled and _interrupts(battle, invitation) == "before_action":
        drop(battle, battle.fighters[declared.actor], battle.rules.actions[declared.action], "countered")
        battle.commons = battle.commons._replace(declared=None)
        return
    told: events.Event | None = None
    if answer.cancelled:
        targets, told = tuple([index for index in targets if index != spared]), events.Unaffected(spared, "blocked")
    elif (taker := answer.diverted) is not None and taker.index != spared:
        targets = tuple([taker.index if index == spared else index for index in targets])
        told = events.Redirected(declared.actor, spared, taker.index)
    if battle.log is not None and told is not None:
        battle.log.append(told)
    battle.commons = battle.commons._replace(declared=declared._replace(targets=targets))


def land_what_is_declared(battle: Battle) -> None:
    if (declared := battle.commons.declared) is None:
        return
    battle.commons = battle.commons._replace(declared=None)
    actor, action = battle.fighters[declared.actor], battle.rules.actions[declared.action]
    if actor.standing and actor.zone != BENCH:
        battle.last_actor = actor.index
        aimed = [battle.fighters[index] for index in declared.targets]
        targets = [target for target in aimed if target.slot >= 0 or not action.finder.hostile or action.finder.bench]
        if battle.log is not None and targets:
            battle.log.append(events.Resumed(actor.index, action.id))
        perform(Context(battle, actor, actor, action), targets)
        settle(battle)


def attend_to_questions(battle: Battle, is_decided: bool) -> bool:
    """One step, which may set the request. False if none was left. In a battle that `is_decided`, nothing is asked."""
    if is_decided:
        battle.commons = battle.commons._replace(picks=(), invitations=())
    commons = battle.commons
    if commons.picks:
        _ask_for_a_card(battle)
    elif commons.invitations:
        _ask_for_an_answer(battle)
    elif commons.declared is not None:
        land_what_is_declared(battle)
    elif commons.closing >= 0:
        battle.commons = commons._replace(closing=-1)
        close_turn(battle, battle.fighters[commons.closing])
    else:
        return False
    return True
