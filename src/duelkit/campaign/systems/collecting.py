"""Those who join: the caught, the store where they wait, and evolution."""

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.definitions.content import Evolution
from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.play.battle import Battle


def note_seen(run: RunState, battle: Battle) -> None:
    for fighter in battle.fighters:
        if fighter.side and not is_unseen(battle, fighter):
            run.collect(fighter.unit, is_owned=False)


def welcome(run: RunState, newcomer: Character) -> Task:
    """It is safe in the store until the task has found it a place."""
    run.party.store.append(newcomer)
    run.collect(newcomer.unit.id)
    return Task("join")


def take_the_caught(run: RunState, battle: Battle) -> list[Task]:
    assert battle.outcome is not None
    tasks = []
    for fighter in (battle.fighters[index] for index in battle.outcome.caught if battle.fighters[index].side):
        member = battle.roster.members[fighter.index]
        newcomer = run.newcomer(fighter.unit, fighter.level).become(member.replace(level=fighter.level, row=None))
        newcomer.carry_over(fighter)
        newcomer.hp = newcomer.hp  # within its own greatest health, which its side may have raised
        tasks.append(welcome(run, newcomer))
    return [task._replace(amount=len(tasks) - 1 - index) for index, task in enumerate(tasks)]


def newcomer_of(run: RunState, task: Task) -> int:
    """Its place in the store. The task's `amount` is how many came after it."""
    return len(run.party.store) - 1 - task.amount


def has_room(run: RunState) -> bool:
    return len(run.party.team) < run.world.rules.ruleset.max_team


def join(run: RunState, task: Task) -> None:
    if has_room(run):
        withdraw(run, task, Choice("withdraw", who=newcomer_of(run, task)))
    else:
        run.next(task._replace(kind="crowded"))


def withdraw(run: RunState, task: Task, choice: Choice) -> None:
    run.party.add(member := run.party.store.pop(choice.who))
    run.tell("joined", member.unit.id, len(run.party.team) - 1)


def swaps(run: RunState, waiting: int) -> list[Choice]:
    """`what` is the place in the store. Someone in the team must be left standing."""
    team, stands = run.party.team, run.party.store[waiting].standing
    return [
        Choice("swap", str(waiting), who)
        for who, member in enumerate(team)
        if stands or any(other.standing and other is not member for other in team)
    ]


def swap(run: RunState, task: Task, choice: Choice) -> None:
    team, store, waiting = list(run.party.team), run.party.store, int(choice.what)
    team[choice.who], store[waiting] = store[waiting], team[choice.who]
    run.party.team = team
    run.tell("joined", team[choice.who].unit.id, choice.who)
    run.tell("stored", store[waiting].unit.id)


def _is_due(run: RunState, who: int, evolution: Evolution) -> bool:
    member = run.party.team[who]
    return member.standing and member.level >= (evolution.level or 0) and run.holds(evolution.when, who=who)


def by_item(run: RunState) -> list[Choice]:
    return [
        Choice("evolve", evolution.item, who)
        for who, member in enumerate(run.party.team)
        for evolution in member.unit.evolves
        if evolution.item and run.party.inventory[evolution.item] >= 1 and _is_due(run, who, evolution)
    ]


def check_evolutions(run: RunState, task: Task) -> None:
    """Each member evolves once at most, so that two forms cannot turn into each other for ever."""
    for who, member in enumerate(run.party.team):
        if due := next((e for e in member.unit.evolves if not e.item and _is_due(run, who, e)), None):
            _evolve(run, who, due)


def use_item(run: RunState, task: Task, choice: Choice) -> None:
    ways = run.party.team[choice.who].unit.evolves
    due = next(way for way in ways if way.item == choice.what and _is_due(run, choice.who, way))
    run.party.inventory.add(choice.what, -1)
    _evolve(run, choice.who, due)


def _evolve(run: RunState, who: int, evolution: Evolution) -> None:
    old = run.party.team[who]
    new = run.newcomer(evolution.into, old.level)
    lessons = [action.id for action in new.actions if action.id not in (*old.unit.actions, *old.unit.learns)]
    new.become(old.as_member().replace(unit=evolution.into, hp=None)).keep_experience(old.experience)
    new.hp = max(min(1, new.max_hp), new.max_hp - (old.max_hp - old.hp))
    run.tell("evolving", evolution.into, who)
    run.party.team = [new if member is old else member for member in run.party.team]
    run.collect(evolution.into)
    run.tell("evolved", old.name, who)
    run.next(*(Task("learn", action, who) for action in lessons))
