"""Each fighter acts whenever its gauge is full."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.mechanics.gauges import SLACK, gauges_of, pace_of, pass_time, soonest, turns_had
from duelkit.engine.mechanics.turns import extra_turn
from duelkit.engine.turn_orders.order import TurnOrder

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def fill_gauges(battle: Battle, _: int) -> None:
    """Up to the next turn, or to the end of the round."""
    gauges, left = gauges_of(battle), 1 - battle.commons.clock
    first = soonest([gauge for gauge in gauges if turns_had(battle, gauge.fighter) < limits.TURNS_A_ROUND])
    if first is not None and first.wait > left + SLACK:
        first = None
    time = left if first is None else min(left, first.wait)
    pass_time(gauges, time)
    for gauge in gauges:
        gauge.fighter.notes = gauge.fighter.notes._replace(charge=0.0 if gauge is first else gauge.charge)
    clock = 0.0 if first is None else battle.commons.clock + time
    battle.commons = battle.commons._replace(clock=clock, pace=pace_of(battle))
    if first is not None:
        battle.agenda.append((fill_gauges, 0))
        extra_turn(battle, first.fighter.index)


ORDER = TurnOrder(queue=fill_gauges, has_gauges=True)
