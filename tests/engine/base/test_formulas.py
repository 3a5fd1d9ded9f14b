"""Formulas give the right values, refuse all that is not arithmetic, and explain their mistakes."""

import math
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelkit import RuleError
from duelkit.engine.base.formula_compiler import compile_formula
from duelkit.engine.base.formulas import BadFormula, Scope, Term, ValueType

X = 7  # the value of both `x` and `user.hp`
SCOPE = Scope(
    {
        "x": Term("c.x"),
        "user": Term(
            "c", ValueType.THING, members={"hp": Term("c.x"), "tags": Term("c.tags", ValueType.LIST, ["anti-hero"])}
        ),
    }
)


def run_formula(source):
    """Compile a formula in `SCOPE`, and return its value."""
    context = SimpleNamespace(x=X, tags=("anti-hero",))
    return compile_formula(source, SCOPE, "here").run(context)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("floor(50 * 2.3)", 115),
        ("50 * 2.3 // 1", 115),
        ("ceil(0.1 * 3 * 10)", 3),
        ("round(2.5) + round(3.5)", 7),
        ("clamp(x, 1, 5) + min(1, 2, 0) + abs(-2)", 7),
        ("2 if 'anti-hero' in user.tags and not false else 3", 2),
        ("1 < user.hp <= 7", 1),
        ("x\n  + 1", 8),
    ],
)
def test_a_formula_has_the_value_that_a_designer_expects(source, expected):
    assert run_formula(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "__import__('os').system('true')",
        "user.__class__",
        "user.hp.real",
        "().__class__.__bases__[0]",
        "x.real",
        "c",
        "fail(1, 2)",
        "open('f')",
        "[x for x in (1, 2)]",
        "(lambda: 1)()",
        "1 << 99",
        "'a' * 999999999",
        "f'{x}'",
        "(x := 1)",
        "min(*user.tags)",
        "min(1, 2, key=abs)",
        "user.tags[0]",
        "user",
        "None",
        "1j",
        "1e999",
        "x; 1",
        "",
        "roll(1, 6)",
        "x\0",
    ],
)
def test_anything_but_arithmetic_on_known_names_is_refused(source):
    with pytest.raises(BadFormula):
        run_formula(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 + " * 500 + "1", "2,000 characters"),
        ("(" * 41 + "1" + ")" * 41, "40 levels"),
        ("-" * 1500 + "1", "40 levels"),
        ("user.hpp", "did you mean 'hp'"),
        ("flor(1)", "did you mean 'floor'"),
        ("'antihero' in user.tags", "did you mean 'anti-hero'"),
        ("user.def", "write `defense`"),
        ("abs(1, 2)", "takes 1 values"),
    ],
)
def test_a_bad_formula_is_explained(source, message):
    with pytest.raises(BadFormula, match=message):
        run_formula(source)


class Expression(NamedTuple):
    """A formula, with the value that exact arithmetic gives it."""

    source: str
    value: Fraction


def decimal(tenths):
    """The expression for a number with one decimal place."""
    return Expression(f"({tenths / 10})", Fraction(tenths, 10))


def combine(left, right, operator):
    """Join two expressions with an operator or a function. In place of a division by zero, give the left one."""
    if operator == "min":
        return Expression(f"min({left.source}, {right.source})", min(left.value, right.value))
    if operator == "max":
        return Expression(f"max({left.source}, {right.source})", max(left.value, right.value))
    source = f"({left.source} {operator} {right.source})"
    if operator == "//":
        return Expression(source, Fraction(math.floor(left.value / right.value))) if right.value else left
    results = {"+": left.value + right.value, "-": left.value - right.value, "*": left.value * right.value}
    return Expression(source, results[operator])


LEAVES = st.just(Expression("x", Fraction(X))) | st.integers(-50, 50).map(decimal)
OPERATORS = st.sampled_from(["+", "-", "*", "//", "min", "max"])
EXPRESSIONS = st.recursive(LEAVES, lambda operands: st.builds(combine, operands, operands, OPERATORS), max_leaves=8)


@given(EXPRESSIONS)
def test_formulas_agree_with_exact_arithmetic(expression):
    assert run_formula(expression.source) == pytest.approx(float(expression.value), abs=1e-6)


# Pieces that random text is made from, so that some of it comes close to being a formula.
FRAGMENTS = [*"()+-*/%.,<>[]'\"x1 0", "user", ".hp", " if ", " else ", " in ", "min", "sqrt", "**", "1e14", "é", "not "]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_number_or_a_clear_error(source):
    try:
        result = run_formula(source)
    except (BadFormula, RuleError) as error:
        assert str(error)
    else:
        assert math.isfinite(result)


def test_the_same_formula_in_two_locations_names_its_own_when_it_fails():
    formulas = {location: compile_formula("1 / x", SCOPE, location).run for location in ("here", "there")}
    for location, formula in formulas.items():
        with pytest.raises(RuleError, match=rf"\b{location}\b"):
            formula(SimpleNamespace(x=0))
