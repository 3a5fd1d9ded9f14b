"""A rulebook compiled for play: names checked, formulas and effects turned into functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from duelkit.engine.base.errors import PackError
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.memo import Memo
from duelkit.engine.base.numbers import ROUNDINGS
from duelkit.engine.compiler.linker import Linker
from duelkit.engine.compiler.scopes import FIGHTER_NAMES
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.effects import Attack, compile_effects, users_code
from duelkit.engine.definitions.rulebook import Rulebook
from duelkit.engine.mechanics.attack import Pipeline
from duelkit.engine.mechanics.effect_steps import Deed
from duelkit.engine.mechanics.modifiers import QUANTITIES, ModifierRule
from duelkit.engine.mechanics.targeting import Finder
from duelkit.engine.mechanics.triggers import TriggerRule

if TYPE_CHECKING:
    from duelkit.engine.definitions.scenarios import Scenario
    from duelkit.engine.mechanics.sheets import Baseline, Sheet
    from duelkit.engine.play.forecast import Forecast

WAIT, SEND_IN, GIVE_UP = "wait", "send_in", "give_up"
BUILT_IN_ACTIONS: dict[str, dict[str, Any]] = {
    WAIT: {"target": "self", "description": "Let the turn pass.", "text": "{user} waits."},
    SEND_IN: {"target": "reserve", "description": "Take the fallen fighter's place."},
    GIVE_UP: {"target": "self", "description": "Accept defeat."},
}


class ActionRule:
    def __init__(self, action: Action, link: Linker) -> None:
        self.definition = action
        self.id, self.tags, self.priority = action.id, action.tags, action.priority
        self.uses, self.quick, self.cooldown = action.uses, action.quick, action.cooldown
        self.type = action.type if action.type and link.known("type", action.type, "type") else ""
        self.group = action.group or ("" if action.id in BUILT_IN_ACTIONS else next(iter(link.book.groups), ""))
        if action.group:
            link.known("group", action.group, "group")
        self.labels = frozenset(("all", self.id, self.group, *self.tags))
        self.fields = link.fields(action, link.book.ruleset.action_fields)
        self.cost = {pool: amount for pool, amount in action.cost.items() if link.known("pool", pool, "cost", pool)}
        if action.item:
            self.cost.setdefault(self.id, 1)
        self.requires = link.condition(action.requires, "requires", looking=True)
        self.appeal = link.formula(action.appeal, "appeal", looking=True) if action.appeal else None
        with link.at("target"):
            self.finder = finder = Finder(action.target, link)
        # Whether it can be offered depends on more than who stands where.
        self.restricted = bool(self.cost or self.requires or self.cooldown or self.quick or finder.filtered)
        self.gated = self.restricted or (finder.can_be_taunted and link.rules.has_taunts)
        link.volatile = False
        self.effects = self._compile(link)
        overridden = type(action).perform is not Action.perform
        self.perform: Deed = users_code(action.perform) if overridden else self.effects
        self.volatile = link.volatile or overridden

    def _compile(self, link: Linker) -> Deed:
        action = self.definition
        if action.power is None and action.accuracy is None:
            for key in {"times", "immune_if", "on_miss"} & action.model_fields_set:
                link.report("this needs a `power` or an `accuracy`", key)
            return compile_effects(action.effects, link, "effects")
        attack = Attack.model_construct(
            attack="none" if action.power is None else action.power,
            accuracy=100 if action.accuracy is None else action.accuracy,
            times=action.times,
            immune_if=action.immune_if,
            on_hit=action.effects,
            on_miss=action.on_miss,
        )
        return attack.compile(link, power_key="power", hit_key="effects")


class TraitRule:
    """Made in two steps, because traits and actions refer to each other."""

    def __init__(self, trait: Trait, link: Linker) -> None:
        self.definition = trait
        self.id, self.zones = trait.id, trait.zones
        self.labels = frozenset((trait.id, trait.slot, *trait.tags))
        self.blocks = frozenset(link.checked("action, group or tag", trait.blocks, "blocks"))
        self.allows = frozenset(link.checked("action, group or tag", trait.allows, "allows"))
        link.volatile = False
        with link.at(scope="gaining"):
            self.requires = link.condition(trait.requires, "requires")
            self.duration: Formula | None = None
            if trait.duration is not None:
                self.duration = link.formula(trait.duration, "duration", label="duration")
        with link.at(scope="holding"):
            self.holds_while = link.condition(trait.holds_while, "while")
        self.gaining_is_volatile = link.volatile
        self.reach: Finder | None = None
        if trait.reach is not None:
            with link.at("reach", scope="aura"):
                self.reach = Finder(trait.reach, link)
                if self.reach.fixed or trait.reach.pick == "random":
                    link.report("a trait reaches everyone who fits, such as `all_allies`")
        self.live_stats = link.volatile and self.reach is not None
        self.modifiers = []
        self.volatile = False
        for keys, modifier in trait.all_modifiers():
            link.volatile = False
            with link.at(*keys):
                self.modifiers.append(ModifierRule(modifier, link, short_form=keys[0] != "modifiers"))
            self.live_stats |= link.volatile and self.modifiers[-1].is_stat
            self.volatile |= link.volatile
        if trait.form:
            link.checked("type", trait.form.types or (), "form", "types")
        self.grants: tuple[ActionRule, ...] = ()
        self.triggers: list[TriggerRule] = []

    def finish(self, link: Linker) -> None:
        self.grants = tuple(
            link.rules.actions[name] for name in link.checked("action", self.definition.grants, "grants")
        )
        for index, trigger in enumerate(self.definition.triggers):
            link.moment = trigger.on
            with link.at("triggers", index, scope="trigger"):
                when, run = link.condition(trigger.when, "if"), compile_effects(trigger.effects, link, "effects")
            self.triggers.append(TriggerRule(trigger.on, trigger.whose, when, run))
        link.moment = ""


class CompiledRules:
    """Mistakes gather in `linker`, so that other tables can add theirs; `raise_problems` reports them all."""

    def __init__(self, book: Rulebook) -> None:
        built_in = {name: Action(id=name, **data) for name, data in BUILT_IN_ACTIONS.items()}
        self.book = book
        self.linker = link = Linker(self, replace(book, actions=book.actions | built_in))
        self.ruleset = book.ruleset
        self.rounded = ROUNDINGS[book.ruleset.rounding]
        self.pools = link.pools
        self.has_taunts = any(trait.taunts for trait in book.traits.values())
        self._compile_ruleset(link)
        self.traits: dict[str, TraitRule] = {}
        self.actions: dict[str, ActionRule] = {}
        self.unit_fields: dict[str, dict[str, Any]] = {}
        self.habits: dict[str, dict[str, Formula]] = {}
        for name, trait in book.traits.items():
            with link.at("traits", name):
                self.traits[name] = TraitRule(trait, link)
        for name, action in link.book.actions.items():
            with link.at("actions", name):
                if name in built_in and name in book.actions:
                    link.report("this id belongs to a built-in action; choose another")
                self.actions[name] = ActionRule(action, link)
        for name, rule in self.traits.items():
            with link.at("traits", name):
                rule.finish(link)
        for name, unit in book.units.items():
            with link.at("units", name):
                self._compile_unit(unit, link)
        for name, scenario in book.scenarios.items():
            with link.at("scenarios", name):
                scenario.check(link)
        self.wait = self.actions[WAIT]

        # The battle loop skips the work for whatever a pack does not use.
        traits = self.traits.values()
        triggers = [trigger for rule in traits for trigger in rule.triggers]
        self.has_auras = any(rule.reach for rule in traits)
        self.has_watchers = any(trigger.whose != "own" for trigger in triggers)
        self.has_live_traits = any(rule.live_stats or rule.holds_while for rule in traits)
        self.has_round_moments = any(trigger.on.startswith("round") for trigger in triggers) or any(
            rule.definition.ticks == "round_end" for rule in traits
        )
        self.zones_matter = self.has_auras or any(
            ("active" in rule.zones) != ("bench" in rule.zones) for rule in traits
        )
        self.baselines: Memo[Baseline] = Memo(1_000)
        self.sheets: Memo[Sheet] = Memo(2_000)
        self.forecasts: Memo[tuple[Forecast, int, int]] = Memo(8_000)

    def raise_problems(self) -> None:
        problems, self.linker.problems = self.linker.problems, []
        if problems:
            raise PackError(problems)

    def check(self, scenario: Scenario) -> None:
        """Raise `PackError` if a set-up from outside the book does not fit these rules."""
        scenario.check(self.linker)
        self.raise_problems()

    def _compile_ruleset(self, link: Linker) -> None:
        book, ruleset = self.book, self.ruleset
        self.stats = []
        for name, stat in link.stats.items():
            with link.at("stats", name, scope="stat"):
                if name != "hp" and (name in FIGHTER_NAMES or name in QUANTITIES):
                    link.report(f"formulas already use the name {name!r}; choose another")
                if not stat.min <= stat.max:
                    link.report("`min` is above `max`", "min")
                self.stats.append((stat, link.condition(stat.formula, "formula")))
        self.stat_names = tuple("max_hp" if name == "hp" else name for name in link.stats)
        self.regens: list[tuple[str, Formula]] = []
        for name, pool in book.pools.items():
            if pool.regen is not None:
                with link.at("pools", name, scope="order"):
                    self.regens.append((name, link.formula(pool.regen, "regen")))
            if isinstance(pool.max, str):
                link.stat(pool.max, "pools", name, "max")
                if pool.owner == "side" or pool.max == "hp":
                    link.report(
                        "only a fighter's own pool can be capped by a stat, such as max_hp", "pools", name, "max"
                    )
        for attacking, row in book.chart.items():
            link.known("chart entry", attacking, "chart", attacking)
            for defending in row:
                link.known("chart entry", defending, "chart", attacking, defending)
        with link.at("attack", scope="attack"):
            self.attack = Pipeline(book.attack, link)
        with link.at("rules", scope="order"):
            self.speed = link.formula(
                ruleset.speed or ("user.speed" if "speed" in link.stats else 0), "speed", label="speed"
            )
            link.level(ruleset.default_level, "default_level")
            link.checked("action", ruleset.common_actions, "common_actions")
            if ruleset.fallback:
                link.known("action", ruleset.fallback, "fallback")
            if ruleset.default_scenario:
                link.known("scenario", ruleset.default_scenario, "default_scenario")

    def _compile_unit(self, unit: Unit, link: Linker) -> None:
        self.unit_fields[unit.id] = link.fields(unit, self.ruleset.unit_fields)
        link.level(unit.level, "level")
        link.actions(unit.actions, "actions")
        link.gear(unit.gear, "gear")
        link.checked("type", unit.types, "types")
        link.checked("trait", unit.traits, "traits")
        for key, kind, names in (("stats", "stat", unit.stats), ("learns", "action", unit.learns)):
            for name in names:
                link.known(kind, name, key, name)
        self.habits[unit.id] = {
            name: link.formula(weight, "habits", name, looking=True)
            for name, weight in unit.habits.items()
            if link.known("action", name, "habits", name)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledRules, (self.book,)
