"""Finds formulas that feed themselves: a number that, by way of health, a pool or an aura, depends on itself.

A trait with `set = { hp = "holder.hp / 2" }` is one. It lowers the greatest health, which lowers the health, which
lowers the greatest health again.
"""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.compiler.trait_rule import TraitRule
from duelkit.workshop.lint.context import LintContext


class _Dependency(NamedTuple):
    """The fact that one number of a fighter helps to decide another."""

    cause: str
    effect: str


def check_self_feeding_traits(context: LintContext) -> Iterator[Problem]:
    """Report each trait that makes a cycle by itself. An aura can too, since its `holder` is whoever it reaches."""
    rules = context.pack.rules
    for trait in rules.traits.values():
        if not trait.modifiers:
            continue
        if problem := _find_cycle(rules, [trait]):
            yield problem


def check_traits_in_combination(context: LintContext) -> Iterator[Problem]:
    """Report a cycle that takes several traits, and so only matters if one fighter has them all."""
    rules = context.pack.rules
    if problem := _find_cycle(rules, rules.traits.values()):
        yield Problem(problem.path, f"with other traits on the same fighter, {problem.message}")


def _find_cycle(rules: CompiledRules, traits: Iterable[TraitRule]) -> Problem | None:
    """Describe one cycle that these traits would make on the same fighter, or return None if they make none."""
    modifier_paths = _trait_dependencies(traits)
    causes: dict[str, set[str]] = {}
    for dependency in (*_cap_dependencies(rules), *modifier_paths):
        causes.setdefault(dependency.effect, set()).add(dependency.cause)
    graph = {effect: sorted(names) for effect, names in causes.items()}  # sorted, so that the same cycle is found
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle: list[str] = error.args[1]
        links = [_Dependency(cause, effect) for cause, effect in pairwise(cycle)]
        path = next(modifier_paths[link] for link in links if link in modifier_paths)
        return Problem(path, f"this feeds itself, so it has no steady value: {' decides '.join(cycle)}")
    return None


def _cap_dependencies(rules: CompiledRules) -> Iterator[_Dependency]:
    """Yield what every fighter is subject to: health is cut down to the greatest health, and a pool to its cap."""
    yield _Dependency(cause="max_hp", effect="hp")
    for pool, stat_index in rules.stat_caps.items():
        yield _Dependency(cause=rules.stat_names[stat_index], effect=pool)


def _trait_dependencies(traits: Iterable[TraitRule]) -> dict[_Dependency, KeyPath]:
    """Return what these traits' modifiers of stats depend on, each with the path of the first modifier that does."""
    paths: dict[_Dependency, KeyPath] = {}
    for trait in traits:
        for modifier in trait.modifiers:
            if not modifier.is_stat:
                continue
            stat = "max_hp" if modifier.of == "hp" else modifier.of
            # A modifier reads its own stat as it was before, which is no cycle. What decides whom it reaches can be.
            causes = (modifier.attributes_read - {stat}) | trait.reach_attributes
            for cause in causes:
                paths.setdefault(_Dependency(cause, stat), modifier.path)
    return paths
