"""Who is on the field, and in which row: switching, arriving and leaving."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from duelkit.engine.base import events
from duelkit.engine.base.requests import Arrival
from duelkit.engine.mechanics.appearance import describe_fighter
from duelkit.engine.mechanics.field_conditions import lift_the_lapsed
from duelkit.engine.mechanics.memory import forget
from duelkit.engine.mechanics.pools import fill_pools
from duelkit.engine.mechanics.refreshing import refresh, refresh_all, refresh_live
from duelkit.engine.mechanics.state import ACTIVE, BENCH, Fighter
from duelkit.engine.mechanics.targeting import can_replace
from duelkit.engine.mechanics.traits import drop_lapsed_traits, remove_traits, start_timers
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def reserves_for(battle: Battle, fighter: Fighter) -> list[Fighter]:
    return [other for other in battle.fighters if other.zone == BENCH and other.hp > 0 and can_replace(other, fighter)]


def lineup_of(battle: Battle) -> int:
    """Who is standing and who is on the field, as bits. Each change keeps `battle.lineup` equal to it."""
    return sum((fighter.standing + 2 * (fighter.zone == ACTIVE)) << 2 * fighter.index for fighter in battle.fighters)


def _hand_over(leaving: Fighter, entering: Fighter) -> None:
    """The row, the gauge and the count of turns belong to the place."""
    forget(leaving)
    old = leaving.notes = leaving.notes._replace(seen=True)
    entering.notes = entering.notes._replace(back=old.back, charge=old.charge, turns=old.turns, turns_in=old.turns_in)


def switch(battle: Battle, leaving: Fighter, entering: Fighter) -> None:
    slot = leaving.slot
    if leaving.standing:
        announce(battle, "left", leaving, entering)
    if battle.roster.keeps_notes:
        _hand_over(leaving, entering)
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
        remove_traits(battle, leaving, lambda held: held.rule.ends_on_switch, quiet=True)
    if battle.features.zones_matter or len(battle.shared) > 0:
        refresh(battle, leaving)
        refresh(battle, entering)
    refresh_live(battle)
    announce(battle, "entered", entering)


def make_room_for(battle: Battle, arrival: Arrival, index: int) -> Fighter:
    """Put the fighter in the battle, with nothing worked out yet. A new index gets a new slot."""
    battle.roster = battle.roster.joined_by(arrival, index)
    fighter = battle.roster.fighters[index].copy()
    if index < len(battle.fighters):
        battle.fighters[index] = fighter
    else:
        battle.fighters.append(fighter)
        battle.field += (index,)
    battle.lineup = lineup_of(battle)
    return fighter


def summons_of(battle: Battle, side: int) -> list[Fighter]:
    return [fighter for fighter in battle.fighters if fighter.spec.summoned and fighter.side == side]


def has_room(battle: Battle, side: int) -> bool:
    return sum([fighter.standing for fighter in summons_of(battle, side)]) < battle.rules.ruleset.max_summons


def _free_index(battle: Battle, caller: Fighter) -> int:
    """That of a summon that has gone, so that a battle stays within its limit; the caller's own as a last resort."""
    summons = summons_of(battle, caller.side)
    for fighter in summons:
        if not fighter.standing and fighter.index != caller.index:
            return fighter.index
    return len(battle.fighters) if len(summons) < battle.rules.ruleset.max_summons else caller.index


def _cut_ties(battle: Battle, index: int) -> None:
    """Whatever pointed at the fighter who had this index must not point at the newcomer."""
    for fighter in battle.fighters:
        if fighter.notes.attacker == index:
            fighter.notes = fighter.notes._replace(attacker=-1)
        drop_lapsed_traits(battle, fighter)
    lift_the_lapsed(battle)
    battle.reactions = tuple([waiting for waiting in battle.reactions if waiting[1].user.index != index])
    commons = battle.commons
    battle.commons = commons._replace(
        invitations=tuple([invitation for invitation in commons.invitations if invitation.fighter != index]),
        picks=tuple([pick for pick in commons.picks if pick.fighter != index]),
        declared=None if commons.declared is not None and commons.declared.actor == index else commons.declared,
    )


def arrive(battle: Battle, caller: Fighter, arrival: Arrival, rounds: int = 0, back: bool | None = None) -> Fighter:
    """A new fighter joins the caller's side, which must have room. Its first turn is in the next round."""
    index = _free_index(battle, caller)
    if index < len(battle.fighters):
        _cut_ties(battle, index)
    fighter, log = make_room_for(battle, arrival, index), battle.log
    fighter.entered = fighter.acted = battle.round
    notes = fighter.notes
    fighter.notes = notes._replace(
        last_round=rounds and battle.round + rounds, back=notes.back if back is None else back
    )
    battle.log = None if log is None else []
    refresh_all(battle)
    fill_pools(battle, fighter)
    refresh_live(battle)
    start_timers(battle, fighter)
    if log is not None and battle.log is not None:  # it is told of once, as it ends up, before what it does to others
        others = [e for e in battle.log if not isinstance(e, events.Reshaped) or e.target != fighter.index]
        log += [events.Joined(fighter.index, describe_fighter(battle, fighter)), *others]
    battle.log, battle.unjudged = log, True
    announce(battle, "entered", fighter, caller)
    return fighter


def leave(battle: Battle, fighter: Fighter, how: Literal["caught", "fled", "vanished"]) -> None:
    """Out of the battle for good, without falling."""
    if fighter.hp <= 0:
        return
    announce(battle, "left", fighter)
    fighter.notes = fighter.notes._replace(exit=how, exit_hp=fighter.hp)
    fighter.hp, fighter.standing, fighter.plan = 0.0, False, None
    battle.lineup, battle.unjudged = lineup_of(battle), True
    if battle.log is not None:
        battle.log.append(events.Left(fighter.index, how))
    refresh_all(battle)


def change_row(battle: Battle, fighter: Fighter, back: bool) -> None:
    fighter.notes = fighter.notes._replace(back=back)
    battle.unjudged = True  # the back may have to step up
    if battle.log is not None:
        battle.log.append(events.Moved(fighter.index, back))
    refresh_all(battle)


def front_of(battle: Battle, side: int) -> list[Fighter]:
    return [f for f in battle.fighters if f.side == side and f.slot >= 0 and f.hp > 0 and not f.notes.back]


def step_up(battle: Battle) -> None:
    for side in range(2):
        for fighter in [] if front_of(battle, side) else battle.fighters:
            if fighter.side == side and fighter.slot >= 0 and fighter.standing:
                change_row(battle, fighter, back=False)
