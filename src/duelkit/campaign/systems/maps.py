"""A branching map, drawn from the seed. No two roads cross, and every stop has a way in and a way on."""

from collections import Counter

from duelkit.campaign.definitions import Encounter
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Chart, Stop
from duelkit.campaign.tasks import Task
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.numbers import total

_SHARES = 1000
_FORKS = 75  # percent


def _weighted(dice: Dice, weights: dict[str, float]) -> str:
    left = dice.pick("map", range(_SHARES)) / _SHARES * total(weights.values())
    for label, weight in weights.items():
        if (left := left - weight) < 0:
            return label
    return label


def _floor(run: RunState, place: Encounter, number: int, used: Counter[str]) -> list[str]:
    places, weights, row = run.world.encounters, place.floors[number - 1], list[str]()
    fits = {
        label: [name for name in run.world.tagged[label] if run.holds(places[name].when, floor=number)]
        for label in weights
    }
    is_single = len({name for names in fits.values() for name in names}) == 1
    for _ in range(
        1 if is_single else run.dice.pick("map", range(min(place.lanes, max(2, place.lanes - 1)), place.lanes + 1))
    ):
        left = {
            label: [name for name in names if not (places[name].once and (used[name] or name in run.story.done))]
            for label, names in fits.items()
        }
        if not (open_labels := {label: weights[label] for label, names in left.items() if names}):
            break
        names = left[_weighted(run.dice, open_labels)]
        fewest = min(used[name] for name in names)
        row.append(run.dice.pick("map", [name for name in names if used[name] == fewest]))
        used[row[-1]] += 1
    if not row:
        raise RuleError(f"encounters.{place.id}.floors: no place is open for floor {number}")
    return row


def _roads(dice: Dice, below: int, above: int) -> list[tuple[int, int]]:
    """A staircase from the first pair to the last, which keeps near to the diagonal."""
    roads = [(0, 0)]
    while (last := roads[-1]) != (below - 1, above - 1):
        steps = [
            (last[0] + a, last[1] + b)
            for a, b in ((1, 0), (0, 1), (1, 1))
            if last[0] + a < below and last[1] + b < above
        ]
        near = [(a, b) for a, b in steps if abs((a + 0.5) / below - (b + 0.5) / above) <= 1.01 / min(below, above)]
        forks = [step for step in near if sum(step) == sum(last) + 1]  # a step on both floors gives nobody a choice
        roads.append(dice.pick("map", forks if forks and dice.chance("map", _FORKS) else near or steps))
    return roads


def generated(run: RunState, place: Encounter) -> Chart:
    used = Counter[str]()
    rows = [_floor(run, place, number, used) for number in range(1, len(place.floors) + 1)]
    stops: list[Stop] = []
    for number, (row, above) in enumerate(zip(rows, [*rows[1:], []], strict=True), start=1):
        roads, first_above = _roads(run.dice, len(row), len(above)) if above else [], len(stops) + len(row)
        for lane, name in enumerate(row):
            onward = tuple(first_above + b for a, b in roads if a == lane)
            stops.append(Stop(name, number, round((lane + 0.5) / len(row), 3), onward))
    return Chart(place=place.id, stops=tuple(stops))


def climb(run: RunState, task: Task) -> None:
    """Back on the map, which ends with its last floor."""
    chart = run.story.chart
    assert chart is not None
    run.at, run.story.backdrop, run.story.tune = chart.place, "", run.world.encounters[chart.place].tune or ""
    if chart.ahead:
        run.next(Task("route"))
    else:
        run.story.chart = None


def travel(run: RunState, index: int) -> None:
    chart = run.story.chart
    assert chart is not None
    run.story.chart = chart.model_copy(update={"trail": (*chart.trail, index)})
    run.story.bought.pop(chart.stops[index].place, None)  # each stop is a shop of its own
    run.next(Task("enter", chart.stops[index].place), Task("floor"))
