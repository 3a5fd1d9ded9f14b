"""What a story can come to, worked out without playing it.

A condition is taken to hold, unless it is false for every value that its variables can be given, and with none of the
things that nothing gives.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from types import SimpleNamespace

from duelkit.campaign.story.compiler import SceneScript, Step
from duelkit.campaign.world import World
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.formulas import Compiled

Node = tuple[str, str, int]  # a kind or a script's id; a place or an ending; a step
Edge = tuple[Node, Compiled | None, bool]  # open if the condition can come out so
START: Node = ("start", "", 0)
_MOST_CASES = 256


def variables_in(formula: Compiled) -> set[str]:
    return {name.removeprefix("story.") for name in formula.names}


class Reach:
    """`places` and `endings` can be reached. `traps` are places from which no end can be."""

    def __init__(self, world: World, gained_in_battle: Iterable[str] = ()) -> None:
        self.world = world
        self._values: dict[str, set[float] | None] = {n: {v.start} for n, v in world.rules.book.variables.items()}
        lacking = dict.fromkeys(world.carried.keys() - set(world.obtainable) - set(gained_in_battle), 0)
        self._empty_handed = SimpleNamespace(party=SimpleNamespace(count=lacking.__getitem__, inventory=lacking))
        self._waiting: dict[str, list[tuple[Node, Edge]]] = defaultdict(list)
        self._sources: dict[Node, list[Node]] = {START: []}
        self._open: list[tuple[Node, Edge]] = [(START, edge) for edge in self._edges(START)]
        while self._open:
            self._try(*self._open.pop())
        nodes = self._sources
        self.places = {name for kind, name, _ in nodes if kind == "at"}
        self.endings = {name for kind, name, _ in nodes if kind == "ending"}
        self.scripts = {kind for kind, _, _ in nodes if kind in world.scripts}
        self.traps = self._traps()

    def _try(self, source: Node, edge: Edge) -> None:
        node, condition, wanted = edge
        if condition is not None and not self._may_be(condition, wanted):
            for name in variables_in(condition):
                self._waiting[name].append((source, edge))
        elif node in self._sources:
            self._sources[node].append(source)
        else:
            self._sources[node] = [source]
            self._open += [(node, onward) for onward in self._edges(node)]

    def _results(self, formula: Compiled) -> set[float] | None:
        """None if it could be anything."""
        names = [name for name in variables_in(formula) if self._values.get(name)]
        cases = [self._values[name] or () for name in names]
        if prod(map(len, cases)) > _MOST_CASES:
            return None
        try:
            return {
                formula.run(SimpleNamespace(variables=dict(zip(names, c, strict=True)), run=self._empty_handed))
                for c in product(*cases)
            }
        except (AttributeError, KeyError, RuleError):  # it went on to read something else
            return None

    def _may_be(self, condition: Compiled, wanted: bool) -> bool:
        return (results := self._results(condition)) is None or wanted in map(bool, results)

    def _assign(self, step: Step) -> None:
        assert step.amount is not None
        before, results = self._values[step.what], None if step.amount.names else self._results(step.amount)
        self._values[step.what] = None if before is None or results is None else before | results
        if self._values[step.what] != before:
            self._open += self._waiting.pop(step.what, [])

    def _condition(self, source: str | None) -> Compiled | None:
        return None if source is None else self.world.formulas[source]

    def _through(self, path: tuple[str, ...], then: Node) -> Edge:
        script = self.world.script(*path)
        return ((script.id, "", 0) if script else then), None, True

    def _after(self, script: SceneScript) -> Node | None:
        table, name, key = (*script.path, "")[:3]
        if table == "encounters":
            return ("meet" if key == "scene" else "leave"), str(name), 0
        return ("onward", "", 0) if script.path == ("campaign", "scene") else None

    def _edges(self, node: Node) -> Iterator[Edge]:
        (kind, name, index), world = node, self.world
        if script := world.scripts.get(kind):
            yield from self._step_edges(script, index)
        elif node == START:
            yield self._through(("campaign", "scene"), ("onward", "", 0))
        elif kind == "onward":
            endless = world.campaign.endless
            yield from ((("at", place, 0), None, True) for place in (endless.encounters if endless else ()))
            yield from ((("moved", name, 0), None, True) for name, place in world.encounters.items() if place.retired)
            for first in world.campaign.start:
                yield ("road", first, 0), self._condition(world.campaign.only_if.get(first)), True
        elif kind in ("road", "spot"):
            yield ("moved" if kind == "road" else "at", name, 0), self._condition(world.encounters[name].when), True
        elif kind == "moved":
            yield ("at", name, 0), None, True
        elif kind == "at":
            yield self._through(("encounters", name, "scene"), ("meet", name, 0))
        elif kind == "meet":
            yield self._through(("encounters", name, "won"), ("leave", name, 0))
            if world.encounters[name].team and (script := world.script_on_defeat(world.encounters[name])):
                yield (script.id, "", 0), None, True
        elif kind == "leave":
            place = world.encounters[name]
            for way, names in (("road", place.next), ("spot", place.spots)):
                yield from (((way, to, 0), self._condition(place.only_if.get(to)), True) for to in names)
            stops = dict.fromkeys(to for floor in place.floors for label in floor for to in world.tagged[label])
            yield from ((("spot", to, 0), None, True) for to in stops)
            yield from self._reward_edges(world.campaign.rewards if place.rewards is None else place.rewards)

    def _reward_edges(self, rewards: tuple[str, ...]) -> Iterator[Edge]:
        for name in rewards:
            if script := self.world.script("rewards", name, "scene"):
                yield (script.id, "", 0), self._condition(self.world.rewards[name].when), True

    def _step_edges(self, script: SceneScript, index: int) -> Iterator[Edge]:
        """A step has two nodes: one at which its condition is read, and one below 0 at which it is done."""
        if index >= len(script.steps):
            yield from [(after, None, True)] if (after := self._after(script)) else []
            return
        step, following = script.steps[~index if index < 0 else index], (script.id, "", abs(index) + (index >= 0))
        if index >= 0:
            yield (script.id, "", ~index), step.when, True
            if step.verb != "answer" and (step.when or step.once):
                yield following, None if step.once else step.when, False
            return
        jump = (script.id, "", step.jump or 0)
        match step.verb:
            case "unless":
                yield from ((following, step.amount, True), (jump, step.amount, False))
            case "ask":
                yield from (((script.id, "", answer), None, True) for answer in step.more)
                answers = [script.steps[answer] for answer in step.more]
                yield from [(jump, None, True)] if all(a.when or a.once or a.what for a in answers) else []
            case "jump":
                yield jump, None, True
            case "go":
                yield ("moved", step.what, 0), None, True
            case "end":
                yield ("ending", step.what, 0), None, True
            case "retry" | "back":
                pass
            case verb:
                if verb == "set":
                    self._assign(step)
                elif verb in ("fight", "visit"):
                    yield ("at", step.what, 0), None, True
                elif verb == "play" and (called := self.world.script("scenes", step.what, "script")):
                    yield (called.id, "", 0), None, True
                elif verb == "offer":
                    yield from self._reward_edges(step.more)
                yield following, None, True

    def _traps(self) -> list[str]:
        """An end that only a defeat leads to is no way out."""
        places, nodes = self.world.encounters, self._sources
        moved = [name for kind, name, _ in nodes if kind == "moved"]
        last = [("leave", name, 0) for name in moved if not (places[name].next or places[name].spots)]
        leading_out = {node for node in nodes if node[0] == "ending"} | (nodes.keys() & set(last))
        frontier = list(leading_out)
        while frontier:
            node = frontier.pop()
            for source in nodes[node]:
                is_defeat = source[0] == "meet" and node[0].endswith(".lost")
                if source not in leading_out and not is_defeat:
                    leading_out.add(source)
                    frontier.append(source)
        return [name for name in moved if ("moved", name, 0) not in leading_out]
