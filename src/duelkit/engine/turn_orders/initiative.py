"""Speed is read once, for reserves too, and that order holds. Whoever joins later comes last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import tidy
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.mechanics.turns import fighter_turn
from duelkit.engine.turn_orders.order import TurnOrder
from duelkit.engine.turn_orders.ranking import ranked

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def order_by_initiative(battle: Battle, _: int) -> None:
    everyone = tuple([fighter.index for fighter in battle.fighters if fighter.zone != SUPPORT])
    if not battle.order:
        ranks = ranked(battle, everyone, by_priority=False, fallen_too=True)[::-1]
        battle.order = tuple([rank.index for rank in ranks])
        if battle.log is not None:
            battle.log.append(events.InitiativeRolled(list(battle.order), [tidy(rank.speed) for rank in ranks]))
    elif len(battle.order) < len(everyone):
        battle.order += tuple([index for index in everyone if index not in battle.order])
    for index in battle.order[::-1]:
        battle.agenda.append((fighter_turn, index))


ORDER = TurnOrder(queue=order_by_initiative)
