"""State that few packs use. It is gathered in immutable values, so that a battle without it copies no slower."""

from typing import Annotated, Final, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base import limits

Size = Annotated[float, Field(gt=-limits.NUMBER, lt=limits.NUMBER)]
Pile = Literal["draw", "hand", "kept", "played", "discard", "exhaust"]


class Piles(NamedTuple):
    """A deck's cards, each in one pile. `draw` is kept sorted and drawn from at random, so it has no order to leak."""

    draw: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()  # set aside until the hand has been discarded
    played: tuple[str, ...] = ()  # in this turn; they are discarded at its end, so none is drawn again meanwhile
    discard: tuple[str, ...] = ()
    exhaust: tuple[str, ...] = ()


class Notes(NamedTuple):
    """Of one fighter. `memory.py` counts on the order of the first six."""

    last_action: str = ""
    streak: int = 0
    attacker: int = -1
    hit_by: str = ""
    wound: Size = 0
    wounded_in: int = 0
    back: bool = False  # in the back row
    exit: Literal["", "caught", "fled", "vanished"] = ""
    exit_hp: Size = 0  # what it had as it left; in the battle it has none, like the fallen
    last_round: int = 0  # of a summon that stays for some rounds
    charge: Size = 0  # of its gauge, in percent
    turns: int = 0  # how many it has had in the round `turns_in`, where it can have several
    turns_in: int = 0
    seen: bool = False  # it has left the field for the bench
    shown: tuple[str, ...] = ()  # the ids of its secret actions that the other side has seen
    exposed: tuple[str, ...] = ()  # and of its secret gear
    piles: Piles | None = None
    plays: int = 0  # cards, in this turn
    recharging: tuple[str, ...] = ()


class ReactionPrompt(NamedTuple):
    """`fighter` may answer a moment of `subject`'s with `action`, aimed at `other`."""

    fighter: int
    action: str
    subject: int
    other: int


class Pick(NamedTuple):
    """`fighter` is to choose a card with one of these `labels`, to be moved."""

    fighter: int
    source: Pile
    into: Pile
    labels: tuple[str, ...]


class Declared(NamedTuple):
    """An action that is paid for, and waits for any answers to it."""

    actor: int
    action: str
    targets: tuple[int, ...]


class Commons(NamedTuple):
    """Of the battle as a whole."""

    piles: tuple[Piles | None, Piles | None] = (None, None)  # the sides' decks
    clock: Size = 0  # the share of the round that has passed, with gauges
    pace: Size = 0  # the speed that fills a gauge in one round
    picks: tuple[Pick, ...] = ()
    invitations: tuple[ReactionPrompt, ...] = ()
    declared: Declared | None = None
    closing: int = -1  # the fighter whose turn ends once those three are done with


NO_NOTES: Final = Notes()
NO_COMMONS: Final = Commons()
