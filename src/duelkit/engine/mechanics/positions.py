"""Who is on the field: switching, and arriving."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.requests import Arrival
from duelkit.engine.mechanics.appearance import describe_fighter
from duelkit.engine.mechanics.pools import fill_pools
from duelkit.engine.mechanics.refreshing import refresh, refresh_all, refresh_live
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Fighter
from duelkit.engine.mechanics.targeting import can_replace
from duelkit.engine.mechanics.traits import remove_traits, start_timers
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def reserves_for(battle: Battle, fighter: Fighter) -> list[Fighter]:
    return [other for other in battle.fighters if other.zone == BENCH and other.hp > 0 and can_replace(other, fighter)]


def lineup_of(battle: Battle) -> int:
    """Who is standing and who is on the field, as bits. Each change keeps `battle.lineup` equal to it."""
    return sum((fighter.standing + 2 * (fighter.zone == ACTIVE)) << 2 * fighter.index for fighter in battle.fighters)


def switch(battle: Battle, leaving: Fighter, entering: Fighter) -> None:
    slot = leaving.slot
    leaving.zone, leaving.slot, leaving.plan = BENCH, -1, None
    entering.zone, entering.slot, entering.entered = ACTIVE, slot, battle.round
    entering.acted = max(entering.acted, leaving.acted)  # a place has one turn a round, whoever stands in it
    field = list(battle.field)
    field[slot] = entering.index
    battle.field = tuple(field)
    battle.lineup ^= 2 << 2 * leaving.index | 2 << 2 * entering.index
    if battle.log is not None:
        battle.log.append(events.Switched(leaving.index, entering.index, slot))
    if leaving.traits:
        remove_traits(battle, leaving, lambda held: held.rule.definition.lasts == "switch", quiet=True)
    if battle.rules.zones_matter:
        refresh(battle, leaving)
        refresh(battle, entering)
    refresh_live(battle)
    announce(battle, "entered", entering)


def make_room_for(battle: Battle, arrival: Arrival) -> Fighter:
    """Add the fighter and its slot to the battle, with nothing worked out yet."""
    battle.roster = battle.roster.joined_by(arrival)
    fighter = battle.roster.fighters[-1].copy()
    battle.fighters.append(fighter)
    battle.field += (fighter.index,)
    battle.lineup = lineup_of(battle)
    return fighter


def arrive(battle: Battle, arrival: Arrival) -> Fighter:
    """A new fighter takes the field, in a slot of its own. Its first turn is in the next round."""
    if len(battle.fighters) >= limits.FIGHTERS:
        raise RuleError(f"a battle may have {limits.FIGHTERS:,} fighters in all, so {arrival.unit!r} cannot join")
    fighter, log = make_room_for(battle, arrival), battle.log
    fighter.entered = fighter.acted = battle.round
    battle.log = None if log is None else []
    refresh_all(battle)
    fill_pools(battle, fighter)
    refresh_live(battle)
    start_timers(battle, fighter)
    if log is not None and battle.log is not None:  # it is told of once, as it ends up, before what it does to others
        others = [e for e in battle.log if not isinstance(e, events.Reshaped) or e.target != fighter.index]
        log += [events.Joined(fighter.index, describe_fighter(battle, fighter)), *others]
    battle.log = log
    announce(battle, "entered", fighter)
    return fighter
