"""Who is faster."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.mechanics.state import Context
from duelkit.engine.mechanics.turns import fighter_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


class Rank:
    def __init__(self, index: int, priority: float, speed: float) -> None:
        self.index, self.priority, self.speed = index, priority, speed

    def beats(self, other: Rank) -> bool:
        return self.speed > other.speed if self.priority == other.priority else self.priority > other.priority


def ranked(battle: Battle, fighters: tuple[int, ...], by_priority: bool, fallen_too: bool = False) -> list[Rank]:
    """Slowest first: by priority, then speed, then luck."""
    rules = battle.rules
    slowest_first: list[Rank] = []
    context = Context(battle, battle.fighters[0], battle.fighters[0], rules.wait)
    for index in fighters:
        context.user = fighter = battle.fighters[index]
        if not (fighter.standing or fallen_too):
            continue
        plan = fighter.plan
        priority = rules.actions[plan.action].priority if by_priority and plan is not None else 0.0
        speed: float = rules.speed(context) if rules.speed_stat < 0 else fighter.derived.stats[rules.speed_stat]
        rank, slower, equal = Rank(index, priority, speed), 0, 0
        for other in slowest_first:
            if rank.beats(other):
                slower += 1
            elif not other.beats(rank):
                equal += 1
        slowest_first.insert(slower + (battle.dice.roll("tie", 0, equal) if equal else 0), rank)
    return slowest_first


def queue_by_speed(battle: Battle, by_priority: bool) -> None:
    for rank in ranked(battle, battle.field, by_priority):
        battle.agenda.append((fighter_turn, rank.index))
