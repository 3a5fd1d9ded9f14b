"""The cards that a party keeps between battles. A deck never loses its last card."""

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base import limits


def with_room(run: RunState) -> list[int]:
    return [who for who, deck in run.party.decks.items() if sum(deck.values()) < limits.CARDS]


def _change(deck: dict[str, int], card: str, count: int) -> None:
    deck[card] = deck.get(card, 0) + count
    if deck[card] <= 0:
        del deck[card]


def receive(run: RunState, task: Task) -> None:
    holders = with_room(run)
    if len(holders) > 1:
        run.next(task._replace(kind="deal"))
    elif holders:
        deal(run, task, Choice("deal", task.what, holders[0]))
    else:
        run.tell("full", task.what)


def deal(run: RunState, task: Task, choice: Choice) -> None:
    deck = run.party.decks[choice.who]
    _change(deck, choice.what, count := min(task.amount, limits.CARDS - sum(deck.values())))
    run.tell("found", choice.what, amount=count)


def take(run: RunState, card: str, count: int) -> int:
    """Gives how many were taken."""
    left = count
    for deck in run.party.decks.values():
        _change(deck, card, -(taken := min(left, deck.get(card, 0), sum(deck.values()) - 1)))
        left -= taken
    return count - left


def candidates(run: RunState, verb: str) -> list[Choice]:
    """The cards that can be upgraded, or thinned."""
    cards = run.world.rules.book.actions
    return [
        Choice(verb, card, who)
        for who, deck in run.party.decks.items()
        for card in deck
        if (cards[card].upgrade if verb == "upgrade" else sum(deck.values()) > 1)
    ]


def upgrade(run: RunState, task: Task, choice: Choice) -> None:
    deck, better = run.party.decks[choice.who], run.world.rules.book.actions[choice.what].upgrade or ""
    _change(deck, better, 1)
    _change(deck, choice.what, -1)
    run.tell("upgraded", choice.what)


def thin(run: RunState, task: Task, choice: Choice) -> None:
    _change(run.party.decks[choice.who], choice.what, -1)
    run.tell("taken", choice.what, amount=1)
