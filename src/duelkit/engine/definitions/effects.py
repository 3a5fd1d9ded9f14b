"""What actions and triggers do. Each effect is a table named by its first key, and compiles to a function."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, SerializeAsAny

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, RuleError, fault_in_code, unknown
from duelkit.engine.base.explorer import TooMany
from duelkit.engine.base.schema import Amount, Definition, Id, Many, Positive, Text
from duelkit.engine.base.selectors import Selector
from duelkit.engine.mechanics import changes, effect_steps
from duelkit.engine.mechanics.effect_steps import Deed
from duelkit.engine.mechanics.state import Context
from duelkit.engine.mechanics.targeting import Finder

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker

VERBS: dict[str, type[Effect]] = {}
NESTING_KEYS = ("do", "else", "on_hit", "on_miss", "on_pass", "on_fail")


def _too_deep(data: object, depth: int = 1) -> bool:
    if isinstance(data, list):
        return any(isinstance(item, dict) and _too_deep(item, depth) for item in data)
    if not isinstance(data, dict):
        return False
    return depth > limits.EFFECT_DEPTH or any(_too_deep(data.get(key), depth + 1) for key in NESTING_KEYS)


def _read_effect(data: object) -> object:
    if isinstance(data, Effect):
        return data
    if not isinstance(data, dict) or not data:
        raise ValueError("an effect is a table such as { damage = 5 }")
    if _too_deep(data):
        raise ValueError(f"effects may be nested {limits.EFFECT_DEPTH} levels deep")
    verbs = [key for key in data if key in VERBS]
    if not verbs:
        guess = next((key for key in data if key not in ("to", "if", "chance", "else")), "")
        raise ValueError(unknown("effect", guess, VERBS))
    if len(verbs) > 1:
        raise ValueError(f"an effect does one thing; put {verbs[0]!r} and {verbs[1]!r} in tables of their own")
    return VERBS[verbs[0]].model_validate(data)


def users_code(run: Deed) -> Deed:
    """A mistake in it becomes a `RuleError`, like a mistake in a formula."""

    def run_guarded(context: Context) -> None:
        try:
            run(context)
        except (DuelkitError, TooMany):
            raise
        except Exception as error:
            raise RuleError(str(fault_in_code(error))) from error

    return run_guarded


def compile_effects(effects: tuple[Effect, ...], link: Linker, key: str) -> Deed:
    runs = []
    for index, effect in enumerate(effects):
        with link.at(key, index):
            runs.append(effect.link(link))
    return effect_steps.in_order(runs)


class Effect(Definition):
    """A subclass sets `verb`, has a field of that name, and implements `perform`. Built-in ones override `compile`."""

    verb: ClassVar[str]
    to: Selector | None = None
    when: str | None = Field(None, alias="if")
    chance: Amount | None = None
    otherwise: Effects = Field((), alias="else")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls.__module__ != __name__:
            Effect.model_rebuild()  # or the fields that it inherits would look for `Effects` in its own module
        if hasattr(cls, "verb"):
            VERBS[cls.verb] = cls

    def perform(self, context: Context, amount: float) -> None:
        """Act on `context.target`. `amount` is the value of the verb's own number or formula."""
        raise NotImplementedError

    def compile(self, link: Linker) -> Deed:
        """The function that does this to `context.target`."""
        amount = link.formula(getattr(self, self.verb), self.verb)
        link.volatile = True  # there is no telling what `perform` reads
        return users_code(lambda context: self.perform(context, amount(context)))

    def link(self, link: Linker) -> Deed:
        return self._aimed(self._guarded(self.compile(link), link), link)

    def _guarded(self, run: Deed, link: Linker) -> Deed:
        if self.when is None and self.chance is None:
            if self.otherwise:
                link.report("`else` needs an `if` or a `chance`", "else")
            return run
        when = link.condition(self.when, "if")
        chance = link.formula(100 if self.chance is None else self.chance, "chance")
        return effect_steps.guarded(run, when, chance, compile_effects(self.otherwise, link, "else"))

    def _aimed(self, run: Deed, link: Linker) -> Deed:
        if self.to is None:
            return run
        with link.at("to"):
            finder, place = Finder(self.to, link), link.place()
            if finder.chosen:
                link.report('nobody chooses in the middle of an effect; use pick = "all" or "random"')
        link.volatile |= not finder.fixed
        return effect_steps.aimed(run, finder, place)


Effects = Many[Annotated[SerializeAsAny[Effect], BeforeValidator(_read_effect)]]


class Do(Effect):
    """Several effects under one `to`, `if` or `chance`."""

    verb = "do"
    do: Effects

    def compile(self, link: Linker) -> Deed:
        return compile_effects(self.do, link, "do")


class Attack(Effect):
    """A blow of this power through the attack pipeline. With `attack = "none"` it is only a hit check."""

    verb = "attack"
    attack: Amount
    accuracy: Amount = 100
    times: Amount = 1
    immune_if: str | None = None
    on_hit: Effects = ()
    on_miss: Effects = ()

    def compile(self, link: Linker, power_key: str = "attack", hit_key: str = "on_hit") -> Deed:
        link.volatile |= link.rules.attack.volatile
        strike = link.rules.attack.strike(
            power=None if self.attack == "none" else link.formula(self.attack, power_key),
            accuracy=link.formula(self.accuracy, "accuracy"),
            immune=link.condition(self.immune_if, "immune_if"),
            on_hit=compile_effects(self.on_hit, link, hit_key) if self.on_hit else None,
            on_miss=compile_effects(self.on_miss, link, "on_miss"),
        )
        if self.times == 1:
            return strike
        return effect_steps.repeated(strike, link.formula(self.times, "times", label="times"), link.place("times"))


