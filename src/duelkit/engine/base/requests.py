"""Small immutable records: what a battle asks, what it is told, how it ends, and the traits that are held in it.

They are gathered in this module, which is not compiled, because a compiled named tuple cannot mention a type that is
imported only for checking. Fighters are given by their index in the battle.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from duelkit.engine.compiler.trait_rule import TraitRule

# The kinds of `Request`.
TURN: Final = "turn"  # an action to use now
PLAN: Final = "plan"  # an action to use later in the round
REPLACE: Final = "replace"  # a reserve to take a fallen fighter's slot
RESCUE: Final = "rescue"  # whether a beaten side uses its rescue action
ANSWER: Final = "answer"  # an action to use out of turn; `wait` declines
CARD: Final = "card"  # a card to move to another pile; each option names one

# A *field condition*, such as weather, is a trait whose *holder* is a side (0 or 1) or the whole field.
FIELD: Final = 2
NO_HOLDER: Final = -1  # for a trait that is on a fighter


class Option(NamedTuple):
    """One legal choice: an action's id, and the index of its target when there is one to choose."""

    action: str
    target: int | None = None


class Request(NamedTuple):
    """A decision that a battle waits for: `seat` must pick one of `options` for the fighter with index `actor`.

    `kind` is turn, plan, replace, rescue, answer (out of turn; `wait` declines) or card (each option names one).
    """

    seat: int
    actor: int
    options: tuple[Option, ...]
    kind: str = TURN


class Outcome(NamedTuple):
    """How a battle ended, after `rounds` rounds.

    `winner` is a side's index, or None if nobody won. `reason` is defeat, tie, fled, round_limit or round_cap, and
    `side` is the side that fled, if one did. `caught` lists the fighters who were caught, by index.
    """

    winner: int | None
    reason: str
    rounds: int
    side: int | None = None
    caught: tuple[int, ...] = ()


class TraitSource(NamedTuple):
    """How a trait came to be held. It is recorded only where some rule depends on it."""

    giver: int = -1  # the fighter who gave it, or -1
    action: str = ""  # the id of the action that it is about, such as one that it blocks
    holder: int = NO_HOLDER  # for a field condition, the side or `FIELD` that holds it


class TraitInstance(NamedTuple):
    """A trait as it is held by one fighter, one side or the field."""

    rule: TraitRule
    stacks: float = 1
    turns_left: int = 0  # 0 if it has no duration
    source: TraitSource | None = None


class TriggerCause(NamedTuple):
    """What set a trigger off."""

    moment: str = ""  # such as "struck"; empty if an action is running, and not a trigger
    actor: int = -1  # the fighter who brought the moment about, or -1
    trait: TraitRule | None = None  # the trait that the moment concerns, such as the one that was gained


NO_CAUSE: Final = TriggerCause()


class MenuEntry(NamedTuple):
    """An action in a menu, with its options or, if it has none, the reason why."""

    action: str
    options: tuple[Option, ...]
    refusal: str = ""


class Arrival(NamedTuple):
    """A summon: a fighter who joins a battle that is under way."""

    unit: str
    level: int
    seat: int
    fights_on: bool = False  # whether it keeps its side in the fight once everyone else has fallen
