"""Turns a run into plain data and back.

A save refers to the pack's definitions by id, so a run continues under the pack's current numbers.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from duelkit.campaign.definitions import Reward
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import PartyClasses
from duelkit.campaign.state.run_state import RemovedGear
from duelkit.campaign.state.story_state import FloorMap, StoryState
from duelkit.campaign.tasks import Task
from duelkit.campaign.world import World
from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.engine.base.schema import Definition, Number, Table, Text, Whole
from duelkit.engine.definitions.content import Deck
from duelkit.engine.definitions.scenarios import Member, Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot


class _IdKinds(NamedTuple):
    """Which kind of id a task has in `what` and in `options`, as keys of `World.names`. None is not checked."""

    what: str | None = None
    options: str | None = None


# Every kind of task that a save can hold. The others are always over before the next decision.
_SAVED_TASKS = {
    "starter": _IdKinds(),
    "onward": _IdKinds(options="encounter"),
    "path": _IdKinds(options="encounter"),
    "enter": _IdKinds(what="encounter"),
    "return": _IdKinds(),  # its `what` may be empty, and is checked apart
    "floor": _IdKinds(),
    "route": _IdKinds(),
    "scene": _IdKinds(),
    "ask": _IdKinds(),
    "someone": _IdKinds(),
    "meet": _IdKinds(),
    "line_up": _IdKinds(),
    "battle": _IdKinds(),
    "go_on": _IdKinds(),
    "leave": _IdKinds(),
    "grow": _IdKinds(),
    "perk": _IdKinds(options="trait"),
    "learn": _IdKinds(what="action"),
    "teach": _IdKinds(what="action"),
    "forget": _IdKinds(what="action"),
    "ripen": _IdKinds(),
    "find": _IdKinds(what="item or gear"),
    "gear": _IdKinds(what="item or gear"),
    "deal": _IdKinds(what="item or gear"),
    "upgrade": _IdKinds(),
    "thin": _IdKinds(),
    "recruit": _IdKinds(what="unit"),
    "dismiss": _IdKinds(what="unit"),
    "join": _IdKinds(),
    "crowded": _IdKinds(),
    "offer": _IdKinds(options="reward"),
    "reward": _IdKinds(options="reward"),
    "shop": _IdKinds(),
    "finale": _IdKinds(),
}
# The kinds that can be at the bottom of the stack, because each pushes whatever follows it or ends the run.
_BOTTOM_TASKS = ("onward", "path", "enter", "meet", "battle", "go_on", "leave", "finale")
_SCRIPT_TASKS = ("scene", "ask", "someone")


class _Reference(NamedTuple):
    """An id that a save uses, and that the pack must therefore still have."""

    kind: str  # a key of `World.names`
    id: str


class _StoredCharacter(Definition):
    """A character as a save holds it."""

    member: Member
    experience: Whole


class StoredBattle(Definition):
    """A battle under way: the set-up that it began from, and a snapshot of where it has got to."""

    setup: Scenario
    state: dict[str, Any]

    @staticmethod
    def dump(battle: Battle) -> dict[str, Any]:
        """Return the JSON that stores a battle."""
        return {"setup": battle.roster.scenario.to_json(), "state": snapshot(battle)}

    def resume(self, world: World) -> Battle:
        """Rebuild the battle under the world's current rules. Story variables that the pack has dropped are ignored."""
        story = {name: value for name, value in self.setup.story.items() if name in world.names["variable"]}
        setup = self.setup.replace(story=story)
        world.rules.check(setup)
        return Battle.resume(Roster(world.rules, setup), self.state)


class StoredRun(Definition):
    """The contents of a save file. `RunState` explains the fields."""

    seed: int
    dice: int
    label: Text = ""
    team: list[_StoredCharacter]
    inventory: Table[Annotated[Number, Field(ge=0)]]
    tasks: list[tuple[str, str, int, int, tuple[str, ...]]]  # the fields of each `Task`
    at: str | None  # the current place
    wins: Whole
    stops: Whole
    depth: Whole | None  # the wins in endless play
    battle: StoredBattle | None
    shelved: tuple[tuple[str, Number, Whole], ...] = ()  # the fields of each `RemovedGear`
    store: tuple[_StoredCharacter, ...] = ()
    deck: Deck | None = None
    story: StoryState = Field(default_factory=StoryState)


