"""The arithmetic of the `gauge` turn order, in which a fighter takes a turn whenever its gauge is full.

A gauge fills at a rate that is in proportion to its fighter's speed. Time is measured in rounds, so a round is only a
stretch of time, in which a fighter may have several turns, or none. The *pace* is the speed that fills a gauge in
exactly one round: at a pace of 20, a fighter with a speed of 30 has three turns in two rounds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.explorer import ExploringDice
from duelkit.engine.base.numbers import clamp, sum_in_order
from duelkit.engine.mechanics.state import NOBODY, Fighter, idle_context

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

FULL_CHARGE: Final = 100.0
MIN_CHARGE: Final = -100 * FULL_CHARGE  # delays can set a fighter back by a hundred turns at most
TIME_TOLERANCE: Final = 1e-7  # times closer than this are equal, so that rounding cannot part gauges that fill together
TURNS_PREDICTED: Final = 8
_NO_SPEEDS: Final = -1.0  # the pace when nobody has any speed; every gauge then fills once a round


class Gauge:
    """A working copy of a fighter's gauge, on which time can be run forward without changing the battle."""

    def __init__(self, battle: Battle, fighter: Fighter, pace: float) -> None:
        self.fighter = fighter
        self.charge = float(fighter.extras.charge)  # in percent
        turns_per_round = 1.0 if pace < 0 else min(_speed(battle, fighter) / pace, float(limits.MAX_TURNS_PER_ROUND))
        self.rate = FULL_CHARGE * turns_per_round  # in percent a round

    @property
    def time_to_fill(self) -> float:
        """The time until it is full, in rounds."""
        return max(0.0, (FULL_CHARGE - self.charge) / self.rate)


def _speed(battle: Battle, fighter: Fighter) -> float:
    """The fighter's speed. Any roll in the formula counts as its middle value, so that turns can be predicted."""
    real_dice = battle.dice
    battle.dice = ExploringDice(approximate=True)
    try:
        speed = float(battle.rules.speed(idle_context(battle, fighter)))
    finally:
        battle.dice = real_dice
    return max(0.0, speed)


def _standing_on_field(battle: Battle) -> list[Fighter]:
    return [battle.fighters[index] for index in battle.field if battle.fighters[index].standing]


def pace_of(battle: Battle) -> float:
    """The speed that fills a gauge in one round, or a negative number if nobody has any speed.

    It is the pack's `round_speed`, or else the mean speed on the field when the gauges first ran.
    """
    known_pace = battle.extras.pace or battle.rules.ruleset.round_speed
    if known_pace:
        return known_pace
    speeds = [_speed(battle, fighter) for fighter in _standing_on_field(battle)]
    total_speed = sum_in_order(speeds)
    return total_speed / len(speeds) if total_speed > 0 else _NO_SPEEDS


def gauges_of(battle: Battle) -> list[Gauge]:
    """The gauges that are filling, in the order that breaks a tie: the faster, then the first side, then by slot."""
    pace = pace_of(battle)
    gauges = [Gauge(battle, fighter, pace) for fighter in _standing_on_field(battle)]
    filling = [gauge for gauge in gauges if gauge.rate > TIME_TOLERANCE]
    return sorted(filling, key=lambda gauge: (-gauge.rate, gauge.fighter.side != battle.first_side))


def first_to_fill(gauges: list[Gauge]) -> Gauge | None:
    """The gauge that will be full first; of several that fill together, the earliest in the list."""
    first: Gauge | None = None
    for gauge in gauges:
        if first is None or gauge.time_to_fill < first.time_to_fill - TIME_TOLERANCE:
            first = gauge
    return first


def advance_gauges(gauges: list[Gauge], time: float) -> None:
    """Fill the gauges for this many rounds."""
    for gauge in gauges:
        gauge.charge = min(FULL_CHARGE, gauge.charge + gauge.rate * time)


def upcoming_turns(battle: Battle) -> list[int]:
    """The indexes of the fighters who have the current turn and the next few. It is empty without gauges.

    It assumes that nobody's speed changes and that no action has a delay.
    """
    if not battle.roster.has_gauges:
        return []
    queue = [] if battle.acting == NOBODY else [battle.acting]
    for step, index in reversed(battle.agenda):
        if step.__name__ == "extra_turn":  # by name, because `turns.py` imports this module
            queue.append(index)

    gauges = gauges_of(battle)
    while len(queue) < TURNS_PREDICTED:
        first = first_to_fill(gauges)
        if first is None:
            break
        advance_gauges(gauges, first.time_to_fill)
        first.charge = 0.0
        queue.append(first.fighter.index)
    return queue[:TURNS_PREDICTED]


def delay_turn(battle: Battle, fighter: Fighter, percent: float, quiet: bool = False) -> None:
    """Drain a fighter's gauge by some percent, or fill it if that is negative. A `quiet` change has no event."""
    if not battle.roster.has_gauges or fighter.hp <= 0:
        return
    old_charge = fighter.extras.charge
    new_charge = clamp(old_charge - percent, MIN_CHARGE, FULL_CHARGE)
    fighter.extras = fighter.extras._replace(charge=new_charge)
    if battle.log is not None and not quiet and new_charge != old_charge:
        battle.log.append(events.Delayed(fighter.index, old_charge - new_charge))


def turns_taken_this_round(battle: Battle, fighter: Fighter) -> int:
    """How many gauge turns and extra turns the fighter has had in this round."""
    return fighter.extras.turns if fighter.extras.turns_in == battle.round else 0


def count_turn(battle: Battle, fighter: Fighter) -> None:
    """Record that the fighter is taking a gauge turn or an extra turn, of which a round allows only so many."""
    fighter.extras = fighter.extras._replace(turns=turns_taken_this_round(battle, fighter) + 1, turns_in=battle.round)
