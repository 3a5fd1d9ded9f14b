"""After faints: the offer of a rescue, the outcome, and replacements, in that order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.notes import NO_COMMONS
from duelkit.engine.base.requests import REPLACE, RESCUE, Option, Outcome, Request
from duelkit.engine.compiler.names import GIVE_UP, SEND_IN
from duelkit.engine.mechanics import positions
from duelkit.engine.mechanics.acting import settle, use
from duelkit.engine.mechanics.legality import options_for
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.prompts import attend_to_questions

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def outcome_of(battle: Battle, winner: int | None, reason: str, rounds: int, side: int | None) -> Outcome:
    outcome = Outcome(winner, reason, rounds, side)
    if caught := caught_in(battle):
        setattr(outcome, "caught", tuple(caught))  # noqa: B010 - compiled, a tuple's attributes are read-only
    return outcome


def caught_in(battle: Battle) -> list[int]:
    return [fighter.index for fighter in battle.fighters if not fighter.standing and fighter.notes.exit == "caught"]


def finish(battle: Battle, winner: int | None, reason: str, side: int | None = None) -> None:
    battle.outcome = outcome_of(battle, winner, reason, battle.round, side)
    battle.agenda.clear()
    if battle.log is not None:
        battle.log.append(events.Ended(winner, reason, battle.round, side, caught_in(battle)))


def _is_beaten(battle: Battle, side: int) -> bool:
    fighting = False
    for fighter in battle.fighters:
        if fighter.side == side:
            if fighter.spec.vital and not fighter.standing:
                return True
            fighting = fighting or (fighter.standing and fighter.zone != SUPPORT and fighter.spec.fights_on)
    return not fighting


def _rescue_request(battle: Battle, side: int) -> Request | None:
    rescue = battle.roster.scenario.sides[side].rescue
    if rescue is None or side in battle.conceded:
        return None
    actor = battle.fighters[battle.field[battle.roster.slot_sides.index(side)]]
    options = options_for(battle, actor, battle.rules.actions[rescue])
    return Request(actor.spec.seat, actor.index, (*options, Option(GIVE_UP)), RESCUE) if options else None


def judge(battle: Battle) -> None:
    """Leaves `battle.unjudged` set if it asks something, so that it runs again after the answer."""
    beaten = [side for side in range(2) if _is_beaten(battle, side)]
    if battle.commons is not NO_COMMONS and attend_to_questions(battle, len(beaten) > 0 or battle.fled is not None):
        return None
    for side in beaten:
        if request := _rescue_request(battle, side):
            battle.request = request
            return None
    if len(beaten) == 2:
        attacker = battle.fighters[battle.last_actor].side
        winner = {"draw": None, "attacker": attacker, "defender": 1 - attacker}[battle.rules.ruleset.tie]
        return finish(battle, winner, "tie")
    if beaten:
        return finish(battle, 1 - beaten[0], "defeat")
    if battle.fled is not None:
        return finish(battle, None, "fled", battle.fled)
    for index in battle.field:
        fallen = battle.fighters[index]
        if not fallen.standing and (reserves := positions.reserves_for(battle, fallen)):
            options = tuple([Option(SEND_IN, reserve.index) for reserve in reserves])
            battle.request = Request(fallen.spec.seat, index, options, REPLACE)
            return None
    if battle.roster.has_rows and battle.rules.ruleset.step_up:
        battle.unjudged = False
        positions.step_up(battle)  # which asks for another look, if anyone moves
        return settle(battle)
    battle.unjudged = False


def answer_replace(battle: Battle, request: Request, option: Option) -> None:
    assert option.target is not None
    positions.switch(battle, battle.fighters[request.actor], battle.fighters[option.target])
    settle(battle)


def answer_rescue(battle: Battle, request: Request, option: Option) -> None:
    actor = battle.fighters[request.actor]
    if option.action != GIVE_UP:
        use(battle, actor, battle.rules.actions[option.action], option.target)
        settle(battle)
    if _is_beaten(battle, actor.side):  # a rescue that fails is not offered for ever
        battle.conceded += (actor.side,)
