"""Generated maps: drawing one from the run's dice, and moving along it.

A map is a stack of floors, each a row of stops, with roads from each floor to the next. No two roads cross, and every
stop has a way in and a way on.
"""

from collections import Counter
from typing import NamedTuple

from duelkit.campaign.definitions import Floor
from duelkit.campaign.places import GeneratedMap
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import FloorMap, MapStop
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import sum_in_order

_WEIGHT_STEPS = 1000  # how finely a weighted draw is made
_FORK_PERCENT = 75  # how often the next road is made to share a stop with the last, where it can
_MAX_SLANT = 1.01  # how far sideways a road should run, in lanes of the narrower floor; a little over 1, for rounding


class _Road(NamedTuple):
    """A road between two floors, by the lane of the stop at each end."""

    lower_lane: int
    upper_lane: int


def generate_map(run: RunState, place_id: str, recipe: GeneratedMap) -> FloorMap:
    """Draw the stops of every floor, and then the roads between them."""
    times_placed: Counter[str] = Counter()
    rows = []
    for number in range(1, len(recipe.floors) + 1):
        row = _draw_row(run, recipe, number, times_placed)
        if not row:
            raise RuleError(f"encounters.{place_id}.floors: no place is open for floor {number}")
        rows.append(row)
    return FloorMap(place=place_id, stops=_connect_rows(run.dice, rows))


def _draw_row(run: RunState, recipe: GeneratedMap, number: int, times_placed: Counter[str]) -> list[str]:
    """Draw the places of one floor, and count them in `times_placed`. Floors are numbered from 1."""
    weights = recipe.floors[number - 1]
    candidates = {label: _open_places(run, label, number) for label in weights}
    row = []
    for _ in range(_draw_row_width(run.dice, recipe.lanes, candidates)):
        place_id = _draw_place(run, weights, candidates, times_placed)
        if place_id is None:
            break
        row.append(place_id)
        times_placed[place_id] += 1
    return row


def _open_places(run: RunState, label: str, floor: int) -> list[str]:
    """Return the places with this id or tag whose condition holds on this floor."""
    place_ids = run.world.places_by_label[label]
    return [
        place_id for place_id in place_ids if run.condition_holds(run.world.places[place_id].condition, floor=floor)
    ]


def _draw_row_width(dice: Dice, lanes: int, candidates: dict[str, list[str]]) -> int:
    """Draw how many stops a floor has: one for each lane, or one fewer if that still leaves a choice.

    A floor that can only be one place, such as a boss, has one stop.
    """
    distinct_places = set[str]().union(*candidates.values())
    if len(distinct_places) == 1:
        return 1
    min_width = lanes - 1 if lanes > 2 else lanes
    return dice.pick("map", range(min_width, lanes + 1))


def _draw_place(
    run: RunState, weights: Floor, candidates: dict[str, list[str]], times_placed: Counter[str]
) -> str | None:
    """Draw a label by weight, and then one of its least used places. Return None if no place is left."""

    def is_available(place_id: str) -> bool:
        has_come_up = times_placed[place_id] > 0 or place_id in run.story.done
        return not (run.world.places[place_id].once and has_come_up)

    available = {label: list(filter(is_available, place_ids)) for label, place_ids in candidates.items()}
    available_weights = {label: weight for label, weight in weights.items() if available[label]}
    if not available_weights:
        return None
    place_ids = available[_draw_label(run.dice, available_weights)]
    min_times = min(times_placed[place_id] for place_id in place_ids)
    return run.dice.pick("map", [place_id for place_id in place_ids if times_placed[place_id] == min_times])


def _draw_label(dice: Dice, weights: dict[str, float]) -> str:
    """Draw a label in proportion to its weight."""
    remaining = dice.pick("map", range(_WEIGHT_STEPS)) / _WEIGHT_STEPS * sum_in_order(weights.values())
    for label, weight in weights.items():
        remaining -= weight
        if remaining < 0:
            return label
    return list(weights)[-1]


def _connect_rows(dice: Dice, rows: list[list[str]]) -> tuple[MapStop, ...]:
    """Turn the rows of places into one list of stops, floor by floor, with roads drawn between the floors."""
    stops: list[MapStop] = []
    for index, row in enumerate(rows):
        is_last_floor = index == len(rows) - 1
        roads = [] if is_last_floor else _draw_roads(dice, len(row), len(rows[index + 1]))
        next_floor_start = len(stops) + len(row)
        for lane, place_id in enumerate(row):
            next_stops = tuple(next_floor_start + road.upper_lane for road in roads if road.lower_lane == lane)
            across = round(_lane_centre(lane, len(row)), 3)
            stops.append(MapStop(place_id, floor=index + 1, across=across, next=next_stops))
    return tuple(stops)


def _lane_centre(lane: int, width: int) -> float:
    """Return where a lane lies across a floor of this many stops, from 0 to 1."""
    return (lane + 0.5) / width


def _draw_roads(dice: Dice, lower_width: int, upper_width: int) -> list[_Road]:
    """Draw the roads between two floors, from one edge of the map to the other.

    Each road moves one end of the previous road, or both, on by one lane. So no stop is missed, and no roads cross.
    """
    roads = [_Road(0, 0)]
    final_road = _Road(lower_width - 1, upper_width - 1)
    while roads[-1] != final_road:
        roads.append(_draw_next_road(dice, roads[-1], lower_width, upper_width))
    return roads


def _draw_next_road(dice: Dice, previous: _Road, lower_width: int, upper_width: int) -> _Road:
    """Draw the road beside `previous`, preferring one that runs fairly straight and that makes a fork."""

    def fits(road: _Road) -> bool:
        return road.lower_lane < lower_width and road.upper_lane < upper_width

    def is_straight(road: _Road) -> bool:
        slant = abs(_lane_centre(road.lower_lane, lower_width) - _lane_centre(road.upper_lane, upper_width))
        return slant <= _MAX_SLANT / min(lower_width, upper_width)

    lower, upper = previous
    parallel = _Road(lower + 1, upper + 1)  # it shares no stop with the previous road, so it gives nobody a choice
    possible = [road for road in (_Road(lower + 1, upper), _Road(lower, upper + 1), parallel) if fits(road)]
    straight = [road for road in possible if is_straight(road)]
    forks = [road for road in straight if road != parallel]
    if forks and dice.chance("map", _FORK_PERCENT):
        return dice.pick("map", forks)
    return dice.pick("map", straight or possible)


def return_to_map(run: RunState, task: Task) -> None:
    """Ask for the next stop on the map or, after its last floor, put the map away."""
    chart = run.story.chart
    assert chart is not None
    run.place_id = chart.place
    run.story.backdrop = ""
    run.story.tune = run.place.tune
    if chart.next_stops:
        run.push(Task("route"))
    else:
        run.story.chart = None


def go_to_stop(run: RunState, task: Task, choice: Choice) -> None:
    """Enter the chosen stop, and then come back to the map."""
    chart = run.story.chart
    assert chart is not None
    place_id = chart.stops[choice.who].place
    run.story.chart = chart.model_copy(update={"trail": (*chart.trail, choice.who)})
    run.story.bought.pop(place_id, None)  # each stop is a shop of its own, with a full stock
    run.push(Task("enter", place_id), Task("floor"))
