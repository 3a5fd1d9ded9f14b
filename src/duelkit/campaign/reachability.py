"""Works out which places, scripts and endings a story can reach, without playing it.

The story is treated as a graph, which is searched from its start. An edge may have a condition. The search assumes that
a condition can come out either way unless it can prove otherwise, so it may miss that something is out of reach, but
it never wrongly says so. Its proofs use two facts: the values that each variable can be given, and that the party has
none of a thing that nothing gives.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import product
from math import prod
from types import SimpleNamespace
from typing import NamedTuple

from duelkit.campaign.places import GeneratedMap, Place
from duelkit.campaign.story.steps import SceneScript, Step
from duelkit.campaign.world import World
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.formulas import CompiledFormula

_MAX_COMBINATIONS = 256  # of variables' values, that one formula is tried with


class _Stage(Enum):
    """What is happening at a node of the graph."""

    START = auto()
    SETTING_OUT = auto()  # the opening scene is over
    ROAD_OFFERED = auto()  # a place is listed as a road, but its own condition has yet to be read
    SPOT_OFFERED = auto()  # the same, for a spot of a town or a stop on a map
    MOVED = auto()  # the party has gone to a place for good, and not on a visit
    ARRIVED = auto()
    FIGHTING = auto()
    LEAVING = auto()
    BEFORE_STEP = auto()  # a script has come to a step, whose `[if]` has yet to be read
    IN_STEP = auto()
    ENDING = auto()


class _Node(NamedTuple):
    """A moment that a run may come to, such as arriving at a certain place."""

    stage: _Stage
    id: str = ""  # of a place, a script or an ending
    step: int = 0


class _Edge(NamedTuple):
    """A way to a node. If it has a condition, it is open only if that can come out as `wanted`."""

    target: _Node
    condition: CompiledFormula | None = None
    wanted: bool = True


def variables_in(formula: CompiledFormula) -> set[str]:
    """Return the names that a formula reads, with `story.trust` counted as `trust`."""
    return {name.removeprefix("story.") for name in formula.names}


class Reachability:
    """The ids of the `places`, `scripts` and `endings` that can be reached.

    `traps` are the places that the party can move to, and from which no end can be reached. `gained_in_battle` names
    the things that the party may get in battle, beside those that the campaign gives.
    """

    def __init__(self, world: World, gained_in_battle: Iterable[str] = ()) -> None:
        self._world = world
        # Each node that can be reached, with the nodes that lead straight to it.
        self._sources = _search(world, _PossibleValues(world, gained_in_battle))
        self.places = set(self._reached(_Stage.ARRIVED))
        self.endings = set(self._reached(_Stage.ENDING))
        self.scripts = set(self._reached(_Stage.BEFORE_STEP))
        self.traps = self._find_traps()

    def _reached(self, stage: _Stage) -> list[str]:
        """Return the ids of the places, scripts or endings that a run can come to at this stage."""
        return [node.id for node in self._sources if node.stage is stage]

    def _find_traps(self) -> list[str]:
        """Search backwards from every end of the story, and return the places that this does not come to."""
        frontier = self._final_nodes()
        leading_out = set(frontier)
        while frontier:
            node = frontier.pop()
            for source in self._sources[node]:
                # An end that only a defeat leads to is no way out.
                is_defeat = source.stage is _Stage.FIGHTING and node.id.endswith(".lost")
                if source not in leading_out and not is_defeat:
                    leading_out.add(source)
                    frontier.append(source)
        moved_to = self._reached(_Stage.MOVED)
        return [place_id for place_id in moved_to if _Node(_Stage.MOVED, place_id) not in leading_out]

    def _final_nodes(self) -> list[_Node]:
        """Return the reached nodes that end a run: the endings, and the leaving of a place with no way on."""
        nodes = [_Node(_Stage.ENDING, ending) for ending in self.endings]
        for place_id in self._reached(_Stage.MOVED):
            place = self._world.places[place_id]
            leaving = _Node(_Stage.LEAVING, place_id)
            if leaving in self._sources and not (place.roads or place.town):
                nodes.append(leaving)
        return nodes


class _PossibleValues:
    """What the variables may hold, going by the assignments that the search has reached so far."""

    def __init__(self, world: World, gained_in_battle: Iterable[str]) -> None:
        # None stands for any value at all.
        self._values: dict[str, set[float] | None] = {
            name: {variable.start} for name, variable in world.rules.book.variables.items()
        }
        # A stand-in for the run that knows only which things the party cannot have. Reading anything else fails.
        never_owned = dict.fromkeys(world.inventory_things.keys() - world.obtainable - set(gained_in_battle), 0)
        party = SimpleNamespace(count=never_owned.__getitem__, inventory=never_owned)
        self._run = SimpleNamespace(party=party)

    def can_be(self, condition: CompiledFormula, wanted: bool) -> bool:
        """Whether a condition may come out as wanted, for all that is known."""
        results = self._results(condition)
        return results is None or any(bool(result) == wanted for result in results)

    def assign(self, variable: str, formula: CompiledFormula) -> bool:
        """Allow for an assignment, and return whether that adds to the variable's possible values.

        A formula that reads any name may give anything, since it could be run again and again, as `x += 1` could.
        """
        old_values = self._values[variable]
        results = None if formula.names else self._results(formula)
        new_values = None if old_values is None or results is None else old_values | results
        self._values[variable] = new_values
        return new_values != old_values

    def _results(self, formula: CompiledFormula) -> set[float] | None:
        """Return every result that a formula can have, or None if it could be anything."""
        known = {}
        for name in variables_in(formula):
            if values := self._values.get(name):
                known[name] = values
        if prod(len(values) for values in known.values()) > _MAX_COMBINATIONS:
            return None
        results = set()
        for combination in product(*known.values()):
            context = SimpleNamespace(variables=dict(zip(known, combination, strict=True)), run=self._run)
            try:
                results.add(formula.run(context))
            except (AttributeError, KeyError, RuleError):  # it went on to read something that is not known
                return None
        return results


def _search(world: World, values: _PossibleValues) -> dict[_Node, list[_Node]]:
    """Return each node that can be reached, with the nodes that lead straight to it."""
    graph = _StoryGraph(world)
    start = _Node(_Stage.START)
    sources: dict[_Node, list[_Node]] = {start: []}
    pending = [(start, edge) for edge in graph.edges_from(start)]
    # A closed edge is put aside under each variable that it reads, and is tried again if that gains a value.
    closed: dict[str, list[tuple[_Node, _Edge]]] = defaultdict(list)
    while pending:
        source, edge = pending.pop()
        node = edge.target
        if edge.condition is not None and not values.can_be(edge.condition, edge.wanted):
            for variable in variables_in(edge.condition):
                closed[variable].append((source, edge))
        elif node in sources:
            sources[node].append(source)
        else:
            sources[node] = [source]
            step = graph.assignment_at(node)
            if step and step.amount and values.assign(step.what, step.amount):
                pending += closed.pop(step.what, [])
            pending += [(node, onward) for onward in graph.edges_from(node)]
    return sources


class _StoryGraph:
    """The edges of a story's graph. They follow the order of play in `systems/travel.py` and in the interpreter."""

    def __init__(self, world: World) -> None:
        self._world = world

    def assignment_at(self, node: _Node) -> Step | None:
        """Return the `~ set` step that is carried out at a node, if it is such a node."""
        if node.stage is not _Stage.IN_STEP:
            return None
        step = self._world.scripts[node.id].steps[node.step]
        return step if step.verb == "set" else None

    def edges_from(self, node: _Node) -> Iterator[_Edge]:
        """Yield every way on from a node, whether or not its condition can hold."""
        world = self._world
        match node.stage:
            case _Stage.START:
                yield _via_script(world.script_at("campaign", "scene"), otherwise=_Node(_Stage.SETTING_OUT))
            case _Stage.SETTING_OUT:
                yield from self._edges_on_setting_out()
            case _Stage.ROAD_OFFERED:
                yield _Edge(_Node(_Stage.MOVED, node.id), self._compiled(world.places[node.id].condition))
            case _Stage.SPOT_OFFERED:
                yield _Edge(_Node(_Stage.ARRIVED, node.id), self._compiled(world.places[node.id].condition))
            case _Stage.MOVED:
                yield _Edge(_Node(_Stage.ARRIVED, node.id))
            case _Stage.ARRIVED:
                scene = world.script_at("encounters", node.id, "scene")
                yield _via_script(scene, otherwise=_Node(_Stage.FIGHTING, node.id))
            case _Stage.FIGHTING:
                yield from self._edges_from_fight(world.places[node.id])
            case _Stage.LEAVING:
                yield from self._edges_on_leaving(world.places[node.id])
            case _Stage.BEFORE_STEP:
                yield from _edges_before_step(world.scripts[node.id], node.step)
            case _Stage.IN_STEP:
                yield from self._edges_from_step(world.scripts[node.id], node.step)

    def _compiled(self, condition: str | None) -> CompiledFormula | None:
        """Return the compiled form of a condition, if there is one."""
        return None if condition is None else self._world.formulas[condition]

    def _edges_on_setting_out(self) -> Iterator[_Edge]:
        """Yield the edges to the places that need no road: the first ones, the endless ones and the retired ones."""
        campaign = self._world.campaign
        if campaign.endless:
            for place_id in campaign.endless.encounters:
                yield _Edge(_Node(_Stage.ARRIVED, place_id))
        for place_id, encounter in self._world.encounters.items():
            if encounter.retired:  # no road leads to it, but an old save may be there
                yield _Edge(_Node(_Stage.MOVED, place_id))
        for place_id in campaign.start:
            yield _Edge(_Node(_Stage.ROAD_OFFERED, place_id), self._compiled(campaign.only_if.get(place_id)))

    def _edges_from_fight(self, place: Place) -> Iterator[_Edge]:
        """Yield the edges to what follows a win at a place, and to any scene that follows a defeat there."""
        won_scene = self._world.script_at("encounters", place.id, "won")
        yield _via_script(won_scene, otherwise=_Node(_Stage.LEAVING, place.id))
        lost_scene = self._world.script_on_defeat(place.id)
        if place.fight and lost_scene:
            yield _Edge(_before_step(lost_scene, 0))

    def _edges_on_leaving(self, place: Place) -> Iterator[_Edge]:
        """Yield the edges to a finished place's roads, spots, stops and rewards."""
        for road in place.roads:
            yield _Edge(_Node(_Stage.ROAD_OFFERED, road), self._compiled(place.only_if.get(road)))
        if place.town:
            for spot in place.town.spots:
                yield _Edge(_Node(_Stage.SPOT_OFFERED, spot), self._compiled(place.only_if.get(spot)))
        if place.generated_map:
            for stop in self._possible_stops(place.generated_map):
                yield _Edge(_Node(_Stage.SPOT_OFFERED, stop))
        own_rewards = place.gifts.rewards
        yield from self._edges_to_rewards(self._world.campaign.rewards if own_rewards is None else own_rewards)

    def _possible_stops(self, recipe: GeneratedMap) -> list[str]:
        """Return the ids of all the places that could be drawn for a generated map."""
        stops = []
        for floor in recipe.floors:
            for label in floor:
                stops += self._world.places_by_label[label]
        return list(dict.fromkeys(stops))

    def _edges_to_rewards(self, reward_ids: Iterable[str]) -> Iterator[_Edge]:
        for reward_id in reward_ids:
            if script := self._world.script_at("rewards", reward_id, "scene"):
                yield _Edge(_before_step(script, 0), self._compiled(self._world.rewards[reward_id].when))

    def _edges_from_step(self, script: SceneScript, index: int) -> Iterator[_Edge]:
        """Yield the edges to everything that can come straight after one step of a script."""
        step = script.steps[index]
        next_step = _before_step(script, index + 1)
        jump_target = _before_step(script, step.jump or 0)
        match step.verb:
            case "unless":
                yield _Edge(next_step, step.amount, wanted=True)
                yield _Edge(jump_target, step.amount, wanted=False)
            case "ask":
                for answer_index in step.answer_indexes:
                    yield _Edge(_before_step(script, answer_index))
                if all(_may_be_unavailable(script.steps[answer_index]) for answer_index in step.answer_indexes):
                    yield _Edge(jump_target)
            case "jump":
                yield _Edge(jump_target)
            case "go":
                yield _Edge(_Node(_Stage.MOVED, step.what))
            case "end":
                yield _Edge(_Node(_Stage.ENDING, step.what))
            case "retry" | "back":
                pass  # these lead only to where the party has been already
            case _:
                yield from self._detours_from(step)
                yield _Edge(next_step)

    def _detours_from(self, step: Step) -> Iterator[_Edge]:
        """Yield the edges to whatever a step plays before its own script goes on."""
        if step.verb in ("fight", "visit"):
            yield _Edge(_Node(_Stage.ARRIVED, step.what))
        elif step.verb == "offer":
            yield from self._edges_to_rewards(step.reward_ids)
        elif step.verb == "play":
            shared_scene = self._world.script_at("scenes", step.what, "script")
            if shared_scene:
                yield _Edge(_before_step(shared_scene, 0))