class Save(Effect):
    """A saving throw: the target rolls a `die`, adds this bonus, and passes if that reaches `against`."""

    verb = "save"
    save: Amount
    against: Amount
    die: Positive = 20
    halves: Amount | None = None
    on_fail: Effects = ()
    on_pass: Effects = ()

    def compile(self, link: Linker) -> Deed:
        bonus, against = link.formula(self.save, "save"), link.formula(self.against, "against")
        on_pass, on_fail = (
            compile_effects(self.on_pass, link, "on_pass"),
            compile_effects(self.on_fail, link, "on_fail"),
        )
        if self.halves is not None:
            amount = link.formula(self.halves, "halves", label="damage")
            on_pass = effect_steps.in_order([lambda context: changes.damage(context, amount(context) / 2), on_pass])
            on_fail = effect_steps.in_order([lambda context: changes.damage(context, amount(context)), on_fail])
        return effect_steps.saving(bonus, against, self.die, on_pass, on_fail)


class Use(Effect):
    """Do to the target what this action does, with its own type and fields, and at no cost."""

    verb = "use"
    use: Id

    def compile(self, link: Linker) -> Deed:
        link.known("action", self.use, "use")
        link.volatile = True
        return effect_steps.using(self.use, link.place("use"))


class Damage(Effect):
    """Exactly this much damage, outside the attack pipeline."""

    verb = "damage"
    damage: Amount

    def compile(self, link: Linker) -> Deed:
        amount = link.formula(self.damage, "damage", label="damage")
        return lambda context: changes.damage(context, amount(context))


class Heal(Effect):
    verb = "heal"
    heal: Amount

    def compile(self, link: Linker) -> Deed:
        amount = link.formula(self.heal, "heal", label="heal")
        return lambda context: changes.heal(context, amount(context))


class Apply(Effect):
    verb = "apply"
    apply: Id
    stacks: Amount = 1
    duration: Amount | None = None

    def compile(self, link: Linker) -> Deed:
        if not link.known("trait", self.apply, "apply"):
            return effect_steps.nothing
        rule, stacks = link.rules.traits[self.apply], link.formula(self.stacks, "stacks")
        duration = None if self.duration is None else link.formula(self.duration, "duration", label="duration")
        quiet = self.chance is not None  # a side effect that cannot take hold is not news
        link.volatile |= rule.gaining_is_volatile
        return effect_steps.applying(rule, stacks, duration, quiet)


class Transform(Effect):
    """Apply a trait in place of whatever fills its slot."""

    verb = "transform"
    transform: Id

    def compile(self, link: Linker) -> Deed:
        if not link.known("trait", self.transform, "transform"):
            return effect_steps.nothing
        rule = link.rules.traits[self.transform]
        link.volatile |= rule.gaining_is_volatile

        def transform(context: Context) -> None:
            if slot := rule.definition.slot:
                changes.remove_traits(
                    context.battle, context.target, lambda held: held.rule.definition.slot == slot, quiet=True
                )
            changes.apply_trait(context, rule)

        return transform


class Remove(Effect):
    """Remove traits by id, slot or tag."""

    verb = "remove"
    remove: Many[Text]

    def compile(self, link: Linker) -> Deed:
        names = frozenset(link.checked("trait, slot or tag", self.remove, "remove"))
        return lambda context: changes.remove_traits(
            context.battle, context.target, lambda held: not names.isdisjoint(held.rule.labels)
        )


class Adjust(Effect):
    """Change a pool of the target, or of its side."""

    verb = "adjust"
    adjust: Id
    by: Amount

    def compile(self, link: Linker) -> Deed:
        link.known("pool", self.adjust, "adjust")
        pool, by = self.adjust, link.formula(self.by, "by")
        link.volatile = True

        def adjust(context: Context) -> None:
            context.amount = abs(changes.adjust_pool(context.battle, context.target, pool, by(context)))

        return adjust


class Restore(Effect):
    """Give back this many uses of each of the target's actions."""

    verb = "restore"
    restore: Amount

    def compile(self, link: Linker) -> Deed:
        uses = link.formula(self.restore, "restore")

        def restore(context: Context) -> None:
            count, target = max(0, int(uses(context))), context.target
            target.spent = {action: spent - count for action, spent in target.spent.items() if spent > count}

        return restore


class Switch(Effect):
    """A target on the bench takes the user's place. One on the field is sent out for a random reserve."""

    verb = "switch"
    switch: bool

    def compile(self, link: Linker) -> Deed:
        link.volatile = True
        return effect_steps.switch if self.switch else effect_steps.nothing


class Revive(Effect):
    """Raise a fallen target with this much health."""

    verb = "revive"
    revive: Amount

    def compile(self, link: Linker) -> Deed:
        health = link.formula(self.revive, "revive")
        link.volatile = True
        return lambda context: changes.revive(context.battle, context.target, health(context))


class Flee(Effect):
    """End the battle with no winner."""

    verb = "flee"
    flee: bool

    def compile(self, link: Linker) -> Deed:
        def flee(context: Context) -> None:
            context.battle.fled = context.user.side
            context.battle.unjudged = True

        return flee if self.flee else effect_steps.nothing


class Cancel(Effect):
    """In a `before_action` trigger: the action is lost, and costs nothing."""

    verb = "cancel"
    cancel: bool

    def compile(self, link: Linker) -> Deed:
        if link.moment != "before_action":
            link.report("only a before_action trigger can cancel", "cancel")

        def cancel(context: Context) -> None:
            context.cancelled = self.cancel

        return cancel


class Say(Effect):
    verb = "say"
    say: Text

    def compile(self, link: Linker) -> Deed:
        return lambda context: changes.say(context, self.say)
