"""The base class of effects, and how they are read from a pack and compiled.

An effect is a table that does one thing, such as `{ damage = 5, to = "self" }`. The key that names that thing, here
`damage`, is its *verb*. An effect compiles to a function that takes a `Context` and acts on `context.target`.
"""

# No `from __future__ import annotations`: pydantic would evaluate each annotation again for every subclass.
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, RuleError, problem_from_exception, unknown_name_message
from duelkit.engine.base.explorer import TooManyOutcomes
from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import READS_ANYTHING, Reads
from duelkit.engine.base.schema import Amount, Definition, Many, Validator, keys_of
from duelkit.engine.base.selectors import HOLDER_WORDS, TRIGGER_ONLY, Selector
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.mechanics.targeting import CompiledSelector

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

EFFECTS_BY_VERB: dict[str, type["Effect"]] = {}  # the effects that can be written in TOML, by verb
_REGISTRY_LOCK = threading.RLock()


@contextmanager
def registered_effects(verbs: Mapping[str, type["Effect"]]) -> Iterator[None]:
    """Register a pack's own effects for the length of the block, so that they stay out of other packs.

    Any effect class that is defined inside the block is unregistered at its end too.
    """
    with _REGISTRY_LOCK:
        previous = dict(EFFECTS_BY_VERB)
        try:
            EFFECTS_BY_VERB.update(verbs)
            yield
        finally:
            # The registry is never emptied, since another thread may be reading the built-in effects.
            for verb in EFFECTS_BY_VERB.keys() - previous.keys():
                del EFFECTS_BY_VERB[verb]
            EFFECTS_BY_VERB.update(previous)


def _read_effect(data: object) -> object:
    """Validate a table as the class of effect that its verb names. `workshop/schema.py` knows this function's name."""
    if isinstance(data, Effect):
        return data
    if not isinstance(data, dict) or not data:
        raise ValueError("an effect is a table such as { damage = 5 }")
    if _is_nested_too_deeply(data):
        raise ValueError(f"effects may be nested {limits.MAX_EFFECT_DEPTH} levels deep")
    return EFFECTS_BY_VERB[_find_verb(data)].model_validate(data)


def _is_nested_too_deeply(data: object, depth: int = 1) -> bool:
    """Whether raw data, which is inside `depth - 1` effects, holds an effect past the limit on nesting."""
    if isinstance(data, list):
        return any(isinstance(item, dict) and _is_nested_too_deeply(item, depth) for item in data)
    if not isinstance(data, dict) or EFFECTS_BY_VERB.keys().isdisjoint(data):
        return False
    if depth > limits.MAX_EFFECT_DEPTH:
        return True
    return any(_is_nested_too_deeply(value, depth + 1) for value in data.values())


def _find_verb(table: dict[str, object]) -> str:
    """The key that says what kind of effect a table is. Raise `ValueError` unless there is exactly one."""
    verbs = [key for key in table if key in EFFECTS_BY_VERB]
    if not verbs:
        likely_verb = next((key for key in table if key not in keys_of(Effect)), "")
        raise ValueError(unknown_name_message("effect", likely_verb, EFFECTS_BY_VERB))
    if len(verbs) > 1:
        # One effect's verb may be an ordinary key of another, so prefer an effect that has all of these keys.
        verbs = [verb for verb in verbs if set(verbs) <= set(keys_of(EFFECTS_BY_VERB[verb]))] or verbs
    if len(verbs) > 1:
        raise ValueError(f"an effect does one thing; put {verbs[0]!r} and {verbs[1]!r} in tables of their own")
    return verbs[0]


# The type of a key that holds a list of effects.
if TYPE_CHECKING:
    Effects = tuple["Effect", ...]
else:  # with no mention of the class, pydantic can build each effect's validator by itself, and only when it is used
    Effects = Many[Annotated[Any, Validator("before", _read_effect)]]


