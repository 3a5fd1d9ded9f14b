"""A rulebook compiled for play: names checked, formulas and effects turned into functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.numbers import ROUNDINGS
from duelkit.engine.base.reads import ANYTHING, EVERYONE, NOTHING, Reads
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.features import Needs
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS, WAIT, Index, Names
from duelkit.engine.compiler.tables import (
    check_chart,
    check_unit,
    compile_habits,
    compile_regens,
    compile_ruleset,
    compile_stats,
)
from duelkit.engine.compiler.trait_rule import TraitRule
from duelkit.engine.definitions.rulebook import Pool, Rulebook
from duelkit.engine.mechanics.attack import Pipeline

if TYPE_CHECKING:
    from duelkit.engine.definitions.scenarios import Scenario
    from duelkit.engine.mechanics.derived_stats import BaseStats, DerivedStats
    from duelkit.engine.play.forecast import KeptForecast
    from duelkit.engine.play.roster import Roster


def _compile_traits_and_actions(link: CompileContext) -> dict[str, ActionRule]:
    actions: dict[str, ActionRule] = {}
    for name, trait in link.book.traits.items():
        with link.at("traits", name), link.owned_by("trait", name):
            link.traits[name] = TraitRule(trait, link)
    for name, action in link.index.actions.items():
        with link.at("actions", name), link.owned_by("action", name):
            if name in BUILT_IN_ACTIONS and name in link.book.actions:
                link.report("this id belongs to a built-in action; choose another")
            actions[name] = ActionRule(action, link)
    for name, rule in link.traits.items():
        with link.at("traits", name), link.owned_by("trait", name):
            rule.finish(link, actions)
    return actions


class CompiledRules:
    """Read-only, but for its memos. Mistakes are added to `problems`; with no such list, they raise `PackError`."""

    def __init__(self, book: Rulebook, problems: list[Problem] | None = None) -> None:
        index = Index(book)
        link = CompileContext(index, problems)
        self.book: Final = book
        self.index: Final = index
        self.names: Final[Names] = index.names
        self.ruleset: Final = book.ruleset
        self.rounded: Final = ROUNDINGS[book.ruleset.rounding]

        self.stats: Final = index.stats
        self.stat_names: Final = tuple(["max_hp" if name == "hp" else name for name in index.stats])
        self.stat_formulas: Final = compile_stats(link)
        self.pools: Final[dict[str, Pool]] = index.pools
        self.own_pools: Final = [pool for pool in book.pools.values() if pool.owner == "fighter"]
        self.own_pool_ids: Final = {pool.id for pool in self.own_pools}
        self.stat_caps: Final[dict[str, int]] = {
            pool.id: index.stat_indexes.get(pool.max, 0) for pool in self.own_pools if isinstance(pool.max, str)
        }
        self.regens: Final = compile_regens(link)
        check_chart(link)
        with link.at("attack", scope="attack"):
            link.attack = Pipeline(book.attack, link)
        self.attack: Final = link.attack
        self.speed: Final = compile_ruleset(link)
        # The usual formula is a bare stat, which is quicker to look up than to call.
        plain = {f"user.{name}": number for name, number in index.stat_indexes.items() if name != "hp"}
        self.speed_stat: Final[int] = plain.get(str(book.ruleset.speed or "user.speed"), -1)

        self.actions: Final = _compile_traits_and_actions(link)
        self.traits: Final[dict[str, TraitRule]] = link.traits
        self.items: Final = {name: action for name, action in self.actions.items() if action.is_item}
        self.key_items: Final = {name for name, action in self.items.items() if action.definition.does_nothing}
        self.answers: Final[dict[str, list[ActionRule]]] = {}  # by the moment that they wait for
        for action in self.actions.values():
            if action.answers is not None:
                self.answers.setdefault(action.answers.on, []).append(action)
        self.wait: Final = self.actions[WAIT]
        self.fallback: Final = self.actions.get(book.ruleset.fallback or "")
        self.unit_fields: Final[dict[str, dict[str, Any]]] = {}
        self.habits: Final[dict[str, dict[str, Formula]]] = {}
        for name, unit in book.units.items():
            with link.at("units", name), link.owned_by("unit", name):
                self.unit_fields[name] = check_unit(unit, link)
                link.needs.add(f"habits {name}")
                with link.owned_by("habits", name):
                    self.habits[name] = compile_habits(unit, link)
        for name, scenario in book.scenarios.items():
            with link.at("scenarios", name), link.owned_by("scenario", name):
                scenario.check(link)
        if problems is None:
            link.raise_problems()

        traits = list(self.traits.values())
        self.needs: Final = Needs(link.needs_by_owner)
        self.features: Final = self.needs.all
        self.has_taunts: Final[bool] = link.has_taunts
        self.gear: Final = [rule for rule in traits if rule.definition.slot and rule.id not in link.applied]
        # An action can change whom such auras reach, and so what its own later effects do.
        steered = frozenset([EVERYONE]) if self.features.has_steered_auras else NOTHING
        self.aura_reads: Final[Reads] = ANYTHING if any(rule.reach_reads for rule in traits) else steered

        self.baselines: Final[BoundedCache[BaseStats]] = BoundedCache(1_000)
        self.sheets: Final[BoundedCache[DerivedStats]] = BoundedCache(2_000)
        self.guesses: Final[BoundedCache[Roster]] = BoundedCache(300)
        self.trials: Final[BoundedCache[bool]] = BoundedCache(8_000)
        self.forecasts: Final[BoundedCache[KeptForecast]] = BoundedCache(16_000)

    def forget(self) -> None:
        """Free what was worked out for fighters who will not be met again."""
        self.baselines.clear()
        self.sheets.clear()
        self.guesses.clear()
        self.trials.clear()
        self.forecasts.clear()

    def checker(self, problems: list[Problem] | None = None, more: Names | None = None) -> Checker:
        """For definitions from outside the book."""
        return Checker(self.index, problems, more)

    def check(self, scenario: Scenario) -> None:
        """Raise `PackError` if a set-up from outside the book does not fit these rules."""
        check = self.checker()
        scenario.check(check)
        check.raise_problems()

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledRules, (self.book,)