def _before_step(script: SceneScript, index: int) -> _Node:
    return _Node(_Stage.BEFORE_STEP, script.id, index)


def _via_script(script: SceneScript | None, otherwise: _Node) -> _Edge:
    """Return an edge to the start of a script or, if there is no script, straight to what would follow it."""
    return _Edge(_before_step(script, 0) if script else otherwise)


def _may_be_unavailable(answer: Step) -> bool:
    """Whether an answer has a condition or a price, or comes only once."""
    return answer.when is not None or answer.once or bool(answer.what)


def _edges_before_step(script: SceneScript, index: int) -> Iterator[_Edge]:
    """Yield the edges that play a step and that pass over it or, past the last step, the edge out of the script."""
    if index >= len(script.steps):
        if (following := _node_after(script)) is not None:
            yield _Edge(following)
        return
    step = script.steps[index]
    yield _Edge(_Node(_Stage.IN_STEP, script.id, index), step.when)
    if step.verb == "answer":
        return  # one that is not shown leads nowhere
    if step.once:
        yield _Edge(_before_step(script, index + 1))
    elif step.when:
        yield _Edge(_before_step(script, index + 1), step.when, wanted=False)


def _node_after(script: SceneScript) -> _Node | None:
    """Return where play goes when a script runs out, or None if it only goes back to whatever played the script."""
    match script.path:
        case ("campaign", "scene"):
            return _Node(_Stage.SETTING_OUT)
        case ("encounters", str(place_id), "scene"):
            return _Node(_Stage.FIGHTING, place_id)
        case ("encounters", str(place_id), _):
            return _Node(_Stage.LEAVING, place_id)
    return None
