"""Compiles a whole rulebook for play: its names are checked, and its formulas and effects become functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.numbers import ROUNDINGS
from duelkit.engine.base.reads import ALL_FIGHTERS_READ, READS_ANYTHING, READS_NOTHING, Reads
from duelkit.engine.compiler import tables
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.features import FeatureIndex, Features, owner_key
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS, WAIT, NameIndex, Names
from duelkit.engine.compiler.trait_rule import TraitRule
from duelkit.engine.definitions.rulebook import Pool, Rulebook
from duelkit.engine.mechanics.attack import AttackPipeline

if TYPE_CHECKING:
    from duelkit.engine.definitions.scenarios import Scenario
    from duelkit.engine.mechanics.derived_stats import BaseStats, DerivedStats
    from duelkit.engine.play.forecast import CachedForecast
    from duelkit.engine.play.roster import Roster


class CompiledRules:
    """A rulebook that is ready to play. Every battle of a pack shares it, and nothing in it changes but its caches.

    If it is given a list of `problems`, the book's mistakes are added to that. If not, they raise `PackError`.
    """

    def __init__(self, book: Rulebook, problems: list[Problem] | None = None) -> None:
        index = NameIndex(book)
        compiler = CompileContext(index, problems)
        self.book: Final = book
        self.index: Final = index
        self.names: Final[Names] = index.names
        self.ruleset: Final = book.ruleset
        self.round_amount: Final = ROUNDINGS[book.ruleset.rounding]  # rounds damage and healing

        # Stats. A fighter's are a list, in this order.
        self.stats: Final = index.stats
        self.stat_names: Final = tuple(["max_hp" if name == "hp" else name for name in index.stats])
        self.stat_formulas: Final = tables.compile_stats(compiler)

        # Pools. The "own" ones are those that each fighter has for itself, and does not share with its side.
        self.pools: Final[dict[str, Pool]] = index.pools
        self.own_pools: Final = [pool for pool in book.pools.values() if pool.owner == "fighter"]
        self.own_pool_ids: Final = {pool.id for pool in self.own_pools}
        self.stat_caps: Final = _capping_stats(self.own_pools, index)
        self.regens: Final = tables.compile_pools(compiler)

        # The chart, `[attack]` and `[rules]`.
        tables.check_chart(compiler)
        with compiler.at("attack", scope="attack"):
            compiler.attack = AttackPipeline(book.attack, compiler)
        self.attack: Final = compiler.attack
        tables.check_ruleset(compiler)
        self.speed: Final = tables.compile_speed(compiler)
        self.speed_stat_index: Final = _speed_stat_index(index)

        # Traits and actions.
        self.actions: Final = _compile_traits_and_actions(compiler)
        self.traits: Final[dict[str, TraitRule]] = compiler.traits
        self.has_taunts: Final[bool] = compiler.has_taunts
        self.gear: Final = _gear_among_traits(compiler)
        self.wait: Final = self.actions[WAIT]
        self.fallback: Final = self.actions.get(book.ruleset.fallback or "")
        self.answers: Final = _answers_by_moment(self.actions)
        self.items: Final = {name: action for name, action in self.actions.items() if action.is_item}
        # The items that are only carried, such as keys, and so stay out of the battle menu.
        self.key_items: Final = {name for name, action in self.items.items() if action.definition.does_nothing}

        # Units, by id, and scenarios.
        self.unit_fields: Final[dict[str, dict[str, Any]]] = {}
        self.habits: Final[dict[str, dict[str, Formula]]] = {}
        for name, unit in book.units.items():
            with compiler.at("units", name), compiler.collecting_needs_of("unit", name):
                self.unit_fields[name] = tables.check_unit(unit, compiler)
                self.habits[name] = _compile_habits(name, compiler)
        _check_scenarios(compiler)
        if problems is None:
            compiler.raise_problems()

        # The optional mechanics. `features` holds all that the pack uses, and one battle may need fewer.
        self.feature_index: Final = FeatureIndex(compiler.needs_by_owner)
        self.features: Final = self.feature_index.all_features
        self.aura_reads: Final = _aura_reads(self.traits, self.features)

        # Caches, which the mechanics fill.
        self.base_stats_cache: Final[BoundedCache[BaseStats]] = BoundedCache(1_000)
        self.derived_stats_cache: Final[BoundedCache[DerivedStats]] = BoundedCache(2_000)
        self.guessed_roster_cache: Final[BoundedCache[Roster]] = BoundedCache(300)
        self.dry_run_cache: Final[BoundedCache[bool]] = BoundedCache(8_000)
        self.forecast_cache: Final[BoundedCache[CachedForecast]] = BoundedCache(16_000)

    def clear_caches(self) -> None:
        """Empty the caches, to free what was worked out for fighters who will not be met again."""
        self.base_stats_cache.clear()
        self.derived_stats_cache.clear()
        self.guessed_roster_cache.clear()
        self.dry_run_cache.clear()
        self.forecast_cache.clear()

    def checker(self, problems: list[Problem] | None = None, extra_names: Names | None = None) -> Checker:
        """A new checker, for definitions from outside the book that refer to its names."""
        return Checker(self.index, problems, extra_names)

    def check(self, scenario: Scenario) -> None:
        """Raise `PackError` if a scenario from outside the book does not fit these rules."""
        checker = self.checker()
        scenario.check(checker)
        checker.raise_problems()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the book, and compile it again on arrival, since the generated functions cannot be pickled."""
        return CompiledRules, (self.book,)


