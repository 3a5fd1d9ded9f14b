"""Looks along the roads for the foes that the party will meet, so that its gear and members can be weighed for them."""

from collections.abc import Iterable

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems.battle_setup import foes_at
from duelkit.engine.definitions.scenarios import Member

_MAX_PLACES_SEARCHED = 60


def known_foes(run: RunState, place_id: str) -> list[Member]:
    """Return a place's foes as they would be met now, leaving out any that are still to be drawn at random."""
    return [foe for foe in foes_at(run, place_id) if foe.unit]


def foes_ahead(run: RunState) -> list[Member]:
    """Return the foes that the party may meet next or, if there are none, those that it has just met."""

    def is_done(place_id: str) -> bool:
        return place_id in run.story.done and not run.is_endless

    nearest_first = reachable_from(run, [*_places_ahead(run), run.place.id])
    for place_id in sorted(nearest_first, key=is_done):
        is_open = place_id == run.place_id or run.condition_holds(run.world.places[place_id].condition)
        foes = known_foes(run, place_id) if is_open else []
        if foes:
            return foes
    return []


def _places_ahead(run: RunState) -> list[str]:
    """Return the stops on the floors still to come or, off a map, the roads that the waiting tasks will offer."""
    if chart := run.story.chart:
        return [stop.place for stop in chart.stops if stop.floor > run.story.current_floor]
    roads: list[str] = []
    for task in run.tasks:
        if task.kind in ("path", "onward"):
            roads += task.options
    return roads


def reachable_from(run: RunState, place_ids: Iterable[str]) -> list[str]:
    """Return these places and those that their roads lead to, the nearest first, as far as a limit."""
    found = list(dict.fromkeys(place_ids))
    for place_id in found:  # a breadth-first search: the list grows as it is walked
        if len(found) >= _MAX_PLACES_SEARCHED:
            break
        found += [road for road in run.world.places[place_id].roads if road not in found]
    return found
