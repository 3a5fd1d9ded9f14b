"""Decides what follows once fighters may have fallen: a rescue, the end of the battle, or replacements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.extra_state import NO_BATTLE_EXTRAS
from duelkit.engine.base.requests import REPLACE, RESCUE, Option, Outcome, Request
from duelkit.engine.compiler.names import GIVE_UP, SEND_IN
from duelkit.engine.mechanics import positions
from duelkit.engine.mechanics.acting import attempt_action, settle
from duelkit.engine.mechanics.legality import options_for
from duelkit.engine.mechanics.state import SUPPORT, Fighter
from duelkit.engine.play.prompts import process_next_prompt

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def judge(battle: Battle) -> None:
    """Deal with the first of these that is due: a prompt, a rescue, the outcome, a replacement, or an empty front row.

    The flag that asks for judging is cleared only when nothing is due, so this runs again after each of them.
    """
    beaten_sides = [side for side in range(2) if _is_beaten(battle, side)]
    is_decided = len(beaten_sides) > 0 or battle.fled is not None
    if battle.extras is not NO_BATTLE_EXTRAS and process_next_prompt(battle, is_decided=is_decided):
        return

    if is_decided:
        battle.request = _rescue_request(battle, beaten_sides)
        if battle.request is None:
            _declare_outcome(battle, beaten_sides)
        return

    battle.request = _replacement_request(battle)
    if battle.request is not None:
        return

    battle.needs_judging = False
    if battle.roster.has_rows and battle.rules.ruleset.step_up:
        positions.step_up_back_rows(battle)  # this sets the flag again if anyone moves
        settle(battle)


def _is_beaten(battle: Battle, side: int) -> bool:
    """Whether the side has lost a vital fighter, or has nobody left who keeps it in the battle."""
    can_fight_on = False
    for fighter in battle.fighters:
        if fighter.side != side:
            continue
        if not fighter.standing:
            if fighter.spec.vital:
                return True
        elif fighter.zone != SUPPORT and fighter.spec.fights_on:
            can_fight_on = True
    return not can_fight_on


def _rescue_request(battle: Battle, beaten_sides: list[int]) -> Request | None:
    """The offer of its `rescue` action, such as an item that revives, to the first beaten side that can use one."""
    for side in beaten_sides:
        rescue = battle.roster.scenario.sides[side].rescue
        if rescue is None or side in battle.conceded:
            continue
        actor = battle.first_fighter_of(side)
        options = options_for(battle, actor, battle.rules.actions[rescue])
        if options:
            return Request(actor.spec.seat, actor.index, (*options, Option(GIVE_UP)), RESCUE)
    return None


def handle_rescue_choice(battle: Battle, request: Request, option: Option) -> None:
    """Use the rescue action that was chosen, unless the side gave up."""
    actor = battle.fighters[request.actor]
    if option.action != GIVE_UP:
        attempt_action(battle, actor, battle.rules.actions[option.action], option.target)
        settle(battle)
    if _is_beaten(battle, actor.side):  # so that a rescue which fails is not offered for ever
        battle.conceded += (actor.side,)


def _replacement_request(battle: Battle) -> Request | None:
    """The request to send in a reserve for the first fallen fighter on the field that has one."""
    for index in battle.field:
        fighter = battle.fighters[index]
        if fighter.standing:
            continue
        reserves = positions.reserves_for(battle, fighter)
        if reserves:
            options = tuple([Option(SEND_IN, reserve.index) for reserve in reserves])
            return Request(fighter.spec.seat, index, options, REPLACE)
    return None


def handle_replacement_choice(battle: Battle, request: Request, option: Option) -> None:
    """Put the reserve that was chosen in the fallen fighter's slot."""
    assert option.target is not None
    positions.switch(battle, leaving=battle.fighters[request.actor], entering=battle.fighters[option.target])
    settle(battle)


def _declare_outcome(battle: Battle, beaten_sides: list[int]) -> None:
    """End a battle in which both sides are beaten, or one is, or else one has fled."""
    if len(beaten_sides) == 2:
        end_battle(battle, winner=_winner_of_tie(battle), reason="tie")
    elif len(beaten_sides) == 1:
        end_battle(battle, winner=1 - beaten_sides[0], reason="defeat")
    else:
        end_battle(battle, winner=None, reason="fled", fleeing_side=battle.fled)


def _winner_of_tie(battle: Battle) -> int | None:
    """The side that the pack's `tie` rule favours when both fall together. The attacker is whoever acted last."""
    rule = battle.rules.ruleset.tie
    if rule == "draw":
        return None
    attacking_side = battle.fighters[battle.last_actor].side
    return attacking_side if rule == "attacker" else 1 - attacking_side


def end_battle(battle: Battle, *, winner: int | None, reason: str, fleeing_side: int | None = None) -> None:
    """Set the battle's outcome, and log it. `Outcome` lists the reasons."""
    battle.outcome = make_outcome(battle, winner, reason, battle.round, fleeing_side)
    battle.agenda.clear()
    if battle.log is not None:
        battle.log.append(events.Ended(winner, reason, battle.round, fleeing_side, _caught_fighters(battle)))


def make_outcome(battle: Battle, winner: int | None, reason: str, rounds: int, fleeing_side: int | None) -> Outcome:
    """An outcome with these values, which also lists the fighters who have been caught in the battle."""
    return Outcome(winner, reason, rounds, fleeing_side, tuple(_caught_fighters(battle)))


def _caught_fighters(battle: Battle) -> list[int]:
    return [fighter.index for fighter in battle.fighters if _is_caught(fighter)]


def _is_caught(fighter: Fighter) -> bool:
    return not fighter.standing and fighter.extras.exit == "caught"
