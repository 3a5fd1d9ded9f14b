"""Cards and piles in words."""

from collections import Counter
from collections.abc import Iterable

from duelkit.engine.base import events
from duelkit.packs import Pack
from duelkit.packs.presentation import Wording
from duelkit.support.language import later, tr, trn
from duelkit.ui.narration.board import Board

PILE_NAMES = {
    "hand": later("Hand"),
    "kept": later("Kept"),
    "draw": later("Draw pile"),
    "played": later("Played"),
    "discard": later("Discards"),
    "exhaust": later("Exhausted"),
}
PICK_VERBS = {
    "hand": later("take"),
    "kept": later("keep"),
    "discard": later("discard"),
    "exhaust": later("give up for good"),
}


def listed(pack: Pack, cards: Iterable[str]) -> str:
    """By name, which says nothing of their order."""
    counts = Counter(sorted(pack.actions[card].name for card in cards))
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in counts.items())


def card_template(words: Wording, event: events.CardsMoved) -> str:
    if not event.source:
        return words.new_cards
    by_pile = {"hand": words.drew, "kept": words.kept, "draw": words.reshuffled, "exhaust": words.exhausted}
    return by_pile.get(event.into, words.discarded)


def card_names(board: Board, event: events.CardsMoved) -> str:
    is_secret = board.hides_hand(event.target) and event.source in ("draw", "hand") and event.into in ("hand", "kept")
    return trn("{count} card", "{count} cards", len(event.cards)) if is_secret else listed(board.pack, event.cards)


def piles_page(board: Board, index: int) -> tuple[str, ...]:
    """The fighter's own deck, and then what may be seen of each other deck on the field."""
    lines: list[str] = []
    told: list[object] = []
    for holder in (index, *board.on_field(0), *board.on_field(1)):
        fighter, piles = board.fighters[holder], board.piles_of(holder)
        owner = board.full_name(holder) if fighter.piles else board.sides[fighter.side]
        if piles and (key := holder if fighter.piles else -1 - fighter.side) not in told:
            told.append(key)
            lines.append(f"{owner}:")
            for pile, name in PILE_NAMES.items():
                cards, is_secret = piles.get(pile, []), board.hides_hand(holder) and pile in ("hand", "kept", "draw")
                if cards or pile in ("draw", "discard"):
                    lines.append(
                        f"{tr(name)} ({len(cards)})"
                        + (f": {listed(board.pack, cards)}" if cards and not is_secret else "")
                    )
    return tuple(lines)
