"""Classes that stand for a definition in a bundled pack, so that its numbers stay in TOML."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from pydantic import ValidationError

from duelkit.engine.base.errors import BadValue, PackError, dotted, unknown
from duelkit.engine.base.schema import Named, explain, id_of_class
from duelkit.packs.loader import load

T = TypeVar("T")


def classes_by_id(module: ModuleType, base: type[T]) -> dict[str, type[T]]:
    kinds = (value for value in vars(module).values() if isinstance(value, type) and issubclass(value, base))
    return {id_of_class(kind): kind for kind in kinds}


class Bound(Named):
    """`Kind("id")`, or a subclass named after the id, starts from the pack's definition; keywords change it."""

    pack_name: ClassVar[str]
    table: ClassVar[str]
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, id: str | None = None, **fields: Any) -> None:
        kind, pack = type(self), load(self.pack_name)
        shelf: Mapping[str, Named] = getattr(pack, self.table)
        name = id or id_of_class(kind)
        bases = (shelf[n] for n in (name, *map(id_of_class, kind.__mro__)) if n in shelf)
        base = next((found for found in bases if isinstance(found, kind) or isinstance(self, type(found))), None)
        if base is None and not fields and "table" in vars(kind):
            mine = [key for key, found in shelf.items() if isinstance(found, kind)]
            raise BadValue(unknown(kind.__name__.lower(), id or "", mine))
        data = (
            {key: value for key, value in base or () if key in base.model_fields_set} if base else dict(self.defaults)
        )
        if base and base.id != name:
            data.pop("name")
        # A subclass may state its numbers as field defaults.
        own = {key: kind.model_fields[key].default for key in _restated_fields(kind)}
        data |= {**own, "id": name, **fields}
        self.spell_out(data)
        try:
            super().__init__(**data)
        except ValidationError as error:
            raise BadValue("; ".join(f"{dotted(path)}: {text}" for path, text in explain(error))) from None
        if fields or base is None:
            try:
                pack.including(self)  # type: ignore[arg-type]
            except PackError as error:
                raise BadValue(str(error)) from None

    @classmethod
    def spell_out(cls, data: dict[str, Any]) -> None:
        """Turn a subclass's own keywords into the keys that a pack would use."""

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]  # the loader builds these from data alone


def _restated_fields(kind: type[Bound]) -> list[str]:
    root = next(base for base in kind.__mro__ if "table" in vars(base))
    assert issubclass(root, Bound)
    return [key for key, field in root.model_fields.items() if kind.model_fields[key].default != field.default]
