"""Decks of actions: dealing, playing and discarding cards.

A card is an action's id. A deck belongs either to one fighter, and is then dealt at each of its turns, or to a whole
side, and is then dealt each round. Every change goes through `move_cards`, so that no card is lost or doubled.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.extra_state import CardPiles, CardPrompt, Pile
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.state import Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

ANY_CARD: Final = ("all",)  # a filter of labels that every card passes, since every action has the label "all"
_OUTSIDE_THE_DECK: Final = ""  # the source of a card that is new
_DRAW_PASSES: Final = 2  # one before the discard pile is reshuffled, and one after


def piles_of(battle: Battle, fighter: Fighter) -> CardPiles | None:
    """The deck that a fighter plays from: its own, or else its side's. A summon has no share in its side's deck."""
    own_piles = fighter.extras.piles
    if own_piles is not None or fighter.spec.summoned:
        return own_piles
    first_side, second_side = battle.extras.piles
    return first_side if fighter.side == 0 else second_side


def set_piles(battle: Battle, fighter: Fighter, piles: CardPiles) -> None:
    """Replace the deck that a fighter plays from."""
    if fighter.extras.piles is not None:
        fighter.extras = fighter.extras._replace(piles=piles)
        return
    first_side, second_side = battle.extras.piles
    side_decks = (piles, second_side) if fighter.side == 0 else (first_side, piles)
    battle.extras = battle.extras._replace(piles=side_decks)


def piles_by_name(piles: CardPiles | None) -> dict[str, list[str]]:
    """A deck as a new dict from each pile's name to its cards, as events show it. It is empty if there is no deck."""
    if piles is None:
        return {}
    return {name: list(getattr(piles, name)) for name in CardPiles._fields}


def cards_in(battle: Battle, fighter: Fighter, pile: str, labels: tuple[str, ...] = ANY_CARD) -> list[str]:
    """The cards in one pile of the fighter's deck that have any of these labels: an id, a group or a tag."""
    piles = piles_of(battle, fighter)
    if piles is None:
        return []
    cards: tuple[str, ...] = getattr(piles, pile)
    return [card for card in cards if not battle.rules.actions[card].labels.isdisjoint(labels)]


def actions_in_hand(battle: Battle, fighter: Fighter) -> list[ActionRule]:
    """The actions that a fighter's hand adds to those that it knows anyway, each once."""
    distinct_cards = dict.fromkeys(cards_in(battle, fighter, "hand"))
    actions = [battle.rules.actions[card] for card in distinct_cards]
    return [action for action in actions if action not in fighter.derived.actions]


def is_card_in_hand(battle: Battle, fighter: Fighter, action: ActionRule) -> bool:
    """Whether using this action means playing a card: it is in the hand, and the fighter does not know it anyway."""
    return action not in fighter.derived.actions and action.id in cards_in(battle, fighter, "hand")


def move_cards(
    battle: Battle, fighter: Fighter, cards: list[str], *, source: str, into: str, quiet: bool = False
) -> None:
    """Move cards from one pile of the fighter's deck to another. A `quiet` move is logged, but not narrated."""
    piles = piles_by_name(piles_of(battle, fighter))
    if not cards or not piles:
        return
    for card in cards:
        if source != _OUTSIDE_THE_DECK:
            piles[source].remove(card)
        piles[into].append(card)
    piles["draw"].sort()  # it is drawn from at random, so that it has no order to leak
    set_piles(battle, fighter, CardPiles._make([tuple(pile) for pile in piles.values()]))
    if battle.log is not None:
        is_side_deck = fighter.extras.piles is None
        battle.log.append(events.CardsMoved(fighter.index, list(cards), source, into, piles, is_side_deck, quiet))
    refresh_live_stats(battle)


def room_in(battle: Battle, fighter: Fighter, pile: str) -> int:
    """How many more cards a pile can take. Only the hand has a real limit, which kept cards count towards."""
    if pile != "hand":
        return limits.MAX_CARDS
    hand_size = len(cards_in(battle, fighter, "hand")) + len(cards_in(battle, fighter, "kept"))
    return max(0, battle.rules.ruleset.cards.max_hand - hand_size)


def reshuffle_if_needed(battle: Battle, fighter: Fighter, source: str, *, quiet: bool = False) -> None:
    """Before a card is taken from `source`: if that is an empty draw pile, refill it from the discard pile."""
    if source == "draw" and not cards_in(battle, fighter, "draw"):
        _move_whole_pile(battle, fighter, source="discard", into="draw", quiet=quiet)


def _move_whole_pile(battle: Battle, fighter: Fighter, *, source: Pile, into: Pile, quiet: bool) -> None:
    move_cards(battle, fighter, cards_in(battle, fighter, source), source=source, into=into, quiet=quiet)


