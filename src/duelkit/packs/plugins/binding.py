"""Binds Python classes to the definitions of a bundled pack, so that a class's numbers can stay in TOML."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from pydantic import ValidationError

from duelkit.engine.base.errors import BadValue, PackError, format_key_path, unknown_name_message
from duelkit.engine.base.schema import Named, explain_validation_error, id_of_class
from duelkit.packs.loader import load

T = TypeVar("T")


def classes_by_id(module: ModuleType, base: type[T]) -> dict[str, type[T]]:
    """Return a module's subclasses of `base`, each by the id that its name spells: `IceBeam` is `ice_beam`."""
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    return {id_of_class(cls): cls for cls in classes if issubclass(cls, base)}


class BoundDefinition(Named):
    """A definition that takes its values from a bundled pack, and lets keywords change them.

    A *root* class, such as `Move`, sets `pack_name` and `table`. Then `Move("ember")` is the pack's `[actions.ember]`,
    and so is `Ember()` for a subclass of that name. `Ember(power=60)` is a stronger one. An id that the pack lacks
    makes a new definition. Raises `BadValue` if the result would not be valid in the pack.
    """

    pack_name: ClassVar[str]
    table: ClassVar[str]  # the attribute of `Pack` that has the definitions
    defaults: ClassVar[Mapping[str, Any]] = {}  # where a definition starts if the pack has none for it

    def __init__(self, id: str | None = None, **fields: Any) -> None:
        cls = type(self)
        pack = load(cls.pack_name)
        definitions: Mapping[str, Named] = getattr(pack, cls.table)
        definition_id = id or id_of_class(cls)
        original = _find_original(cls, definition_id, definitions)
        if original is None and not fields and _is_root(cls):  # more likely a slip than an empty new definition
            valid_ids = [key for key, definition in definitions.items() if isinstance(definition, cls)]
            raise BadValue(unknown_name_message(cls.__name__.lower(), id or "", valid_ids))

        data = dict(cls.defaults) if original is None else _inherited_values(original, definition_id)
        data |= _overridden_defaults(cls)
        data |= {"id": definition_id, **fields}
        cls.expand_keywords(data)
        try:
            super().__init__(**data)
        except ValidationError as error:
            raise BadValue(
                "; ".join(f"{format_key_path(path)}: {message}" for path, message in explain_validation_error(error))
            ) from None

        if fields or original is None:
            try:
                # Compiling it with the pack checks its formulas, and the ids that it refers to.
                pack.with_definitions(self)  # type: ignore[arg-type]
            except PackError as error:
                raise BadValue(str(error)) from None

    # Tells pydantic not to call `__init__` when it validates, since the loader builds these from data alone.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @classmethod
    def expand_keywords(cls, data: dict[str, Any]) -> None:
        """Replace any keywords of a subclass's own, in `data`, with the keys that a pack would use."""


def _is_root(cls: type) -> bool:
    """Whether this is the class that names the table, as `Move` does and its subclass `Ember` does not."""
    return "table" in vars(cls)


def _find_original(cls: type[BoundDefinition], definition_id: str, definitions: Mapping[str, Named]) -> Named | None:
    """Find the pack's definition to start from: the one with this id, or else the one of the nearest base class."""
    class_ids = [id_of_class(base) for base in cls.__mro__]
    for candidate_id in (definition_id, *class_ids):
        candidate = definitions.get(candidate_id)
        if candidate is None:
            continue
        # A table may hold several kinds, and a weapon must not start from a piece of armour.
        if isinstance(candidate, cls) or issubclass(cls, type(candidate)):
            return candidate
    return None


def _inherited_values(original: Named, definition_id: str) -> dict[str, Any]:
    """Return the values that the pack writes for a definition. Its name is not passed on to another id."""
    values = {key: value for key, value in original if key in original.model_fields_set}
    if original.id != definition_id:
        del values["name"]
    return values


def _overridden_defaults(cls: type[BoundDefinition]) -> dict[str, Any]:
    """Return the values that a subclass states as field defaults, as with `power: int = 60`."""
    root = next(base for base in cls.__mro__ if _is_root(base))
    assert issubclass(root, BoundDefinition)
    overridden = {}
    for key, root_field in root.model_fields.items():
        default = cls.model_fields[key].default
        if default != root_field.default:
            overridden[key] = default
    return overridden
