"""The state that definitions share while they are compiled. It is dropped once the rules are made."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formula_compiler import compile_steps
from duelkit.engine.base.formulas import BadFormula, CompiledFormula, Formula, ValueType
from duelkit.engine.base.reads import READS_ANYTHING, READS_NOTHING, Reads
from duelkit.engine.compiler.checker import Checker, KeyPart
from duelkit.engine.compiler.features import RULES_OWNER, owner_key
from duelkit.engine.compiler.names import NameIndex
from duelkit.engine.compiler.scopes import battle_scopes

if TYPE_CHECKING:
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.mechanics.attack import AttackPipeline


class Dependencies:
    """What all the formulas and effects that were compiled in one block depend on."""

    def __init__(self) -> None:
        self.reads: Reads = READS_NOTHING
        self.attributes: frozenset[str] = frozenset()  # the attributes that they name, such as `hp` for `holder.hp`


class CompileContext(Checker):
    """A checker that also compiles a battle's formulas, and records what each definition depends on.

    It records two things. *Reads* are the values that a rule's results must be cached on (`base/reads.py`). *Needs*
    are the optional mechanics that a definition uses, and the other definitions that it can bring into a battle
    (`features.py`).
    """

    attack: AttackPipeline  # set before any effect is compiled, since any effect may need it

    def __init__(self, index: NameIndex, problems: list[Problem] | None) -> None:
        super().__init__(index, problems)
        self.scopes = battle_scopes(index)
        self.has_taunts = any(trait.taunts for trait in index.book.traits.values())

        # About what is being compiled at present.
        self.scope = "action"  # the key in `scopes` for its formulas
        self.moment = ""  # the moment that it waits for, if it is a trigger or an answer
        self.holder_word = ""  # one of `HOLDER_WORDS` if it goes to the field or a side, and otherwise empty
        self.needs: set[str] = set()  # of the definition that it belongs to
        self._open_recordings: list[Dependencies] = []

        # The results so far.
        self.traits: dict[str, TraitRule] = {}
        self.applied_traits: set[str] = set()  # the ids of those that some effect gives
        self.needs_by_owner = {RULES_OWNER: self.needs}

    @property
    def is_in_trigger(self) -> bool:
        """Whether what is being compiled is part of a trait's trigger."""
        return self.scope == "trigger"

    @contextmanager
    def at(self, *keys: KeyPart, scope: str | None = None) -> Iterator[None]:
        """Extend the current path with these keys inside the block, and compile its formulas in `scope`, if given."""
        outer_path = self.path
        outer_scope = self.scope
        self.path = outer_path + keys
        self.scope = scope or outer_scope
        try:
            yield
        finally:
            self.path = outer_path
            self.scope = outer_scope

    @contextmanager
    def waiting_for(self, moment: str) -> Iterator[None]:
        """Compile the block's effects as part of a trigger or an answer for this moment, or of neither if empty."""
        outer_moment = self.moment
        self.moment = moment
        try:
            yield
        finally:
            self.moment = outer_moment

    @contextmanager
    def targeting_holder(self, holder_word: str) -> Iterator[None]:
        """Compile the block's effects as going to the field or a side, or to fighters if the word is empty."""
        outer_word = self.holder_word
        self.holder_word = holder_word
        try:
            yield
        finally:
            self.holder_word = outer_word

    @contextmanager
    def collecting_needs_of(self, kind: str, name: str) -> Iterator[None]:
        """Count whatever the block needs as needed by the definition of this kind and id."""
        outer_needs = self.needs
        self.needs = self.needs_by_owner.setdefault(owner_key(kind, name), set())
        try:
            yield
        finally:
            self.needs = outer_needs

    @contextmanager
    def recording_dependencies(self) -> Iterator[Dependencies]:
        """Yield a record that gathers the dependencies of all that the block compiles. Such blocks may be nested."""
        dependencies = Dependencies()
        self._open_recordings.append(dependencies)
        try:
            yield dependencies
        finally:
            self._open_recordings.pop()

    def record_reads(self, reads: Reads) -> None:
        """Record that what is being compiled depends on these values."""
        if reads:
            for dependencies in self._open_recordings:
                dependencies.reads |= reads

    def check_name(self, kind: str, name: str, *keys: KeyPart) -> bool:
        """Check a name as any checker does, and record that the definition it names may come into a battle."""
        if kind in ("action", "trait", "unit"):
            self.needs.add(owner_key(kind, name))
        elif kind == "pool" and name in self.names["action"]:  # filling an item's pool makes the item usable
            self.needs.add(owner_key("action", name))
        return super().check_name(kind, name, *keys)

    def trait_to_apply(self, trait_id: str) -> TraitRule:
        """Return a trait's rule, and record that the effect being compiled gives that trait."""
        rule = self.traits[trait_id]
        self.record_reads(rule.reads)
        self.applied_traits.add(trait_id)
        return rule

    def formula(self, source: str | float, *keys: KeyPart, label: str = "effect", forbid_dice: bool = False) -> Formula:
        """Compile a number or a formula in the current scope. `label` is given to its random draws.

        Dice must be forbidden in a formula that menus and previews read, since looking at a battle may not change it.
        """
        scope = self.scopes[self.scope]
        if forbid_dice:
            scope = replace(scope, dice="")
        return self._record_dependencies(self.compile_in_scope(scope, source, *keys, label=label))

    def optional_formula(self, source: str | float | None, *keys: KeyPart, label: str = "effect") -> Formula | None:
        """Like `formula`, for a key that may be left out."""
        return None if source is None else self.formula(source, *keys, label=label)

    def condition(self, source: str | None, *keys: KeyPart, forbid_dice: bool = False) -> Formula | None:
        """Compile a test, such as an `if`. Return None if it is left out, which means that it always holds."""
        return None if source is None else self.formula(source, *keys, forbid_dice=forbid_dice)

    def action_formula(self, source: str, *keys: KeyPart) -> Formula:
        """Compile an action's id, or a formula such as `target.last_action`, into a function that gives the action."""
        scope = self.scopes[self.scope]
        looks_like_an_id = source.isidentifier() and source not in scope.names
        if source in self.names["action"] or looks_like_an_id:
            self.check_name("action", source, *keys)
            return lambda context: context.battle.rules.actions[source]  # it may not be compiled yet
        self.record_reads(READS_ANYTHING)
        return self._record_dependencies(
            self.compile_in_scope(scope, source, *keys, label="action", result_type=ValueType.ACTION)
        )

    def formula_steps(self, steps: Mapping[str, str | float], key: str) -> tuple[Formula, Formula]:
        """Compile named formulas that build on each other, such as the steps of the `damage` in `[attack]`.

        Return two functions: the first gives the last step's value, and the second a list of every step's.
        """
        scope = self.scopes[self.scope]
        location = self.location(key)
        valid_steps = dict(steps)
        while True:
            try:
                last_value = compile_steps(valid_steps, scope, location, label=key)
                break
            except BadFormula as error:
                # Go round again with a constant in its place, so that mistakes in later steps are found too.
                self.report_bad_formula(error, key, error.step)
                valid_steps[error.step] = 0
        every_value = compile_steps(valid_steps, scope, location, label=key, return_every_step=True)
        return self._record_dependencies(last_value), every_value.run

    def _record_dependencies(self, formula: CompiledFormula) -> Formula:
        """Record a formula's reads, needs and attributes, and return its function."""
        self.record_reads(formula.reads)
        self.needs |= formula.needs
        if formula.names:
            # An action's attribute is left out, so that it is not taken for a stat of the same name.
            attributes = {name.partition(".")[2] for name in formula.names if not name.startswith("action.")}
            for dependencies in self._open_recordings:
                dependencies.attributes |= attributes
        return formula.run
