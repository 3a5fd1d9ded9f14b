"""The steps that make up a battle's rounds and turns.

What is still to happen in a round is on `battle.agenda`, a stack of steps. A step is a function of the battle and one
number, so an agenda is plain data that can be copied and saved. To ask for a decision, a step sets `battle.request`
and returns.

A fighter chooses either when its turn comes (a `TURN` request) or earlier in the round (a `PLAN` request).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.requests import PLAN, TURN, Option, Request
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.acting import attempt_action, drop_action, resolve_targets, settle
from duelkit.engine.mechanics.dry_run import could_have_effect
from duelkit.engine.mechanics.field_conditions import apply_opening_conditions, tick_conditions
from duelkit.engine.mechanics.gauges import count_turn, turns_taken_this_round, upcoming_turns
from duelkit.engine.mechanics.legality import is_aimed_at_random, is_unusable, request_for
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.positions import leave_battle
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.secrecy import reveal_action
from duelkit.engine.mechanics.state import ACTIVE, BENCH, NOBODY, Context, Fighter, idle_context
from duelkit.engine.mechanics.traits import start_durations, tick_durations
from duelkit.engine.mechanics.triggers import may_have_triggers, queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

StepFunction = Callable[["Battle", int], None]
Step = tuple[StepFunction, int]
"""An entry on the agenda: a function, and the slot or the fighter's index that it is called with."""

NO_ARGUMENT: Final = 0  # the number of a step that is about neither


def fighters_in_play(battle: Battle) -> list[Fighter]:
    """The fighters that are standing, on the field or in support."""
    return [fighter for fighter in battle.fighters if fighter.standing and fighter.zone != BENCH]


def run_moment(battle: Battle, fighters: list[Fighter], moment: str) -> None:
    """Run the fighters' triggers for a moment such as "turn_end", and then count down the durations that run on it.

    The triggers come first, so that a trait acts on every turn that it lasts.
    """
    for fighter in fighters:
        queue_triggers(battle, moment, fighter)
    settle(battle)
    for fighter in fighters:
        if moment in fighter.derived.tick_moments:
            tick_durations(battle, fighter, moment)
    settle(battle)


def open_battle(battle: Battle, _: int) -> None:
    """Start the durations and field conditions that the battle begins with, and run the opening triggers."""
    for fighter in battle.fighters:
        if fighter.traits:
            start_durations(battle, fighter)
    if battle.roster.has_opening_conditions:
        apply_opening_conditions(battle)
    fighters = fighters_in_play(battle)
    for fighter in fighters:
        queue_triggers(battle, "battle_start", fighter)
    run_moment(battle, [fighter for fighter in fighters if fighter.zone == ACTIVE], "entered")


def advance_round_number(battle: Battle) -> None:
    """Count a new round, and update the stats and traits whose formulas read its number."""
    battle.round += 1
    if battle.log is not None:
        battle.log.append(events.RoundBegan(battle.round))
    refresh_live_stats(battle)
    if battle.features.has_lapsing_traits:
        settle(battle)


def open_round(battle: Battle, _: int) -> None:
    """Deal from the sides' decks, and run the `round_start` triggers."""
    if battle.roster.has_cards:
        for holder in cards.side_deck_holders(battle):
            cards.deal_hand(battle, holder)
    run_moment(battle, fighters_in_play(battle), "round_start")


def close_round(battle: Battle, _: int) -> None:
    """Run the `round_end` triggers, count down all that lasts for rounds, and clean up the sides' hands."""
    run_moment(battle, fighters_in_play(battle), "round_end")
    if battle.features.has_auras or battle.features.has_summons:
        for fighter in battle.fighters:
            _tick_benched_auras(battle, fighter)
            _dismiss_if_time_is_up(battle, fighter)
    if len(battle.field_conditions) > 0:
        tick_conditions(battle)
    if battle.roster.has_cards:
        for holder in cards.side_deck_holders(battle):
            cards.clean_up_hand(battle, holder)
    settle(battle)


def _tick_benched_auras(battle: Battle, fighter: Fighter) -> None:
    """Count down the auras that work from the bench. A benched fighter's other durations are paused."""
    if fighter.zone == BENCH and fighter.standing and "round_end" in fighter.derived.tick_moments:
        tick_durations(battle, fighter, "round_end", only_working_auras=True)


def _dismiss_if_time_is_up(battle: Battle, fighter: Fighter) -> None:
    """Make a summon vanish at the end of its last round, if it has one."""
    last_round = fighter.extras.last_round
    if last_round != 0 and battle.round >= last_round:
        leave_battle(battle, fighter, "vanished")


def slot_turn(battle: Battle, slot: int) -> None:
    """Give this round's turn to whoever is in the slot by now."""
    fighter_turn(battle, battle.field[slot])


