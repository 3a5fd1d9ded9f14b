"""Checks and compiles a rulebook's smaller tables."""

from typing import Any

from duelkit.engine.base.formulas import Formula
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.definitions.content import Unit
from duelkit.engine.definitions.rulebook import Stat

# Names that came after format 1 are not here: a pack's own stat of such a name wins.
RESERVED = """max_hp level id types tags traits slots spent allies enemies
power hit_chance hit_roll crit_chance damage_dealt damage_taken""".split()  # noqa: SIM905


def compile_stats(link: CompileContext) -> list[tuple[Stat, Formula | None]]:
    stats = []
    for name, stat in link.stats.items():
        with link.at("stats", name, scope="stat"):
            if name != "hp" and name in RESERVED:
                link.report(f"formulas already use the name {name!r}; choose another")
            if not stat.min <= stat.max:
                link.report("`min` is above `max`", "min")
            stats.append((stat, link.condition(stat.formula, "formula")))
    return stats


def compile_regens(link: CompileContext) -> list[tuple[str, Formula]]:
    regens = []
    for name, pool in link.book.pools.items():
        with link.at("pools", name, scope="order"):
            if pool.regen is not None:
                regens.append((name, link.formula(pool.regen, "regen")))
            if isinstance(pool.max, str):
                link.stat(pool.max, "max")
                if pool.owner == "side" or pool.max == "hp":
                    link.report("only a fighter's own pool can be capped by a stat, such as max_hp", "max")
    return regens


def check_chart(link: CompileContext) -> None:
    for attacking, row in link.book.chart.items():
        link.known("chart entry", attacking, "chart", attacking)
        for defending in row:
            link.known("chart entry", defending, "chart", attacking, defending)


def compile_ruleset(link: CompileContext) -> Formula:
    """Gives the formula for speed."""
    ruleset = link.book.ruleset
    with link.at("rules", scope="order"):
        link.level(ruleset.default_level, "default_level")
        link.checked("action", ruleset.common_actions, "common_actions")
        if ruleset.cards.hand > ruleset.cards.max_hand:
            link.report(f"this is above `max_hand`, which is {ruleset.cards.max_hand}", "cards", "hand")
        if ruleset.fallback:
            link.known("action", ruleset.fallback, "fallback")
        if ruleset.default_scenario:
            link.known("scenario", ruleset.default_scenario, "default_scenario")
        return link.formula(ruleset.speed or ("user.speed" if "speed" in link.stats else 0), "speed", label="speed")


def check_unit(unit: Unit, link: CompileContext) -> dict[str, Any]:
    """Gives its values for the ruleset's `unit_fields`."""
    link.level(unit.level, "level")
    link.actions(unit.actions, "actions")
    link.gear(unit.gear, "gear")
    link.deck(unit.deck, "deck")
    link.checked("type", unit.types, "types")
    link.checked("trait", unit.traits, "traits")
    tables = (("stats", "stat", unit.stats), ("learns", "action", unit.learns), ("perks", "trait", unit.perks))
    for key, kind, names in tables:
        for name in names:
            link.known(kind, name, key, name)
    return link.fields(unit, link.book.ruleset.unit_fields)


def compile_habits(unit: Unit, link: CompileContext) -> dict[str, Formula]:
    """A `pattern` is a habit for each of its actions, which holds in that one's rounds alone."""
    weights: dict[str, float | str] = {}
    for name in link.checked("action", unit.pattern, "pattern"):
        turns = [turn for turn, action in enumerate(unit.pattern) if action == name]
        weights[name] = " or ".join(f"(round - 1) % {len(unit.pattern)} == {turn}" for turn in turns)
    return {
        name: link.formula(weight, "habits", name, looking=True)
        for name, weight in (weights | unit.habits).items()
        if link.known("action", name, "habits", name)
    }
