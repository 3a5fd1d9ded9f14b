"""Changes who is on the field, and in which row: switching, summoning, leaving and stepping up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, Literal

from duelkit.engine.base import events
from duelkit.engine.base.requests import Arrival
from duelkit.engine.mechanics.descriptions import describe_fighter
from duelkit.engine.mechanics.field_conditions import remove_lapsed_conditions
from duelkit.engine.mechanics.fighter_memory import clear_memory
from duelkit.engine.mechanics.pools import set_starting_pools
from duelkit.engine.mechanics.refreshing import refresh_all, refresh_fighter, refresh_live_stats
from duelkit.engine.mechanics.state import ACTIVE, BENCH, NO_SLOT, NOBODY, Fighter
from duelkit.engine.mechanics.targeting import can_replace
from duelkit.engine.mechanics.traits import remove_lapsed_traits, remove_traits, start_durations
from duelkit.engine.mechanics.triggers import queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_LINEUP_BITS_PER_FIGHTER: Final = 2


def lineup_mask(battle: Battle) -> int:
    """Who is standing and who is on the field, as a bit mask with two bits for each fighter.

    The options of a request are cached on it, so every change to either must keep `battle.lineup` equal to this.
    """
    mask = 0
    for fighter in battle.fighters:
        if fighter.standing:
            mask |= standing_bit(fighter)
        if fighter.zone == ACTIVE:
            mask |= active_bit(fighter)
    return mask


def standing_bit(fighter: Fighter) -> int:
    """The bit of the line-up mask that is set while this fighter is standing."""
    return 0b01 << (_LINEUP_BITS_PER_FIGHTER * fighter.index)


def active_bit(fighter: Fighter) -> int:
    """The bit of the line-up mask that is set while this fighter is on the field."""
    return 0b10 << (_LINEUP_BITS_PER_FIGHTER * fighter.index)


def reserves_for(battle: Battle, fighter: Fighter) -> list[Fighter]:
    """The fighters on the bench that have health left and may take this one's slot."""
    reserves: list[Fighter] = []
    for other in battle.fighters:
        if other.zone == BENCH and other.hp > 0 and can_replace(other, fighter):
            reserves.append(other)
    return reserves


def switch(battle: Battle, leaving: Fighter, entering: Fighter) -> None:
    """Send an active fighter to the bench, and put a reserve in its slot."""
    if leaving.standing:
        queue_triggers(battle, "left", leaving, entering)
    if battle.roster.keeps_extras:
        _hand_over_extras(leaving, entering)
    _swap_positions(battle, leaving, entering)
    if battle.log is not None:
        battle.log.append(events.Switched(leaving.index, entering.index, entering.slot))
    if leaving.traits:
        remove_traits(battle, leaving, lambda instance: instance.rule.ends_on_switch, quiet=True)
    if battle.features.zones_matter or len(battle.field_conditions) > 0:
        refresh_fighter(battle, leaving)
        refresh_fighter(battle, entering)
    refresh_live_stats(battle)
    queue_triggers(battle, "entered", entering)


def _hand_over_extras(leaving: Fighter, entering: Fighter) -> None:
    """Reset the leaving fighter's memory, and pass on what belongs to the slot: the row, gauge and turn count."""
    clear_memory(leaving)
    leaving.extras = leaving.extras._replace(seen=True)
    extras = leaving.extras
    entering.extras = entering.extras._replace(
        back=extras.back, charge=extras.charge, turns=extras.turns, turns_in=extras.turns_in
    )


def _swap_positions(battle: Battle, leaving: Fighter, entering: Fighter) -> None:
    """Put a reserve in the slot of an active fighter, who goes to the bench."""
    slot = leaving.slot
    leaving.zone = BENCH
    leaving.slot = NO_SLOT
    leaving.plan = None

    entering.zone = ACTIVE
    entering.slot = slot
    entering.entry_round = battle.round
    # A slot has one turn a round, whoever stands in it.
    entering.last_turn_round = max(entering.last_turn_round, leaving.last_turn_round)

    field = list(battle.field)
    field[slot] = entering.index
    battle.field = tuple(field)
    battle.lineup ^= active_bit(leaving) | active_bit(entering)  # the mask of who is where; both bits flip


def summons_of(battle: Battle, side: int) -> list[Fighter]:
    """The side's summoned fighters, including those that have gone and whose indexes have not been reused."""
    return [fighter for fighter in battle.fighters if _is_summon_of(fighter, side)]


def _is_summon_of(fighter: Fighter, side: int) -> bool:
    return fighter.spec.summoned and fighter.side == side


def has_room_for_summon(battle: Battle, side: int) -> bool:
    """Whether the side has fewer summons standing than the pack allows."""
    standing = [fighter for fighter in summons_of(battle, side) if fighter.standing]
    return len(standing) < battle.rules.ruleset.max_summons


