"""Finds formulas that feed themselves: a number that, by way of health, a pool or an aura, depends on itself."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.compiler.trait_rule import TraitRule


def _circle(rules: CompiledRules, traits: Iterable[TraitRule]) -> Problem | None:
    # Health is cut down to the greatest health, and a pool to the stat that caps it.
    inputs = {"hp": {"max_hp"}} | {pool: {rules.stat_names[stat]} for pool, stat in rules.stat_caps.items()}
    places: dict[tuple[str, str], KeyPath] = {}
    for trait in traits:
        for modifier in (modifier for modifier in trait.modifiers if modifier.is_stat):
            stat = "max_hp" if modifier.of == "hp" else modifier.of
            for name in (modifier.names - {stat}) | trait.reach_names:  # it reads its own stat as it was before
                inputs.setdefault(stat, set()).add(name)
                places.setdefault((name, stat), modifier.path)
    try:
        TopologicalSorter({name: sorted(needs) for name, needs in inputs.items()}).prepare()
    except CycleError as error:
        circle = error.args[1]
        path = next(places[step] for step in pairwise(circle) if step in places)
        return Problem(path, f"this feeds itself, so it has no steady value: {' decides '.join(circle)}")
    return None


def self_feeding(rules: CompiledRules) -> Iterator[Problem]:
    """Traits that do so alone. An aura's `holder` is whoever it reaches, so it can too."""
    return filter(None, (_circle(rules, [trait]) for trait in rules.traits.values() if trait.modifiers))


def feeding_each_other(rules: CompiledRules) -> Iterator[Problem]:
    """Which matters only if one fighter has them all."""
    if found := _circle(rules, rules.traits.values()):
        yield Problem(found.path, f"with other traits on the same fighter, {found.message}")
