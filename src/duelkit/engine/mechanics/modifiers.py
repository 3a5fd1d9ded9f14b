"""Pure changes to a named quantity."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError

if TYPE_CHECKING:
    from duelkit.engine.base.requests import TraitInstance
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.content import Modifier
    from duelkit.engine.mechanics.state import Context, Fighter

# The quantities that are not stats, each with the scope that says who the holder is.
QUANTITIES = {
    "power": "attacking",
    "hit_chance": "attacking",
    "hit_roll": "attacking",
    "crit_chance": "attacking",
    "damage_dealt": "attacking",
    "damage_taken": "attacked",
    "hit_edge": "attacking",
    "effect_chance": "giving",
}
DEFENCES = {
    "effectiveness": "attacked",
    "hit_chance_taken": "attacked",
    "hit_edge_taken": "attacked",
    "crit_chance_taken": "attacked",
    "effect_chance_taken": "receiving",
    "health_lost": "wounded",
    "healing": "receiving",
    "save_bonus": "receiving",
    "save_edge": "receiving",
    "stacks_gained": "changed",
    "duration": "changed",
}
QUANTITIES |= DEFENCES
_VERBS = ("set", "add", "multiply", "min", "max")


class ModifierRule:
    """`names` are all that its formulas read, and `needs` the stats among them."""

    def __init__(self, modifier: Modifier, link: CompileContext, short_form: bool) -> None:
        self.of = "hp" if modifier.of == "max_hp" else modifier.of
        self.is_stat = self.of in link.stats
        self.place, self.path = link.place(), link.path
        if not self.is_stat and self.of not in QUANTITIES:
            link.report_unknown("stat", self.of, [*link.stats, *QUANTITIES], *(() if short_form else ("of",)))
        with link.at(scope="holding" if self.is_stat else QUANTITIES.get(self.of, "attacking")), link.noting() as noted:
            self.when = link.condition(modifier.when, "if")
            self.parts = [
                (verb, link.formula(source, *(() if short_form else (verb,))))
                for verb in _VERBS
                if (source := getattr(modifier, verb)) is not None
            ]
        self.reads, self.names = noted.reads, noted.parts
        self.needs = sorted(
            [link.stat(name) for name in self.names if name == "max_hp" or name in link.stats.keys() - {"hp"}]
        )
        if not self.parts:
            link.report(f"a modifier needs one of {', '.join(_VERBS)}")


def apply_modifiers(context: Context, modifiers: Iterable[tuple[ModifierRule, TraitInstance]], value: float) -> float:
    """All sets, then all additions, then all factors, then the clamps. Of several sets, the last gained wins."""
    added, factor, low, high, place = 0.0, 1.0, -limits.NUMBER, limits.NUMBER, ""
    outer = context.held
    for modifier, context.held in modifiers:
        if modifier.when is not None and not modifier.when(context):
            continue
        place = modifier.place
        for verb, formula in modifier.parts:
            amount = formula(context)
            if verb == "add":
                added += amount
            elif verb == "multiply":
                factor *= amount
            elif verb == "set":
                value = amount
            elif verb == "min":
                low = max(low, amount)
            else:
                high = min(high, amount)
    context.held = outer
    result = (value + added) * factor
    if not abs(result) < limits.NUMBER:
        raise RuleError.at(place, f"({value} + {added}) * {factor} overflowed")
    return min(max(result, low), high)


def modified(context: Context, holder: Fighter, quantity: str, value: float) -> float:
    modifiers = holder.derived.modifiers.get(quantity) if len(holder.derived.modifiers) > 0 else None
    return apply_modifiers(context, modifiers, value) if modifiers else value