def _capping_stats(pools: list[Pool], index: NameIndex) -> dict[str, int]:
    """For each of these pools whose `max` names a stat, the index of that stat."""
    # An unknown stat is reported when the pools are checked.
    return {pool.id: index.stat_indexes.get(pool.max, 0) for pool in pools if isinstance(pool.max, str)}


def _speed_stat_index(index: NameIndex) -> int:
    """The index of the stat if the formula for speed is a bare one, such as `user.speed`, and -1 if it is not.

    That is the usual case, and looking a stat up is quicker than calling a formula.
    """
    source = index.book.ruleset.speed or "user.speed"
    for name, stat_index in index.stat_indexes.items():
        if name != "hp" and source == f"user.{name}":  # `user.hp` is the present health, and not the stat
            return stat_index
    return -1


def _compile_traits_and_actions(compiler: CompileContext) -> dict[str, ActionRule]:
    """Compile the traits into `compiler.traits`, and return the compiled actions.

    Actions apply traits, and traits grant actions. So the traits are begun first, and finished after the actions.
    """
    for name, trait in compiler.book.traits.items():
        with compiler.at("traits", name), compiler.collecting_needs_of("trait", name):
            compiler.traits[name] = TraitRule(trait, compiler)

    actions: dict[str, ActionRule] = {}
    for name, action in compiler.index.actions.items():
        with compiler.at("actions", name), compiler.collecting_needs_of("action", name):
            if name in BUILT_IN_ACTIONS and name in compiler.book.actions:
                compiler.report("this id belongs to a built-in action; choose another")
            actions[name] = ActionRule(action, compiler)

    for name, rule in compiler.traits.items():
        with compiler.at("traits", name), compiler.collecting_needs_of("trait", name):
            rule.finish(compiler, actions)
    return actions


def _gear_among_traits(compiler: CompileContext) -> list[TraitRule]:
    """The traits that can only be worn. A status has a slot as they do, but some effect gives it."""
    return [rule for rule in compiler.traits.values() if rule.slot and rule.id not in compiler.applied_traits]


def _answers_by_moment(actions: dict[str, ActionRule]) -> dict[str, list[ActionRule]]:
    """The actions that are used out of turn, by the moment that each waits for."""
    answers: dict[str, list[ActionRule]] = {}
    for action in actions.values():
        if action.answers is not None:
            answers.setdefault(action.answers.on, []).append(action)
    return answers


def _compile_habits(unit_id: str, compiler: CompileContext) -> dict[str, Formula]:
    """Compile a unit's habits, under an owner key of their own.

    A fighter in a scenario may have other actions and gear than its unit's, but it always has the unit's habits.
    """
    compiler.needs.add(owner_key("habits", unit_id))
    with compiler.collecting_needs_of("habits", unit_id):
        return tables.compile_habits(compiler.book.units[unit_id], compiler)


def _check_scenarios(compiler: CompileContext) -> None:
    for name, scenario in compiler.book.scenarios.items():
        with compiler.at("scenarios", name), compiler.collecting_needs_of("scenario", name):
            scenario.check(compiler)


def _aura_reads(traits: dict[str, TraitRule], features: Features) -> Reads:
    """What the cache of any action's results must be keyed on because of auras.

    An action can change whom some auras reach, and so what its own later effects do.
    """
    if any([rule.reach_reads for rule in traits.values()]):
        return READS_ANYTHING
    if features.has_variable_reach_auras:
        return frozenset([ALL_FIGHTERS_READ])
    return READS_NOTHING
