"""The vocabulary of formulas, such as `power * user.attack / target.defense`.

A `Scope` says which names and functions a formula may use, and gives the Python source for each. That source reads a
context object called `c`: `user.hp` becomes `c.user.hp`. `formula_translator.py` turns a formula into Python source,
and `formula_compiler.py` turns that into a function.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from duelkit.engine.base.errors import unknown
from duelkit.engine.base.numbers import SLACK
from duelkit.engine.base.reads import NOTHING, Reads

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
        return unknown(self.kind, self.name, self.valid)


class Kind(Enum):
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
    kind: Kind = Kind.NUMBER
    choices: Collection[str] | None = None  # the words that it can hold, so that a misspelt one is caught
    reads: Reads | None = None  # what caches must be keyed on for it; None means its own value
    members: Mapping[str, "Term"] = field(default_factory=dict)  # the attributes that may follow a dot
    needs: str = ""  # the `Need` that battles must meet for it to be right, if any


@dataclass(frozen=True)
class Function:
    """A function that formulas may call.

    `code` is a template for the Python source of a call. Its blanks are `{0}`, `{1}` and so on for the arguments, or
    `{all}` for all of them; `{dice}` for the scope's dice; and `{label}` for the label of the formula's draws.
    """

    code: str
    takes: tuple[tuple[Kind, ...], ...]  # for each parameter, the types that it accepts
    repeats: bool = False  # whether the last argument may be given more than once
    draws: bool = False  # whether it uses the dice
    choices: Collection[str] | None = None  # the words that a quoted argument may be
    gives: Kind = Kind.NUMBER
    reads: Reads = NOTHING  # what caches must be keyed on for it, besides its arguments
    needs: str = ""  # the `Need` that battles must meet for it to be right, if any


@dataclass(frozen=True)
class Scope:
    """All that a formula may use, in one of the places where a pack can write one."""

    names: Mapping[str, Term]
    functions: Mapping[str, Function] = field(default_factory=dict)  # besides the built-in `FUNCTIONS`
    helpers: Mapping[str, object] = field(default_factory=dict)  # the Python globals that their source refers to
    dice: str = ""  # the source for the dice, or empty if formulas may not draw here


@dataclass(frozen=True)
class Compiled:
    """A formula as a function, together with what it depends on."""

    run: Formula
    reads: Reads = NOTHING
    names: frozenset[str] = frozenset()  # the values that it uses, as they are written, such as `user.attack`
    needs: frozenset[str] = frozenset()


_NUMBER = (Kind.NUMBER,)

# The functions that every scope has. `formula_compiler.py` supplies the Python functions that their source calls.
FUNCTIONS = {
    "min": Function("min({all})", (_NUMBER, _NUMBER), repeats=True),
    "max": Function("max({all})", (_NUMBER, _NUMBER), repeats=True),
    "abs": Function("abs({0})", (_NUMBER,)),
    "sqrt": Function("sqrt({0})", (_NUMBER,)),
    "floor": Function(f"floor({{0}} + {SLACK})", (_NUMBER,)),  # this is `round_down`, inlined for speed
    "ceil": Function("ceil({0})", (_NUMBER,)),
    "round": Function("round({0})", (_NUMBER,)),
    "clamp": Function("clamp({all})", (_NUMBER, _NUMBER, _NUMBER)),
    "roll": Function("roll({dice}, {label}, {all})", (_NUMBER, _NUMBER), draws=True),
    "dice": Function("total({dice}, {label}, {all})", (_NUMBER, _NUMBER), draws=True),
    "chance": Function("{dice}.chance({label}, {0})", (_NUMBER,), draws=True),
}
