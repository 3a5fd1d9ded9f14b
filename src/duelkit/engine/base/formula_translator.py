"""Checks a formula, and translates it into Python source.

A formula is parsed with `ast`, and then written out again from a short list of allowed nodes. The source for its names
comes only from the scope, so no text of the formula reaches Python except numbers and quoted strings.
"""

import ast
import re
import threading
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache

from duelkit.engine.base import limits
from duelkit.engine.base.errors import MAX_QUOTED_LENGTH
from duelkit.engine.base.formulas import (
    BUILT_IN_FUNCTIONS,
    BadFormula,
    FormulaFunction,
    FormulaSyntaxError,
    Scope,
    Term,
    UnknownName,
    ValueType,
)

_TYPES_WITH_ATTRIBUTES = (ValueType.FIGHTER, ValueType.ACTION, ValueType.THING)
_COMPARABLE_TYPES = (ValueType.NUMBER, ValueType.TEXT, ValueType.FIGHTER, ValueType.ACTION)

# A template for the Python source of each operator.
_OPERATORS: dict[type, str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "({} / {})",
    ast.Pow: "pow({}, {})",
    ast.Mod: "({} % {})",
    ast.FloorDiv: BUILT_IN_FUNCTIONS["floor"].code.format("{} / {}"),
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

# Advice for a formula that cannot be parsed, by a pattern that finds the common mistake.
_SYNTAX_HINTS = {
    r"\.def\b": "`def` is reserved, so write `defense`",
    r"\d\s*%\s*($|\))": "write a percentage as a bare number, such as 80",
    r"[^=!<>]=[^=]": "compare with ==, not =",
    r"\b\d*d\d+\b": "write 2d6 as dice(2, 6)",
}
_TOO_DEEP = f"a formula may be {limits.MAX_FORMULA_DEPTH} levels deep"

_PYTHON_COMPILER_LOCK = threading.RLock()


@contextmanager
def using_python_compiler() -> Iterator[None]:
    """Let the block parse or compile Python with its warnings silenced, while no other thread does.

    Python 3.11 keeps one depth counter for `ast.parse` in all threads, and one list of warning filters.
    """
    with _PYTHON_COMPILER_LOCK, warnings.catch_warnings(action="ignore"):
        yield


def on_one_line(source: str) -> str:
    """A formula with each run of white space, line breaks included, made into one space."""
    return " ".join(source.split())


@lru_cache(maxsize=256)
def _parse(source: str) -> ast.expr:
    """Parse a formula as a Python expression, or raise `FormulaSyntaxError`."""
    if len(source) > limits.MAX_FORMULA_LENGTH:
        raise FormulaSyntaxError(
            f"a formula may have {limits.MAX_FORMULA_LENGTH:,} characters, and this has {len(source):,}"
        )
    if _bracket_depth(source) > limits.MAX_FORMULA_DEPTH:  # needless brackets leave no trace in the tree
        raise FormulaSyntaxError(_TOO_DEEP)
    try:
        with using_python_compiler():
            return ast.parse(on_one_line(source), mode="eval").body
    except (SyntaxError, ValueError):
        raise FormulaSyntaxError(_syntax_message(source)) from None
    except (RecursionError, MemoryError):
        raise FormulaSyntaxError(_TOO_DEEP) from None


def _bracket_depth(source: str) -> int:
    """The most round brackets that are open at once."""
    depth = 0
    deepest = 0
    for character in source:
        if character == "(":
            depth += 1
            deepest = max(deepest, depth)
        elif character == ")":
            depth -= 1
    return deepest


def _syntax_message(source: str) -> str:
    """Say that a formula cannot be parsed, with advice if it shows a common mistake."""
    message = f"cannot read the formula {source[:MAX_QUOTED_LENGTH]!r}"
    for pattern, hint in _SYNTAX_HINTS.items():
        if re.search(pattern, source):
            return f"{message}; {hint}"
    return message


class Translator:
    """Translates the formulas of one scope into Python source, and records what they depend on.

    Its private methods take the `depth` of a node in the syntax tree, in order to enforce the limit on nesting.
    """

    def __init__(self, scope: Scope, label: str) -> None:
        self._scope = scope
        self._label = label  # for the formulas' random draws
        self.steps: dict[str, Term] = {}  # the earlier named steps, which later formulas may use
        self.values_used: dict[str, Term] = {}  # by how each is written, such as `user.attack`
        self.reads: set[str] = set()
        self.needs: set[str] = set()

    def translate(self, source: str, result_type: ValueType) -> str:
        """The Python source for a formula. Raise `BadFormula` unless it is valid, and gives this type of value."""
        return self._typed(_parse(source), (result_type,), depth=1).code

    def _number(self, node: ast.expr, depth: int) -> str:
        """The Python source for an expression that must be a number."""
        return self._typed(node, (ValueType.NUMBER,), depth).code

    def _typed(self, node: ast.expr, allowed_types: tuple[ValueType, ...], depth: int) -> Term:
        """Translate an expression that must have one of these types."""
        if depth > limits.MAX_FORMULA_DEPTH:
            raise FormulaSyntaxError(_TOO_DEEP)
        term = self._expression(node, depth + 1)
        if term.value_type not in allowed_types:
            raise BadFormula(
                f"`{ast.unparse(node)}` is {term.value_type.value}, where {allowed_types[0].value} is needed"
            )
        return term

    def _expression(self, node: ast.expr, depth: int) -> Term:
        """Translate an expression whose operands are at `depth`. Any node that is not listed here is refused."""
        match node:
            case ast.Constant(str(text)):
                return Term(repr(text), ValueType.TEXT)
            case ast.Constant(int(value) | float(value)):
                if not abs(value) < limits.MAX_NUMBER:
                    raise BadFormula(f"numbers must stay under {limits.MAX_NUMBER:g}")
                return Term(repr(value))
            case ast.Name("true" | "false" as word):
                return Term(word.title())
            case ast.Name(name):
                return self._name(name)
            case ast.Attribute(ast.Name() | ast.Attribute()):
                return self._attribute(node, depth)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return self._operation(_OPERATORS[type(operator)], [left, right], depth)
            case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
                return self._operation(_OPERATORS[type(operator)], [operand], depth)
            case ast.IfExp(condition, if_true, if_false):
                return self._operation("({} if {} else {})", [if_true, condition, if_false], depth)
            case ast.BoolOp(operator, operands):
                separator = " and " if isinstance(operator, ast.And) else " or "
                return Term(f"({separator.join(self._number(operand, depth) for operand in operands)})")
            case ast.Compare(ops=operators) if all(type(operator) in _COMPARISONS for operator in operators):
                return self._comparison(node, depth)
            case ast.Call(ast.Name(name), arguments, keywords=[]):
                return self._call(name, arguments, depth)
        message = "that is not allowed: a formula holds only arithmetic, comparisons and known names"
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
            message += "; write a power as 2 ** 3"
        raise BadFormula(message)

    def _operation(self, template: str, operands: list[ast.expr], depth: int) -> Term:
        """Fill an operator's template with its operands, which must all be numbers."""
        return Term(template.format(*[self._number(operand, depth) for operand in operands]))

    def _name(self, name: str) -> Term:
        """Translate a bare name: an earlier step if there is one, or else a name in the scope."""
        if name in self.steps:
            return self.steps[name]
        names = self._scope.names
        if name not in names:
            raise UnknownName("name", name, [*names, *self.steps])
        self._record_use(name, names[name])
        return names[name]

    def _attribute(self, node: ast.Attribute, depth: int) -> Term:
        """Translate a dotted name, such as `user.attack`."""
        written = ast.unparse(node)
        members = self._typed(node.value, _TYPES_WITH_ATTRIBUTES, depth).members
        if node.attr not in members:
            raise UnknownName("name", node.attr, members)
        self._record_use(written, members[node.attr])
        return members[node.attr]

    def _record_use(self, written: str, term: Term) -> None:
        """Note that the formula depends on a name in the scope, or on an attribute of one."""
        if term.value_type not in _TYPES_WITH_ATTRIBUTES:
            self.values_used[written] = term
        if term.reads is None:
            self.reads.add(term.code)
        else:
            self.reads |= term.reads
        if term.needs:
            self.needs.add(term.needs)

    def _comparison(self, node: ast.Compare, depth: int) -> Term:
        """Translate a comparison, which may be a chain such as `1 < x <= 5`."""
        left = self._typed(node.left, _COMPARABLE_TYPES, depth)
        code = left.code
        for operator, right_node in zip(node.ops, node.comparators, strict=True):
            right_type = _type_to_compare_with(left.value_type, operator, is_chain=len(node.ops) > 1)
            right = self._typed(right_node, (right_type,), depth)
            _check_quoted_word(node.left, right.choices)
            _check_quoted_word(right_node, left.choices)
            code += f" {_COMPARISONS[type(operator)]} {right.code}"
        return Term(f"({code})")

    def _call(self, name: str, arguments: list[ast.expr], depth: int) -> Term:
        """Translate a call of a built-in function, or of one of the scope's."""
        functions = {**BUILT_IN_FUNCTIONS, **self._scope.functions}
        if name not in functions:
            raise UnknownName("function", name, functions)
        function = functions[name]
        argument_types = _argument_types(name, function, len(arguments))
        if function.uses_dice and not self._scope.dice:
            raise BadFormula(f"{name}() cannot be used here, because menus and previews read this formula")
        if name == "dice":
            _check_dice_count(arguments[0])

        codes = []
        for argument, allowed_types in zip(arguments, argument_types, strict=True):
            codes.append(self._typed(argument, allowed_types, depth).code)
            _check_quoted_word(argument, function.choices)
        self.reads |= function.reads
        if function.needs:
            self.needs.add(function.needs)
        code = function.code.format(*codes, all=", ".join(codes), dice=self._scope.dice, label=repr(self._label))
        return Term(code, function.result_type)


def _type_to_compare_with(left_type: ValueType, operator: ast.cmpop, *, is_chain: bool) -> ValueType:
    """The type that a comparison's right side must have. Raise `BadFormula` if the operator does not suit the left."""
    if isinstance(operator, ast.In | ast.NotIn):
        if left_type is not ValueType.TEXT or is_chain:
            raise BadFormula("`in` tests one word, as in `'fire' in target.types`")
        return ValueType.LIST
    if left_type is not ValueType.NUMBER and not isinstance(operator, ast.Eq | ast.NotEq):
        raise BadFormula("words, fighters and actions can only be compared with == and !=")
    return left_type


def _argument_types(name: str, function: FormulaFunction, count: int) -> tuple[tuple[ValueType, ...], ...]:
    """The types allowed for each of `count` arguments. Raise `BadFormula` if the function does not take that many."""
    extra_count = count - len(function.parameter_types)
    if extra_count < 0 or (extra_count > 0 and not function.is_variadic):
        raise BadFormula(f"{name}() takes {len(function.parameter_types)} values, not {count}")
    return function.parameter_types + function.parameter_types[-1:] * extra_count


def _check_dice_count(count: ast.expr) -> None:
    """Refuse a literal number of dice that is too large. One that is computed can only be checked in play."""
    if isinstance(count, ast.Constant) and isinstance(count.value, int) and count.value > limits.MAX_DICE:
        raise BadFormula(f"a roll takes at most {limits.MAX_DICE:,} dice")


def _check_quoted_word(node: ast.expr, choices: Collection[str] | None) -> None:
    """If the node is a quoted word, and the valid words are known, raise `UnknownName` unless it is one of them."""
    if choices is None or not isinstance(node, ast.Constant):
        return
    if isinstance(node.value, str) and node.value not in choices:
        raise UnknownName("word", node.value, choices)