def dump_run(run: Run) -> dict[str, Any]:
    """Return the JSON of a run's save, which reads back as a `StoredRun`."""
    return {
        "seed": run.seed,
        "dice": run.dice.state,
        "label": run.label,
        "team": [_character_json(member) for member in run.party.team],
        "store": [_character_json(member) for member in run.party.store],
        "deck": run.party.deck or None,
        "story": run.story.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        "inventory": run.party.inventory.counts,
        "tasks": [list(task) for task in run.tasks],
        "at": run.place_id,
        "wins": run.wins,
        "stops": run.stops,
        "depth": run.depth,
        "shelved": run.removed_gear,
        "battle": StoredBattle.dump(run.battle) if run.battle else None,
    }


def _character_json(character: Character) -> dict[str, Any]:
    return {"member": character.as_member().to_json(), "experience": character.experience}


def restore_run(world: World, stored: StoredRun, classes: PartyClasses | None = None) -> Run:
    """Rebuild a saved run, ready at its pending decision.

    Raises `DuelkitError` if the save is damaged, or if it needs an id that the pack no longer has.
    """
    tasks = [Task(*fields) for fields in stored.tasks]
    _check_save(world, stored, tasks)
    run = Run(world, stored.seed, classes=classes)
    run.dice.state = stored.dice
    run.tasks = _resumable_tasks(run, tasks)
    run.label = stored.label
    run.place_id = stored.at
    run.wins = stored.wins
    run.stops = stored.stops
    run.depth = stored.depth
    run.removed_gear = [RemovedGear(*fields) for fields in stored.shelved]
    _restore_story(run, stored.story)
    _restore_party(run, stored)
    run.battle = stored.battle.resume(world) if stored.battle else None
    run.advance()
    return run


def _restore_story(run: Run, story: StoryState) -> None:
    """Give a new run a saved story. It gets the variables that the pack has now, and any new ones at their start."""
    variables = {name: story.variables.get(name, start) for name, start in run.variables.items()}
    run.story = story.model_copy(update={"variables": variables}, deep=True)
    if checkpoint := run.story.checkpoint:
        run.story.checkpoint = checkpoint.replace(tasks=_resumable_tasks(run, checkpoint.tasks))


def _restore_party(run: Run, stored: StoredRun) -> None:
    party = run.party
    party.name = stored.story.hero or party.name
    for saved in stored.team:
        run.add_member(saved.member)
        party.team[-1].restore_experience(saved.experience)
    for saved in stored.store:
        character = run.character_from(saved.member)
        character.restore_experience(saved.experience)
        party.store.append(character)
    for thing, count in stored.inventory.items():
        party.inventory.set_within_limits(thing, count)
    party.deck = dict(stored.deck or run.world.campaign.deck)


def _resumable_tasks(run: Run, tasks: Iterable[Task]) -> list[Task]:
    """Return saved tasks with each position in a script fitted to the script as it is now."""
    resumable = []
    for task in tasks:
        if task.kind in _SCRIPT_TASKS:
            resumable += _resume_script(run, task)
        else:
            resumable.append(task)
    return resumable


def _resume_script(run: Run, task: Task) -> list[Task]:
    """Return the task that goes on with a script, which may have been edited since the save, or none if it is gone.

    The script goes on from the same line if that is still there. Otherwise it goes on from the same index if lines
    have only been reworded, and starts again if any have come or gone.
    """
    script = run.world.scripts.get(task.what)
    if script is None:
        return []
    has_same_line = bool(task.options) and task.options[0] in script.anchors
    if has_same_line:
        # A question is played again, since it may no longer have an answer that can be given.
        return [task._replace(kind="scene") if task.kind == "ask" else task]
    has_same_shape = script.shape == task.amount
    return run.scene_tasks(script, index=max(0, task.who) if has_same_shape else 0)


