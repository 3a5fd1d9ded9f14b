"""What definitions are handed while they compile. It is dropped once the rules are made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import BadFormula, Compiled, Formula, Kind, compile_steps
from duelkit.engine.base.reads import ANYTHING, NOTHING, Reads
from duelkit.engine.compiler.checker import Checker, KeyPart
from duelkit.engine.compiler.features import RULES
from duelkit.engine.compiler.names import Index
from duelkit.engine.compiler.scopes import battle_scopes

if TYPE_CHECKING:
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.mechanics.attack import Pipeline


class Noted:
    """What the formulas and effects compiled in one block read. `parts` are the fighters' parts that they name."""

    def __init__(self) -> None:
        self.reads: Reads = NOTHING
        self.parts: frozenset[str] = frozenset()


class CompileContext(Checker):
    attack: Pipeline  # set first, as any effect may need it

    def __init__(self, index: Index, problems: list[Problem] | None) -> None:
        super().__init__(index, problems)
        self.scopes = battle_scopes(index)
        self.scope = "action"
        self.moment = ""  # what the trigger being compiled waits for
        self.place_aimed = ""  # the field or a side, while what is being compiled goes to one
        self.needs: set[str] = set()  # of the definition being compiled: see `Features`
        self.needs_by_owner = {RULES: self.needs}
        self.applied: set[str] = set()  # the traits that effects give
        self.traits: dict[str, TraitRule] = {}
        self.has_taunts = any(trait.taunts for trait in index.book.traits.values())
        self._noting: list[Noted] = []

    @contextmanager
    def at(self, *keys: KeyPart, scope: str | None = None) -> Iterator[None]:
        before = self.path, self.scope
        self.path, self.scope = self.path + keys, scope or self.scope
        try:
            yield
        finally:
            self.path, self.scope = before

    @contextmanager
    def owned_by(self, kind: str, name: str) -> Iterator[None]:
        outer, self.needs = self.needs, self.needs_by_owner.setdefault(f"{kind} {name}", set())
        try:
            yield
        finally:
            self.needs = outer

    def known(self, kind: str, name: str, *keys: KeyPart) -> bool:
        if kind in ("action", "trait", "unit") or (kind == "pool" and name in self.names["action"]):
            self.needs.add(f"{'action' if kind == 'pool' else kind} {name}")
        return super().known(kind, name, *keys)

    @contextmanager
    def noting(self) -> Iterator[Noted]:
        self._noting.append(Noted())
        try:
            yield self._noting[-1]
        finally:
            self._noting.pop()

    def read(self, reads: Reads) -> None:
        """Note that what is being compiled depends on these values."""
        for noted in self._noting if reads else ():
            noted.reads |= reads

    def _noted(self, compiled: Compiled) -> Formula:
        self.read(compiled.reads)
        self.needs |= compiled.needs
        for noted in self._noting if compiled.names else ():
            noted.parts |= {name.partition(".")[2] for name in compiled.names if not name.startswith("action.")}
        return compiled.run

    def formula(self, source: str | float, *keys: KeyPart, label: str = "effect", looking: bool = False) -> Formula:
        """Compile in the current scope. A formula read while `looking` may not draw."""
        scope = self.scopes[self.scope]
        return self._noted(self.compiled(replace(scope, dice="") if looking else scope, source, *keys, label=label))

    def condition(self, source: str | None, *keys: KeyPart, looking: bool = False) -> Formula | None:
        return None if source is None else self.formula(source, *keys, looking=looking)

    def action(self, source: str, *keys: KeyPart) -> Formula:
        """An action's id, or a formula that gives one, such as `target.last_action`."""
        if source in self.names["action"] or (source.isidentifier() and source not in self.scopes[self.scope].names):
            self.known("action", source, *keys)
            return lambda context: context.battle.rules.actions[source]
        self.read(ANYTHING)
        return self._noted(self.compiled(self.scopes[self.scope], source, *keys, label="action", gives=Kind.ACTION))

    def steps(self, steps: Mapping[str, str | float], key: str) -> tuple[Formula, Formula]:
        """Two builds of the same named formulas: one gives the last value, the other every value."""
        scope, place, sound = self.scopes[self.scope], self.place(key), dict(steps)
        while True:
            try:
                last = compile_steps(sound, scope, place, key)
            except BadFormula as error:
                self.report_formula(error, key, error.step)
                sound[error.step] = 0
            else:
                return self._noted(last), compile_steps(sound, scope, place, key, every_step=True).run