def summon_fighter(
    battle: Battle, caller: Fighter, arrival: Arrival, rounds: int = 0, back: bool | None = None
) -> Fighter:
    """Summon a new fighter to the caller's side, which must have room. Its first turn is in the next round.

    It vanishes after `rounds` more rounds, unless that is 0. `back` puts it in a row other than its unit's own.
    """
    index = _index_for_summon(battle, caller)
    if index < len(battle.fighters):
        _drop_references_to(battle, index)
    fighter = insert_fighter(battle, arrival, index)
    fighter.entry_round = battle.round
    fighter.last_turn_round = battle.round
    last_round = battle.round + rounds if rounds else 0
    is_in_back_row = fighter.extras.back if back is None else back
    fighter.extras = fighter.extras._replace(last_round=last_round, back=is_in_back_row)
    _initialise_and_log_summon(battle, fighter)
    battle.needs_judging = True
    queue_triggers(battle, "entered", fighter, caller)
    return fighter


def _index_for_summon(battle: Battle, caller: Fighter) -> int:
    """The index that a new summon takes.

    That of a summon which has gone is reused, so that a battle has a greatest size. The caller's own is the last
    resort, for a summon that calls another as it falls.
    """
    summons = summons_of(battle, caller.side)
    for fighter in summons:
        if not fighter.standing and fighter.index != caller.index:
            return fighter.index
    if len(summons) < battle.rules.ruleset.max_summons:
        return len(battle.fighters)
    return caller.index


def _drop_references_to(battle: Battle, index: int) -> None:
    """Clear all that points at the fighter with this index, so that it will not point at the summon that reuses it."""
    for fighter in battle.fighters:
        if fighter.extras.attacker == index:
            fighter.extras = fighter.extras._replace(attacker=NOBODY)
        remove_lapsed_traits(battle, fighter)  # those that end with their giver
    remove_lapsed_conditions(battle)
    battle.reactions = tuple(
        [(trigger, context) for trigger, context in battle.reactions if context.user.index != index]
    )

    extras = battle.extras
    declared = extras.declared
    if declared is not None and declared.actor == index:
        declared = None
    battle.extras = extras._replace(
        reaction_prompts=tuple([prompt for prompt in extras.reaction_prompts if prompt.fighter != index]),
        card_prompts=tuple([prompt for prompt in extras.card_prompts if prompt.fighter != index]),
        declared=declared,
    )


def insert_fighter(battle: Battle, arrival: Arrival, index: int) -> Fighter:
    """Put a summon into the battle at an index, with none of its stats worked out yet. A new index gets a new slot."""
    battle.roster = battle.roster.with_arrival(arrival, index)
    fighter = battle.roster.fighters[index].copy()
    if index < len(battle.fighters):
        battle.fighters[index] = fighter
    else:
        battle.fighters.append(fighter)
        battle.field += (index,)
    battle.lineup = lineup_mask(battle)
    return fighter


def _initialise_and_log_summon(battle: Battle, fighter: Fighter) -> None:
    """Work out a summon's stats, pools and durations, and log it once, as it ends up, before what it does to others."""
    main_log = battle.log
    held_back: list[events.Event] = []
    if main_log is not None:
        battle.log = held_back
    refresh_all(battle)
    set_starting_pools(battle, fighter)
    refresh_live_stats(battle)
    start_durations(battle, fighter)
    if main_log is not None:
        battle.log = main_log
        main_log.append(events.Joined(fighter.index, describe_fighter(battle, fighter)))
        main_log += [event for event in held_back if not _is_reshaping_of(event, fighter)]


def _is_reshaping_of(event: events.Event, fighter: Fighter) -> bool:
    return isinstance(event, events.Reshaped) and event.target == fighter.index


def leave_battle(battle: Battle, fighter: Fighter, how: Literal["caught", "fled", "vanished"]) -> None:
    """Take a fighter out of the battle for good, without its fainting. One that has no health left stays."""
    if fighter.hp <= 0:
        return
    queue_triggers(battle, "left", fighter)
    fighter.extras = fighter.extras._replace(exit=how, exit_hp=fighter.hp)
    fighter.hp = 0.0
    fighter.standing = False
    fighter.plan = None
    battle.lineup = lineup_mask(battle)
    battle.needs_judging = True
    if battle.log is not None:
        battle.log.append(events.Left(fighter.index, how))
    refresh_all(battle)


def change_row(battle: Battle, fighter: Fighter, back: bool) -> None:
    """Put a fighter in the back row, or in the front row."""
    fighter.extras = fighter.extras._replace(back=back)
    battle.needs_judging = True  # the back row may have to step up
    if battle.log is not None:
        battle.log.append(events.Moved(fighter.index, back))
    refresh_all(battle)


def front_row_of(battle: Battle, side: int) -> list[Fighter]:
    """The side's active fighters that are in the front row and have health left."""
    front_row: list[Fighter] = []
    for fighter in battle.fighters:
        if fighter.side == side and fighter.slot != NO_SLOT and fighter.hp > 0 and not fighter.extras.back:
            front_row.append(fighter)
    return front_row


def step_up_back_rows(battle: Battle) -> None:
    """Move a side's back row to the front, wherever the front row is empty."""
    for side in range(2):
        if front_row_of(battle, side):
            continue
        for fighter in battle.fighters:
            if fighter.side == side and fighter.slot != NO_SLOT and fighter.standing:
                change_row(battle, fighter, back=False)
