"""Checks the names and formulas in definitions while they are compiled, and collects every mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from duelkit.engine.base import limits
from duelkit.engine.base.errors import KeyPath, Problem, dotted, unknown
from duelkit.engine.base.formulas import BadFormula, Formula, Scope, compile_formula, compile_steps
from duelkit.engine.base.schema import Definition, keys_of
from duelkit.engine.compiler.scopes import battle_scopes
from duelkit.engine.definitions.rulebook import Pool, Rulebook, Stat

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules

KeyPart = str | int


class Linker:
    def __init__(self, rules: CompiledRules, book: Rulebook) -> None:
        self.rules = rules
        self.book = book
        self.problems: list[Problem] = []
        self.path: KeyPath = ()
        self.scope = "action"
        self.moment = ""  # what the trigger being compiled waits for
        self.volatile = False  # set by whatever reads more than its user's and target's traits
        self.stats = {"hp": Stat(id="hp", name="Health", default=1), **book.stats}
        items = {name: Pool(id=name, name=action.name) for name, action in book.actions.items() if action.item}
        self.pools = items | book.pools
        self._stat_indexes = {name: index for index, name in enumerate(self.stats)}
        forms = [trait.form for trait in book.traits.values() if trait.form]
        tagged: list[Any] = [*book.units.values(), *book.actions.values(), *book.traits.values(), *forms]
        fields = [*book.ruleset.unit_fields.values(), *book.ruleset.action_fields.values()]
        words = [word for choices in fields if isinstance(choices, tuple) for word in choices]
        self.names: dict[str, Collection[str]] = {
            "unit": book.units,
            "action": book.actions,
            "trait": book.traits,
            "scenario": book.scenarios,
            "type": book.types,
            "group": book.groups,
            "pool": self.pools,
            "stat": self.stats,
            "tag": dict.fromkeys(tag for definition in tagged for tag in definition.tags),
            "chart entry": dict.fromkeys([*book.types, *words]),
        }
        slots = [trait.slot for trait in book.traits.values() if trait.slot]
        self.names["slot"] = dict.fromkeys(slots)
        self.names["trait, slot or tag"] = dict.fromkeys([*book.traits, *slots, *self.names["tag"]])
        self.names["action, group or tag"] = dict.fromkeys(["all", *book.actions, *book.groups, *self.names["tag"]])
        self.scopes = battle_scopes(self)

    @contextmanager
    def at(self, *keys: KeyPart, scope: str | None = None) -> Iterator[None]:
        before = self.path, self.scope
        self.path, self.scope = self.path + keys, scope or self.scope
        try:
            yield
        finally:
            self.path, self.scope = before

    def place(self, *keys: KeyPart) -> str:
        return f"pack {self.book.name!r}, {dotted(self.path + keys)}"

    def report(self, message: str, *keys: KeyPart) -> None:
        self.problems.append(Problem(self.path + keys, message))

    def known(self, kind: str, name: str, *keys: KeyPart) -> bool:
        if name not in self.names[kind]:
            self.report(unknown(kind, name, self.names[kind]), *keys)
            return False
        return True

    def checked(self, kind: str, names: Iterable[str], *keys: KeyPart) -> list[str]:
        """Those of `names` that exist."""
        return [name for index, name in enumerate(names) if self.known(kind, name, *keys, index)]

    def stat(self, name: str, *keys: KeyPart) -> int:
        name = "hp" if name == "max_hp" else name
        return self._stat_indexes[name] if self.known("stat", name, *keys) else 0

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

    def formula(self, source: str | float, *keys: KeyPart, label: str = "effect", looking: bool = False) -> Formula:
        """Compile in the current scope. A formula read while `looking` may not draw."""
        scope = self.scopes[self.scope]
        return self.formula_in(replace(scope, dice="") if looking else scope, source, *keys, label=label)

    def formula_in(self, scope: Scope, source: str | float, *keys: KeyPart, label: str = "effect") -> Formula:
        try:
            compiled = compile_formula(source, scope, self.place(*keys) if isinstance(source, str) else "", label)
        except BadFormula as error:
            self.report(str(error), *keys)
            return lambda context: 0
        self.volatile |= compiled.volatile
        return compiled.run

    def condition(self, source: str | None, *keys: KeyPart, looking: bool = False) -> Formula | None:
        return None if source is None else self.formula(source, *keys, looking=looking)

    def steps(self, steps: Mapping[str, str | float], key: str) -> tuple[Formula, Formula]:
        """Two builds of the same named formulas: one gives the last value, the other every value."""
        scope, place, sound = self.scopes[self.scope], self.place(key), dict(steps)
        while True:
            try:
                last = compile_steps(sound, scope, place, key)
            except BadFormula as error:
                self.report(str(error), key, error.step)
                sound[error.step] = 0
            else:
                self.volatile |= last.volatile
                return last.run, compile_steps(sound, scope, place, key, every_step=True).run
