"""A run as plain data, by id, so that it continues under the pack's current numbers."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import Classes
from duelkit.campaign.state.story_state import Chart, StoryState
from duelkit.campaign.tasks import Task
from duelkit.campaign.world import World
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.base.schema import Definition, Number, Table, Text, Whole
from duelkit.engine.definitions.content import Deck
from duelkit.engine.definitions.scenarios import Member, Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot

# What each kind of task names in `what`, and in `options`.
_TASK_NAMES: dict[str, tuple[str | None, str | None]] = {
    "starter": (None, None),
    "onward": (None, "encounter"),
    "path": (None, "encounter"),
    "enter": ("encounter", None),
    "battle": (None, None),
    "leave": (None, None),
    "grow": (None, None),
    "learn": ("action", None),
    "teach": ("action", None),
    "forget": ("action", None),
    "find": ("item or gear", None),
    "gear": ("item or gear", None),
    "recruit": ("unit", None),
    "dismiss": ("unit", None),
    "offer": (None, "reward"),
    "reward": (None, "reward"),
    "shop": (None, None),
    "perk": (None, "trait"),
    "deal": ("item or gear", None),
}
_TASK_NAMES |= dict.fromkeys(("finale", "meet", "go_on", "return", "floor", "route", "ripen"), (None, None))
_TASK_NAMES |= dict.fromkeys(("scene", "ask", "someone", "join", "crowded", "upgrade", "thin", "line_up"), (None, None))
_LAST_TASKS = ("onward", "path", "enter", "meet", "battle", "go_on", "leave", "finale")  # each leads on by itself
_IN_A_SCENE = ("scene", "ask", "someone")


class _StoredMember(Definition):
    member: Member
    experience: Whole


class StoredBattle(Definition):
    setup: Scenario
    state: dict[str, Any]

    @staticmethod
    def of(battle: Battle) -> dict[str, Any]:
        return {"setup": battle.roster.scenario.to_json(), "state": snapshot(battle)}

    def resumed(self, world: World) -> Battle:
        story = {name: value for name, value in self.setup.story.items() if name in world.names["variable"]}
        world.rules.check(setup := self.setup.replace(story=story))
        return Battle.resume(Roster(world.rules, setup), self.state)


class StoredRun(Definition):
    seed: int
    dice: int
    label: Text = ""
    team: list[_StoredMember]
    inventory: Table[Annotated[Number, Field(ge=0)]]
    tasks: list[tuple[str, str, int, int, tuple[str, ...]]]
    at: str | None
    wins: Whole
    stops: Whole
    depth: Whole | None
    battle: StoredBattle | None
    shelved: tuple[tuple[str, Number, Whole], ...] = ()
    store: tuple[_StoredMember, ...] = ()
    deck: Deck | None = None
    story: StoryState = Field(default_factory=StoryState)


def _stored(members: Iterable[Character]) -> list[dict[str, Any]]:
    return [{"member": member.as_member().to_json(), "experience": member.experience} for member in members]


def store(run: Run) -> dict[str, Any]:
    return {
        "seed": run.seed,
        "dice": run.dice.state,
        "label": run.label,
        "team": _stored(run.party.team),
        "store": _stored(run.party.store),
        "deck": run.party.deck or None,
        "story": run.story.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        "inventory": run.party.inventory.counts,
        "tasks": [list(task) for task in run.tasks],
        "at": run.at,
        "wins": run.wins,
        "stops": run.stops,
        "depth": run.depth,
        "shelved": run.shelved,
        "battle": run.battle and StoredBattle.of(run.battle),
    }


def _names_in(task: Task, world: World) -> list[tuple[str, str | None]]:
    what, options = _TASK_NAMES[task.kind]
    wanted: list[tuple[str, str | None]] = [(what, task.what)] if what else []
    for name, _, drawn in (option.partition(":") for option in task.options if options):
        wanted.append((options or "", name))
        if drawn and (reward := world.rewards.get(name)):
            wanted.append(("unit" if reward.recruit else "item or gear" if reward.give else "action", drawn))
    return [*wanted, ("encounter", task.what or None)] if task.kind == "return" else wanted


def _is_sound(task: Task, stored: StoredRun, chart: Chart | None) -> bool:
    match task.kind:
        case "grow" | "learn" | "forget" | "perk" | "line_up":
            return task.who in range(len(stored.team))
        case "join" | "crowded":
            return task.amount in range(len(stored.store))
        case "floor" | "route":
            indexes = [*chart.trail, *(index for stop in chart.stops for index in stop.next)] if chart else [-1]
            return chart is not None and all(index in range(len(chart.stops)) for index in indexes)
    return task.kind in _TASK_NAMES and (task.kind != "return" or len(task.options) == 2)


def _check_names(world: World, stored: StoredRun, tasks: list[Task]) -> None:
    story, members = stored.story, [kept.member for kept in (*stored.team, *stored.store)]
    members += story.rematch.team if story.rematch else ()
    wanted = [("encounter", stored.at), *(("unit", member.unit or "") for member in members)]
    wanted += [("action", card) for deck in (stored.deck, *(member.deck for member in members)) for card in deck or ()]
    plans = [(tasks, story.chart)]
    if mark := story.checkpoint:
        plans.append((list(mark.tasks), mark.chart))
        wanted.append(("encounter", mark.place))
    for planned, chart in plans:
        wanted += [("encounter", name) for name in (chart.place, *(s.place for s in chart.stops))] if chart else []
        for task in planned:
            if not _is_sound(task, stored, chart):
                raise DuelkitError(f"it is damaged: the step {task.kind!r} makes no sense")
            wanted += _names_in(task, world)
    for kind, wanted_name in wanted:
        if wanted_name is not None and wanted_name not in world.names[kind]:
            raise DuelkitError(unknown(kind, wanted_name, world.names[kind]))
    kinds = [task.kind for task in tasks]
    is_whole = kinds and kinds[-1] in _LAST_TASKS and (stored.team or "starter" in kinds)
    if not is_whole or (kinds[0] == "battle") != bool(stored.battle):
        raise DuelkitError("it is damaged: its steps do not fit together")


def _replaced(run: Run, tasks: Iterable[Task]) -> list[Task]:
    """Where the line that a scene had reached is gone, and others have come or gone too, that scene starts again."""
    found = []
    for task in tasks:
        script = run.world.scripts.get(task.what)
        is_lost = task.kind in _IN_A_SCENE and not (script and task.options and task.options[0] in script.anchors)
        index = max(0, task.who) if script and script.shape == task.amount else 0
        found += run.scene(script, index) if is_lost else [task._replace(kind="scene") if task.kind == "ask" else task]
    return found


def revive(world: World, stored: StoredRun, classes: Classes | None = None) -> Run:
    """Raises `DuelkitError`, naming the id, if the pack no longer has something that the run needs."""
    tasks = [Task(*task) for task in stored.tasks]
    _check_names(world, stored, tasks)
    run = Run(world, stored.seed, classes=classes)
    run.dice.state, run.tasks, run.label = stored.dice, _replaced(run, tasks), stored.label
    run.at, run.wins, run.stops, run.depth = stored.at, stored.wins, stored.stops, stored.depth
    variables = {name: stored.story.variables.get(name, start) for name, start in run.variables.items()}
    run.story = stored.story.model_copy(update={"variables": variables}, deep=True)
    run.party.name = run.story.hero or run.party.name
    if mark := run.story.checkpoint:
        run.story.checkpoint = mark.replace(tasks=_replaced(run, mark.tasks))
    for kept in stored.team:
        run.enlist(kept.member)
        run.party.team[-1].keep_experience(kept.experience)
    for kept in stored.store:
        run.party.store.append(run.newcomer(kept.member.unit or "", kept.member.level).become(kept.member))
        run.party.store[-1].keep_experience(kept.experience)
    for thing, count in stored.inventory.items():
        run.party.inventory.keep(thing, count)
    run.shelved, run.party.deck = list(stored.shelved), dict(stored.deck or world.campaign.deck)
    run.battle = stored.battle.resumed(world) if stored.battle else None
    run.advance()
    return run
