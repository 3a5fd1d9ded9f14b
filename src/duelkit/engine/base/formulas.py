"""Formulas such as `power * user.attack / target.defense`, checked and compiled once.

A formula is parsed with `ast` and written out again from a short list of nodes. Names come only from the
scope, so no text of the formula reaches Python except numbers and quoted strings.
"""

import ast
import math
import re
import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import accumulate
from types import CodeType, FunctionType
from typing import Any, NoReturn

from duelkit.engine.base import limits
from duelkit.engine.base.dice import checked_roll, checked_total
from duelkit.engine.base.errors import RuleError, unknown
from duelkit.engine.base.numbers import SLACK, Constant, clamp, round_nearest, round_up
from duelkit.engine.base.reads import NOTHING, Reads

Formula = Callable[[Any], Any]


class BadFormula(ValueError):
    """A formula that cannot be compiled. `step` is its name among several."""

    step = ""


class UnparsedFormula(BadFormula):
    """Its fault does not depend on which names exist."""


class UnknownWord(BadFormula):
    """Left unworded, since looking for the nearest valid name is slow in a large pack."""

    def __init__(self, kind: str, name: str, valid: Iterable[str]) -> None:
        super().__init__(kind, name)
        self.kind, self.name, self.valid = kind, name, valid

    def __str__(self) -> str:
        return unknown(self.kind, self.name, self.valid)


class Kind(Enum):
    NUMBER = "a number"
    TEXT = "a word"
    LIST = "a list"
    FIGHTER = "a fighter"
    ACTION = "an action"
    THING = "a thing with parts"


_WITH_PARTS = (Kind.FIGHTER, Kind.ACTION, Kind.THING)


@dataclass(frozen=True)
class Term:
    """What a name means: Python source that reads it from the context `c`."""

    code: str
    kind: Kind = Kind.NUMBER
    choices: Collection[str] | None = None  # the words it can hold, to catch typing mistakes
    reads: Reads | None = None  # what caches are keyed on for it; by default, its own value
    members: Mapping[str, "Term"] = field(default_factory=dict)
    needs: str = ""  # what battles must keep track of for it


@dataclass(frozen=True)
class Function:
    code: str  # with {0}, {1}.. for the arguments, or {all}
    takes: tuple[tuple[Kind, ...], ...]
    repeats: bool = False  # the last argument may be given again
    draws: bool = False
    choices: Collection[str] | None = None
    gives: Kind = Kind.NUMBER
    reads: Reads = NOTHING
    needs: str = ""


@dataclass(frozen=True)
class Scope:
    names: Mapping[str, Term]
    functions: Mapping[str, Function] = field(default_factory=dict)
    helpers: Mapping[str, object] = field(default_factory=dict)
    dice: str = ""  # source for the dice; empty where looking must not draw


@dataclass(frozen=True)
class Compiled:
    run: Formula
    reads: Reads = NOTHING
    names: frozenset[str] = frozenset()  # as written, such as `user.attack`
    needs: frozenset[str] = frozenset()


_NUMBER = (Kind.NUMBER,)
FUNCTIONS = {
    "min": Function("min({all})", (_NUMBER,) * 2, repeats=True),
    "max": Function("max({all})", (_NUMBER,) * 2, repeats=True),
    "abs": Function("abs({0})", (_NUMBER,)),
    "sqrt": Function("sqrt({0})", (_NUMBER,)),
    "floor": Function(f"floor({{0}} + {SLACK})", (_NUMBER,)),  # round_down, inlined for speed
    "ceil": Function("ceil({0})", (_NUMBER,)),
    "round": Function("round({0})", (_NUMBER,)),
    "clamp": Function("clamp({all})", (_NUMBER,) * 3),
    "roll": Function("roll({dice}, {label}, {all})", (_NUMBER,) * 2, draws=True),
    "dice": Function("total({dice}, {label}, {all})", (_NUMBER,) * 2, draws=True),
    "chance": Function("{dice}.chance({label}, {0})", (_NUMBER,), draws=True),
}
_HELPERS: dict[str, object] = {
    "__builtins__": {},
    "min": min,
    "max": max,
    "abs": abs,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "raised": math.pow,
    "ceil": round_up,
    "round": round_nearest,
    "clamp": clamp,
    "roll": checked_roll,
    "total": checked_total,
    "Failure": (ArithmeticError, ValueError),
    "Overflow": OverflowError,
}
_CAUSES: dict[type, str] = {ZeroDivisionError: "divided by zero", OverflowError: "overflowed"}
_OPERATORS: dict[type, str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "({} / {})",
    ast.Pow: "raised({}, {})",
    ast.Mod: "({} % {})",
    ast.FloorDiv: FUNCTIONS["floor"].code.format("{} / {}"),
    ast.USub: "(-{})",
    ast.UAdd: "{}",
    ast.Not: "(not {})",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}


