"""Who joins and leaves the party: recruits, caught foes, and the store where those beyond the team's size wait."""

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import FOE_SIDE
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle


def team_has_room(run: RunState) -> bool:
    """Whether the team can take another member."""
    return len(run.party.team) < run.world.rules.ruleset.max_team


def record_foes_seen(run: RunState, battle: Battle) -> None:
    """Enter in the book each foe that showed itself in a battle."""
    for fighter in battle.fighters:
        if fighter.side == FOE_SIDE and not is_unseen(battle, fighter):
            run.record_seen(fighter.unit)


def take_caught_foes(run: RunState, battle: Battle) -> list[Task]:
    """Put the foes that were caught in a battle in the store, and return the tasks that have them join the team."""
    assert battle.outcome is not None
    caught = [battle.fighters[index] for index in battle.outcome.caught]
    newcomers = [_character_from_foe(run, battle, fighter) for fighter in caught if fighter.side == FOE_SIDE]
    return admit(run, newcomers)


def _character_from_foe(run: RunState, battle: Battle, fighter: Fighter) -> Character:
    """Make a character of a foe, with the level, actions, gear and wounds that it had when it was caught."""
    character = run.create_character(fighter.unit, fighter.level)
    character.load_member(battle.roster.members[fighter.index].replace(level=fighter.level, row=None))
    character.carry_over(fighter)
    # Its side may have raised its maximum health. Reading `hp` caps it at its own, and writing it keeps that.
    character.hp = character.hp
    return character


def admit(run: RunState, newcomers: list[Character]) -> list[Task]:
    """Put newcomers in the store, and return a task for each that finds it a place.

    A task cannot hold a character, so the store keeps each one safe, and saved, until its task comes up.
    """
    for newcomer in newcomers:
        run.party.store.append(newcomer)
        run.record_caught(newcomer.unit.id)
    return [Task("join", amount=later_arrivals) for later_arrivals in reversed(range(len(newcomers)))]


def newcomer_index(run: RunState, task: Task) -> int:
    """Return the index in the store of the newcomer whom a `join` or `crowded` task is about.

    The task counts from the end of the store, since earlier newcomers may have left it by the time that it comes up.
    """
    return len(run.party.store) - 1 - task.amount


def join(run: RunState, task: Task) -> None:
    """Move a newcomer to the team or, if that is full, ask who should wait in the store."""
    if team_has_room(run):
        _move_to_team(run, newcomer_index(run, task))
    else:
        run.push(task._replace(kind="crowded"))


def withdraw(run: RunState, task: Task, choice: Choice) -> None:
    """Move the chosen character from the store to the team."""
    _move_to_team(run, choice.who)


def _move_to_team(run: RunState, store_index: int) -> None:
    member = run.party.store.pop(store_index)
    run.party.add(member)
    run.notify("joined", member.unit.id, who=len(run.party.team) - 1)


def leave_in_store(run: RunState, task: Task) -> None:
    """Tell the player that the newcomer of a `crowded` task stays in the store."""
    newcomer = run.party.store[newcomer_index(run, task)]
    run.notify("stored", newcomer.unit.id)


def swap_choices(run: RunState, store_index: int) -> list[Choice]:
    """Return the ways to swap a stored character with a member that leave someone in the team standing.

    Each choice has the index in the store as its `what`, and the member's index as its `who`.
    """
    incoming = run.party.store[store_index]
    choices = []
    for who, outgoing in enumerate(run.party.team):
        staying = [member for member in run.party.team if member is not outgoing]
        if any(member.standing for member in (incoming, *staying)):
            choices.append(Choice("swap", str(store_index), who))
    return choices


def swap(run: RunState, task: Task, choice: Choice) -> None:
    """Exchange a member of the team for a character in the store."""
    party = run.party
    store_index = int(choice.what)
    incoming = party.store[store_index]
    outgoing = party.team[choice.who]
    party.store[store_index] = outgoing
    party.replace_member(choice.who, incoming)
    run.notify("joined", incoming.unit.id, choice.who)
    run.notify("stored", outgoing.unit.id)


def recruit(run: RunState, task: Task) -> None:
    """Take in a reward's recruit or, if there is nowhere to put it, ask who should make room."""
    if team_has_room(run) or run.world.campaign.store:
        run.push(*admit(run, [_create_recruit(run, task)]))
    else:
        run.push(task._replace(kind="dismiss"))


def _create_recruit(run: RunState, task: Task) -> Character:
    return run.create_character(task.what, level=task.amount or run.level)


def replace_with_recruit(run: RunState, task: Task, choice: Choice) -> None:
    """Let the chosen member go, and give its position to the recruit."""
    newcomer = _create_recruit(run, task)
    _hand_in_gear(run, run.party.team[choice.who])
    run.party.replace_member(choice.who, newcomer)
    run.record_caught(task.what)
    run.notify("joined", task.what, choice.who)


def dismiss(run: RunState, unit: str) -> bool:
    """Let the first character of this unit go, from the team or the store. Return whether anyone went.

    The team's only member stays.
    """
    party = run.party
    leaver = next((member for member in (*party.team, *party.store) if member.unit.id == unit), None)
    staying = [member for member in party.team if member is not leaver]
    if leaver is None or not staying:
        return False
    _hand_in_gear(run, leaver)
    party.team = staying
    party.store = [member for member in party.store if member is not leaver]
    return True


def _hand_in_gear(run: RunState, leaver: Character) -> None:
    """Put the gear of a member who is leaving into the party's inventory."""
    for piece in leaver.gear:
        run.party.inventory.add(piece.id, 1)
