"""Checks the names and formulas in definitions, and collects every mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from duelkit.engine.base import limits
from duelkit.engine.base.errors import (
    MAX_QUOTED_LENGTH,
    FormulaSyntaxProblem,
    KeyLocation,
    KeyPath,
    MissingDefinition,
    PackError,
    Problem,
    format_key_path,
    unknown_name_message,
)
from duelkit.engine.base.formula_compiler import compile_formula
from duelkit.engine.base.formulas import BadFormula, CompiledFormula, FormulaSyntaxError, Scope, UnknownName, ValueType
from duelkit.engine.base.numbers import ConstantFormula
from duelkit.engine.base.schema import Definition, keys_of
from duelkit.engine.compiler.names import NameIndex, Names
from duelkit.engine.definitions.rulebook import FieldDeclaration

KeyPart = str | int  # one step of a `KeyPath`

_MAX_PROBLEMS_WITH_SUGGESTIONS = 40  # finding the nearest valid name takes longer the larger the pack is


class Checker:
    """Checks definitions against a rulebook's names, and gathers the mistakes in `problems` instead of raising them.

    It keeps track of the `path` of the table being checked. A method's `*keys` lead on from there to the value that
    it checks, so this reports an unknown trait at `units.goblin.gear`:

        with checker.at("units", "goblin"):
            checker.check_name("trait", "clubb", "gear")

    It adds to `problems` if it is given a list. `extra_names` supplies kinds of name besides the rulebook's own.
    """

    def __init__(
        self, index: NameIndex, problems: list[Problem] | None = None, extra_names: Names | None = None
    ) -> None:
        self.index = index
        self.book = index.book
        self.stats = index.stats
        self.pools = index.pools
        self.names: Names = {**index.names, **(extra_names or {})}
        self.problems = [] if problems is None else problems
        self.path: KeyPath = ()

    @contextmanager
    def at(self, *keys: KeyPart) -> Iterator[None]:
        """Extend the current path with these keys inside the block."""
        outer_path = self.path
        self.path = outer_path + keys
        try:
            yield
        finally:
            self.path = outer_path

    def location(self, *keys: KeyPart) -> str:
        """The text that names a key in an error during play, such as "pack 'Pond Wars', actions.bite.power"."""
        path = self.path + keys
        location = KeyLocation(f"pack {self.book.name!r}, {format_key_path(path)}")
        location.path = path
        return location

    def report(self, message: str, *keys: KeyPart) -> None:
        """Record a mistake."""
        self.problems.append(Problem(self.path + keys, message))

    def report_unknown(self, kind: str, name: str, valid: Iterable[str], *keys: KeyPart) -> None:
        """Record the use of a name that does not exist. Only the first few mistakes get a suggestion."""
        if len(self.problems) < _MAX_PROBLEMS_WITH_SUGGESTIONS:
            message = unknown_name_message(kind, name, valid)
        else:
            message = f"unknown {kind} {name[:MAX_QUOTED_LENGTH]!r}"
        self.problems.append(MissingDefinition(self.path + keys, message, kind=kind, name=name))

    def report_bad_formula(self, error: BadFormula, *keys: KeyPart) -> None:
        """Record a formula's mistake as the matching class of `Problem`."""
        if isinstance(error, UnknownName):
            self.report_unknown(error.kind, error.name, error.valid, *keys)
        elif isinstance(error, FormulaSyntaxError):
            self.problems.append(FormulaSyntaxProblem(self.path + keys, str(error)))
        else:
            self.report(str(error), *keys)

    def raise_problems(self) -> None:
        """Raise `PackError` if any mistake has been recorded."""
        if self.problems:
            raise PackError(self.problems)

    def check_name(self, kind: str, name: str, *keys: KeyPart) -> bool:
        """Return whether a name of this kind, such as "trait", exists, and report it if it does not."""
        if name not in self.names[kind]:
            self.report_unknown(kind, name, self.names[kind], *keys)
            return False
        return True

    def check_names(self, kind: str, names: Iterable[str], *keys: KeyPart) -> list[str]:
        """Check a list of names of one kind, and return those that exist."""
        return [name for index, name in enumerate(names) if self.check_name(kind, name, *keys, index)]

    def check_keys(self, kind: str, table: Iterable[str], *keys: KeyPart) -> list[str]:
        """Check a table whose keys are names of one kind, such as a unit's `stats`, and return those that exist."""
        return [name for name in table if self.check_name(kind, name, *keys, name)]

    def check_stat(self, name: str, *keys: KeyPart) -> int:
        """Check a stat's name, and return its index among a fighter's stats, or 0 if it does not exist."""
        stat_id = "hp" if name == "max_hp" else name
        if not self.check_name("stat", stat_id, *keys):
            return 0
        return self.index.stat_indexes[stat_id]

    def check_level(self, level: int | None, *keys: KeyPart) -> None:
        """Check that a level, if one is given, is within the ruleset's range."""
        max_level = self.book.ruleset.max_level
        if level is not None and not 1 <= level <= max_level:
            self.report(f"levels go from 1 to {max_level}, not {level}", *keys)

    def check_actions(self, names: Collection[str], *keys: KeyPart) -> None:
        """Check that a fighter's actions exist, and that they are not more than it can know."""
        self.check_names("action", names, *keys)
        max_actions = self.book.ruleset.max_actions
        if max_actions is not None and len(names) > max_actions:
            self.report(f"a fighter can know {max_actions} actions, not {len(names)}", *keys)

    def check_gear(self, names: Iterable[str], *keys: KeyPart) -> None:
        """Check that a fighter's pieces of gear are traits, each with a slot of its own."""
        gear_by_slot: dict[str, str] = {}
        for name in self.check_names("trait", names, *keys):
            slot = self.book.traits[name].slot
            if slot is None:
                self.report(f"{name!r} is no gear: it has no slot", *keys)
            elif slot not in gear_by_slot:
                gear_by_slot[slot] = name
            elif gear_by_slot[slot] != name:
                self.report(f"{gear_by_slot[slot]!r} and {name!r} both need the {slot} slot", *keys)

    def check_deck(self, deck: Mapping[str, int], *keys: KeyPart) -> None:
        """Check that a deck, given as copies by action, holds only actions that can be cards, and not too many."""
        for name in deck:
            if not self.check_name("action", name, *keys, name):
                continue
            is_built_in = name not in self.book.actions
            if is_built_in or self.book.actions[name].item:
                self.report("an item or a built-in action cannot be a card", *keys, name)
        card_count = sum(deck.values())
        if card_count > limits.MAX_CARDS:
            self.report(f"a deck may have {limits.MAX_CARDS} cards, not {card_count:,}", *keys)

    def check_field_conditions(self, names: Iterable[str], *keys: KeyPart) -> None:
        """Check that these are traits that the field or a side can hold."""
        for name in self.check_names("trait", names, *keys):
            if self.book.traits[name].absorbs:
                self.report(f"{name!r} absorbs damage, so only a fighter can hold it", *keys)

    def custom_fields(self, definition: Definition, declared: Mapping[str, FieldDeclaration]) -> dict[str, Any]:
        """Check a definition's extra keys against those that the ruleset declares, and return every one's value.

        A key that is left out, or is given a bad value, has its default.
        """
        values = {name: _default_value(declaration) for name, declaration in declared.items()}
        for name, value in (definition.model_extra or {}).items():
            if name not in declared:
                self.report(unknown_name_message("key", name, [*keys_of(type(definition)), *declared]), name)
            elif mistake := _mistake_in_field(name, value, declared[name]):
                self.report(mistake, name)
            else:
                values[name] = value
        return values

    def compile_in_scope(
        self,
        scope: Scope,
        source: str | float,
        *keys: KeyPart,
        label: str = "effect",
        result_type: ValueType = ValueType.NUMBER,
    ) -> CompiledFormula:
        """Compile a formula in a scope. If it is bad, report it and return the constant 0, so that checking goes on."""
        location = self.location(*keys) if isinstance(source, str) else ""  # a bare number cannot fail in play
        try:
            return compile_formula(source, scope, location, label, result_type)
        except BadFormula as error:
            self.report_bad_formula(error, *keys)
            return CompiledFormula(ConstantFormula(0))


def _default_value(declaration: FieldDeclaration) -> str | float:
    return declaration[0] if isinstance(declaration, tuple) else declaration


def _mistake_in_field(name: str, value: object, declaration: FieldDeclaration) -> str | None:
    """What is wrong with a custom field's value, or None if it is of the declared sort."""
    if isinstance(declaration, tuple):
        return None if value in declaration else unknown_name_message(name, value, declaration)
    if isinstance(declaration, str):
        return None if isinstance(value, str) else f"expected text, not {value!r}"
    is_valid_number = isinstance(value, int | float) and abs(value) < limits.MAX_NUMBER
    return None if is_valid_number else f"expected a number, not {value!r}"
