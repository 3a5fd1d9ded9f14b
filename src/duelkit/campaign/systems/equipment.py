"""Changing gear, between battles or during one.

A piece may have stacks and a duration. It gets them back when it is next worn, so that taking it off and putting it on
again never recharges it.
"""

from typing import Any

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RemovedGear, RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base import limits
from duelkit.engine.mechanics.traits import start_durations
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot

# Resuming a battle brings any health that is too high down to the fighter's maximum.
_MORE_THAN_ANY_HEALTH = limits.MAX_NUMBER - 1


def equip_choices(run: RunState) -> list[Choice]:
    """Return a choice for each piece of spare gear on each member."""
    choices = []
    for piece in run.party.inventory.gear:
        choices += [Choice("equip", piece.id, who) for who in range(len(run.party.team))]
    return choices


def equip(run: RunState, task: Task, choice: Choice) -> None:
    """Have the chosen member wear the chosen piece, in place of whatever is in its slot."""
    wearer = run.party.team[choice.who]
    new_gear = choice.what
    replaced = wearer.worn(run.world.gear[new_gear].slot)
    old_gear = replaced.id if replaced else None
    wearer.equip(new_gear)
    run.notify("equipped", new_gear, choice.who)
    if run.battle is None:
        _change_between_battles(run, wearer, old_gear, new_gear)
    else:
        run.battle = _battle_with_new_gear(run, run.battle, wearer, old_gear, new_gear)


def reset_removed_gear(run: RunState) -> None:
    """After a battle, forget the state of the gear that was taken off, unless that state lasts for the run."""

    def lasts(removed: RemovedGear) -> bool:
        trait = run.world.gear.get(removed.id)
        return bool(removed.stacks) and trait is not None and trait.lasts == "run"

    run.removed_gear = [removed for removed in run.removed_gear if lasts(removed)]


def _pop_removed(run: RunState, gear: str) -> RemovedGear:
    """Return the state that a piece was taken off in, and forget it. A piece with no such record is fresh."""
    for index, removed in enumerate(run.removed_gear):
        if removed.id == gear:
            return run.removed_gear.pop(index)
    return RemovedGear(gear)


def _change_between_battles(run: RunState, wearer: Character, old_gear: str | None, new_gear: str) -> None:
    """Put aside the stacks and duration of the gear that comes off, and restore those of the gear that goes on."""
    if old_gear and (old_gear in wearer.stacks or old_gear in wearer.durations):
        stacks = wearer.stacks.pop(old_gear, 1)
        turns_left = wearer.durations.pop(old_gear, 0)
        run.removed_gear.append(RemovedGear(old_gear, stacks, turns_left))
    restored = _pop_removed(run, new_gear)
    if restored.stacks != 1:
        wearer.stacks[new_gear] = restored.stacks
    if restored.turns_left:
        wearer.durations[new_gear] = restored.turns_left


def _battle_with_new_gear(
    run: RunState, battle: Battle, wearer: Character, old_gear: str | None, new_gear: str
) -> Battle:
    """Return the same position with the wearer in its new gear.

    A battle's roster is fixed, so this edits a snapshot of the battle and resumes it with a new roster.
    """
    index = next(index for index, member in enumerate(run.party.fighting_order()) if member is wearer)
    fighter = battle.fighters[index]
    state = snapshot(battle)
    stored_fighter = state["fighters"][index]
    stored_fighter["traits"] = _swap_stored_gear(run, stored_fighter["traits"], old_gear, new_gear)
    if fighter.hp == fighter.max_hp and not fighter.counts_as_hurt:
        stored_fighter["hp"] = _MORE_THAN_ANY_HEALTH  # so that the unhurt stay unhurt, whatever their new maximum
    else:
        stored_fighter["scarred"] = True  # so that a lower maximum cannot make the wounded count as unhurt

    scenario = battle.roster.scenario
    party_side, foe_side = scenario.sides
    team = (*party_side.team[:index], wearer.as_member(), *party_side.team[index + 1 :])
    scenario = scenario.replace(sides=(party_side.replace(team=team), foe_side))
    resumed = Battle.resume(Roster(run.world.rules, scenario), state, run.events)
    start_durations(resumed, resumed.fighters[index])
    return resumed


def _swap_stored_gear(run: RunState, stored_traits: list[Any], old_gear: str | None, new_gear: str) -> list[Any]:
    """Return a fighter's traits, in a snapshot's form, with the new piece in place of the old."""
    if old_gear:
        run.removed_gear.append(_stored_state_of(old_gear, stored_traits))
    restored = _pop_removed(run, new_gear)
    others = [[trait, *state] for trait, *state in stored_traits if trait not in (old_gear, new_gear)]
    return [list(restored), *others] if restored.stacks else others


def _stored_state_of(gear: str, stored_traits: list[Any]) -> RemovedGear:
    """Find a piece among a snapshot's traits. One that is not there has been used up."""
    for trait, stacks, turns_left, *_ in stored_traits:
        if trait == gear:
            return RemovedGear(gear, stacks, turns_left)
    return RemovedGear(gear, stacks=0)
