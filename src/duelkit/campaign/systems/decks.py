"""The cards that a party keeps between battles.

A deck is a count for each card. Its *holder* is a key of `Party.decks`. A deck never loses its last card.
"""

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base import limits


def _size(deck: dict[str, int]) -> int:
    return sum(deck.values())


def _adjust(deck: dict[str, int], card: str, change: int) -> None:
    """Add copies of a card or, with a negative change, remove them."""
    deck[card] = deck.get(card, 0) + change
    if deck[card] <= 0:
        del deck[card]


def holders_with_room(run: RunState) -> list[int]:
    """Return the holders whose decks can take another card."""
    return [holder for holder, deck in run.party.decks.items() if _size(deck) < limits.MAX_CARDS]


def receive_cards(run: RunState, task: Task) -> None:
    """Put the cards of a `find` task in a deck, and ask which one if several have room."""
    holders = holders_with_room(run)
    if len(holders) > 1:
        run.push(task._replace(kind="deal"))
    elif holders:
        _add_cards(run, holders[0], task.what, task.amount)
    else:
        run.notify("full", task.what)


def deal(run: RunState, task: Task, choice: Choice) -> None:
    """Put the cards that were found in the chosen deck."""
    _add_cards(run, choice.who, choice.what, task.amount)


def _add_cards(run: RunState, holder: int, card: str, count: int) -> None:
    deck = run.party.decks[holder]
    added = min(count, limits.MAX_CARDS - _size(deck))
    _adjust(deck, card, added)
    run.notify("found", card, amount=added)


def remove_cards(run: RunState, card: str, count: int) -> int:
    """Remove up to `count` copies of a card, from one deck after another. Return how many were removed."""
    removed = 0
    for deck in run.party.decks.values():
        from_this_deck = min(count - removed, deck.get(card, 0), _size(deck) - 1)
        _adjust(deck, card, -from_this_deck)
        removed += from_this_deck
    return removed


def upgrade_choices(run: RunState) -> list[Choice]:
    """Return a choice for each card that has an upgrade, in each deck that holds it."""
    actions = run.world.rules.book.actions
    choices = []
    for holder, deck in run.party.decks.items():
        choices += [Choice("upgrade", card, holder) for card in deck if actions[card].upgrade]
    return choices


def upgrade(run: RunState, task: Task, choice: Choice) -> None:
    """Replace one copy of the chosen card with its upgrade."""
    deck = run.party.decks[choice.who]
    upgraded = run.world.rules.book.actions[choice.what].upgrade
    assert upgraded is not None
    _adjust(deck, upgraded, 1)
    _adjust(deck, choice.what, -1)
    run.notify("upgraded", choice.what)


def thin_choices(run: RunState) -> list[Choice]:
    """Return a choice for each card that can be given up, in each deck that holds it."""
    choices = []
    for holder, deck in run.party.decks.items():
        if _size(deck) > 1:
            choices += [Choice("thin", card, holder) for card in deck]
    return choices


def thin(run: RunState, task: Task, choice: Choice) -> None:
    """Remove one copy of the chosen card."""
    _adjust(run.party.decks[choice.who], choice.what, -1)
    run.notify("taken", choice.what, amount=1)
