"""Turns raw tables into definitions. A faulty key is reported and set aside, so that the rest is still checked."""

import copy
from inspect import get_annotations
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, ValidationError

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.base.schema import EMPTY, Definition, Named, Number, Table, check_id, explain
from duelkit.engine.definitions.content import WithFields
from duelkit.packs.pack import Plugin
from duelkit.packs.read.key_paths import holds

D = TypeVar("D", bound=Definition)
_MOST_REPAIRS = 8


class _Chart(Definition):
    chart: Table[Table[Annotated[Number, Field(ge=0)]]] = EMPTY


def _set_aside(data: dict[str, Any], path: KeyPath) -> None:
    """Remove the innermost key that holds a fault. A faulty effect leaves a blank, so the others keep their places."""
    trail: list[tuple[Any, Any]] = []
    value: Any = data
    for key in path:
        if holds(value, key):
            trail.append((value, key))
            value = value[key]
    while trail:
        holder, key = trail.pop()
        if isinstance(holder, dict):
            del holder[key]
            return
        if any(outer in ("effects", "on_miss") for _, outer in trail) and (
            isinstance(holder[key], dict) or trail[-1][1] == "effects"
        ):
            holder[key] = {"do": []}
            return


def _checker(kind: type[D]) -> type[D]:
    """A subclass that only binds a name is checked as its parent, since each class's checker is slow to build."""
    decorators, parent = kind.__pydantic_decorators__, kind.__bases__[0]
    own = vars(kind).keys() & {"expand", *decorators.field_validators, *decorators.model_validators}
    is_bare = issubclass(parent, Named) and parent is not Named and not own and not get_annotations(kind)
    return cast(type[D], parent) if is_bare else kind


class TableReader:
    def __init__(self, tables: dict[str, dict[str, Any]], problems: list[Problem]) -> None:
        self.tables, self.problems = tables, problems
        self.plugin = Plugin()
        self.classes: dict[KeyPath, type[Definition]] = {}  # from the pack's own code, by table and id
        self.read_names: list[str] = []
        self.faulty: set[KeyPath] = set()

    def _validate(self, model: type[D], data: dict[str, Any], place: KeyPath) -> D | None:
        for attempt in range(_MOST_REPAIRS):
            try:
                return model.model_validate(data)
            except ValidationError as error:
                found = explain(error)
            if attempt == 0:
                self.problems += [Problem(place + path, message) for path, message in found]
                self.faulty.add(place)
                data = copy.deepcopy(data)
            for path, _ in found:
                _set_aside(data, path)
        return None

    def one(self, table: str, model: type[D]) -> D:
        """A table that is a single definition, such as [rules]."""
        self.read_names.append(table)
        return self._validate(model, self.tables.get(table, {}), (table,)) or cast(D, model.model_construct())

    def chart(self) -> dict[str, dict[str, float]]:
        self.read_names.append("chart")
        return (self._validate(_Chart, {"chart": self.tables.get("chart", {})}, ()) or _Chart()).chart

    def _own_keys(self, kind: type[D], data: dict[str, Any]) -> dict[str, Any]:
        if not issubclass(kind, WithFields):
            return {}
        declared = self.tables.get("rules", {}).get(kind.declared_in)
        return {key: data[key] for key in kind.later_keys if key in data and holds(declared, key)}

    def many(self, table: str, model: type[D]) -> dict[str, D]:
        """A table of definitions by id, such as [units.goblin]."""
        self.read_names.append(table)
        found = {}
        for name, data in self.tables.get(table, {}).items():
            try:
                check_id(name)
                if not isinstance(data, dict) and (key := getattr(model, "short_key", "")):
                    data = {key: data}
                if not isinstance(data, dict):
                    raise ValueError(f"expected a table, written [{table}.{name}]")
            except ValueError as error:
                self.problems.append(Problem((table, name), str(error)))
                continue
            if "id" in data:
                self.problems.append(Problem((table, name, "id"), "the id is the table's own name; remove this key"))
            kind = self.classes.get((table, name)) or self.plugin.definition_class(table, name, data) or model
            assert issubclass(kind, model)
            own = self._own_keys(kind, data)
            keys = {key: value for key, value in data.items() if key not in own} | {"id": name}
            if (definition := self._validate(_checker(kind), keys, (table, name))) is not None:
                if definition.model_extra is not None:
                    definition.model_extra.update(own)
                object.__setattr__(definition, "__class__", kind)
                found[name] = definition
        return found