def move_at_random(
    battle: Battle, fighter: Fighter, count: int, source: str, into: str, labels: tuple[str, ...], quiet: bool = False
) -> None:
    """Move up to `count` random cards that have any of these labels, as far as there is room for them."""
    remaining = min(count, room_in(battle, fighter, into))
    for _ in range(_DRAW_PASSES):
        if remaining <= 0:
            return
        reshuffle_if_needed(battle, fighter, source, quiet=quiet)
        cards = _pick_at_random(battle, cards_in(battle, fighter, source, labels), remaining)
        move_cards(battle, fighter, cards, source=source, into=into, quiet=quiet)
        remaining -= len(cards)


def _pick_at_random(battle: Battle, cards: list[str], count: int) -> list[str]:
    """Take `count` cards out of the list. If it has no more than that, take them all and roll no dice."""
    if len(cards) <= count:
        return cards
    picked: list[str] = []
    for _ in range(count):
        position = battle.dice.roll("card", 0, len(cards) - 1)
        picked.append(cards.pop(position))
    return picked


def queue_card_prompts(
    battle: Battle, fighter: Fighter, count: int, source: Pile, into: Pile, labels: tuple[str, ...]
) -> None:
    """Queue `count` prompts, each for the fighter to choose a card to move.

    Effects never pause, so the prompts wait until the action is over.
    """
    prompt = CardPrompt(fighter.index, source, into, labels)
    card_prompts = battle.extras.card_prompts + (prompt,) * min(count, limits.MAX_CARDS)
    battle.extras = battle.extras._replace(card_prompts=card_prompts[: limits.MAX_CARDS])
    battle.needs_judging = True


def add_cards(battle: Battle, fighter: Fighter, card: str, count: int, into: str) -> bool:
    """Add new copies of a card to the fighter's deck, as far as it has room, and return whether any were added.

    Those that do not fit in the hand go to the discard pile.
    """
    piles = piles_by_name(piles_of(battle, fighter))
    if not piles:
        return False
    deck_size = sum([len(pile) for pile in piles.values()])
    added = min(count, limits.MAX_CARDS - deck_size)
    fitting = min(added, room_in(battle, fighter, into))
    move_cards(battle, fighter, [card] * fitting, source=_OUTSIDE_THE_DECK, into=into)
    move_cards(battle, fighter, [card] * (added - fitting), source=_OUTSIDE_THE_DECK, into="discard")
    return added > 0


def play_card(battle: Battle, fighter: Fighter, card: ActionRule) -> None:
    """Take a card that is being used out of the hand, and count it towards this turn's plays."""
    fighter.extras = fighter.extras._replace(plays=fighter.extras.plays + 1)
    destination = "exhaust" if card.as_card == "exhaust" else "played"
    move_cards(battle, fighter, [card.id], source="hand", into=destination, quiet=True)


def leaves_turn_open(battle: Battle, fighter: Fighter, action: ActionRule) -> bool:
    """Whether the action is a card, and the fighter may play another after it in this turn."""
    return is_card_in_hand(battle, fighter, action) and fighter.extras.plays + 1 < battle.rules.ruleset.cards.plays


def deal_hand(battle: Battle, fighter: Fighter) -> None:
    """Draw up to the size of a hand; or, after the first round, the fixed number of cards that the pack may set."""
    rules = battle.rules.ruleset.cards
    if rules.draw is not None and battle.round > 1:
        count = rules.draw
    else:
        count = rules.hand - len(cards_in(battle, fighter, "hand"))
    move_at_random(battle, fighter, count, source="draw", into="hand", labels=ANY_CARD, quiet=True)


def clean_up_hand(battle: Battle, fighter: Fighter) -> None:
    """Discard the played cards and, if the pack says so, the unplayed ones. Then return kept cards to the hand."""
    _move_whole_pile(battle, fighter, source="played", into="discard", quiet=True)
    if battle.rules.ruleset.cards.discards:
        hand = cards_in(battle, fighter, "hand")
        unplayed = [card for card in hand if battle.rules.actions[card].as_card != "keep"]
        move_cards(battle, fighter, unplayed, source="hand", into="discard", quiet=True)
    _move_whole_pile(battle, fighter, source="kept", into="hand", quiet=True)


def begin_turn(battle: Battle, fighter: Fighter) -> None:
    """Reset the fighter's count of plays, and deal its hand if it has a deck of its own."""
    fighter.extras = fighter.extras._replace(plays=0)
    if fighter.extras.piles is not None:
        deal_hand(battle, fighter)


def end_turn(battle: Battle, fighter: Fighter) -> None:
    """Clean up the fighter's hand, if it has a deck of its own."""
    if fighter.extras.piles is not None:
        clean_up_hand(battle, fighter)


def side_deck_holders(battle: Battle) -> list[Fighter]:
    """For each side that has a deck, the first fighter that plays from it, in whose name it is dealt."""
    holder_by_side: dict[int, Fighter] = {}
    for fighter in battle.fighters:
        if fighter.extras.piles is None and piles_of(battle, fighter) is not None:
            holder_by_side.setdefault(fighter.side, fighter)
    return list(holder_by_side.values())
