"""Lays out the two kinds of map for showing: generated floors of stops, and places that the designer positioned."""

from typing import NamedTuple

from duelkit.campaign.places import Place
from duelkit.campaign.run import Run
from duelkit.campaign.state.story_state import FloorMap
from duelkit.campaign.systems.travel import is_used_up
from duelkit.support.language import tr, tr_noop
from duelkit.ui.shell.screens import Landmark, LandmarkState, MapView

# The most that fit on one screen.
_MAX_FLOORS = 15
_MAX_LANDMARKS = 60

# What a stop is called on a generated map, by its icon.
_ICON_NAMES = {
    "fight": tr_noop("Fight"),
    "elite": tr_noop("Elite"),
    "boss": tr_noop("Boss"),
    "event": tr_noop("Event"),
    "shop": tr_noop("Shop"),
    "rest": tr_noop("Rest"),
    "treasure": tr_noop("Treasure"),
    "town": tr_noop("Town"),
}


class FloorMapView(NamedTuple):
    """The part of a generated map that is in view."""

    view: MapView
    stop_indexes: list[int]  # for each landmark, the stop that it stands for


class WorldMap(NamedTuple):
    """The known part of a map of positioned places."""

    view: MapView
    place_ids: list[str]  # for each landmark, the place that it stands for


def floor_map(run: Run, chart: FloorMap) -> FloorMapView:
    """Lay out as many floors as fit, beginning with the party's own unless the top is already in view."""
    top_floor = chart.stops[-1].floor
    floor_count = min(top_floor, _MAX_FLOORS)
    first_floor = max(1, min(run.story.current_floor, top_floor - floor_count + 1))
    floors_in_view = range(first_floor, first_floor + floor_count)
    stop_indexes = [index for index, stop in enumerate(chart.stops) if stop.floor in floors_in_view]
    reachable = _reachable_stops(chart)

    landmarks = []
    for index in stop_indexes:
        stop = chart.stops[index]
        place = run.world.places[stop.place]
        landmark = Landmark(
            name=place.name if place.sign else tr(_ICON_NAMES[place.icon]),
            art=_sign_art(place),
            x=(stop.floor - first_floor + 0.5) / floor_count,  # the middle of its floor's column
            y=stop.across,
            # Stops are in order of floor, so those in view are consecutive.
            roads=tuple(onward - stop_indexes[0] for onward in stop.next if onward <= stop_indexes[-1]),
            state=_stop_state(chart, index, reachable),
        )
        landmarks.append(landmark)
    return FloorMapView(MapView(tuple(landmarks), floor_count=floor_count), stop_indexes)


def _reachable_stops(chart: FloorMap) -> set[int]:
    """Return the stops that the party can still come to. One pass will do, as roads only lead to later stops."""
    reachable = set(chart.next_stops)
    for index, stop in enumerate(chart.stops):
        if index in reachable:
            reachable.update(stop.next)
    return reachable


def _stop_state(chart: FloorMap, index: int, reachable: set[int]) -> LandmarkState:
    """Return how a stop of a generated map is drawn. It is "passed" if the party can no longer come to it."""
    if index in chart.trail:
        return "here" if index == chart.trail[-1] else "been"
    return "ahead" if index in reachable else "passed"


def world_map(run: Run, destinations: tuple[str, ...]) -> WorldMap:
    """Lay out the places that roads join to where the party is. One whose own `if` is false is hidden until visited."""
    place_ids = _connected_places(run, destinations)
    landmarks = tuple(_place_landmark(run, place_id, place_ids) for place_id in place_ids)
    return WorldMap(MapView(landmarks), place_ids)


def _connected_places(run: Run, destinations: tuple[str, ...]) -> list[str]:
    """Search outwards from the party and its destinations, nearest first, until the map is full."""
    is_party_on_map = run.place_id and run.place.position
    starts = (run.place.id, *destinations) if is_party_on_map else destinations
    found = list(dict.fromkeys(starts))
    for place_id in found:  # the list grows as it is walked
        for neighbour in (*_known_roads_from(run, place_id), *_visited_places_leading_to(run, place_id)):
            if neighbour not in found and len(found) < _MAX_LANDMARKS:
                found.append(neighbour)
    return found


def _known_roads_from(run: Run, place_id: str) -> list[str]:
    """Return the positioned places that one leads to, if they have been visited or their `if` holds."""
    places = run.world.places
    known = [
        onward
        for onward in places[place_id].roads
        if onward in run.story.visits or run.condition_holds(places[onward].condition)
    ]
    return [onward for onward in known if places[onward].position]


def _visited_places_leading_to(run: Run, place_id: str) -> list[str]:
    places = run.world.places
    # A save may remember a place that has since been taken out of the pack.
    visited = [places[other] for other in run.story.visits if other in places]
    return [place.id for place in visited if place.position and place_id in place.roads]


def _place_landmark(run: Run, place_id: str, ids_on_map: list[str]) -> Landmark:
    """Return the landmark for a place, whose roads are indexes into `ids_on_map`."""
    place = run.world.places[place_id]
    x_percent, y_percent = place.position or (0, 0)
    has_nothing_left = is_used_up(run, place) and not place.town
    onward_ids = [onward for onward in _known_roads_from(run, place_id) if onward in ids_on_map]
    closed_ids = [onward for onward in onward_ids if not run.condition_holds(place.only_if.get(onward))]
    return Landmark(
        name=place.name,
        art="icon:road" if has_nothing_left else _sign_art(place),
        x=x_percent / 100,
        y=y_percent / 100,
        roads=tuple(ids_on_map.index(onward) for onward in onward_ids),
        state=_place_state(run, place_id),
        closed_roads=tuple(ids_on_map.index(onward) for onward in closed_ids),
    )


def _place_state(run: Run, place_id: str) -> LandmarkState:
    if place_id == run.place_id:
        return "here"
    return "been" if place_id in run.story.done else "ahead"


def _sign_art(place: Place) -> str:
    return place.sign or f"icon:{place.icon}"
