"""Compiles formulas into Python functions, once, when a pack is loaded.

The formula `power * 2` becomes a function like this one:

    def formula(c):
        try:
            v0 = (c.power * 2)
            if not -1e15 < v0 < 1e15: raise Overflow
            return v0
        except Failure as error:
            fail(error, c)
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NoReturn

from duelkit.engine.base import limits
from duelkit.engine.base.dice import checked_roll, checked_total
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.formula_translator import Translator, on_one_line, using_python_compiler
from duelkit.engine.base.formulas import BadFormula, CompiledFormula, Scope, Term, ValueType
from duelkit.engine.base.numbers import ConstantFormula, clamp, round_nearest, round_up

_FUNCTION_TEMPLATE = """\
def formula(c):
    try:
        {body}
    except Failure as error:
        fail(error, c)
"""
_BODY_INDENT = " " * 8

# All that generated source can refer to, besides the scope's helpers and `fail`. It has none of Python's built-ins.
_GLOBALS: dict[str, object] = {
    "__builtins__": {},
    "min": min,
    "max": max,
    "abs": abs,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "pow": math.pow,  # unlike `**`, it never builds a huge integer or a complex number
    "ceil": round_up,
    "round": round_nearest,
    "clamp": clamp,
    "roll": checked_roll,
    "total": checked_total,
    "Failure": (ArithmeticError, ValueError),
    "Overflow": OverflowError,
}
_FAILURE_WORDING: dict[type, str] = {ZeroDivisionError: "divided by zero", OverflowError: "overflowed"}


def compile_formula(
    source: str | float, scope: Scope, location: str, label: str = "formula", result_type: ValueType = ValueType.NUMBER
) -> CompiledFormula:
    """Compile one formula, or a bare number. Raise `BadFormula` if it is not valid in this scope.

    If the function fails in play, it raises a `RuleError` that begins with `location`, the pack and key that it came
    from. `label` is given to its random draws.
    """
    if not isinstance(source, str):
        return CompiledFormula(ConstantFormula(source))
    return compile_steps({"": source}, scope, location, label, result_type=result_type)


def compile_steps(
    steps: Mapping[str, str | float],
    scope: Scope,
    location: str,
    label: str,
    *,
    return_every_step: bool = False,
    result_type: ValueType = ValueType.NUMBER,
) -> CompiledFormula:
    """Compile several named formulas into one function, in which each may use the earlier ones by name.

    An example is `{"raw": "power - target.defense", "total": "raw * 2"}`. The function returns the last step's value
    or, with `return_every_step`, a list of them all. The other parameters are those of `compile_formula`.
    """
    translator = Translator(scope, label)
    lines = _translate_steps(steps, translator, result_type)
    variables = [term.code for term in translator.steps.values()]
    if return_every_step:
        lines.append(f"return [{', '.join(variables)}]")
    else:
        lines.append(f"return {variables[-1]}")

    def fail(error: Exception, context: object) -> NoReturn:
        values = {name: eval(term.code, namespace, {"c": context}) for name, term in translator.values_used.items()}
        raise _failure_in_play(error, location, steps, values) from None

    namespace: dict[str, Any] = {**_GLOBALS, **scope.helpers, "fail": fail}
    # Python tunes a code object to one set of globals as it runs, so each function gets its own copy of the code.
    code = _compile_body(tuple(lines)).replace()
    return CompiledFormula(
        run=FunctionType(code, namespace),
        reads=frozenset(translator.reads),
        names=frozenset(translator.values_used),
        needs=frozenset(translator.needs),
    )


def _translate_steps(steps: Mapping[str, str | float], translator: Translator, result_type: ValueType) -> list[str]:
    """The lines of Python that work out each step into a variable of its own: `v0`, `v1` and so on."""
    lines = []
    for position, (name, source) in enumerate(steps.items()):
        try:
            expression = translator.translate(str(source), result_type)
        except BadFormula as error:
            error.step = name
            raise
        variable = f"v{position}"
        lines.append(f"{variable} = {expression}")
        if result_type is ValueType.NUMBER:
            # `floor` gives an `int`, and Python compares two numbers faster if they are of the same type.
            limit = int(limits.MAX_NUMBER) if expression.startswith("floor(") else limits.MAX_NUMBER
            lines.append(f"if not {-limit} < {variable} < {limit}: raise Overflow")
        translator.steps[name] = Term(variable)
    return lines


@lru_cache(maxsize=256)  # half of a game's formulas repeat another
def _compile_body(lines: tuple[str, ...]) -> CodeType:
    """The code of a formula's function, given the lines inside its `try`."""
    source = _FUNCTION_TEMPLATE.format(body=f"\n{_BODY_INDENT}".join(lines))
    defined: dict[str, FunctionType] = {}
    with using_python_compiler():
        exec(source, defined)
    return defined["formula"].__code__


def _failure_in_play(
    error: Exception, location: str, steps: Mapping[str, str | float], values: Mapping[str, object]
) -> RuleError:
    """The error for a formula that failed with these values, as in "`1 / x` divided by zero, with x = 0"."""
    text = "; ".join(on_one_line(str(source)) for source in steps.values())
    cause = _FAILURE_WORDING.get(type(error), f"failed ({error})")
    message = f"`{text}` {cause}"
    if values:
        message += ", with " + ", ".join(f"{name} = {_format_value(value)}" for name, value in values.items())
    failure = RuleError.at(location, message)
    failure.always_fails = not values
    return failure


def _format_value(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else repr(value)