# Python 3.11 keeps one depth counter for `ast.parse` in all threads, and one list of warning filters.
_PYTHON_COMPILER = threading.RLock()
_SLIPS = (
    (r"\.def\b", "`def` is reserved, so write `defense`"),
    (r"\d\s*%\s*($|\))", "write a percentage as a bare number, such as 80"),
    (r"[^=!<>]=[^=]", "compare with ==, not ="),
    (r"\b\d*d\d+\b", "write 2d6 as dice(2, 6)"),
)


@lru_cache(maxsize=256)
def _parse(source: str) -> ast.expr:
    if len(source) > limits.FORMULA_LENGTH:
        raise UnparsedFormula(f"a formula may have {limits.FORMULA_LENGTH:,} characters, and this has {len(source):,}")
    if max(accumulate((char == "(") - (char == ")") for char in source), default=0) > limits.FORMULA_DEPTH:
        raise UnparsedFormula(f"a formula may be {limits.FORMULA_DEPTH} levels deep")
    try:
        with _PYTHON_COMPILER, warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, ValueError):
        hint = next((f"; {advice}" for slip, advice in _SLIPS if re.search(slip, source)), "")
        raise UnparsedFormula(f"cannot read the formula {source[:80]!r}{hint}") from None
    except (RecursionError, MemoryError):
        raise UnparsedFormula(f"a formula may be {limits.FORMULA_DEPTH} levels deep") from None


class _Translator:
    """Writes a checked syntax tree out as Python source."""

    def __init__(self, scope: Scope, label: str) -> None:
        self.scope = scope
        self.label = label
        self.steps: dict[str, Term] = {}
        self.read: dict[str, Term] = {}
        self.reads: set[str] = set()
        self.needs: set[str] = set()

    def number(self, node: ast.expr, depth: int) -> str:
        return self.expect(node, depth, _NUMBER).code

    def expect(self, node: ast.expr, depth: int, kinds: tuple[Kind, ...]) -> Term:
        term = self.term(node, depth)
        if term.kind not in kinds:
            raise BadFormula(f"`{ast.unparse(node)}` is {term.kind.value}, where {kinds[0].value} is needed")
        return term

    def term(self, node: ast.expr, depth: int) -> Term:
        if depth > limits.FORMULA_DEPTH:
            raise UnparsedFormula(f"a formula may be {limits.FORMULA_DEPTH} levels deep")
        depth += 1
        match node:
            case ast.Constant(str(text)):
                return Term(repr(text), Kind.TEXT)
            case ast.Constant(int(value) | float(value)):
                if not abs(value) < limits.NUMBER:
                    raise BadFormula(f"numbers must stay under {limits.NUMBER:g}")
                return Term(repr(value))
            case ast.Name("true" | "false" as word):
                return Term(word.title())
            case ast.Name(name):
                return self.steps.get(name) or self.look_up(name, name, self.scope.names)
            case ast.Attribute(ast.Name() | ast.Attribute() as owner, name):
                return self.look_up(ast.unparse(node), name, self.expect(owner, depth, _WITH_PARTS).members)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return Term(_OPERATORS[type(op)].format(self.number(left, depth), self.number(right, depth)))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return Term(_OPERATORS[type(op)].format(self.number(operand, depth)))
            case ast.BoolOp(op, values):
                joint = " and " if isinstance(op, ast.And) else " or "
                return Term(f"({joint.join(self.number(value, depth) for value in values)})")
            case ast.IfExp(test, body, orelse):
                return Term("({} if {} else {})".format(*(self.number(part, depth) for part in (body, test, orelse))))
            case ast.Compare(left, ops, rights) if all(type(op) in _COMPARISONS for op in ops):
                return self.comparison(left, ops, rights, depth)
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(name, arguments, depth)
        hint = "; write a power as 2 ** 3" if isinstance(getattr(node, "op", None), ast.BitXor) else ""
        raise BadFormula(f"that is not allowed: a formula holds only arithmetic, comparisons and known names{hint}")

    def look_up(self, written: str, name: str, names: Mapping[str, Term]) -> Term:
        if name not in names:
            raise UnknownWord("name", name, [*names, *self.steps] if written == name else names)
        term = names[name]
        if term.kind not in _WITH_PARTS:
            self.read[written] = term
        self.reads |= {term.code} if term.reads is None else term.reads
        self.needs.add(term.needs)
        return term

    def comparison(self, left: ast.expr, ops: list[ast.cmpop], rights: list[ast.expr], depth: int) -> Term:
        first = self.expect(left, depth, (Kind.NUMBER, Kind.TEXT, Kind.FIGHTER, Kind.ACTION))
        code = first.code
        for op, right in zip(ops, rights, strict=True):
            kind = Kind.NUMBER
            if isinstance(op, ast.In | ast.NotIn):
                if first.kind is not Kind.TEXT or len(ops) > 1:
                    raise BadFormula("`in` tests one word, as in `'fire' in target.types`")
                kind = Kind.LIST
            elif first.kind is not Kind.NUMBER:
                if not isinstance(op, ast.Eq | ast.NotEq):
                    raise BadFormula("words, fighters and actions can only be compared with == and !=")
                kind = first.kind
            second = self.expect(right, depth, (kind,))
            _check_word(left, second.choices)
            _check_word(right, first.choices)
            code += f" {_COMPARISONS[type(op)]} {second.code}"
        return Term(f"({code})")

    def call(self, name: str, arguments: list[ast.expr], depth: int) -> Term:
        functions = {**FUNCTIONS, **self.scope.functions}
        if name not in functions:
            raise UnknownWord("function", name, functions)
        function = functions[name]
        extra = len(arguments) - len(function.takes)
        if extra < 0 or (extra and not function.repeats):
            raise BadFormula(f"{name}() takes {len(function.takes)} values, not {len(arguments)}")
        if function.draws and not self.scope.dice:
            raise BadFormula(f"{name}() cannot be used here, because menus and previews read this formula")
        if name == "dice" and isinstance(count := getattr(arguments[0], "value", 0), int) and count > limits.DICE:
            raise BadFormula(f"a roll takes at most {limits.DICE:,} dice")
        codes = []
        for argument, kinds in zip(arguments, function.takes + function.takes[-1:] * extra, strict=True):
            codes.append(self.expect(argument, depth, kinds).code)
            _check_word(argument, function.choices)
        self.reads |= function.reads
        self.needs.add(function.needs)
        blanks = {"all": ", ".join(codes), "dice": self.scope.dice, "label": repr(self.label)}
        return Term(function.code.format(*codes, **blanks), function.gives)


