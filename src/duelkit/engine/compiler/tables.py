"""Checks and compiles a rulebook's smaller tables: stats, pools, the chart, the ruleset and units."""

from typing import Any

from duelkit.engine.base.formulas import Formula
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.definitions.content import Unit
from duelkit.engine.definitions.rulebook import Stat

# The names that a stat cannot have, since formulas or modifiers use them. Names that came after format 1 are not
# here: a pack's own stat of such a name takes its place.
_RESERVED_STAT_NAMES = (
    "max_hp",
    "level",
    "id",
    "types",
    "tags",
    "traits",
    "slots",
    "spent",
    "allies",
    "enemies",
    "power",
    "hit_chance",
    "hit_roll",
    "crit_chance",
    "damage_dealt",
    "damage_taken",
)


def compile_stats(compiler: CompileContext) -> list[tuple[Stat, Formula | None]]:
    """Check the stats, and return each with its compiled `formula`, if it has one, in the order of their indexes."""
    stats = []
    for name, stat in compiler.stats.items():
        with compiler.at("stats", name, scope="stat"):
            if name in _RESERVED_STAT_NAMES:
                compiler.report(f"formulas already use the name {name!r}; choose another")
            if not stat.min <= stat.max:  # written so as to refuse NaN too
                compiler.report("`min` is above `max`", "min")
            stats.append((stat, compiler.optional_formula(stat.formula, "formula")))
    return stats


def compile_pools(compiler: CompileContext) -> list[tuple[str, Formula]]:
    """Check the pools, and return the id and the compiled `regen` of each one that refills."""
    regens = []
    for name, pool in compiler.book.pools.items():
        with compiler.at("pools", name, scope="order"):
            if pool.regen is not None:
                regens.append((name, compiler.formula(pool.regen, "regen")))
            if isinstance(pool.max, str):
                compiler.check_stat(pool.max, "max")
                if pool.owner == "side" or pool.max == "hp":
                    compiler.report("only a fighter's own pool can be capped by a stat, such as max_hp", "max")
    return regens


def check_chart(compiler: CompileContext) -> None:
    """Check that each row and column of the chart is a type, or a word that a custom field allows."""
    for attacking, row in compiler.book.chart.items():
        compiler.check_name("chart entry", attacking, "chart", attacking)
        compiler.check_keys("chart entry", row, "chart", attacking)


def check_ruleset(compiler: CompileContext) -> None:
    """Check the names and numbers in the `[rules]` table."""
    ruleset = compiler.book.ruleset
    with compiler.at("rules"):
        compiler.check_level(ruleset.default_level, "default_level")
        compiler.check_names("action", ruleset.common_actions, "common_actions")
        if ruleset.cards.hand > ruleset.cards.max_hand:
            compiler.report(f"this is above `max_hand`, which is {ruleset.cards.max_hand}", "cards", "hand")
        if ruleset.fallback:
            compiler.check_name("action", ruleset.fallback, "fallback")
        if ruleset.default_scenario:
            compiler.check_name("scenario", ruleset.default_scenario, "default_scenario")


def compile_speed(compiler: CompileContext) -> Formula:
    """Compile the ruleset's formula for a fighter's speed. By default it is the stat of that name, or else 0."""
    default = "user.speed" if "speed" in compiler.stats else 0
    with compiler.at("rules", scope="order"):
        return compiler.formula(compiler.book.ruleset.speed or default, "speed", label="speed")


def check_unit(unit: Unit, compiler: CompileContext) -> dict[str, Any]:
    """Check all that a unit names, and return its values for the ruleset's `unit_fields`."""
    compiler.check_level(unit.level, "level")
    compiler.check_actions(unit.actions, "actions")
    compiler.check_gear(unit.gear, "gear")
    compiler.check_deck(unit.deck, "deck")
    compiler.check_names("type", unit.types, "types")
    compiler.check_names("trait", unit.traits, "traits")
    compiler.check_keys("stat", unit.stats, "stats")
    compiler.check_keys("action", unit.learns, "learns")
    compiler.check_keys("trait", unit.perks, "perks")
    return compiler.custom_fields(unit, compiler.book.ruleset.unit_fields)


def compile_habits(unit: Unit, compiler: CompileContext) -> dict[str, Formula]:
    """Compile the weights by which the `habit` agent picks a unit's actions, from its `pattern` and its `habits`."""
    weights: dict[str, float | str] = {}
    for action in compiler.check_names("action", unit.pattern, "pattern"):
        weights[action] = _pattern_weight(unit.pattern, action)
    weights |= unit.habits

    habits = {}
    for action, weight in weights.items():
        if compiler.check_name("action", action, "habits", action):
            habits[action] = compiler.formula(weight, "habits", action, forbid_dice=True)
    return habits


def _pattern_weight(pattern: tuple[str, ...], action: str) -> str:
    """A formula that is 1 in the rounds that a repeating pattern gives to this action, and 0 in all others."""
    positions = [position for position, name in enumerate(pattern) if name == action]
    return " or ".join(f"(round - 1) % {len(pattern)} == {position}" for position in positions)