def _check_save(world: World, stored: StoredRun, tasks: list[Task]) -> None:
    """Raise `DuelkitError` unless the save makes sense, and the pack has every id that it uses."""
    _check_tasks_are_sound(stored, tasks, stored.story.chart)
    if checkpoint := stored.story.checkpoint:
        _check_tasks_are_sound(stored, checkpoint.tasks, checkpoint.chart)
    for reference in _references_in_save(world, stored, tasks):
        known_ids = world.names[reference.kind]
        if reference.id not in known_ids:
            raise DuelkitError(unknown_name_message(reference.kind, reference.id, known_ids))
    if not _is_complete_stack(stored, tasks):
        raise DuelkitError("it is damaged: its steps do not fit together")


def _check_tasks_are_sound(stored: StoredRun, tasks: Iterable[Task], chart: FloorMap | None) -> None:
    for task in tasks:
        if not _is_sound(stored, task, chart):
            raise DuelkitError(f"it is damaged: the step {task.kind!r} makes no sense")


def _is_sound(stored: StoredRun, task: Task, chart: FloorMap | None) -> bool:
    """Whether a task is of a known kind, and whatever it points to is there."""
    match task.kind:
        case "grow" | "learn" | "forget" | "perk" | "line_up":
            return 0 <= task.who < len(stored.team)
        case "join" | "crowded":
            return 0 <= task.amount < len(stored.store)
        case "floor" | "route":
            return chart is not None and _has_valid_indexes(chart)
        case "return":
            return len(task.options) == 2  # a backdrop and a tune
    return task.kind in _SAVED_TASKS


def _has_valid_indexes(chart: FloorMap) -> bool:
    indexes = list(chart.trail)
    for stop in chart.stops:
        indexes += stop.next
    return all(0 <= index < len(chart.stops) for index in indexes)


def _is_complete_stack(stored: StoredRun, tasks: list[Task]) -> bool:
    """Whether the tasks lead on to an end, have a team to work with, and agree on whether a battle is under way."""
    if not tasks or tasks[-1].kind not in _BOTTOM_TASKS:
        return False
    will_have_team = bool(stored.team) or any(task.kind == "starter" for task in tasks)
    expects_battle = tasks[0].kind == "battle"
    has_battle = stored.battle is not None
    return will_have_team and expects_battle == has_battle


def _references_in_save(world: World, stored: StoredRun, tasks: list[Task]) -> Iterator[_Reference]:
    if stored.at is not None:
        yield _Reference("encounter", stored.at)
    yield from _references_in_party(stored)
    checkpoint = stored.story.checkpoint
    if checkpoint:
        yield _Reference("encounter", checkpoint.place)
    yield from _references_in_stack(world, tasks, stored.story.chart)
    if checkpoint:
        yield from _references_in_stack(world, checkpoint.tasks, checkpoint.chart)


def _references_in_party(stored: StoredRun) -> Iterator[_Reference]:
    """Yield the party's units and cards. Its other ids are checked as they are set on its characters."""
    members = [saved.member for saved in (*stored.team, *stored.store)]
    if stored.story.rematch:
        members += stored.story.rematch.team
    for member in members:
        yield _Reference("unit", member.unit or "")
    for deck in (stored.deck, *(member.deck for member in members)):
        if deck:
            yield from (_Reference("action", card) for card in deck)


def _references_in_stack(world: World, tasks: Sequence[Task], chart: FloorMap | None) -> Iterator[_Reference]:
    """Yield the ids in a stack of tasks, and in the map that goes with it."""
    if chart:
        yield _Reference("encounter", chart.place)
        yield from (_Reference("encounter", stop.place) for stop in chart.stops)
    for task in tasks:
        yield from _references_in_task(world, task)


def _references_in_task(world: World, task: Task) -> Iterator[_Reference]:
    id_kinds = _SAVED_TASKS[task.kind]
    if task.kind == "return" and task.what:
        yield _Reference("encounter", task.what)
    if id_kinds.what:
        yield _Reference(id_kinds.what, task.what)
    if id_kinds.options:
        for option in task.options:
            option_id, _, drawn = option.partition(":")  # an offer also names what was drawn for its reward
            yield _Reference(id_kinds.options, option_id)
            if drawn and option_id in world.rewards:
                yield _Reference(_kind_drawn_by(world.rewards[option_id]), drawn)


def _kind_drawn_by(reward: Reward) -> str:
    """Return the kind of id that a reward draws, as `World.names` spells it."""
    if reward.recruit:
        return "unit"
    if reward.give:
        return "item or gear"
    return "action"
