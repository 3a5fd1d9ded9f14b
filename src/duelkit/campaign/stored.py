"""A run as plain data, by id, so that it continues under the pack's current numbers."""

from typing import Annotated, Any

from pydantic import Field

from duelkit.campaign.choices import Task
from duelkit.campaign.party import Classes
from duelkit.campaign.run import Run
from duelkit.campaign.world import World
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.base.schema import Definition, Number, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member, Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot

# What each kind of task names in `what`, and in `options`.
_TASK_NAMES = {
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
    "finale": (None, None),
}


class _StoredMember(Definition):
    member: Member
    experience: Whole


class _StoredBattle(Definition):
    setup: Scenario
    state: dict[str, Any]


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
    battle: _StoredBattle | None
    shelved: tuple[tuple[str, Number, Whole], ...] = ()


def store(run: Run) -> dict[str, Any]:
    return {
        "seed": run.seed,
        "dice": run.dice.state,
        "label": run.label,
        "team": [{"member": m.as_member().to_json(), "experience": m.experience} for m in run.party.team],
        "inventory": run.party.inventory.counts,
        "tasks": [list(task) for task in run.tasks],
        "at": run.at,
        "wins": run.wins,
        "stops": run.stops,
        "depth": run.depth,
        "shelved": run.shelved,
        "battle": run.battle and {"setup": run.battle.roster.scenario.to_json(), "state": snapshot(run.battle)},
    }


def _check_names(world: World, stored: StoredRun, tasks: list[Task]) -> None:
    wanted = [("encounter", stored.at)] + [("unit", kept.member.unit or "") for kept in stored.team]
    for task in tasks:
        needs_member = task.kind in ("grow", "learn", "forget")
        if task.kind not in _TASK_NAMES or (needs_member and task.who not in range(len(stored.team))):
            raise DuelkitError(f"it is damaged: the step {task.kind!r} makes no sense")
        what, options = _TASK_NAMES[task.kind]
        wanted += [(what, task.what)] if what else []
        for name, _, drawn in (option.partition(":") for option in task.options if options):
            wanted.append((options or "", name))
            if drawn and name in world.rewards:
                wanted.append(("unit" if world.rewards[name].recruit else "action", drawn))
    for kind, wanted_name in wanted:
        if wanted_name is not None and wanted_name not in world.names[kind]:
            raise DuelkitError(unknown(kind, wanted_name, world.names[kind]))
    if (
        not tasks
        or (tasks[0].kind == "battle") != bool(stored.battle)
        or not (stored.team or tasks[0].kind == "starter")
    ):
        raise DuelkitError("it is damaged: its steps do not fit together")


def revive(world: World, stored: StoredRun, classes: Classes | None = None) -> Run:
    """Raises `DuelkitError`, naming the id, if the pack no longer has something that the run needs."""
    tasks = [Task(*task) for task in stored.tasks]
    _check_names(world, stored, tasks)
    run = Run(world, stored.seed, classes=classes)
    run.dice.state, run.tasks, run.label = stored.dice, tasks, stored.label
    run.at, run.wins, run.stops, run.depth = stored.at, stored.wins, stored.stops, stored.depth
    for kept in stored.team:
        run.enlist(kept.member)
        run.party.team[-1].keep_experience(kept.experience)
    for thing, count in stored.inventory.items():
        run.party.inventory.keep(thing, count)
    run.shelved = list(stored.shelved)
    if stored.battle:
        world.rules.check(stored.battle.setup)
        run.battle = Battle.resume(Roster(world.rules, stored.battle.setup), stored.battle.state)
    return run
