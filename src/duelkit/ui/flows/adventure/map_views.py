"""The maps that a party travels on, as they are to be shown."""

from duelkit.campaign.run import Run
from duelkit.campaign.state.story_state import Chart
from duelkit.support.language import later, tr
from duelkit.ui.shell.screens import Landmark, LandmarkState, MapView

SIGNS = {
    "fight": later("Fight"),
    "elite": later("Elite"),
    "boss": later("Boss"),
    "event": later("Event"),
    "shop": later("Shop"),
    "rest": later("Rest"),
    "treasure": later("Treasure"),
    "town": later("Town"),
}
MOST_FLOORS, MOST_LANDMARKS = 15, 60  # on one screen


def of_floors(run: Run, chart: Chart) -> tuple[MapView, list[int]]:
    """Also gives the stop that each landmark stands for."""
    floors, reachable = chart.stops[-1].floor, set(chart.ahead)
    for index, stop in enumerate(chart.stops):
        reachable.update(stop.next if index in reachable else ())
    first = max(1, min(len(chart.trail), floors - MOST_FLOORS + 1))
    shown = [index for index, stop in enumerate(chart.stops) if first <= stop.floor < first + MOST_FLOORS]
    landmarks, span = [], min(floors, MOST_FLOORS)
    for index in shown:
        stop = chart.stops[index]
        place = run.world.encounters[stop.place]
        state: LandmarkState = "been" if index in chart.trail else "ahead" if index in reachable else "passed"
        roads = tuple(onward - shown[0] for onward in stop.next if onward <= shown[-1])
        x, state = (stop.floor - first + 0.5) / span, "here" if chart.trail[-1:] == (index,) else state
        name = place.name if place.sign else tr(SIGNS[place.shown_as])
        landmarks.append(Landmark(name, place.sign or f"icon:{place.shown_as}", x, stop.across, roads, state))
    return MapView(tuple(landmarks), span), shown


def of_places(run: Run, ways: tuple[str, ...]) -> tuple[MapView, list[str]]:
    """Those that are joined to where the party is, but for any whose own `if` is false."""
    places, visits = run.world.encounters, run.story.visits
    names = list(dict.fromkeys([*([run.at] if run.at and run.encounter.position else []), *ways]))

    def roads(name: str) -> list[str]:
        place = places[name]
        known = (to for to in place.next if to in visits or run.holds(places[to].when))
        return [to for to in known if places[to].position]

    for name in names:
        behind = [
            other for other in visits if other in places and places[other].position and name in places[other].next
        ]
        new = [other for other in dict.fromkeys([*roads(name), *behind]) if other not in names]
        names += new[: max(0, MOST_LANDMARKS - len(names))]
    landmarks = []
    for name in names:
        place = places[name]
        x, y = place.position or (0, 0)
        state: LandmarkState = "here" if name == run.at else "been" if name in run.story.done else "ahead"
        is_spent = place.once and name in run.story.done and not place.spots
        sign = "icon:road" if is_spent else place.sign or f"icon:{place.shown_as}"
        onward = tuple(names.index(to) for to in roads(name) if to in names)
        closed = tuple(to for to in onward if not run.holds(place.only_if.get(names[to])))
        landmarks.append(Landmark(place.name, sign, x / 100, y / 100, onward, state, closed))
    return MapView(tuple(landmarks)), names
