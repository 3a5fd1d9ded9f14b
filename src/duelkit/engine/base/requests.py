"""Small immutable values: what a battle asks, what it is told, and how it ends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from duelkit.engine.compiler.trait_rule import TraitRule

TURN: Final = "turn"
PLAN: Final = "plan"
REPLACE: Final = "replace"
RESCUE: Final = "rescue"
ANSWER: Final = "answer"
CARD: Final = "card"
FIELD: Final = 2  # as a place that holds traits, beside the sides 0 and 1


class Option(NamedTuple):
    """An action's id, and the index of its target when there is one to choose."""

    action: str
    target: int | None = None


class Request(NamedTuple):
    """A decision for `seat` about the fighter with index `actor`.

    `kind` is turn, plan, replace, rescue, answer (out of turn; `wait` declines) or card (each option names one).
    """

    seat: int
    actor: int
    options: tuple[Option, ...]
    kind: str = TURN


class _Result(NamedTuple):
    winner: int | None
    reason: str
    rounds: int
    side: int | None = None


class Outcome(_Result):
    """`reason` is defeat, tie, fled (by `side`), round_limit or round_cap. `caught` lists fighters by index."""

    caught: tuple[int, ...] = ()  # no part of the tuple, which programs unpack into four


class TraitSource(NamedTuple):
    """Who gave a trait, where that matters; the action that it is about; and the place that holds it, if one does."""

    giver: int = -1
    action: str = ""
    place: int = -1


class TraitInstance(NamedTuple):
    """A trait on a fighter or a place. With no duration, `turns_left` is 0."""

    rule: TraitRule
    stacks: float = 1
    turns_left: int = 0
    ties: TraitSource | None = None


class TriggerCause(NamedTuple):
    """The moment that set a trigger off, the fighter who brought it about, and the trait that it concerns."""

    moment: str = ""
    actor: int = -1
    trait: TraitRule | None = None


NO_CUE: Final = TriggerCause()


class MenuEntry(NamedTuple):
    """An action in a menu: its options, or the reason why it has none."""

    action: str
    options: tuple[Option, ...]
    refusal: str = ""


class Arrival(NamedTuple):
    """A fighter who joins a battle under way. Unless it `fights_on`, it does not keep its side in the fight."""

    unit: str
    level: int
    seat: int
    fights_on: bool = False
