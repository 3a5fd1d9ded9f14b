"""Modifiers: the parts of a trait that change a number, such as `{ of = "damage_dealt", multiply = 2 }`.

The number is either a stat or one of the `QUANTITIES` that are worked out in play. A modifier has no side effects.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.requests import TraitInstance

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.content import Modifier
    from duelkit.engine.mechanics.state import Context, Fighter

# Each quantity maps to the scope that its formulas are compiled in, which decides whether `holder` is the user or the
# target. The first table has those through which a holder changes what is done to it, beyond `damage_taken`.
DEFENSIVE_QUANTITIES: Final = {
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
QUANTITIES: Final = {
    "power": "attacking",
    "hit_chance": "attacking",
    "hit_roll": "attacking",
    "crit_chance": "attacking",
    "damage_dealt": "attacking",
    "damage_taken": "attacked",
    "hit_edge": "attacking",
    "effect_chance": "giving",
    **DEFENSIVE_QUANTITIES,
}
_OPERATIONS: Final = ("set", "add", "multiply", "min", "max")


class ModifierRule:
    """A modifier, compiled.

    One in `short_form` was written as `add = { attack = 1 }`, so it has no keys of its own for a mistake to point at.
    """

    def __init__(self, modifier: Modifier, compiler: CompileContext, short_form: bool) -> None:
        self.of = "hp" if modifier.of == "max_hp" else modifier.of  # the stat of maximum health has the id "hp"
        self.is_stat = self.of in compiler.stats
        self.location = compiler.location()  # where it is written, as text for an error in play
        self.path = compiler.path  # the same, as keys
        if not self.is_stat and self.of not in QUANTITIES:
            keys = () if short_form else ("of",)
            compiler.report_unknown("stat", self.of, [*compiler.stats, *QUANTITIES], *keys)

        scope = "holding" if self.is_stat else QUANTITIES.get(self.of, "attacking")
        with compiler.at(scope=scope), compiler.recording_dependencies() as noted:
            self.when = compiler.condition(modifier.when, "if")
            self.operations = _compile_operations(modifier, compiler, short_form=short_form)
        self.reads = noted.reads
        self.attributes_read = noted.attributes  # the attributes of a fighter that its formulas name
        self.stats_read = _stat_indexes(self.attributes_read, compiler)
        if not self.operations:
            compiler.report(f"a modifier needs one of {', '.join(_OPERATIONS)}")


def _compile_operations(modifier: Modifier, compiler: CompileContext, *, short_form: bool) -> list[tuple[str, Formula]]:
    """Each operation that the modifier has, such as "add", with the formula for its operand."""
    operations: list[tuple[str, Formula]] = []
    for operation in _OPERATIONS:
        source = getattr(modifier, operation)
        if source is not None:
            keys = () if short_form else (operation,)
            operations.append((operation, compiler.formula(source, *keys)))
    return operations


def _stat_indexes(attribute_names: frozenset[str], compiler: CompileContext) -> list[int]:
    """The indexes of the stats among a fighter's attributes. In a formula `hp` is current health, and not a stat."""
    stat_names = (compiler.stats.keys() - {"hp"}) | {"max_hp"}
    return sorted([compiler.check_stat(name) for name in attribute_names if name in stat_names])


ActiveModifier = tuple[ModifierRule, TraitInstance]
"""A modifier with the trait that it came from, whose stacks and giver its formulas may read."""


def apply_modifiers(context: Context, modifiers: Iterable[ActiveModifier], value: float) -> float:
    """Change a value by every modifier whose condition holds.

    The order is fixed: `set`, all additions, all factors, and then the bounds. Of several that set the value, the one
    that was gained last wins.
    """
    added = 0.0
    factor = 1.0
    lowest = -limits.MAX_NUMBER
    highest = limits.MAX_NUMBER
    last_location = ""
    outer_trait = context.trait_instance
    for modifier, instance in modifiers:
        context.trait_instance = instance
        if modifier.when is not None and not modifier.when(context):
            continue
        last_location = modifier.location
        for operation, formula in modifier.operations:
            operand = formula(context)
            if operation == "add":
                added += operand
            elif operation == "multiply":
                factor *= operand
            elif operation == "set":
                value = operand
            elif operation == "min":
                lowest = max(lowest, operand)
            else:
                highest = min(highest, operand)
    context.trait_instance = outer_trait

    result = (value + added) * factor
    if not abs(result) < limits.MAX_NUMBER:  # written this way round to catch NaN too
        raise RuleError.at(last_location, f"({value} + {added}) * {factor} overflowed")
    return min(max(result, lowest), highest)


def modified_value(context: Context, holder: Fighter, quantity: str, value: float) -> float:
    """The value of one of the `QUANTITIES` after the holder's modifiers of it."""
    if len(holder.derived.modifiers) == 0:  # the usual case, and quicker than a look-up
        return value
    modifiers = holder.derived.modifiers.get(quantity)
    return value if modifiers is None else apply_modifiers(context, modifiers, value)
