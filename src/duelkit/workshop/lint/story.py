"""Warns of faults in a story: what cannot be reached, what cannot be left, and variables that do nothing."""

import re
from collections.abc import Iterator

from duelkit.campaign.reachability import variables_in
from duelkit.campaign.story.compiler import FLOW_WORDS, OUTCOME_ARGUMENTS
from duelkit.campaign.world import World
from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.packs.assets.locales import blanks_in
from duelkit.packs.read.key_paths import RawTables, leaves
from duelkit.packs.scene_steps import scene_steps, scene_texts
from duelkit.workshop.lint.context import LintContext
from duelkit.workshop.lint.random_walks import find_dead_ends

_CONDITION_IN_ROUND_BRACKETS = re.compile(r"\((?:if|costs) [^)]*[\d<>=_][^)]*\)$|\(once\)$")
_VARIABLE_IN_A_BATTLE_FORMULA = re.compile(r"\bstory\.(\w+)")
_CAMPAIGN_FORMULA_KEYS = ("if", "level", "experience")
# Narration that starts with one of these was probably meant as an outcome, or as an answer.
_COMMAND_WORDS = (*OUTCOME_ARGUMENTS, *FLOW_WORDS, "-", "+", "->")


def check_story(context: LintContext) -> Iterator[Problem]:
    """Report the faults in a campaign's variables, in its scenes, and in the paths between its encounters."""
    yield from _idle_variables(context)
    yield from _misplaced_syntax(context.pack.world)
    yield from _unreachable_endings(context)
    yield from _unreachable_scenes(context)
    yield from _dead_ends(context)
    yield from _roads_left_out(context.pack.world)


def _idle_variables(context: LintContext) -> Iterator[Problem]:
    """Report each variable that is read and never set, or that is neither read nor announced to the player."""
    world = context.pack.world
    variables = world.rules.book.variables
    if not variables:
        return
    assigned = {step.what for step in world.script_steps("set")}
    for scenario in context.pack.scenarios.values():
        assigned.update(scenario.story)
    first_reads = _first_reads(world, context.documents.tables)

    for name, variable in variables.items():
        if name in first_reads and name not in assigned:
            message = f"the variable {name!r} is read here and never set, so it is always {variable.start:g}"
            yield Problem(first_reads[name], message)
        elif name not in first_reads and not variable.announce:
            yield Problem(("variables", name), "this is unused: nothing reads it")


def _first_reads(world: World, tables: RawTables) -> dict[str, KeyPath]:
    """Return every name that a formula or a blank reads, with the path of the first that does."""
    first_reads: dict[str, KeyPath] = {}
    for path, names in (*_reads_in_scenes(world), *_reads_in_tables(world, tables)):
        for name in names:
            first_reads.setdefault(name, path)
    return first_reads


def _reads_in_scenes(world: World) -> Iterator[tuple[KeyPath, set[str]]]:
    """Yield the path of each step of a scene, and the names that its formulas read."""
    for path, step in scene_steps(world):
        names: set[str] = set()
        for formula in (step.amount, step.when):
            if formula is not None:
                names |= variables_in(formula)
        if step.verb == "set":  # adding to a variable is no use of it
            names.discard(step.what)
        yield path, names


def _reads_in_tables(world: World, tables: RawTables) -> Iterator[tuple[KeyPath, set[str]]]:
    """Yield the path of each text in the tables, and the names that it reads as a formula or through its blanks."""
    for path, value in leaves(tables):
        if not isinstance(value, str):
            continue
        names = blanks_in(value)
        names.update(_VARIABLE_IN_A_BATTLE_FORMULA.findall(value))
        is_formula_key = "only_if" in path or path[-1] in _CAMPAIGN_FORMULA_KEYS
        if is_formula_key and value in world.formulas:
            names |= variables_in(world.formulas[value])
        yield path, names


def _misplaced_syntax(world: World) -> Iterator[Problem]:
    """Report text that would be shown to the player, but looks like a condition, an outcome or an answer."""
    for line in scene_texts(world):
        if _CONDITION_IN_ROUND_BRACKETS.search(line.text):
            yield Problem(line.path, "this is shown as it is; a condition goes in square brackets")
        elif line.is_narration and line.text.split()[0] in _COMMAND_WORDS:
            yield Problem(line.path, "the narrator says this; an outcome starts with ~, and an answer with *")


def _unreachable_endings(context: LintContext) -> Iterator[Problem]:
    world = context.pack.world
    named_in_scenes = {step.what for step in world.script_steps("end")}
    for name in world.storybook.endings:
        if name in context.reachability.endings:
            continue
        if name in named_in_scenes:
            cause = f"every `~ end {name}` is behind a condition that cannot hold, or in a place that no path leads to"
        else:
            cause = f"no scene says `~ end {name}`"
        yield Problem(("endings", name), f"this ending cannot be reached: {cause}")


def _unreachable_scenes(context: LintContext) -> Iterator[Problem]:
    for name in context.pack.world.storybook.scenes:
        if f"scenes.{name}.script" not in context.reachability.scripts:
            yield Problem(("scenes", name), f"this is unused: no scene that is reached says `~ play {name}`")


def _dead_ends(context: LintContext) -> Iterator[Problem]:
    """Report the encounters that never have a way out, and then those where some choices leave a player with none."""
    traps = context.reachability.traps
    for name in traps:
        message = "there is no way out: no path from here leads to an ending, or to a last place"
        yield Problem(("encounters", name), message)
    for name, answers in find_dead_ends(context.pack.world).items():
        if name in traps:
            continue
        message = "a player can be left here with no way on"
        if answers:
            message += ", as after answering " + ", ".join(repr(answer) for answer in answers)
        yield Problem(("encounters", name), message)


def _roads_left_out(world: World) -> Iterator[Problem]:
    """Report each fork in a story that has more roads than are offered, unless the designer chose that number."""
    if not world.scripts or "paths" in world.campaign.model_fields_set:
        return
    max_roads = world.campaign.paths
    for place in world.places.values():
        if len(place.roads) > max_roads and not world.offers_all_roads(place, place.roads):
            message = f"only {max_roads} of these are offered; set `paths` in [campaign]"
            yield Problem(("encounters", place.id, "next"), message)
