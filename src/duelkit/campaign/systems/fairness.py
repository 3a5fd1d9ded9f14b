"""Keeps a party out of fights in which it could hardly land a blow.

A place is *fair* if, for each of its foes, some member can hit that foe at least `least_hit_chance` percent of the
time with gear that the party owns. In a campaign that does not set that key, every place is fair.
"""

from collections.abc import Iterable

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems.battle_setup import foes_at
from duelkit.campaign.systems.gear_comparison import can_hit
from duelkit.campaign.tasks import Task
from duelkit.engine.definitions.content import Trait


def fair_places(run: RunState, place_ids: Iterable[str]) -> list[str]:
    """Return those of the places that are fair."""
    return [place_id for place_id in place_ids if _is_fair(run, place_id)]


def gift_to_open_a_road(run: RunState, place_ids: list[str]) -> Task | None:
    """Return a task that gives the party gear with which one of these places is fair, if any piece would do.

    This is for when none of them is fair, so that the way on is never closed for want of gear.
    """
    for gear in run.world.obtainable_gear:
        piece = run.world.gear[gear]
        if any(_is_fair(run, place_id, extra_gear=[piece]) for place_id in place_ids):
            return Task("find", gear, amount=1)
    return None


def _is_fair(run: RunState, place_id: str, extra_gear: Iterable[Trait] = ()) -> bool:
    """Whether a place would be fair if the party also had `extra_gear`. Random foes cannot be judged, and pass."""
    min_hit_chance = run.world.campaign.least_hit_chance
    if not min_hit_chance:
        return True
    spare_gear = [*run.party.inventory.gear, *extra_gear]
    return all(can_hit(run.party, foe, spare_gear, min_hit_chance) for foe in foes_at(run, place_id) if foe.unit)
