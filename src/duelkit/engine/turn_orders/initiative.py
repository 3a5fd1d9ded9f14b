"""The `initiative` turn order: fastest first, by speeds that are read once for the whole battle.

Reserves get their place in the order at the start too. Whoever joins the battle later comes last.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import drop_float_noise
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.mechanics.turns import fighter_turn
from duelkit.engine.turn_orders.order import TurnOrder
from duelkit.engine.turn_orders.ranking import rank_slowest_first

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def order_by_initiative(battle: Battle, _: int) -> None:
    """Queue a round's turns in the battle's order of initiative, which is settled in the first round."""
    combatants = tuple([fighter.index for fighter in battle.fighters if fighter.zone != SUPPORT])
    if not battle.order:
        _roll_initiative(battle, combatants)
    elif len(battle.order) < len(combatants):
        newcomers = [index for index in combatants if index not in battle.order]
        battle.order += tuple(newcomers)
    for index in battle.order[::-1]:  # the agenda is a stack
        battle.agenda.append((fighter_turn, index))


def _roll_initiative(battle: Battle, combatants: tuple[int, ...]) -> None:
    """Settle the battle's order. The fallen get a place in it too, since they may be revived."""
    fastest_first = rank_slowest_first(battle, combatants, by_priority=False, include_fallen=True)[::-1]
    battle.order = tuple([rank.index for rank in fastest_first])
    if battle.log is not None:
        speeds = [drop_float_noise(rank.speed) for rank in fastest_first]
        battle.log.append(events.InitiativeRolled(list(battle.order), speeds))


ORDER = TurnOrder(queue=order_by_initiative)
