"""The steps on a battle's agenda. Each is a function of the battle and one number, so agendas copy and save."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.requests import PLAN, TURN, Option, Request
from duelkit.engine.mechanics import cards, field_conditions
from duelkit.engine.mechanics.acting import aim, drop, settle, use
from duelkit.engine.mechanics.dry_run import could_change
from duelkit.engine.mechanics.gauges import count_turn, queue_of, turns_had
from duelkit.engine.mechanics.legality import is_aimed_for, is_barred, request_for
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.positions import leave
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.secrecy import show
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Context, Fighter
from duelkit.engine.mechanics.traits import start_timers, tick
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
        if moment in fighter.derived.timers:
            tick(battle, fighter, moment)
    if battle.unsettled or battle.features.has_lapsing_traits:
        settle(battle)


def in_play(battle: Battle) -> list[Fighter]:
    return [fighter for fighter in battle.fighters if fighter.standing and fighter.zone != BENCH]


def open_battle(battle: Battle, _: int) -> None:
    for fighter in battle.fighters:
        if fighter.traits:
            start_timers(battle, fighter)
    if battle.roster.has_opening_places:
        field_conditions.lay_the_opening_ones(battle)
    fighters = in_play(battle)
    for fighter in fighters:
        announce(battle, "battle_start", fighter)
    pass_moment(battle, [fighter for fighter in fighters if fighter.zone == ACTIVE], "entered")


def count_round(battle: Battle) -> None:
    battle.round += 1
    if battle.log is not None:
        battle.log.append(events.RoundBegan(battle.round))
    refresh_live(battle)
    if battle.features.has_lapsing_traits:
        settle(battle)


def open_round(battle: Battle, _: int) -> None:
    for holder in cards.side_holders(battle) if battle.roster.has_cards else []:
        cards.deal(battle, holder)
    pass_moment(battle, in_play(battle), "round_start")


def close_round(battle: Battle, _: int) -> None:
    pass_moment(battle, in_play(battle), "round_end")
    for fighter in battle.fighters if battle.features.has_auras or battle.features.has_summons else []:
        if fighter.zone == BENCH and fighter.standing and "round_end" in fighter.derived.timers:
            tick(battle, fighter, "round_end", only_auras=True)  # one that works from the bench runs out there too
        if fighter.notes.last_round and battle.round >= fighter.notes.last_round:
            leave(battle, fighter, "vanished")
    if len(battle.shared) > 0:
        field_conditions.count_down(battle)
    for holder in cards.side_holders(battle) if battle.roster.has_cards else []:
        cards.clear_away(battle, holder)
    settle(battle)


def slot_turn(battle: Battle, slot: int) -> None:
    fighter_turn(battle, battle.field[slot])


def fighter_turn(battle: Battle, index: int) -> None:
    actor = battle.fighters[index]
    if actor.standing and actor.zone == ACTIVE and actor.acted != battle.round:
        actor.acted = battle.round
        _open_turn(battle, actor)


def extra_turn(battle: Battle, index: int) -> None:
    """One that the rule of a turn a round does not count."""
    actor = battle.fighters[index]
    if actor.standing and actor.zone == ACTIVE and turns_had(battle, actor) < limits.TURNS_A_ROUND:
        count_turn(battle, actor)
        _open_turn(battle, actor)


def _get_ready(battle: Battle, actor: Fighter) -> None:
    """Once a turn, before the fighter first chooses."""
    if names := actor.notes.recharging:
        left = [name for name in names if not battle.dice.chance("recharge", battle.rules.actions[name].recharge)]
        actor.notes = actor.notes._replace(recharging=tuple(left))
    if battle.roster.has_cards:
        cards.begin_turn(battle, actor)


def _open_turn(battle: Battle, actor: Fighter) -> None:
    battle.acting = index = actor.index
    if battle.roster.keeps_notes:
        if battle.log is not None and battle.roster.has_gauges:
            battle.log.append(events.Queued(queue_of(battle)))
        if actor.plan is None:
            _get_ready(battle, actor)
    for pool, regen in battle.rules.regens:
        adjust_pool(battle, actor, pool, regen(Context(battle, actor, actor, battle.rules.wait)), quiet=True)
    if actor.derived.timers or awaited(battle, actor, "turn_start") or battle.features.has_lapsing_traits:
        pass_moment(battle, [actor], "turn_start")
        if battle.unjudged:
            battle.agenda.append((continue_turn, index))
            return
    continue_turn(battle, index)


def _is_at_hand(battle: Battle, actor: Fighter, action: ActionRule) -> bool:
    always_there = action.is_item or action is battle.rules.wait or action is battle.rules.fallback
    return always_there or action in actor.derived.actions or cards.is_card(battle, actor, action)


def _forced_instead(battle: Battle, actor: Fighter) -> ActionRule | None:
    for held in actor.derived.blocks:
        if held.rule.definition.its_action == "forced" and held.ties is not None and held.ties.action:
            action = battle.rules.actions[held.ties.action]
            if _is_at_hand(battle, actor, action) and not is_barred(battle, actor, action):
                return action
    return None


def _has_lapsed(battle: Battle, actor: Fighter, action: ActionRule, target: int | None) -> bool:
    """Whether a planned action can no longer be used."""
    if action is not battle.rules.wait and is_barred(battle, actor, action):
        return True
    if battle.roster.has_cards and not _is_at_hand(battle, actor, action):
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
        may_have_lapsed = action.gated or len(actor.derived.blocks) > 0 or battle.roster.has_cards
        if not (may_have_lapsed and _has_lapsed(battle, actor, action, plan.target)):
            use(battle, actor, action, plan.target)
        elif (forced := _forced_instead(battle, actor)) is not None:
            if battle.log is not None and battle.roster.telegraphs[actor.side]:
                battle.log.append(events.Planned(actor.index, forced.id, None))
            use(battle, actor, forced, None)
        else:
            drop(battle, actor, action, "unavailable")
        close_turn(battle, actor)


def ask_plan(battle: Battle, slot: int) -> None:
    actor = battle.fighters[battle.field[slot]]
    if actor.standing and (actor.plan is None or not battle.roster.has_gauges):  # a slow one's plan may still wait
        if battle.roster.keeps_notes:
            _get_ready(battle, actor)
        battle.request = request_for(battle, actor, PLAN)


def ask_plan_again(battle: Battle, slot: int) -> None:
    actor = battle.fighters[battle.field[slot]]
    if actor.standing:
        battle.request = request_for(battle, actor, PLAN)
    else:
        battle.quick_actions = 0


def answer_turn(battle: Battle, request: Request, option: Option) -> None:
    actor, action = battle.fighters[request.actor], battle.rules.actions[option.action]
    if action.quick or (battle.roster.has_cards and cards.leaves_the_turn_open(battle, actor, action)):
        slot = actor.slot
        battle.quick_actions += action.quick
        use(battle, actor, action, option.target)
        settle(battle)
        if request.kind == TURN:
            battle.acting = battle.field[slot]
        battle.agenda.append((continue_turn, battle.field[slot]) if request.kind == TURN else (ask_plan_again, slot))
    elif request.kind == TURN:
        use(battle, actor, action, option.target)
        close_turn(battle, actor)
    else:
        battle.quick_actions = 0
        actor.plan = option
        if battle.roster.telegraphs[actor.side]:
            if battle.roster.has_secrets:
                show(actor, action)
            if is_aimed_for(battle, actor, action):
                actor.plan = Option(action.id, aim(Context(battle, actor, actor, action), None)[0].index)
            if battle.log is not None:
                battle.log.append(events.Planned(actor.index, *actor.plan))


def has_questions(battle: Battle) -> bool:
    commons = battle.commons
    return len(commons.picks) + len(commons.invitations) > 0 or commons.declared is not None


def close_turn(battle: Battle, actor: Fighter) -> None:
    if battle.unsettled or battle.features.has_lapsing_traits:
        settle(battle)
    if battle.unjudged and has_questions(battle):
        battle.commons = battle.commons._replace(closing=actor.index)
        return
    has_business = len(actor.derived.timers) > 0 or awaited(battle, actor, "turn_end")
    if has_business and actor.standing and actor.zone == ACTIVE and battle.fled is None:
        pass_moment(battle, [actor], "turn_end")
    if battle.roster.has_cards:
        cards.end_turn(battle, actor)
    battle.acting, battle.quick_actions = -1, 0


# Saves hold these functions' names. Each step has whether its number is a slot, and not a fighter.
STEPS: dict[Callable[[Battle, int], None], bool] = {
    open_battle: False,
    open_round: False,
    close_round: False,
    slot_turn: True,
    fighter_turn: False,
    continue_turn: False,
    extra_turn: False,
    ask_plan: True,
    ask_plan_again: True,
}
