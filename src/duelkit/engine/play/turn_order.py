"""The turn orders. Each gives one round's steps, last first, as the agenda is a stack."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import tidy
from duelkit.engine.mechanics.state import SUPPORT, Context
from duelkit.engine.mechanics.turns import Step, ask_plan, fighter_turn, slot_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle
    from duelkit.engine.play.roster import Roster


def _slots_in_turn(roster: Roster, first_side: int) -> list[int]:
    sides = [[slot for slot, owner in enumerate(roster.slot_sides) if owner == side] for side in (0, 1)]
    first, second = sides[first_side], sides[1 - first_side]
    if roster.turn_order == "alternating":
        return [slot for pair in zip_longest(first, second) for slot in pair if slot is not None]
    if roster.turn_order == "rotation" and roster.scenario.rotation:
        left, order = sides[0] + sides[1], []
        for unit in roster.scenario.rotation:
            order.append(next(slot for slot in left if roster.fighters[roster.field[slot]].unit == unit))
            left.remove(order[-1])
        return order
    return first + second


def slot_sequences(roster: Roster) -> list[list[Step]]:
    """The part of a round that never changes, for each side that may go first."""
    sequences = []
    for first_side in (0, 1):
        slots = _slots_in_turn(roster, first_side)
        steps: list[Step] = [
            (ask_plan, slot) for slot in slots if roster.scenario.sides[roster.slot_sides[slot]].telegraph
        ]
        if roster.turn_order == "simultaneous":
            steps += [(ask_plan, slot) for slot in sorted(slots) if (ask_plan, slot) not in steps]
            steps.append((order_plans, 0))
        elif roster.turn_order == "speed":
            steps.append((order_by_speed, 0))
        elif roster.turn_order == "initiative":
            steps.append((order_by_initiative, 0))
        else:
            steps += [(slot_turn, slot) for slot in slots]
        sequences.append(steps[::-1])
    return sequences


class _Rank:
    def __init__(self, index: int, priority: float, speed: float) -> None:
        self.index, self.priority, self.speed = index, priority, speed

    def beats(self, other: _Rank) -> bool:
        return self.speed > other.speed if self.priority == other.priority else self.priority > other.priority


def _ranked(battle: Battle, fighters: tuple[int, ...], by_priority: bool, fallen_too: bool = False) -> list[_Rank]:
    """Slowest first: by priority, then speed, then luck."""
    rules = battle.rules
    slowest_first: list[_Rank] = []
    context = Context(battle, battle.fighters[0], battle.fighters[0], rules.wait)
    for index in fighters:
        context.user = fighter = battle.fighters[index]
        if not (fighter.standing or fallen_too):
            continue
        plan = fighter.plan
        priority = rules.actions[plan.action].priority if by_priority and plan is not None else 0.0
        rank, slower, equal = _Rank(index, priority, rules.speed(context)), 0, 0
        for other in slowest_first:
            if rank.beats(other):
                slower += 1
            elif not other.beats(rank):
                equal += 1
        slowest_first.insert(slower + (battle.dice.roll("tie", 0, equal) if equal else 0), rank)
    return slowest_first


def _queue(battle: Battle, by_priority: bool) -> None:
    for rank in _ranked(battle, battle.field, by_priority):
        battle.agenda.append((fighter_turn, rank.index))


def order_by_initiative(battle: Battle, _: int) -> None:
    """Speed is read once, for reserves too, and that order holds for the whole battle."""
    if not battle.order:
        everyone = tuple([fighter.index for fighter in battle.fighters if fighter.zone != SUPPORT])
        ranks = _ranked(battle, everyone, by_priority=False, fallen_too=True)[::-1]
        battle.order = tuple([rank.index for rank in ranks])
        if battle.log is not None:
            battle.log.append(events.InitiativeRolled(list(battle.order), [tidy(rank.speed) for rank in ranks]))
    for index in battle.order[::-1]:
        battle.agenda.append((fighter_turn, index))


def order_by_speed(battle: Battle, _: int) -> None:
    _queue(battle, by_priority=False)


def order_plans(battle: Battle, _: int) -> None:
    _queue(battle, by_priority=True)
