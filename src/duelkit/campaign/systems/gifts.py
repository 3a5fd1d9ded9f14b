"""What a party is given without choosing: rest, loot and other things."""

from collections.abc import Iterable

from duelkit.campaign.definitions import Loot
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.systems import decks
from duelkit.campaign.tasks import Task


def rest(run: RunState, percent: float) -> None:
    """Rest the whole party, those in the store too. A rest of 0 percent does nothing."""
    if percent <= 0:
        return
    for member in (*run.party.team, *run.party.store):
        member.rest(percent)
    run.notify("rested", amount=percent)


def draw_loot(run: RunState, loot: Iterable[Loot]) -> list[Task]:
    """Roll for each possible find, and return the tasks that give the party what it has found."""
    tasks = []
    for drop in loot:
        candidates = [thing for thing in drop.find if not is_owned_for_good(run, thing)]
        if candidates and run.condition_holds(drop.when) and run.dice.chance("loot", drop.chance):
            tasks.append(Task("find", run.dice.pick("loot", candidates), amount=drop.count))
    return tasks


def is_owned_for_good(run: RunState, thing: str) -> bool:
    """Whether this is gear or a relic that the party has and cannot use up, so that a second would be no prize."""
    trait = run.world.gear.get(thing) or run.world.relics.get(thing)
    return trait is not None and not trait.consumed and bool(run.party.count(thing))


def receive(run: RunState, task: Task) -> None:
    """Put things in the inventory, or cards in a deck. For gear, go on to ask who should wear it."""
    thing = task.what
    if thing in run.world.cards:
        decks.receive_cards(run, task)
        return
    added = run.party.inventory.add(thing, task.amount)
    run.notify("found" if added else "full", thing, amount=added)
    if thing in run.world.gear:
        run.push(Task("gear", thing))
