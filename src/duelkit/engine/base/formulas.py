"""The vocabulary of formulas, such as `power * user.attack / target.defense`.

A `Scope` says which names and functions a formula may use, and gives the Python source for each. That source reads a
context object called `c`: `user.hp` becomes `c.user.hp`. `formula_translator.py` turns a formula into Python source,
and `formula_compiler.py` turns that into a function.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from duelkit.engine.base.errors import unknown_name_message
from duelkit.engine.base.numbers import ROUNDING_TOLERANCE
from duelkit.engine.base.reads import READS_NOTHING, Reads

# A formula that is ready to run. It takes the context that its scope describes.
Formula = Callable[[Any], Any]


class BadFormula(ValueError):
    """A formula cannot be compiled."""

    step = ""  # its name, if it is one of several named steps


class FormulaSyntaxError(BadFormula):
    """A formula cannot be parsed, or is too long or too deep. The fault does not depend on which names exist."""


class UnknownName(BadFormula):
    """A formula uses a name, a function or a quoted word that is not among the `valid` ones.

    The message is built only when it is asked for, since looking for the nearest valid name is slow in a large pack.
    """

    def __init__(self, kind: str, name: str, valid: Iterable[str]) -> None:
        super().__init__(kind, name)
        self.kind = kind
        self.name = name
        self.valid = valid

    def __str__(self) -> str:
        return unknown_name_message(self.kind, self.name, self.valid)


class ValueType(Enum):
    """The type of a value in a formula. Each member's value is what messages call it."""

    NUMBER = "a number"  # true and false count as 1 and 0
    TEXT = "a word"
    LIST = "a list"
    FIGHTER = "a fighter"
    ACTION = "an action"
    THING = "a thing with parts"  # any other value with attributes, such as the field


@dataclass(frozen=True)
class Term:
    """A name or an expression, as Python source with its type. For example, `round` is `Term("c.battle.round")`."""

    code: str
    value_type: ValueType = ValueType.NUMBER
    choices: Collection[str] | None = None  # the words that it can hold, so that a misspelt one is caught
    reads: Reads | None = None  # what caches must be keyed on for it; None means its own value
    members: Mapping[str, "Term"] = field(default_factory=dict)  # the attributes that may follow a dot
    needs: str = ""  # the `Need` that battles must meet for it to be right, if any


@dataclass(frozen=True)
class FormulaFunction:
    """A function that formulas may call.

    `code` is a template for the Python source of a call. Its blanks are `{0}`, `{1}` and so on for the arguments, or
    `{all}` for all of them; `{dice}` for the scope's dice; and `{label}` for the label of the formula's draws.
    """

    code: str
    parameter_types: tuple[tuple[ValueType, ...], ...]  # for each parameter, the types that it accepts
    is_variadic: bool = False  # whether the last argument may be given more than once
    uses_dice: bool = False  # whether it uses the dice
    choices: Collection[str] | None = None  # the words that a quoted argument may be
    result_type: ValueType = ValueType.NUMBER
    reads: Reads = READS_NOTHING  # what caches must be keyed on for it, besides its arguments
    needs: str = ""  # the `Need` that battles must meet for it to be right, if any


@dataclass(frozen=True)
class Scope:
    """All that a formula may use, in one of the places where a pack can write one."""

    names: Mapping[str, Term]
    functions: Mapping[str, FormulaFunction] = field(default_factory=dict)  # besides the built-in `BUILT_IN_FUNCTIONS`
    helpers: Mapping[str, object] = field(default_factory=dict)  # the Python globals that their source refers to
    dice: str = ""  # the source for the dice, or empty if formulas may not draw here


@dataclass(frozen=True)
class CompiledFormula:
    """A formula as a function, together with what it depends on."""

    run: Formula
    reads: Reads = READS_NOTHING
    names: frozenset[str] = frozenset()  # the values that it uses, as they are written, such as `user.attack`
    needs: frozenset[str] = frozenset()


_NUMBER = (ValueType.NUMBER,)

# The functions that every scope has. `formula_compiler.py` supplies the Python functions that their source calls.
BUILT_IN_FUNCTIONS = {
    "min": FormulaFunction("min({all})", (_NUMBER, _NUMBER), is_variadic=True),
    "max": FormulaFunction("max({all})", (_NUMBER, _NUMBER), is_variadic=True),
    "abs": FormulaFunction("abs({0})", (_NUMBER,)),
    "sqrt": FormulaFunction("sqrt({0})", (_NUMBER,)),
    # This is `round_down`, inlined for speed.
    "floor": FormulaFunction(f"floor({{0}} + {ROUNDING_TOLERANCE})", (_NUMBER,)),
    "ceil": FormulaFunction("ceil({0})", (_NUMBER,)),
    "round": FormulaFunction("round({0})", (_NUMBER,)),
    "clamp": FormulaFunction("clamp({all})", (_NUMBER, _NUMBER, _NUMBER)),
    "roll": FormulaFunction("roll({dice}, {label}, {all})", (_NUMBER, _NUMBER), uses_dice=True),
    "dice": FormulaFunction("total({dice}, {label}, {all})", (_NUMBER, _NUMBER), uses_dice=True),
    "chance": FormulaFunction("{dice}.chance({label}, {0})", (_NUMBER,), uses_dice=True),
}
