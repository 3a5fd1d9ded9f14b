"""Checks the names and formulas in definitions, and collects every mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from duelkit.engine.base import limits
from duelkit.engine.base.errors import (
    GarbledFormula,
    KeyPath,
    KeyPlace,
    MissingDefinition,
    PackError,
    Problem,
    dotted,
    unknown,
)
from duelkit.engine.base.formulas import (
    BadFormula,
    Compiled,
    Kind,
    Scope,
    UnknownWord,
    UnparsedFormula,
    compile_formula,
)
from duelkit.engine.base.numbers import Constant
from duelkit.engine.base.schema import Definition, keys_of
from duelkit.engine.compiler.names import Index, Names

KeyPart = str | int
_MOST_SUGGESTIONS = 40


class Checker:
    """For one job. It adds to `problems` if it is given a list, and knows the kinds in `more` beside the book's."""

    def __init__(self, index: Index, problems: list[Problem] | None = None, more: Names | None = None) -> None:
        self.index, self.book, self.stats, self.pools = index, index.book, index.stats, index.pools
        self.names: Names = {**index.names, **(more or {})}
        self.problems = [] if problems is None else problems
        self.path: KeyPath = ()

    @contextmanager
    def at(self, *keys: KeyPart) -> Iterator[None]:
        before, self.path = self.path, self.path + keys
        try:
            yield
        finally:
            self.path = before

    def place(self, *keys: KeyPart) -> str:
        place = KeyPlace(f"pack {self.book.name!r}, {dotted(self.path + keys)}")
        place.path = self.path + keys
        return place

    def report(self, message: str, *keys: KeyPart) -> None:
        self.problems.append(Problem(self.path + keys, message))

    def report_unknown(self, kind: str, name: str, valid: Iterable[str], *keys: KeyPart) -> None:
        """Only the first few get a suggestion, as finding one takes longer in a larger pack."""
        worded = (
            unknown(kind, name, valid) if len(self.problems) < _MOST_SUGGESTIONS else f"unknown {kind} {name[:80]!r}"
        )
        self.problems.append(MissingDefinition(self.path + keys, worded, kind=kind, name=name))

    def raise_problems(self) -> None:
        if self.problems:
            raise PackError(self.problems)

    def known(self, kind: str, name: str, *keys: KeyPart) -> bool:
        if name not in self.names[kind]:
            self.report_unknown(kind, name, self.names[kind], *keys)
            return False
        return True

    def checked(self, kind: str, names: Iterable[str], *keys: KeyPart) -> list[str]:
        """Those of `names` that exist."""
        return [name for index, name in enumerate(names) if self.known(kind, name, *keys, index)]

    def stat(self, name: str, *keys: KeyPart) -> int:
        name = "hp" if name == "max_hp" else name
        return self.index.stat_indexes[name] if self.known("stat", name, *keys) else 0

    def level(self, level: int | None, *keys: KeyPart) -> None:
        if level is not None and not 1 <= level <= self.book.ruleset.max_level:
            self.report(f"levels go from 1 to {self.book.ruleset.max_level}, not {level}", *keys)

    def actions(self, names: Collection[str], *keys: KeyPart) -> None:
        self.checked("action", names, *keys)
        most = self.book.ruleset.max_actions
        if most is not None and len(names) > most:
            self.report(f"a fighter can know {most} actions, not {len(names)}", *keys)

    def gear(self, names: Iterable[str], *keys: KeyPart) -> None:
        worn: dict[str, str] = {}
        for name in self.checked("trait", names, *keys):
            slot = self.book.traits[name].slot
            if slot is None:
                self.report(f"{name!r} is no gear: it has no slot", *keys)
            elif worn.setdefault(slot, name) != name:
                self.report(f"{worn[slot]!r} and {name!r} both need the {slot} slot", *keys)

    def deck(self, deck: Mapping[str, int], *keys: KeyPart) -> None:
        for name in deck:
            if self.known("action", name, *keys, name) and (
                name not in self.book.actions or self.book.actions[name].item
            ):
                self.report("an item or a built-in action cannot be a card", *keys, name)
        if (count := sum(deck.values())) > limits.CARDS:
            self.report(f"a deck may have {limits.CARDS} cards, not {count:,}", *keys)

    def place_traits(self, names: Iterable[str], *keys: KeyPart) -> None:
        for name in self.checked("trait", names, *keys):
            if self.book.traits[name].absorbs:
                self.report(f"{name!r} absorbs damage, so only a fighter can hold it", *keys)

    def fields(self, definition: Definition, declared: Mapping[str, Any]) -> dict[str, Any]:
        """A definition's values for the keys that the ruleset declares."""
        values = {name: default[0] if isinstance(default, tuple) else default for name, default in declared.items()}
        for name, value in (definition.model_extra or {}).items():
            if name not in declared:
                self.report(unknown("key", name, [*keys_of(type(definition)), *declared]), name)
            elif isinstance(declared[name], tuple) and value not in declared[name]:
                self.report(unknown(name, value, declared[name]), name)
            elif isinstance(values[name], str) and not isinstance(value, str):
                self.report(f"expected text, not {value!r}", name)
            elif not isinstance(values[name], str) and not (
                isinstance(value, int | float) and abs(value) < limits.NUMBER
            ):
                self.report(f"expected a number, not {value!r}", name)
            else:
                values[name] = value
        return values

    def compiled(
        self, scope: Scope, source: str | float, *keys: KeyPart, label: str = "effect", gives: Kind = Kind.NUMBER
    ) -> Compiled:
        try:
            return compile_formula(source, scope, self.place(*keys) if isinstance(source, str) else "", label, gives)
        except BadFormula as error:
            self.report_formula(error, *keys)
            return Compiled(Constant(0))

    def report_formula(self, error: BadFormula, *keys: KeyPart) -> None:
        if isinstance(error, UnknownWord):
            self.report_unknown(error.kind, error.name, error.valid, *keys)
        else:
            kind = GarbledFormula if isinstance(error, UnparsedFormula) else Problem
            self.problems.append(kind(self.path + keys, str(error)))
