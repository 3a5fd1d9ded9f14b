"""What every definition shares: frozen fields, the types of common keys, and errors in a designer's words.

A *definition* is a pydantic model of one table in a pack, or in a stored file.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NoReturn, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, ErrorDetails, InitErrorDetails, PydanticCustomError, core_schema

from duelkit.engine.base import limits
from duelkit.engine.base.errors import KeyPath, unknown_name_message

T = TypeVar("T")
K = TypeVar("K")

# What could garble a terminal or a line of text: control codes other than the newline, line and paragraph separators,
# the marks that change the direction of writing, and lone surrogates.
CONTROL_CHARACTERS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
ID_PATTERN = "^[a-z][a-z0-9_]*$"
_ID = re.compile(ID_PATTERN)
# The gap before a capital that begins a word, as in `Double|Kick` or `XP|Boost`.
_WORD_BOUNDARY = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"
_MAX_QUOTED_VALUE_LENGTH = 40
_WHOLE_NUMBER_LIMIT = int(limits.MAX_NUMBER)


class FrozenTable(dict[K, T]):
    """A dict that cannot be changed, so that definitions can be shared and hashed."""

    def _refuse_change(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("definitions cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        # Left to itself, pickle would make an empty table and then try to set its items.
        return FrozenTable, (dict(self),)


def default_name(definition_id: str) -> str:
    """The name of a definition that gives none: `cave_troll` is called Cave Troll."""
    return definition_id.replace("_", " ").title()


def id_of_class(cls: type) -> str:
    """The id that a class's name spells: `DoubleKick` is `double_kick`."""
    return re.sub(_WORD_BOUNDARY, "_", cls.__name__).lower().lstrip("_")


def _quoted(value: object) -> str:
    """The start of a value, in quotes, for a message."""
    return repr(str(value)[:_MAX_QUOTED_VALUE_LENGTH])


# `workshop/schema.py` recognises some of the validators below by their names.


def check_id(text: str) -> str:
    """Return the text if it is a valid id. If not, raise `ValueError`, with a hint where one can be given."""
    if _ID.fullmatch(text):
        return text
    corrected = re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
    if "," in text:
        hint = "; quote each id by itself"
    elif _ID.fullmatch(corrected):
        hint = f", as in {corrected!r}"
    else:
        hint = ""
    raise ValueError(f"{text!r} is no id: use small letters, digits and _, starting with a letter{hint}")


def check_number(value: object) -> float:
    """Return the value if it is a number within the limit, and raise `ValueError` if not. An `int` stays one."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"expected a number, not {_quoted(value)}")
    if not abs(value) < limits.MAX_NUMBER:  # written so as to refuse NaN too
        raise ValueError(f"numbers must stay under {limits.MAX_NUMBER:g}")
    return value


def _check_text(text: str) -> str:
    """Return the text, unless it holds a control character."""
    if found := CONTROL_CHARACTERS.search(text):
        raise ValueError(f"text cannot hold the control character {found.group()!r}")
    return text


def _check_amount(value: object) -> float | str:
    """Return a valid number, or any text. Text is a formula, which is checked when the rules are compiled."""
    return value if isinstance(value, str) else check_number(value)


def _wrap_single_item(value: object) -> object:
    """Put a lone word or table into a list, since a list of one may be written without its brackets."""
    return [value] if isinstance(value, str | dict) else value


class Validator:
    """An annotation that runs a function `before`, `after` or `instead` of a type's own validation.

    Pydantic's own validators do the same, but they inspect the function anew for every field, which slows each start.
    """

    def __init__(self, when: Literal["before", "after", "instead"], function: Callable[[Any], object]) -> None:
        self.when = when
        self.function = function

    def __get_pydantic_core_schema__(self, source_type: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        if self.when == "before":
            return core_schema.no_info_before_validator_function(self.function, handler(source_type))
        if self.when == "after":
            return core_schema.no_info_after_validator_function(self.function, handler(source_type))
        return core_schema.no_info_plain_validator_function(self.function)


# The types of a definition's keys.
Id = Annotated[str, Validator("after", check_id)]
Text = Annotated[str, Validator("after", _check_text)]
Number = Annotated[float, Validator("instead", check_number)]
Amount = Annotated[float | str, Validator("instead", _check_amount)]  # a number or a formula
Whole = Annotated[int, Field(strict=True, ge=0, lt=_WHOLE_NUMBER_LIMIT)]
Positive = Annotated[int, Field(strict=True, ge=1, lt=_WHOLE_NUMBER_LIMIT)]
Color = Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{6})?$")]  # `#rrggbb`, or empty
Many = Annotated[tuple[T, ...], Validator("before", _wrap_single_item)]
Table = Annotated[dict[str, T], Validator("after", FrozenTable)]

EMPTY_TABLE: dict[str, Any] = FrozenTable()  # the default for a `Table`


def explain_validation_error(error: ValidationError) -> list[tuple[KeyPath, str]]:
    """Reword pydantic's errors for a designer, giving the path of each faulty key and a message."""
    details = error.errors(include_url=False)
    explained = []
    for detail in details:
        if _is_short_only_of_faulty_items(detail, details):
            continue
        path = tuple(key for key in detail["loc"] if key != "[key]")  # pydantic's mark for a table's key, not its value
        explained.append((path, _reword(detail)))
    return explained


