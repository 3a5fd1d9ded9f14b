"""Warnings about a story: what cannot be reached, what cannot be left, and variables that do nothing."""

import re
from collections.abc import Iterator

from duelkit.campaign.story.compiler import FLOW_WORDS, GRAMMAR
from duelkit.campaign.story.reachability import Reach, variables_in
from duelkit.campaign.world import World
from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import leaves
from duelkit.support.wording import BLANK
from duelkit.workshop.lint.random_walks import strandings

_ROUND_IF = re.compile(r"\((?:if|costs) [^)]*[\d<>=_][^)]*\)$|\(once\)$")
_IN_BATTLE = re.compile(r"\bstory\.(\w+)")


def _readers(world: World, documents: Documents) -> Iterator[tuple[str, KeyPath]]:
    """Every name that is read, and where."""
    for script in world.scripts.values():
        for step in script.steps:
            names = {name for formula in (step.amount, step.when) if formula for name in variables_in(formula)}
            yield from ((name, (*script.path, step.line)) for name in names - {step.what if step.verb == "set" else ""})
    for path, value in leaves(documents.tables):
        if isinstance(value, str):
            names = {*_IN_BATTLE.findall(value), *(blank[1] for blank in BLANK.finditer(value))}
            is_condition = value in world.formulas and ("only_if" in path or path[-1] in ("if", "level", "experience"))
            yield from (
                (name, path) for name in names | (variables_in(world.formulas[value]) if is_condition else names)
            )


def _idle_variables(world: World, documents: Documents) -> Iterator[Problem]:
    variables, assigned = world.rules.book.variables, {step.what for step in world.steps("set")}
    assigned |= {name for setup in world.rules.book.scenarios.values() for name in setup.story}
    read: dict[str, KeyPath] = {}
    for name, path in _readers(world, documents) if variables else ():
        read.setdefault(name, path)
    for name, variable in variables.items():
        if name in read and name not in assigned:
            yield Problem(
                read[name], f"the variable {name!r} is read here and never set, so it is always {variable.start:g}"
            )
        elif name not in read and not variable.announce:
            yield Problem(("variables", name), "this is unused: nothing reads it")


def _slips(world: World) -> Iterator[Problem]:
    """Lines that would be spoken, and were probably not meant to be."""
    for script in world.scripts.values():
        for step in (step for step in script.steps if step.verb in ("say", "answer")):
            text, path = step.more if step.verb == "answer" else step.more.say, (*script.path, step.line)
            if _ROUND_IF.search(text):
                yield Problem(path, "this is shown as it is; a condition goes in square brackets")
            elif (
                step.verb == "say" and not step.more.who and text.split()[0] in (*GRAMMAR, *FLOW_WORDS, "-", "+", "->")
            ):
                yield Problem(path, "the narrator says this; an outcome starts with ~, and an answer with *")


def story_faults(world: World, reach: Reach, documents: Documents) -> Iterator[Problem]:
    yield from _idle_variables(world, documents)
    yield from _slips(world)
    named = {step.what for step in world.steps("end")}
    for name in world.story.endings.keys() - reach.endings:
        why = f"every `~ end {name}` is behind a condition that cannot hold, or in a place that no path leads to"
        yield Problem(
            ("endings", name),
            f"this ending cannot be reached: {why if name in named else f'no scene says `~ end {name}`'}",
        )
    for name in world.story.scenes:
        if f"scenes.{name}.script" not in reach.scripts:
            yield Problem(("scenes", name), f"this is unused: no scene that is reached says `~ play {name}`")
    for name in reach.traps:
        yield Problem(
            ("encounters", name), "there is no way out: no path from here leads to an ending, or to a last place"
        )
    for name, answers in strandings(world).items():
        after = f", as after answering {', '.join(map(repr, answers))}" if answers else ""
        if name not in reach.traps:
            yield Problem(("encounters", name), f"a player can be left here with no way on{after}")
    if world.scripts and "paths" not in world.campaign.model_fields_set:
        for name, place in world.encounters.items():
            if len(place.next) > world.campaign.paths and not world.offers_all(place, place.next):
                most = world.campaign.paths
                yield Problem(
                    ("encounters", name, "next"), f"only {most} of these are offered; set `paths` in [campaign]"
                )
