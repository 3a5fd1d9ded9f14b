"""Ranks fighters by how soon they act, for the turn orders that go by speed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.mechanics.state import Context
from duelkit.engine.mechanics.turns import fighter_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


class Rank:
    """What decides how soon the fighter with this index acts: its chosen action's priority, and then its speed."""

    def __init__(self, index: int, priority: float, speed: float) -> None:
        self.index = index
        self.priority = priority
        self.speed = speed

    def beats(self, other: Rank) -> bool:
        """Whether this fighter acts before the other, without needing a tie-break."""
        if self.priority == other.priority:
            return self.speed > other.speed
        return self.priority > other.priority


def queue_by_speed(battle: Battle, *, by_priority: bool) -> None:
    """Push a turn for each fighter standing on the field onto the agenda, so that the fastest comes off first."""
    for rank in rank_slowest_first(battle, battle.field, by_priority=by_priority):
        battle.agenda.append((fighter_turn, rank.index))


def rank_slowest_first(
    battle: Battle, indexes: tuple[int, ...], *, by_priority: bool, include_fallen: bool = False
) -> list[Rank]:
    """Rank the fighters with these indexes by priority (if `by_priority`), then by speed, and then by luck."""
    rules = battle.rules
    # One context serves every fighter, since this runs in every round.
    context = Context(battle, battle.fighters[0], battle.fighters[0], rules.wait)
    slowest_first: list[Rank] = []
    for index in indexes:
        fighter = battle.fighters[index]
        if not (fighter.standing or include_fallen):
            continue
        priority = 0.0
        if by_priority and fighter.plan is not None:
            priority = rules.actions[fighter.plan.action].priority
        context.user = fighter
        _insert(battle, slowest_first, Rank(index, priority, _speed_of_user(context)))
    return slowest_first


def _speed_of_user(context: Context) -> float:
    """The speed of the context's user. If the speed formula is just a stat, that is read directly, which is quicker."""
    rules = context.battle.rules
    if rules.speed_stat_index >= 0:
        return context.user.derived.stats[rules.speed_stat_index]
    speed: float = rules.speed(context)
    return speed


def _insert(battle: Battle, slowest_first: list[Rank], rank: Rank) -> None:
    """Insert a rank after all that it beats, and at a random position among those that it ties with."""
    slower_count = 0
    tied_count = 0
    for other in slowest_first:
        if rank.beats(other):
            slower_count += 1
        elif not other.beats(rank):
            tied_count += 1
    position = slower_count
    if tied_count:
        position += battle.dice.roll("tie", 0, tied_count)
    slowest_first.insert(position, rank)
