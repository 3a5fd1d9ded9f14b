import math
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelkit import RuleError
from duelkit.engine.base.formulas import BadFormula, Kind, Scope, Term, compile_formula

SCOPE = Scope(
    {
        "x": Term("c.x"),
        "user": Term("c", Kind.THING, members={"hp": Term("c.x"), "tags": Term("c.tags", Kind.LIST, ["anti-hero"])}),
    }
)


def value(source, x=7):
    return compile_formula(source, SCOPE, "here").run(SimpleNamespace(x=x, tags=("anti-hero",)))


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
def test_values(source, expected):
    assert value(source) == expected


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
def test_nothing_reaches_python(source):
    with pytest.raises(BadFormula):
        value(source)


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
def test_messages(source, message):
    with pytest.raises(BadFormula, match=message):
        value(source)


def combine(parts):
    (left, a), (right, b), operator = parts
    if operator in ("min", "max"):
        return f"{operator}({left}, {right})", (min if operator == "min" else max)(a, b)
    if operator == "//":
        return (f"({left} // {right})", Fraction(math.floor(a / b))) if b else (left, a)
    return f"({left} {operator} {right})", {"+": a + b, "-": a - b, "*": a * b}[operator]


LEAVES = st.just(("x", Fraction(7))) | st.integers(-50, 50).map(lambda n: (f"({n / 10})", Fraction(n, 10)))
OPERATORS = st.sampled_from(["+", "-", "*", "//", "min", "max"])


@given(st.recursive(LEAVES, lambda inner: st.tuples(inner, inner, OPERATORS).map(combine), max_leaves=8))
def test_formulas_agree_with_exact_arithmetic(pair):
    assert value(pair[0]) == pytest.approx(float(pair[1]), abs=1e-6)


WORDS = [*"()+-*/%.,<>[]'\"x1 0", "user", ".hp", " if ", " else ", " in ", "min", "sqrt", "**", "1e14", "é", "not "]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_number_or_a_clear_error(source):
    try:
        result = value(source)
    except (BadFormula, RuleError) as error:
        assert str(error)
    else:
        assert math.isfinite(result)


def test_the_same_formula_in_two_places_fails_in_its_own():
    formulas = {place: compile_formula("1 / x", SCOPE, place).run for place in ("here", "there")}
    for place, formula in formulas.items():
        with pytest.raises(RuleError, match=rf"\b{place}\b"):
            formula(SimpleNamespace(x=0))