def _check_word(node: ast.expr, choices: Collection[str] | None) -> None:
    word = node.value if isinstance(node, ast.Constant) else None
    if isinstance(word, str) and choices is not None and word not in choices:
        raise UnknownWord("word", word, choices)


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else repr(value)


@lru_cache(maxsize=256)  # half of a game's formulas repeat another
def _code_of(body: str) -> CodeType:
    made: dict[str, FunctionType] = {}
    with _PYTHON_COMPILER, warnings.catch_warnings(action="ignore"):
        exec(f"def formula(c):\n    try:\n{body}    except Failure as error:\n        fail(error, c)\n", made)
    return made["formula"].__code__


def compile_formula(
    source: str | float, scope: Scope, place: str, label: str = "formula", gives: Kind = Kind.NUMBER
) -> Compiled:
    """`place` names the pack and key in errors during play; `label` names the formula's draws."""
    if not isinstance(source, str):
        return Compiled(Constant(source))
    return compile_steps({"": source}, scope, place, label, gives=gives)


def compile_steps(
    steps: Mapping[str, str | float],
    scope: Scope,
    place: str,
    label: str,
    every_step: bool = False,
    gives: Kind = Kind.NUMBER,
) -> Compiled:
    """Named formulas, each able to use the earlier ones. Gives the last value, or with `every_step` them all."""
    translator = _Translator(scope, label)
    lines = []
    for index, (name, source) in enumerate(steps.items()):
        try:
            lines.append(f"v{index} = {translator.expect(_parse(str(source)), 1, (gives,)).code}")
        except BadFormula as error:
            error.step = name
            raise
        if gives is Kind.NUMBER:
            most = int(limits.NUMBER) if " = floor(" in lines[-1] else limits.NUMBER  # like compares quicker with like
            lines.append(f"if not {-most} < v{index} < {most}: raise Overflow")
        translator.steps[name] = Term(f"v{index}")
    results = [term.code for term in translator.steps.values()]
    lines.append(f"return [{', '.join(results)}]" if every_step else f"return {results[-1]}")

    def fail(error: Exception, context: object) -> NoReturn:
        cause = _CAUSES.get(type(error), f"failed ({error})")
        values = [f"{name} = {_shown(eval(t.code, space, {'c': context}))}" for name, t in translator.read.items()]
        text = "; ".join(" ".join(str(source).split()) for source in steps.values())
        failure = RuleError.at(place, f"`{text}` {cause}" + (f", with {', '.join(values)}" if values else ""))
        failure.is_certain = not translator.read
        raise failure from None

    space: dict[str, Any] = {**_HELPERS, **scope.helpers, "fail": fail}
    body = "".join(f"        {line}\n" for line in lines)
    formula = FunctionType(_code_of(body).replace(), space)  # a copy, as Python tunes code to one set of globals
    return Compiled(formula, frozenset(translator.reads), frozenset(translator.read), frozenset(translator.needs))