def _is_short_only_of_faulty_items(detail: ErrorDetails, all_details: list[ErrorDetails]) -> bool:
    """Whether a list is called too short just because pydantic left out items that have errors of their own."""
    if detail["type"] != "too_short":
        return False
    path = detail["loc"]
    return any(other is not detail and other["loc"][: len(path)] == path for other in all_details)


def _reword(detail: ErrorDetails) -> str:
    """The message for one of pydantic's errors."""
    given = _quoted(detail["input"])
    match detail["type"]:
        case "missing":
            return "this key is required"
        case "literal_error":
            allowed_words = re.findall(r"'([^']*)'", detail["ctx"]["expected"])
            return unknown_name_message("value", str(detail["input"])[:_MAX_QUOTED_VALUE_LENGTH], allowed_words)
        case "model_type" | "dict_type":
            return f"expected a table, not {given}"
        case "tuple_type" | "list_type":
            return f"expected a list, not {given}"
        case "int_type":
            return f"expected a whole number, not {given}"
        case "string_pattern_mismatch":
            return f"expected a colour such as '#ff8800', not {given}"
        case "too_long":
            return f"this list takes at most {detail['ctx']['max_length']}"
        case "too_short":
            return f"this list takes at least {detail['ctx']['min_length']}"
    message = detail["msg"].removeprefix("Value error, ")
    if message.startswith("Input should be"):
        return f"expected{message.removeprefix('Input should be')}, not {given}"
    return message


def _pydantic_error(path: KeyPath, message: str) -> InitErrorDetails:
    """Wrap a message of our own, so that it can go into a `ValidationError`."""
    return InitErrorDetails(type=PydanticCustomError("mistake", "{text}", {"text": message}), loc=path, input=None)


@cache
def keys_of(model: type[BaseModel]) -> tuple[str, ...]:
    """A model's keys as a pack writes them, such as `if` for the field `when`."""
    return tuple(field.alias or name for name, field in model.model_fields.items())


class Definition(BaseModel):
    """Frozen data from a pack or a file."""

    # Each model's validator is built only when it is first used, which shortens start-up.
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)

    # The keys whose texts a player reads, besides the usual ones that `packs/assets/translatable.py` lists.
    also_shown: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a short form, such as a bare id, into the full table. It is given raw data, before any validation."""
        return data

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """Expand and validate the data, and report each unknown key with the nearest valid one."""
        data = cls.expand(data)
        if not isinstance(data, dict) or cls.model_config.get("extra") == "allow":
            return validate(data)
        keys = keys_of(cls)
        unknown_keys = [key for key in data if key not in keys and key not in cls.model_fields]
        if not unknown_keys:
            return validate(data)
        errors = [_pydantic_error((key,), unknown_name_message("key", key, keys)) for key in unknown_keys]
        try:
            validate(data)  # so that the table's other mistakes are reported at the same time
        except ValidationError as error:
            errors += [_pydantic_error(path, message) for path, message in explain_validation_error(error)]
        raise ValidationError.from_exception_data(cls.__name__, errors)

    def to_json(self) -> dict[str, Any]:
        """The definition as plain data, by the keys that a pack writes, and without those left at their defaults."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed, which is validated like any other."""
        given = {name: value for name, value in self if name in self.model_fields_set}
        return type(self).model_validate({**given, **changes})


class Named(Definition):
    """A definition that others refer to by id. Its name defaults to the id, in words."""

    # The key that a bare value stands for, if one may be written in place of the table.
    short_key: ClassVar[str] = ""

    id: Id
    name: Text = ""
    description: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Fill in the name, if none is given."""
        if isinstance(data, dict) and not data.get("name") and isinstance(data.get("id"), str):
            return {**data, "name": default_name(data["id"])}
        return data

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        values = self.model_dump(exclude_defaults=True, exclude={"description"})
        arguments = ", ".join(f"{key}={value!r}" for key, value in values.items())
        return f"{type(self).__name__}({arguments})"
