"""Cards and piles in words, without giving away a hand that the player may not see."""

from collections import Counter
from collections.abc import Iterable

from duelkit.engine.base import events
from duelkit.packs import Pack
from duelkit.packs.presentation import Wording
from duelkit.support.language import tr, tr_noop, trn
from duelkit.ui.narration.board import Board

# What the player does to a card by choosing it, by the pile that it then goes to.
PICK_VERBS = {
    "hand": tr_noop("take"),
    "kept": tr_noop("keep"),
    "discard": tr_noop("discard"),
    "exhaust": tr_noop("give up for good"),
}
_PILE_NAMES = {
    "hand": tr_noop("Hand"),
    "kept": tr_noop("Kept"),
    "draw": tr_noop("Draw pile"),
    "played": tr_noop("Played"),
    "discard": tr_noop("Discards"),
    "exhaust": tr_noop("Exhausted"),
}
_PRIVATE_PILES = ("hand", "kept", "draw")  # only their sizes are shown, if their owner's hand is hidden
_PILES_SHOWN_WHEN_EMPTY = ("draw", "discard")


def cards_moved_template(wording: Wording, event: events.CardsMoved) -> str:
    """Return the pack's template for a move of cards, which depends on where they went."""
    if not event.source:
        return wording.new_cards
    by_destination = {
        "hand": wording.drew,
        "kept": wording.kept,
        "draw": wording.reshuffled,
        "exhaust": wording.exhausted,
    }
    return by_destination.get(event.into, wording.discarded)


def moved_cards_text(board: Board, event: events.CardsMoved) -> str:
    """Name the cards that moved, or only count them if they were drawn or kept in a hidden hand."""
    stays_out_of_sight = event.source in ("draw", "hand") and event.into in ("hand", "kept")
    if stays_out_of_sight and board.hides_hand(event.target):
        return trn("{count} card", "{count} cards", len(event.cards))
    return _list_cards(board.pack, event.cards)


def piles_page(board: Board, viewer: int) -> tuple[str, ...]:
    """List the deck of the fighter with index `viewer`, and then what may be seen of each other deck on the field."""
    lines = []
    sides_listed = set()  # a side's deck is listed once, however many of its fighters share it
    for index in dict.fromkeys([viewer, *board.on_field(0), *board.on_field(1)]):
        fighter = board.fighters[index]
        if fighter.piles:
            lines.extend(_deck_lines(board, index, owner=board.full_name(index)))
        elif board.piles_of(index) and fighter.side not in sides_listed:
            sides_listed.add(fighter.side)
            lines.extend(_deck_lines(board, index, owner=board.sides[fighter.side]))
    return tuple(lines)


def _deck_lines(board: Board, index: int, owner: str) -> list[str]:
    """Return a heading, and a line for each pile of the deck that a fighter plays from."""
    lines = [f"{owner}:"]
    for pile, name in _PILE_NAMES.items():
        cards = board.piles_of(index).get(pile, [])
        if not cards and pile not in _PILES_SHOWN_WHEN_EMPTY:
            continue
        line = f"{tr(name)} ({len(cards)})"
        is_hidden = board.hides_hand(index) and pile in _PRIVATE_PILES
        if cards and not is_hidden:
            line += f": {_list_cards(board.pack, cards)}"
        lines.append(line)
    return lines


def _list_cards(pack: Pack, cards: Iterable[str]) -> str:
    """List cards as in "Block, Strike x3". They are sorted by name, so as to say nothing of their order."""
    counts = Counter(sorted(pack.actions[card].name for card in cards))
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in counts.items())
