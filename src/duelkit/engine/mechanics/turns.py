"""The steps on a battle's agenda. Each is a function of the battle and one number, so agendas copy and save."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.requests import PLAN, TURN, Option, Request
from duelkit.engine.mechanics.acting import aim, drop, settle, use
from duelkit.engine.mechanics.legality import is_aimed_for, refusal, request_for
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Context, Fighter
from duelkit.engine.mechanics.traits import start_timers, tick
from duelkit.engine.mechanics.trials import could_change
from duelkit.engine.mechanics.triggers import announce, awaited

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

Step = tuple[Callable[["Battle", int], None], int]


def pass_moment(battle: Battle, fighters: list[Fighter], moment: str) -> None:
    """Triggers first, so that a trait acts on every turn that it lasts; then the durations."""
    for fighter in fighters:
        announce(battle, moment, fighter)
    settle(battle)
    for fighter in fighters:
        if moment in fighter.sheet.timers:
            tick(battle, fighter, moment)
    if battle.rules.has_lapsing_traits:
        settle(battle)


def in_play(battle: Battle) -> list[Fighter]:
    return [fighter for fighter in battle.fighters if fighter.standing and fighter.zone != BENCH]


def open_battle(battle: Battle, _: int) -> None:
    for fighter in battle.fighters:
        if fighter.traits:
            start_timers(battle, fighter)
    fighters = in_play(battle)
    for fighter in fighters:
        announce(battle, "battle_start", fighter)
    pass_moment(battle, [fighter for fighter in fighters if fighter.zone == ACTIVE], "entered")


def count_round(battle: Battle) -> None:
    battle.round += 1
    if battle.log is not None:
        battle.log.append(events.RoundBegan(battle.round))
    refresh_live(battle)
    if battle.rules.has_lapsing_traits:
        settle(battle)


def open_round(battle: Battle, _: int) -> None:
    pass_moment(battle, in_play(battle), "round_start")


def close_round(battle: Battle, _: int) -> None:
    pass_moment(battle, in_play(battle), "round_end")


def slot_turn(battle: Battle, slot: int) -> None:
    fighter_turn(battle, battle.field[slot])


def fighter_turn(battle: Battle, index: int) -> None:
    actor = battle.fighters[index]
    if not actor.standing or actor.zone != ACTIVE or actor.acted == battle.round:
        return
    battle.acting, actor.acted = index, battle.round
    for pool, regen in battle.rules.regens:
        adjust_pool(battle, actor, pool, regen(Context(battle, actor, actor, battle.rules.wait)), quiet=True)
    if actor.sheet.timers or awaited(battle, actor, "turn_start") or battle.rules.has_lapsing_traits:
        pass_moment(battle, [actor], "turn_start")
        if battle.unjudged:
            battle.agenda.append((continue_turn, index))
            return
    continue_turn(battle, index)


def _has_lapsed(battle: Battle, actor: Fighter, action: ActionRule, target: int | None) -> bool:
    """Whether a planned action can no longer be used."""
    if action is not battle.rules.wait and refusal(battle, actor, action):
        return True
    aims = [target] if target is None or battle.fighters[target].side == actor.side else []  # a foe may be replaced
    return action.is_item and any([not could_change(battle, actor, action, at) for at in aims])


def continue_turn(battle: Battle, index: int) -> None:
    """Carry out the fighter's plan, or ask what it does."""
    actor = battle.fighters[index]
    plan = actor.plan
    if not actor.standing or actor.zone != ACTIVE:
        battle.acting, battle.quick_actions = -1, 0
    elif plan is None:
        battle.request = request_for(battle, actor, TURN)
    else:
        actor.plan = None
        action = battle.rules.actions[plan.action]
        if (action.gated or actor.sheet.blocks) and _has_lapsed(battle, actor, action, plan.target):
            drop(battle, actor, action, "unavailable")
        else:
            use(battle, actor, action, plan.target)
        _close_turn(battle, actor)


def ask_plan(battle: Battle, slot: int) -> None:
    actor = battle.fighters[battle.field[slot]]
    if actor.standing:
        battle.request = request_for(battle, actor, PLAN)


def answer_turn(battle: Battle, request: Request, option: Option) -> None:
    actor, action = battle.fighters[request.actor], battle.rules.actions[option.action]
    if action.quick:
        slot = actor.slot
        battle.quick_actions += 1
        use(battle, actor, action, option.target)
        settle(battle)
        if request.kind == TURN:
            battle.acting = battle.field[slot]
        battle.agenda.append((continue_turn, battle.field[slot]) if request.kind == TURN else (ask_plan, slot))
    elif request.kind == TURN:
        use(battle, actor, action, option.target)
        _close_turn(battle, actor)
    else:
        battle.quick_actions = 0
        actor.plan = option
        if battle.roster.telegraphs[actor.side]:
            if is_aimed_for(battle, actor, action):
                actor.plan = Option(action.id, aim(Context(battle, actor, actor, action), None)[0].index)
            if battle.log is not None:
                battle.log.append(events.Planned(actor.index, *actor.plan))


def _close_turn(battle: Battle, actor: Fighter) -> None:
    if battle.unsettled or battle.rules.has_lapsing_traits:
        settle(battle)
    has_business = len(actor.sheet.timers) > 0 or awaited(battle, actor, "turn_end")
    if has_business and actor.standing and actor.zone == ACTIVE and battle.fled is None:
        pass_moment(battle, [actor], "turn_end")
    battle.acting, battle.quick_actions = -1, 0


# Saves hold these functions' names. Each step has whether its number is a slot, and not a fighter.
STEPS: dict[Callable[[Battle, int], None], bool] = {
    open_battle: False,
    open_round: False,
    close_round: False,
    slot_turn: True,
    fighter_turn: False,
    continue_turn: False,
    ask_plan: True,
}
