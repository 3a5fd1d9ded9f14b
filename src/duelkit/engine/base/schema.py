"""What every definition shares: frozen fields, plain types, and helpful errors for unknown keys."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NoReturn, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, InitErrorDetails, PydanticCustomError, core_schema

from duelkit.engine.base import limits
from duelkit.engine.base.errors import KeyPath, unknown

T = TypeVar("T")
K = TypeVar("K")
CONTROL_CHARACTERS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
ID_PATTERN = "^[a-z][a-z0-9_]*$"
_ID = re.compile(ID_PATTERN)


class FrozenTable(dict[K, T]):
    """A dict that cannot change, so that definitions can be shared and hashed."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("definitions cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenTable, (dict(self),)


def check_id(text: str) -> str:
    if not _ID.fullmatch(text):
        fixed = re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
        hint = "; quote each id by itself" if "," in text else f", as in {fixed!r}" if _ID.fullmatch(fixed) else ""
        raise ValueError(f"{text!r} is no id: use small letters, digits and _, starting with a letter{hint}")
    return text


def default_name(name: str) -> str:
    return name.replace("_", " ").title()


def id_of_class(kind: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind.__name__).lower().lstrip("_")


def _check_text(text: str) -> str:
    if found := CONTROL_CHARACTERS.search(text):
        raise ValueError(f"text cannot hold the control character {found.group()!r}")
    return text


def check_number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"expected a number, not {str(value)[:40]!r}")
    if not abs(value) < limits.NUMBER:
        raise ValueError(f"numbers must stay under {limits.NUMBER:g}")
    return value


def _check_amount(value: object) -> float | str:
    return value if isinstance(value, str) else check_number(value)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


class Check:
    """A function to run `before`, `after` or `instead` of a type's own check.

    Pydantic's own validators do the same, but inspect the function anew for every field, which slows each start.
    """

    def __init__(self, when: Literal["before", "after", "instead"], function: Callable[[Any], object]) -> None:
        self.when, self.function = when, function

    def __get_pydantic_core_schema__(self, kind: Any, schema_of: GetCoreSchemaHandler) -> CoreSchema:
        if self.when == "before":
            return core_schema.no_info_before_validator_function(self.function, schema_of(kind))
        if self.when == "after":
            return core_schema.no_info_after_validator_function(self.function, schema_of(kind))
        return core_schema.no_info_plain_validator_function(self.function)


Id = Annotated[str, Check("after", check_id)]
Text = Annotated[str, Check("after", _check_text)]
Number = Annotated[float, Check("instead", check_number)]
Amount = Annotated[float | str, Check("instead", _check_amount)]  # a number or a formula
Whole = Annotated[int, Field(strict=True, ge=0, lt=10**15)]
Positive = Annotated[int, Field(strict=True, ge=1, lt=10**15)]
Color = Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{6})?$")]
Many = Annotated[tuple[T, ...], Check("before", _listed)]  # one item may go without its brackets
Table = Annotated[dict[str, T], Check("after", FrozenTable)]
EMPTY: dict[str, Any] = FrozenTable()


def mistake(path: KeyPath, message: str) -> InitErrorDetails:
    return InitErrorDetails(type=PydanticCustomError("mistake", "{text}", {"text": message}), loc=path, input=None)


def explain(error: ValidationError) -> list[tuple[KeyPath, str]]:
    """Pydantic's findings, in a designer's words."""
    found = []
    details = error.errors(include_url=False)
    for detail in details:
        place = detail["loc"]
        if detail["type"] == "too_short" and any(o is not detail and o["loc"][: len(place)] == place for o in details):
            continue  # it is short only of its faulty items
        message = detail["msg"].removeprefix("Value error, ")
        given = str(detail["input"])[:40]
        match detail["type"]:
            case "missing":
                message = "this key is required"
            case "literal_error":
                message = unknown("value", given, re.findall(r"'([^']*)'", detail["ctx"]["expected"]))
            case "model_type" | "dict_type":
                message = f"expected a table, not {given!r}"
            case "tuple_type" | "list_type":
                message = f"expected a list, not {given!r}"
            case "int_type":
                message = f"expected a whole number, not {given!r}"
            case "string_pattern_mismatch":
                message = f"expected a colour such as '#ff8800', not {given!r}"
            case "too_long" | "too_short" as kind:
                bound = detail["ctx"].get("max_length", detail["ctx"].get("min_length"))
                message = f"this list takes at {'most' if kind == 'too_long' else 'least'} {bound}"
            case _ if message.startswith("Input should be"):
                message = f"expected{message.removeprefix('Input should be')}, not {given!r}"
        found.append((tuple(key for key in detail["loc"] if key != "[key]"), message))
    return found


@cache
def keys_of(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in model.model_fields.items())


class Definition(BaseModel):
    """Frozen data from a pack or a file."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)
    also_shown: ClassVar[
        tuple[str, ...]
    ] = ()  # keys that a player reads, beside those that `packs/assets/translatable.py` knows

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a short form, such as a bare id, into the full table."""
        return data

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        data = cls.expand(data)
        if not isinstance(data, dict) or cls.model_config.get("extra") == "allow":
            return validate(data)
        keys = keys_of(cls)
        strays = [key for key in data if key not in keys and key not in cls.model_fields]
        if not strays:
            return validate(data)
        mistakes = [mistake((key,), unknown("key", key, keys)) for key in strays]
        try:
            validate(data)
        except ValidationError as error:
            mistakes += [mistake(*found) for found in explain(error)]
        raise ValidationError.from_exception_data(cls.__name__, mistakes)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed, checked like any other."""
        kept = {name: value for name, value in self if name in self.model_fields_set}
        return type(self).model_validate({**kept, **changes})


class Named(Definition):
    """A definition that others refer to by id. Its name defaults to the id, in words."""

    short_key: ClassVar[str] = ""  # what a bare value stands for, in place of a table
    id: Id
    name: Text = ""
    description: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("name") and isinstance(data.get("id"), str):
            return {**data, "name": default_name(data["id"])}
        return data

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        shown = self.model_dump(exclude_defaults=True, exclude={"description"})
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in shown.items())})"
