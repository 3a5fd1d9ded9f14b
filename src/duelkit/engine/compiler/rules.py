"""A rulebook compiled for play: names checked, formulas and effects turned into functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.memo import Memo
from duelkit.engine.base.numbers import ROUNDINGS
from duelkit.engine.base.reads import ANYTHING, EVERYONE, NOTHING, Reads
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.linker import Linker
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
    from duelkit.engine.mechanics.sheets import Baseline, Sheet
    from duelkit.engine.play.forecast import KeptForecast
    from duelkit.engine.play.roster import Roster


def _compile_traits_and_actions(link: Linker) -> dict[str, ActionRule]:
    actions: dict[str, ActionRule] = {}
    for name, trait in link.book.traits.items():
        with link.at("traits", name):
            link.traits[name] = TraitRule(trait, link)
    for name, action in link.index.actions.items():
        with link.at("actions", name):
            if name in BUILT_IN_ACTIONS and name in link.book.actions:
                link.report("this id belongs to a built-in action; choose another")
            actions[name] = ActionRule(action, link)
    for name, rule in link.traits.items():
        with link.at("traits", name):
            rule.finish(link, actions)
    return actions


class CompiledRules:
    """Read-only, but for its memos. Mistakes are added to `problems`; with no such list, they raise `PackError`."""

    def __init__(self, book: Rulebook, problems: list[Problem] | None = None) -> None:
        index = Index(book)
        link = Linker(index, problems)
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
        self.wait: Final = self.actions[WAIT]
        self.fallback: Final = self.actions.get(book.ruleset.fallback or "")
        self.unit_fields: Final[dict[str, dict[str, Any]]] = {}
        self.habits: Final[dict[str, dict[str, Formula]]] = {}
        for name, unit in book.units.items():
            with link.at("units", name):
                self.unit_fields[name], self.habits[name] = check_unit(unit, link), compile_habits(unit, link)
        for name, scenario in book.scenarios.items():
            with link.at("scenarios", name):
                scenario.check(link)
        if problems is None:
            link.raise_problems()

        # The battle loop skips the work for whatever a pack does not use.
        traits = list(self.traits.values())
        triggers = [trigger for rule in traits for trigger in rule.triggers]
        auras = [rule.reach for rule in traits if rule.reach is not None]
        gives_tags = any(rule.definition.form.tags for rule in traits if rule.definition.form)
        self.has_taunts: Final[bool] = link.has_taunts
        self.has_auras: Final = len(auras) > 0
        self.has_conditional_auras: Final = any(aura.where is not None for aura in auras)
        self.has_steered_auras: Final = self.has_conditional_auras or (gives_tags and any(a.tags for a in auras))
        needs = link.needs
        self.has_answers: Final = "answers" in needs
        self.has_defenders: Final = "targeted" in needs
        self.has_givers: Final = "givers" in needs
        self.has_places: Final = "places" in needs
        self.has_recharge: Final = "recharge" in needs
        self.has_rows: Final = "rows" in needs
        self.has_summons: Final = "summons" in needs
        self.remembers: Final = "memory" in needs
        self.watches_traits: Final = not needs.isdisjoint(["gained", "lost", "expired"])
        self.has_watchers: Final = self.has_answers or any(trigger.whose != "own" for trigger in triggers)
        self.gear: Final = [rule for rule in traits if rule.definition.slot and rule.id not in link.applied]
        self.has_live_stats: Final = any(rule.stat_reads or rule.reach_reads for rule in traits)
        self.has_lapsing_traits: Final = any(rule.may_lapse for rule in traits)
        self.has_round_moments: Final = not needs.isdisjoint(["round_start", "round_end", "places", "summons"]) or any(
            rule.definition.ticks == "round_end" for rule in traits
        )
        self.zones_matter: Final = self.has_auras or any(
            ("active" in rule.zones) != ("bench" in rule.zones) for rule in traits
        )
        # An action can change whom such auras reach, and so what its own later effects do.
        steered = frozenset([EVERYONE]) if self.has_steered_auras else NOTHING
        self.aura_reads: Final[Reads] = ANYTHING if any(rule.reach_reads for rule in traits) else steered

        self.baselines: Final[Memo[Baseline]] = Memo(1_000)
        self.sheets: Final[Memo[Sheet]] = Memo(2_000)
        self.guesses: Final[Memo[Roster]] = Memo(300)
        self.trials: Final[Memo[bool]] = Memo(8_000)
        self.forecasts: Final[Memo[KeptForecast]] = Memo(8_000)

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
