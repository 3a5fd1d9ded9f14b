"""Gauges that fill with speed. A round is a stretch of time, in which a fighter may have several turns, or none."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.explorer import Explorer
from duelkit.engine.base.numbers import clamp, total
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

FULL: Final = 100.0
SLACK: Final = 1e-7  # so that gauges which fill together are seen to
FORESEEN: Final = 8


def _speed(battle: Battle, fighter: Fighter) -> float:
    """Any roll in it counts as its middle value, so that the order to come can be shown."""
    dice, battle.dice = battle.dice, Explorer(rough=True)
    try:
        return max(0.0, float(battle.rules.speed(Context(battle, fighter, fighter, battle.rules.wait))))
    finally:
        battle.dice = dice


def _standing(battle: Battle) -> list[Fighter]:
    return [battle.fighters[index] for index in battle.field if battle.fighters[index].standing]


def pace_of(battle: Battle) -> float:
    if pace := battle.commons.pace or battle.rules.ruleset.round_speed:
        return pace
    speeds = [_speed(battle, fighter) for fighter in _standing(battle)]
    return total(speeds) / len(speeds) if total(speeds) else -1.0  # below 0: nobody has a speed, so all are alike


def turns_had(battle: Battle, fighter: Fighter) -> int:
    return fighter.notes.turns if fighter.notes.turns_in == battle.round else 0


def count_turn(battle: Battle, fighter: Fighter) -> None:
    fighter.notes = fighter.notes._replace(turns=turns_had(battle, fighter) + 1, turns_in=battle.round)


class Gauge:
    """A fighter's, apart from the battle, so that time can be tried out on it. `rate` is percent a round."""

    def __init__(self, battle: Battle, fighter: Fighter, pace: float) -> None:
        self.fighter, self.charge = fighter, float(fighter.notes.charge)
        self.rate = FULL * (1.0 if pace < 0 else min(_speed(battle, fighter) / pace, float(limits.TURNS_A_ROUND)))

    @property
    def wait(self) -> float:
        return max(0.0, (FULL - self.charge) / self.rate)


def gauges_of(battle: Battle) -> list[Gauge]:
    """In the order that settles a tie: the faster, then the side that is `first`, then by slot."""
    pace = pace_of(battle)
    gauges = [gauge for gauge in [Gauge(battle, fighter, pace) for fighter in _standing(battle)] if gauge.rate > SLACK]
    return sorted(gauges, key=lambda gauge: (-gauge.rate, gauge.fighter.side != battle.first_side))


def soonest(gauges: list[Gauge]) -> Gauge | None:
    first: Gauge | None = None
    for gauge in gauges:
        if first is None or gauge.wait < first.wait - SLACK:
            first = gauge
    return first


def pass_time(gauges: list[Gauge], time: float) -> None:
    for gauge in gauges:
        gauge.charge = min(FULL, gauge.charge + gauge.rate * time)


def queue_of(battle: Battle) -> list[int]:
    """Whose turn it is, and whose the next few are if nobody's speed changes and no action has a delay."""
    if not battle.roster.has_gauges:
        return []
    queue = [battle.acting] if battle.acting >= 0 else []
    queue += [index for step, index in battle.agenda[::-1] if step.__name__ == "extra_turn"]
    gauges = gauges_of(battle)
    while len(queue) < FORESEEN and (first := soonest(gauges)) is not None:
        pass_time(gauges, first.wait)
        first.charge = 0.0
        queue.append(first.fighter.index)
    return queue[:FORESEEN]


def set_back(battle: Battle, fighter: Fighter, percent: float, quiet: bool = False) -> None:
    if not battle.roster.has_gauges or fighter.hp <= 0:
        return
    before = fighter.notes.charge
    fighter.notes = fighter.notes._replace(charge=clamp(before - percent, -100 * FULL, FULL))
    if battle.log is not None and not quiet and fighter.notes.charge != before:
        battle.log.append(events.Delayed(fighter.index, before - fighter.notes.charge))
