"""What every effect shares. An effect is a table named by one of its keys, and compiles to a function."""

# No `from __future__ import annotations`: pydantic would evaluate each annotation again for every subclass.
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, RuleError, fault_in_code, unknown
from duelkit.engine.base.explorer import TooMany
from duelkit.engine.base.reads import ANYTHING, Reads
from duelkit.engine.base.schema import Amount, Check, Definition, Many, keys_of
from duelkit.engine.base.selectors import PLACES, Selector
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.mechanics.targeting import CompiledSelector

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

VERBS: dict[str, type["Effect"]] = {}
_CHANGING_VERBS = threading.RLock()


@contextmanager
def knowing(verbs: Mapping[str, type["Effect"]]) -> Iterator[None]:
    """These effects can be written in TOML for as long as this lasts, as can any that are defined meanwhile."""
    with _CHANGING_VERBS:
        before = dict(VERBS)
        try:
            VERBS.update(verbs)
            yield
        finally:
            # Never emptied, since another thread may be reading the built-in effects.
            for verb in VERBS.keys() - before.keys():
                del VERBS[verb]
            VERBS.update(before)


def _too_deep(data: object, depth: int = 1) -> bool:
    if isinstance(data, list):
        return any(isinstance(item, dict) and _too_deep(item, depth) for item in data)
    if not isinstance(data, dict) or VERBS.keys().isdisjoint(data):
        return False
    return depth > limits.EFFECT_DEPTH or any(_too_deep(value, depth + 1) for value in data.values())


def _read_effect(data: object) -> object:
    if isinstance(data, Effect):
        return data
    if not isinstance(data, dict) or not data:
        raise ValueError("an effect is a table such as { damage = 5 }")
    if _too_deep(data):
        raise ValueError(f"effects may be nested {limits.EFFECT_DEPTH} levels deep")
    verbs = [key for key in data if key in VERBS]
    if len(verbs) > 1:  # one effect's key may be another's verb
        verbs = [verb for verb in verbs if set(verbs) <= set(keys_of(VERBS[verb]))] or verbs
    if not verbs:
        guess = next((key for key in data if key not in ("to", "if", "chance", "else")), "")
        raise ValueError(unknown("effect", guess, VERBS))
    if len(verbs) > 1:
        raise ValueError(f"an effect does one thing; put {verbs[0]!r} and {verbs[1]!r} in tables of their own")
    return VERBS[verbs[0]].model_validate(data)


if TYPE_CHECKING:
    Effects = tuple["Effect", ...]
else:  # with no mention of the class, pydantic can build each effect's checker by itself, and only when it is used
    Effects = Many[Annotated[Any, Check("before", _read_effect)]]


def users_code(run: CompiledEffect) -> CompiledEffect:
    """A mistake in it becomes a `RuleError`, like a mistake in a formula."""

    def run_guarded(context: Context) -> None:
        try:
            run(context)
        except (DuelkitError, TooMany):
            raise
        except Exception as error:
            raise RuleError(str(fault_in_code(error))) from error

    return run_guarded


def compile_effects(effects: Effects, link: "CompileContext", key: str) -> CompiledEffect:
    runs = []
    for index, effect in enumerate(effects):
        with link.at(key, index):
            runs.append(effect.link(link))
    return effect_steps.in_order(runs)


class Effect(Definition):
    """A subclass sets `verb`, has a field of that name, and implements `perform` or, for more control, `compile`."""

    verb: ClassVar[str]
    reads: ClassVar[Reads] = ANYTHING  # `NOTHING` if it goes by the user's and the target's sheets and health alone
    worth: ClassVar[float] = 0  # to the greedy agent, of an action with no `appeal`
    suits_a_place: ClassVar[bool] = False  # whether it can go to the field or a side
    to: Selector | None = None
    when: str | None = Field(None, alias="if")
    chance: Amount | None = None
    otherwise: Effects = Field((), alias="else")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if hasattr(cls, "verb"):
            VERBS[cls.verb] = cls

    @property
    def deals_damage(self) -> bool:
        """Whether it does so itself, apart from any effects inside it."""
        return False

    @property
    def improvises(self) -> bool:
        """Whether it uses an action that is only known in play. Such an action cannot itself be borrowed."""
        return False

    @property
    def is_built_in(self) -> bool:
        return type(self).__module__.startswith(__package__)

    @property
    def inner(self) -> list["Effect"]:
        return [part for _, value in self if isinstance(value, tuple) for part in value if isinstance(part, Effect)]

    def perform(self, context: Context, amount: float) -> None:
        """Act on `context.target`. `amount` is the value of the verb's own number or formula."""
        raise NotImplementedError

    def compile(self, link: "CompileContext") -> CompiledEffect:
        """The function that does this to `context.target`."""
        amount = link.formula(getattr(self, self.verb), self.verb)
        return users_code(lambda context: self.perform(context, amount(context)))

    def link(self, link: "CompileContext") -> CompiledEffect:
        link.read(self.reads)
        if not self.is_built_in:
            link.needs.add("everything")
        outer = link.place_aimed
        if self.to is not None:
            link.place_aimed = self.to.who if self.to.who in PLACES else ""
        if link.place_aimed and not self.suits_a_place:
            link.report(
                f"only `apply` and `remove` can go to {link.place_aimed!r}; give this a `to` that names fighters"
            )
        run = self._aimed(self._guarded(self.compile(link), link), link)
        link.place_aimed = outer
        return run

    def _guarded(self, run: CompiledEffect, link: "CompileContext") -> CompiledEffect:
        if self.when is None and self.chance is None:
            if self.otherwise:
                link.report("`else` needs an `if` or a `chance`", "else")
            return run
        when = link.condition(self.when, "if")
        chance = None if self.chance is None else link.formula(self.chance, "chance")
        return effect_steps.guarded(run, when, chance, compile_effects(self.otherwise, link, "else"))

    def _aimed(self, run: CompiledEffect, link: "CompileContext") -> CompiledEffect:
        if self.to is None:
            return run
        with link.at("to"):
            finder, place = CompiledSelector(self.to, link, may_be_a_place=True), link.place()
            if self.to.who in ("actor", "giver") and link.scope != "trigger":
                link.report(f"only a trigger has {self.to.who!r}; in an answer, write `other`")
            if finder.chosen:
                link.report('nobody chooses in the middle of an effect; use pick = "all" or "random"')
        if not finder.fixed:
            link.read(ANYTHING)
        return effect_steps.aimed(run, finder, place)


def every_effect(effects: Iterable[Effect]) -> Iterator[Effect]:
    for effect in effects:
        yield effect
        yield from every_effect(effect.inner)