def fighter_turn(battle: Battle, index: int) -> None:
    """Give a fighter this round's turn, if it is still on the field and has not had it."""
    actor = battle.fighters[index]
    if actor.standing and actor.zone == ACTIVE and actor.last_turn_round != battle.round:
        actor.last_turn_round = battle.round
        _open_turn(battle, actor)


def extra_turn(battle: Battle, index: int) -> None:
    """Give a fighter a turn that the rule of one turn a round does not count, as every turn under gauges is."""
    actor = battle.fighters[index]
    if actor.standing and actor.zone == ACTIVE and turns_taken_this_round(battle, actor) < limits.MAX_TURNS_PER_ROUND:
        count_turn(battle, actor)
        _open_turn(battle, actor)


def _open_turn(battle: Battle, actor: Fighter) -> None:
    """Regenerate the actor's pools, run its `turn_start` triggers, and go on to its action."""
    battle.acting = actor.index
    if battle.roster.keeps_extras:
        if battle.log is not None and battle.roster.has_gauges:
            battle.log.append(events.Queued(upcoming_turns(battle)))
        if actor.plan is None:  # one that has a plan was prepared before it made it
            _prepare_to_choose(battle, actor)
    for pool, regen in battle.rules.regens:
        adjust_pool(battle, actor, pool, regen(idle_context(battle, actor)), quiet=True)
    if _may_need_moment(battle, actor, "turn_start") or battle.features.has_lapsing_traits:
        run_moment(battle, [actor], "turn_start")
        if battle.needs_judging:  # a faint or a prompt must be dealt with before the turn goes on
            battle.agenda.append((continue_turn, actor.index))
            return
    continue_turn(battle, actor.index)


def _may_need_moment(battle: Battle, actor: Fighter, moment: str) -> bool:
    """Whether the actor has any duration running, or any trigger might wait for this moment of its turn."""
    return len(actor.derived.tick_moments) > 0 or may_have_triggers(battle, actor, moment)


def _prepare_to_choose(battle: Battle, actor: Fighter) -> None:
    """Roll for the actor's recharging actions and deal its hand. It is done once a turn, before the first choice."""
    if actor.extras.recharging:
        still_recharging: list[str] = []
        for action_id in actor.extras.recharging:
            if not battle.dice.chance("recharge", battle.rules.actions[action_id].recharge):
                still_recharging.append(action_id)
        actor.extras = actor.extras._replace(recharging=tuple(still_recharging))
    if battle.roster.has_cards:
        cards.begin_turn(battle, actor)


def continue_turn(battle: Battle, index: int) -> None:
    """Carry out the fighter's plan or, if it has none, ask what it does. Its turn ends if it is no longer able."""
    actor = battle.fighters[index]
    plan = actor.plan
    if not actor.standing or actor.zone != ACTIVE:
        _clear_turn_state(battle)
    elif plan is None:
        battle.request = request_for(battle, actor, TURN)
    else:
        actor.plan = None
        _carry_out_plan(battle, actor, plan)
        close_turn(battle, actor)


def _carry_out_plan(battle: Battle, actor: Fighter, plan: Option) -> None:
    """Use the planned action. If that has become impossible, use any that a trait forces instead, or else nothing."""
    action = battle.rules.actions[plan.action]
    may_be_impossible = action.needs_legality_check or len(actor.derived.blocking_traits) > 0 or battle.roster.has_cards
    if not may_be_impossible or _is_still_possible(battle, actor, action, plan.target):
        attempt_action(battle, actor, action, plan.target)
        return
    forced = _forced_action(battle, actor)
    if forced is None:
        drop_action(battle, actor, action, "unavailable")
        return
    if battle.log is not None and battle.roster.telegraphs[actor.side]:
        battle.log.append(events.Planned(actor.index, forced.id, None))
    attempt_action(battle, actor, forced, None)


def _is_still_possible(battle: Battle, actor: Fighter, action: ActionRule, target: int | None) -> bool:
    """Whether a planned action can still be used and, if it is an item, would not be wasted."""
    if action is not battle.rules.wait and is_unusable(battle, actor, action):
        return False
    if battle.roster.has_cards and not _has_action(battle, actor, action):
        return False
    if not action.is_item:
        return True
    if target is not None and battle.fighters[target].side != actor.side:
        return True  # if that enemy has gone, the item is aimed at another
    return could_have_effect(battle, actor, action, target)


def _has_action(battle: Battle, actor: Fighter, action: ActionRule) -> bool:
    """Whether the actor knows the action or holds it as a card, or it is one that nobody needs to know."""
    if action.is_item or action is battle.rules.wait or action is battle.rules.fallback:
        return True
    return action in actor.derived.actions or cards.is_card_in_hand(battle, actor, action)


