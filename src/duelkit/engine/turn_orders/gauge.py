"""The `gauge` turn order: each fighter has a gauge that fills with its speed, and acts whenever that is full.

Time is measured in rounds, so a round is a stretch of length 1, in which a fighter may have several turns or none.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.mechanics.gauges import (
    TIME_TOLERANCE,
    Gauge,
    advance_gauges,
    first_to_fill,
    gauges_of,
    pace_of,
    turns_taken_this_round,
)
from duelkit.engine.mechanics.turns import NO_ARGUMENT, extra_turn
from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def fill_gauges(battle: Battle, _: int) -> None:
    """Let time pass until a gauge is full, and give its fighter a turn; or, if none will be, until the round ends."""
    gauges = gauges_of(battle)
    time_left = 1 - battle.extras.clock
    next_full = _next_to_fill(battle, gauges, time_left)
    if next_full is None:
        advance_gauges(gauges, time_left)
        _store_time(battle, gauges, clock=0.0)
        return

    elapsed = min(time_left, next_full.time_to_fill)
    advance_gauges(gauges, elapsed)
    next_full.charge = 0.0
    _store_time(battle, gauges, clock=battle.extras.clock + elapsed)
    battle.agenda.append((fill_gauges, NO_ARGUMENT))  # to carry on with the round once this turn is over
    extra_turn(battle, next_full.fighter.index)


def _next_to_fill(battle: Battle, gauges: list[Gauge], time_left: float) -> Gauge | None:
    """The gauge that fills first, among those whose fighter may act again. None if none fills in the time left."""
    first = first_to_fill(
        [gauge for gauge in gauges if turns_taken_this_round(battle, gauge.fighter) < limits.MAX_TURNS_PER_ROUND]
    )
    if first is None or first.time_to_fill > time_left + TIME_TOLERANCE:
        return None
    return first


def _store_time(battle: Battle, gauges: list[Gauge], clock: float) -> None:
    """Write the gauges' charges, and how much of the round has passed, back into the battle."""
    for gauge in gauges:
        gauge.fighter.extras = gauge.fighter.extras._replace(charge=gauge.charge)
    battle.extras = battle.extras._replace(clock=clock, pace=pace_of(battle))


ORDER = TurnOrder(queue=fill_gauges, has_gauges=True)
