"""Decks of actions. Every change is one `move` between piles, so no card is lost or doubled."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events, limits
from duelkit.engine.base.notes import Pick, Pile, Piles
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

ANY_CARD: Final = ("all",)


def piles_of(battle: Battle, fighter: Fighter) -> Piles | None:
    """Its own deck, or else its side's. A summon has no share in that."""
    own = fighter.notes.piles
    if own is not None or fighter.spec.summoned:
        return own
    return battle.commons.piles[1] if fighter.side else battle.commons.piles[0]


def with_piles(battle: Battle, fighter: Fighter, piles: Piles) -> None:
    if fighter.notes.piles is not None:
        fighter.notes = fighter.notes._replace(piles=piles)
    else:
        first, second = battle.commons.piles
        battle.commons = battle.commons._replace(piles=(first, piles) if fighter.side else (piles, second))


def shown_piles(piles: Piles | None) -> dict[str, list[str]]:
    return {} if piles is None else {name: list(getattr(piles, name)) for name in Piles._fields}


def pile_of(battle: Battle, fighter: Fighter, pile: str, labels: tuple[str, ...] = ANY_CARD) -> list[str]:
    cards: tuple[str, ...] = getattr(piles_of(battle, fighter), pile, ())
    return [card for card in cards if not battle.rules.actions[card].labels.isdisjoint(labels)]


def hand_of(battle: Battle, fighter: Fighter) -> list[ActionRule]:
    """Each kind of card once, but not any that it knows anyway."""
    cards = [battle.rules.actions[card] for card in dict.fromkeys(pile_of(battle, fighter, "hand"))]
    return [card for card in cards if card not in fighter.derived.actions]


def is_card(battle: Battle, fighter: Fighter, action: ActionRule) -> bool:
    return action not in fighter.derived.actions and action.id in pile_of(battle, fighter, "hand")


def move(battle: Battle, fighter: Fighter, cards: list[str], source: str, into: str, quiet: bool = False) -> None:
    """With no `source`, they are new."""
    piles = shown_piles(piles_of(battle, fighter))
    if not (cards and piles):
        return
    for card in cards:
        if source:
            piles[source].remove(card)
        piles[into].append(card)
    piles["draw"].sort()
    with_piles(battle, fighter, Piles._make([tuple(pile) for pile in piles.values()]))
    if battle.log is not None:
        shared = fighter.notes.piles is None
        battle.log.append(events.CardsMoved(fighter.index, list(cards), source, into, piles, shared, quiet))
    refresh_live(battle)


def room_in(battle: Battle, fighter: Fighter, pile: str) -> int:
    if pile != "hand":
        return limits.CARDS
    held = len(pile_of(battle, fighter, "hand")) + len(pile_of(battle, fighter, "kept"))
    return max(0, battle.rules.ruleset.cards.max_hand - held)


def restock(battle: Battle, fighter: Fighter, source: str, quiet: bool = False) -> None:
    if source == "draw" and not pile_of(battle, fighter, "draw"):
        move(battle, fighter, pile_of(battle, fighter, "discard"), "discard", "draw", quiet)


def move_at_random(
    battle: Battle, fighter: Fighter, count: int, source: str, into: str, labels: tuple[str, ...], quiet: bool = False
) -> None:
    left = min(count, room_in(battle, fighter, into))
    for _ in range(2):  # before and after a reshuffle
        if left > 0:
            restock(battle, fighter, source, quiet)
        cards = pile_of(battle, fighter, source, labels)
        if len(cards) > left:
            cards = [cards.pop(battle.dice.roll("card", 0, len(cards) - 1)) for _ in range(max(0, left))]
        move(battle, fighter, cards, source, into, quiet)
        left -= len(cards)


def ask_to_move(
    battle: Battle, fighter: Fighter, count: int, source: Pile, into: Pile, labels: tuple[str, ...]
) -> None:
    """Nobody can choose in the middle of an effect, so the question waits until the action is over."""
    picks = battle.commons.picks + (Pick(fighter.index, source, into, labels),) * min(count, limits.CARDS)
    battle.commons = battle.commons._replace(picks=picks[: limits.CARDS])
    battle.unjudged = True


def add_cards(battle: Battle, fighter: Fighter, card: str, count: int, into: str) -> bool:
    """As many as the deck has room for. What a hand cannot hold is discarded."""
    piles = shown_piles(piles_of(battle, fighter))
    count = min(count, limits.CARDS - sum([len(pile) for pile in piles.values()])) if piles else 0
    fitting = min(count, room_in(battle, fighter, into))
    move(battle, fighter, [card] * fitting, "", into)
    move(battle, fighter, [card] * (count - fitting), "", "discard")
    return count > 0


def play(battle: Battle, fighter: Fighter, card: ActionRule) -> None:
    fighter.notes = fighter.notes._replace(plays=fighter.notes.plays + 1)
    move(battle, fighter, [card.id], "hand", "exhaust" if card.as_card == "exhaust" else "played", quiet=True)


def leaves_the_turn_open(battle: Battle, fighter: Fighter, action: ActionRule) -> bool:
    return is_card(battle, fighter, action) and fighter.notes.plays + 1 < battle.rules.ruleset.cards.plays


def deal(battle: Battle, fighter: Fighter) -> None:
    rules = battle.rules.ruleset.cards
    count = rules.hand - len(pile_of(battle, fighter, "hand"))
    if rules.draw is not None and battle.round > 1:
        count = rules.draw
    move_at_random(battle, fighter, count, "draw", "hand", ANY_CARD, quiet=True)


def clear_away(battle: Battle, fighter: Fighter) -> None:
    move(battle, fighter, pile_of(battle, fighter, "played"), "played", "discard", quiet=True)
    if battle.rules.ruleset.cards.discards:
        spare = [card for card in pile_of(battle, fighter, "hand") if battle.rules.actions[card].as_card != "keep"]
        move(battle, fighter, spare, "hand", "discard", quiet=True)
    move(battle, fighter, pile_of(battle, fighter, "kept"), "kept", "hand", quiet=True)


def begin_turn(battle: Battle, fighter: Fighter) -> None:
    """A fighter's own deck goes by its turns."""
    fighter.notes = fighter.notes._replace(plays=0)
    if fighter.notes.piles is not None:
        deal(battle, fighter)


def end_turn(battle: Battle, fighter: Fighter) -> None:
    if fighter.notes.piles is not None:
        clear_away(battle, fighter)


def side_holders(battle: Battle) -> list[Fighter]:
    """One fighter for each side's deck, which goes by rounds."""
    found: dict[int, Fighter] = {}
    for fighter in battle.fighters:
        if fighter.notes.piles is None and piles_of(battle, fighter) is not None:
            found.setdefault(fighter.side, fighter)
    return list(found.values())
