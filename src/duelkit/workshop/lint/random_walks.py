"""Walks through a story at random, winning each fight unfought, to find what only an order of choices brings out."""

from collections.abc import Iterator
from contextlib import suppress

from duelkit.campaign.run import Run
from duelkit.campaign.story.interpreter import answers
from duelkit.campaign.systems import fights
from duelkit.campaign.tasks import Choice
from duelkit.campaign.world import World
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import Problem, RuleError

WALKS, CHOICES = 30, 1200  # the second in all
PATIENCE = 150  # choices in one town with no road open
_LAST_ANSWERS = 2


def _is_shut_in(run: Run) -> bool:
    """In a town whose roads are all closed, and which has no fight that might open one."""
    task, places = run.tasks[0], run.world.encounters
    is_shut = task.kind == "path" and len(run.tasks) == 1 and bool(run.encounter.next) and not task.options
    return is_shut and not any(places[spot].team for spot in run.encounter.spots)


def _walks(world: World) -> Iterator[tuple[str, list[str]]]:
    """Gives each place where a walk is stranded, with its last answers."""
    left = CHOICES if world.has_campaign else 0
    for seed in range(WALKS if world.scripts or any(place.only_if for place in world.encounters.values()) else 0):
        if left <= 0:
            return
        run, dice, given, shut = Run.begin(world, seed, events=False), Dice(seed), list[str](), 0
        while run.result is None and run.tasks[0].kind != "finale" and shut < PATIENCE and (left := left - 1) > 0:
            if run.battle:
                levels = sum(fighter.level for fighter in run.battle.fighters if fighter.side)
                run.battle, run.tasks, run.story.won = None, run.tasks[1:], True
                fights.win(run, levels, [])
                run.advance()
                continue
            kind = run.tasks[0].kind
            shut = (shut + 1) * _is_shut_in(run) if kind == "path" else shut
            choice: Choice = dice.pick("walk", run.ways() if kind in ("path", "route") else run.options())
            if kind == "ask" and not shut > 1:
                given += [step.more for step, _ in answers(run, run.tasks[0]) if step.anchor == choice.what]
            run.choose(choice)
        if run.result == "stuck" or shut >= PATIENCE:
            yield run.encounter.id, given[-_LAST_ANSWERS:]


def strandings(world: World) -> dict[str, list[str]]:
    """A walk catches nobody, so it cannot judge a story that has a book."""
    with suppress(RuleError):
        return {} if world.campaign.book else dict(_walks(world))
    return {}


def failures_in_scenes(world: World) -> list[Problem]:
    try:
        list(_walks(world))
    except RuleError as error:
        problem = error.problem or Problem(("campaign",), str(error))
        return [Problem(problem.path, f"in play, {problem.message}")]
    return []
