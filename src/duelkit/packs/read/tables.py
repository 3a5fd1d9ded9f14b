"""Validates raw tables into definitions. A faulty key is reported and removed, so that the rest is still checked."""

import copy
from inspect import get_annotations
from typing import Annotated, NamedTuple, TypeVar, cast

from pydantic import Field, ValidationError

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.base.schema import EMPTY_TABLE, Definition, Named, Number, Table, check_id, explain_validation_error
from duelkit.engine.definitions.content import WithCustomFields
from duelkit.packs.pack import Plugin
from duelkit.packs.read.key_paths import RawTables, TomlTable, TomlValue, has_key

D = TypeVar("D", bound=Definition)
_MAX_VALIDATION_ATTEMPTS = 8
_EFFECT_LIST_KEYS = ("effects", "on_miss")


class _Chart(Definition):
    """The type chart: the damage multiplier by the attacking type, and then by the defending type."""

    chart: Table[Table[Annotated[Number, Field(ge=0)]]] = EMPTY_TABLE


class TableReader:
    """Builds definitions from raw tables, one table at a time, and adds every mistake to `problems`."""

    def __init__(self, tables: RawTables, problems: list[Problem]) -> None:
        self.tables = tables
        self.problems = problems
        self.plugin = Plugin()  # it may choose the class of any definition
        self.custom_classes: dict[KeyPath, type[Definition]] = {}  # from the pack's own code, by table and id
        self.known_tables: list[str] = []  # the tables that have been asked for; any other is unknown
        self.faulty_paths: set[KeyPath] = set()  # the definitions that had a mistake

    def read_single(self, table: str, model: type[D]) -> D:
        """Read a table that is a single definition, such as `[rules]`.

        If it is past repair, the result has only the model's defaults, and lacks any required field.
        """
        self.known_tables.append(table)
        definition = self._validate(model, self.tables.get(table, {}), (table,))
        if definition is None:
            return cast(D, model.model_construct())
        return definition

    def read_keyed(self, table: str, model: type[D]) -> dict[str, D]:
        """Read a table of definitions by id, such as `[units.goblin]`. One that is past repair is left out."""
        self.known_tables.append(table)
        definitions = {}
        for definition_id, entry in self.tables.get(table, {}).items():
            definition = self._read_entry(table, definition_id, entry, model)
            if definition is not None:
                definitions[definition_id] = definition
        return definitions

    def read_chart(self) -> dict[str, dict[str, float]]:
        """Read `[chart]`, the damage multiplier by the attacking type and then by the defending type."""
        self.known_tables.append("chart")
        definition = self._validate(_Chart, {"chart": self.tables.get("chart", {})}, ())
        return EMPTY_TABLE if definition is None else definition.chart

    def _read_entry(self, table: str, definition_id: str, entry: TomlValue, model: type[D]) -> D | None:
        """Build the definition that one entry of a table describes, or return None if it is past repair."""
        path = (table, definition_id)
        try:
            check_id(definition_id)
        except ValueError as error:
            self.problems.append(Problem(path, str(error)))
            return None
        if not isinstance(entry, dict):
            if not (issubclass(model, Named) and model.short_key):
                self.problems.append(Problem(path, f"expected a table, written [{table}.{definition_id}]"))
                return None
            entry = {model.short_key: entry}
        if "id" in entry:
            self.problems.append(Problem((*path, "id"), "the id is the table's own name; remove this key"))

        custom_class = self.custom_classes.get(path) or self.plugin.definition_class(table, definition_id, entry)
        definition_class = custom_class or model
        assert issubclass(definition_class, model)
        return self._build(definition_class, entry | {"id": definition_id}, path)

    def _build(self, definition_class: type[D], data: TomlTable, path: KeyPath) -> D | None:
        """Validate one definition, keeping any shadowing fields away from the built-in fields of the same names."""
        shadowing = self._shadowing_fields(definition_class, data)
        other_fields = {key: value for key, value in data.items() if key not in shadowing}
        definition = self._validate(_validating_class(definition_class), other_fields, path)
        if definition is None:
            return None
        if definition.model_extra is not None:
            definition.model_extra.update(shadowing)
        # It may have been validated as its parent. Definitions are frozen, hence `object.__setattr__`.
        object.__setattr__(definition, "__class__", definition_class)
        return definition

    def _shadowing_fields(self, definition_class: type[Definition], data: TomlTable) -> TomlTable:
        """Return the values of fields that the pack declares itself, under the name of a built-in key.

        A key that came after format 1 gives way to such a field, so that an older pack keeps its meaning.
        """
        if not issubclass(definition_class, WithCustomFields):
            return {}
        declared = self.tables.get("rules", {}).get(definition_class.declared_in)
        declared_keys = [key for key in definition_class.overridable_keys if has_key(declared, key)]
        return {key: data[key] for key in declared_keys if key in data}

    def _validate(self, model: type[D], data: TomlTable, path: KeyPath) -> D | None:
        """Validate data as a model. After a failure, remove the faulty keys and try again.

        Only the first attempt's mistakes are reported, as later ones may be caused by the removals.
        """
        for attempt in range(_MAX_VALIDATION_ATTEMPTS):
            try:
                return model.model_validate(data)
            except ValidationError as error:
                mistakes = explain_validation_error(error)
            if attempt == 0:
                self.problems += [Problem(path + inner_path, message) for inner_path, message in mistakes]
                self.faulty_paths.add(path)
                data = copy.deepcopy(data)  # the raw tables must stay as they were written
            for inner_path, _ in mistakes:
                _remove_faulty_value(data, inner_path)
        return None


class _Slot(NamedTuple):
    """A place in raw data: a table and one of its keys, or a list and one of its indexes."""

    container: TomlValue
    key: str | int


def _slots_along(data: TomlTable, path: KeyPath) -> list[_Slot]:
    """List the slots that a path goes through, the outermost first. Keys that are not written are passed over."""
    slots = []
    value: TomlValue = data
    for key in path:
        if has_key(value, key):
            slots.append(_Slot(value, key))
            value = value[key]
    return slots


def _remove_faulty_value(data: TomlTable, path: KeyPath) -> None:
    """Remove the innermost key that holds the fault at `path`.

    An item is never taken out of a list, since later mistakes would be reported at the wrong index. A faulty effect
    is replaced by one that does nothing, and any other list is removed whole.
    """
    slots = _slots_along(data, path)
    while slots:
        container, key = slots.pop()
        if isinstance(container, dict):
            del container[key]
            return
        if _is_effect(container[key], outer_keys=[slot.key for slot in slots]):
            container[key] = {"do": []}
            return


def _is_effect(item: TomlValue, outer_keys: list[str | int]) -> bool:
    """Whether a list's item stands for an effect, to judge by the keys that lead to the list."""
    if not any(key in _EFFECT_LIST_KEYS for key in outer_keys):
        return False
    return isinstance(item, dict) or outer_keys[-1] == "effects"


def _validating_class(definition_class: type[D]) -> type[D]:
    """Return the class to validate a definition with: its parent, if the class adds no field and no validator.

    Pydantic is slow to build each class's validator, and a game may have dozens of subclasses that only bind a name.
    """
    parent = definition_class.__bases__[0]
    if parent is Named or not issubclass(parent, Named):
        return definition_class
    decorators = definition_class.__pydantic_decorators__
    validator_names = {"expand", *decorators.field_validators, *decorators.model_validators}
    adds_validators = not validator_names.isdisjoint(vars(definition_class))
    adds_fields = bool(get_annotations(definition_class))
    if adds_validators or adds_fields:
        return definition_class
    return cast(type[D], parent)