class Effect(Definition):
    """One thing that an action or a trigger does.

    A subclass sets `verb`, declares a field of that name, and implements `perform`. If it has other keys, or needs
    more control, it overrides `compile` instead. The keys `to`, `if`, `chance` and `else` then work for it too.
    """

    verb: ClassVar[str]
    # What it depends on, besides its formulas: nothing, if only on its user's and target's derived stats and health.
    reads: ClassVar[Reads] = READS_ANYTHING
    # What it adds to the greedy agent's score for an action that states no `appeal`.
    default_appeal: ClassVar[float] = 0
    # Whether it can go to the field or a side, as well as to fighters.
    can_target_field_or_side: ClassVar[bool] = False

    to: Selector | None = None  # whom it acts on, in place of the current target
    when: str | None = Field(None, alias="if")
    chance: Amount | None = None
    otherwise: Effects = Field((), alias="else")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if hasattr(cls, "verb"):
            EFFECTS_BY_VERB[cls.verb] = cls

    @property
    def verb_value(self) -> Any:
        """What the pack wrote under the verb's own key: the 5 of `{ damage = 5 }`."""
        return getattr(self, self.verb)

    @property
    def deals_damage(self) -> bool:
        """Whether it deals damage itself, leaving aside any effects inside it."""
        return False

    @property
    def uses_computed_action(self) -> bool:
        """Whether it uses an action that is only known in play. An action that does so cannot itself be borrowed."""
        return False

    @property
    def is_built_in(self) -> bool:
        """Whether it is one of the engine's own effects, and not a pack's."""
        return type(self).__module__.startswith(__package__)

    @property
    def nested_effects(self) -> list["Effect"]:
        """The effects directly inside it, under keys such as `on_hit` and `else`."""
        nested: list[Effect] = []
        for _, value in self:
            if isinstance(value, tuple):
                nested += [item for item in value if isinstance(item, Effect)]
        return nested

    def perform(self, context: Context, amount: float) -> None:
        """Act on `context.target`. `amount` is the value of the number or formula under the verb's own key."""
        raise NotImplementedError

    def compile(self, compiler: "CompileContext") -> CompiledEffect:
        """Build the function that does this to `context.target`, leaving aside `to`, `if`, `chance` and `else`."""
        amount = compiler.formula(self.verb_value, self.verb)
        return guard_user_code(lambda context: self.perform(context, amount(context)))

    def compile_with_common_keys(self, compiler: "CompileContext") -> CompiledEffect:
        """Build the function for the whole table: that of `compile`, under any `to`, `if`, `chance` and `else`."""
        compiler.record_reads(self.reads)
        if not self.is_built_in:
            compiler.needs.add(Need.EVERYTHING)
        holder_word = self._holder_word(inherited=compiler.holder_word)
        if holder_word and not self.can_target_field_or_side:
            compiler.report(
                f"only `apply` and `remove` can go to {holder_word!r}; give this a `to` that names fighters"
            )
        with compiler.targeting_holder(holder_word):
            run = self.compile(compiler)
            run = self._with_condition(run, compiler)
            return self._with_selector(run, compiler)

    def _holder_word(self, inherited: str) -> str:
        """The word for the field or the side that it goes to, or an empty one if it goes to fighters."""
        if self.to is None:
            return inherited
        return self.to.who if self.to.who in HOLDER_WORDS else ""

    def _with_condition(self, run: CompiledEffect, compiler: "CompileContext") -> CompiledEffect:
        """Wrap `run` so that it obeys `if` and `chance`, and so that `else` happens when they fail."""
        if self.when is None and self.chance is None:
            if self.otherwise:
                compiler.report("`else` needs an `if` or a `chance`", "else")
            return run
        condition = compiler.condition(self.when, "if")
        chance = compiler.optional_formula(self.chance, "chance")
        otherwise = compile_effects(self.otherwise, compiler, "else")
        return effect_steps.conditional(run, condition, chance, otherwise)

    def _with_selector(self, run: CompiledEffect, compiler: "CompileContext") -> CompiledEffect:
        """Wrap `run` so that it happens once for each fighter that `to` reaches."""
        if self.to is None:
            return run
        with compiler.at("to"):
            location = compiler.location()
            selector = CompiledSelector(self.to, compiler, allow_field_or_side=True)
            if self.to.who in TRIGGER_ONLY and not compiler.is_in_trigger:
                compiler.report(f"only a trigger has {self.to.who!r}; in an answer, write `other`")
            if selector.is_chosen:
                compiler.report('nobody chooses in the middle of an effect; use pick = "all" or "random"')
        if not selector.is_fixed:
            compiler.record_reads(READS_ANYTHING)  # it may reach fighters that no cache is keyed on
        return effect_steps.for_each_selected(run, selector, location)


def compile_effects(effects: Effects, compiler: "CompileContext", key: str) -> CompiledEffect:
    """Compile the list of effects that is written under `key` into one function, which runs them in order."""
    compiled = []
    for index, effect in enumerate(effects):
        with compiler.at(key, index):
            compiled.append(effect.compile_with_common_keys(compiler))
    return effect_steps.in_sequence(compiled)


def guard_user_code(run: CompiledEffect) -> CompiledEffect:
    """Wrap a pack's own Python, so that a mistake in it becomes a `RuleError`, like a mistake in a formula."""

    def run_guarded(context: Context) -> None:
        try:
            run(context)
        except (DuelkitError, TooManyOutcomes):  # the engine's own, which callers handle
            raise
        except Exception as error:
            raise RuleError(str(problem_from_exception(error))) from error

    return run_guarded


def walk_effects(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Yield each of these effects, followed by all those nested inside it."""
    for effect in effects:
        yield effect
        yield from walk_effects(effect.nested_effects)
