"""Battle state that few packs use.

It is gathered into one immutable record for each fighter and one for the battle. Copying a battle then copies one
reference for each record, so packs that use none of it lose no speed. Saves store these records by their field names.
"""

from typing import Annotated, Final, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base import limits

BoundedFloat = Annotated[float, Field(gt=-limits.MAX_NUMBER, lt=limits.MAX_NUMBER)]  # checked when a save is read
Pile = Literal["draw", "hand", "kept", "played", "discard", "exhaust"]
STORED_KEYS: Final = {"card_prompts": "picks", "reaction_prompts": "invitations"}  # where a save spells one otherwise


class CardPiles(NamedTuple):
    """The cards of one deck, as action ids, by the pile that each is in."""

    draw: tuple[str, ...] = ()  # kept sorted and drawn from at random, so that it has no order to leak
    hand: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()  # set aside until the hand has been discarded
    played: tuple[str, ...] = ()  # in this turn; discarded only at its end, so that none is drawn again meanwhile
    discard: tuple[str, ...] = ()
    exhaust: tuple[str, ...] = ()  # out of the battle


class FighterExtras(NamedTuple):
    """The rarely used state of one fighter."""

    # Its memory. For speed, `mechanics/fighter_memory.py` and `compiler/attributes.py` reach these six by position.
    last_action: str = ""
    streak: int = 0  # how many times in a row it has used that action
    attacker: int = -1  # the index of the foe whose action last took health from it
    hit_by: str = ""  # that foe's action
    wound: BoundedFloat = 0  # the health that it lost then
    wounded_in: int = 0  # the round of that blow

    # Its position.
    back: bool = False  # whether it is in the back row
    exit: Literal["", "caught", "fled", "vanished"] = ""  # how it left the battle, if it has
    exit_hp: BoundedFloat = 0  # its health as it left; in the battle it then has none, like the fallen
    last_round: int = 0  # for a summon that stays for some rounds, the last of them

    # Its turns.
    charge: BoundedFloat = 0  # how full its gauge is, in percent
    turns: int = 0  # how many it has had in the round `turns_in`, where it can have several
    turns_in: int = 0

    # What the other side has seen of its secrets.
    seen: bool = False  # whether it has left the field for the bench, and so is a known reserve
    shown: tuple[str, ...] = ()  # the ids of its actions
    exposed: tuple[str, ...] = ()  # the ids of its gear

    # Its cards and actions.
    piles: CardPiles | None = None  # its own deck, if it has one
    plays: int = 0  # how many cards it has played in this turn
    recharging: tuple[str, ...] = ()  # the ids of the actions that it cannot use until they recharge


class ReactionPrompt(NamedTuple):
    """A pending offer to act out of turn.

    `fighter` may answer a moment of `subject`'s with `action`, aimed at `other`. The fighters are given by index.
    """

    fighter: int
    action: str
    subject: int
    other: int


class CardPrompt(NamedTuple):
    """A pending choice of a card: `fighter` is to move one with any of these `labels` from `source` `into` a pile."""

    fighter: int
    source: Pile
    into: Pile
    labels: tuple[str, ...]


class DeclaredAction(NamedTuple):
    """An action that has been paid for, and waits for any answers to it before it lands."""

    actor: int
    action: str
    targets: tuple[int, ...]


class BattleExtras(NamedTuple):
    """The rarely used state of the battle as a whole."""

    piles: tuple[CardPiles | None, CardPiles | None] = (None, None)  # each side's shared deck, if it has one

    # For the `gauge` turn order.
    clock: BoundedFloat = 0  # the share of the round that has passed
    pace: BoundedFloat = 0  # the speed that fills a gauge in one round

    # What is pending in the middle of a turn.
    card_prompts: Annotated[tuple[CardPrompt, ...], Field(alias=STORED_KEYS["card_prompts"])] = ()
    reaction_prompts: Annotated[tuple[ReactionPrompt, ...], Field(alias=STORED_KEYS["reaction_prompts"])] = ()
    declared: DeclaredAction | None = None
    closing: int = -1  # the index of the fighter whose turn ends once the three above are dealt with


NO_FIGHTER_EXTRAS: Final = FighterExtras()
NO_BATTLE_EXTRAS: Final = BattleExtras()