def _forced_action(battle: Battle, actor: Fighter) -> ActionRule | None:
    """The action that one of the actor's traits forces on it, if there is one that it can use."""
    for instance in actor.derived.blocking_traits:
        source = instance.source
        if instance.rule.definition.its_action == "forced" and source is not None and source.action:
            action = battle.rules.actions[source.action]
            if _has_action(battle, actor, action) and not is_unusable(battle, actor, action):
                return action
    return None


def ask_plan(battle: Battle, slot: int) -> None:
    """Ask the fighter in a slot what it will do when its turn comes."""
    actor = battle.fighters[battle.field[slot]]
    # Under gauges, a slow fighter's plan from an earlier round may still be waiting for its turn.
    is_plan_waiting = battle.roster.has_gauges and actor.plan is not None
    if actor.standing and not is_plan_waiting:
        if battle.roster.keeps_extras:
            _prepare_to_choose(battle, actor)
        battle.request = request_for(battle, actor, PLAN)


def ask_plan_again(battle: Battle, slot: int) -> None:
    """Ask once more for a plan, after the fighter in a slot used an action that did not cost it its turn."""
    actor = battle.fighters[battle.field[slot]]
    if actor.standing:
        battle.request = request_for(battle, actor, PLAN)
    else:
        battle.quick_actions = 0


def handle_action_choice(battle: Battle, request: Request, option: Option) -> None:
    """Act on the option that was chosen for a `TURN` or a `PLAN` request."""
    actor = battle.fighters[request.actor]
    action = battle.rules.actions[option.action]
    if action.quick or (battle.roster.has_cards and cards.leaves_turn_open(battle, actor, action)):
        _use_and_ask_again(battle, actor, action, option.target, request.kind)
    elif request.kind == TURN:
        attempt_action(battle, actor, action, option.target)
        close_turn(battle, actor)
    else:
        battle.quick_actions = 0
        actor.plan = option
        if battle.roster.telegraphs[actor.side]:
            _telegraph_plan(battle, actor, action, option.target)


def _use_and_ask_again(battle: Battle, actor: Fighter, action: ActionRule, target: int | None, kind: str) -> None:
    """Use at once an action that does not end the turn, and schedule another request of the same kind."""
    slot = actor.slot  # the action may be a switch, after which the newcomer goes on with the turn
    if action.quick:
        battle.quick_actions += 1
    attempt_action(battle, actor, action, target)
    settle(battle)
    if kind == TURN:
        battle.acting = battle.field[slot]
        battle.agenda.append((continue_turn, battle.acting))
    else:
        battle.agenda.append((ask_plan_again, slot))


def _telegraph_plan(battle: Battle, actor: Fighter, action: ActionRule, target: int | None) -> None:
    """Show the actor's new plan to the other side. If the dice pick its target, they do so now, so that it is shown."""
    if battle.roster.has_secrets:
        reveal_action(actor, action)
    if is_aimed_at_random(battle, actor, action):
        target = resolve_targets(Context(battle, actor, actor, action), None)[0].index
        actor.plan = Option(action.id, target)
    if battle.log is not None:
        battle.log.append(events.Planned(actor.index, action.id, target))


def close_turn(battle: Battle, actor: Fighter) -> None:
    """End the actor's turn: settle its action, run its `turn_end` triggers, and clean up its hand.

    If any prompts are waiting, the end is put off, and `play/prompts.py` calls this again after the last of them.
    """
    settle(battle)
    if battle.needs_judging and _has_pending_prompts(battle):
        battle.extras = battle.extras._replace(closing=actor.index)
        return
    if _may_need_moment(battle, actor, "turn_end") and actor.standing and actor.zone == ACTIVE and battle.fled is None:
        run_moment(battle, [actor], "turn_end")
    if battle.roster.has_cards:
        cards.end_turn(battle, actor)
    _clear_turn_state(battle)


def _has_pending_prompts(battle: Battle) -> bool:
    """Whether a card is still to be chosen, an answer to be given, or a declared action to take effect."""
    extras = battle.extras
    return len(extras.card_prompts) > 0 or len(extras.reaction_prompts) > 0 or extras.declared is not None


def _clear_turn_state(battle: Battle) -> None:
    battle.acting = NOBODY
    battle.quick_actions = 0


# Every step in this module, by what its number means. Saves hold these functions' names, so none may be renamed.
SLOT_STEPS: Final[tuple[StepFunction, ...]] = (slot_turn, ask_plan, ask_plan_again)
FIGHTER_STEPS: Final[tuple[StepFunction, ...]] = (fighter_turn, continue_turn, extra_turn)
BATTLE_STEPS: Final[tuple[StepFunction, ...]] = (open_battle, open_round, close_round)
