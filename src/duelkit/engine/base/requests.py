"""Small immutable values: what a battle asks, what it is told, and how it ends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from duelkit.engine.compiler.trait_rule import TraitRule

TURN: Final = "turn"
PLAN: Final = "plan"
REPLACE: Final = "replace"
RESCUE: Final = "rescue"


class Option(NamedTuple):
    """An action's id, and the index of its target when there is one to choose."""

    action: str
    target: int | None = None


class Request(NamedTuple):
    """A decision for `seat` about the fighter with index `actor`. `kind` is turn, plan, replace or rescue."""

    seat: int
    actor: int
    options: tuple[Option, ...]
    kind: str = TURN


class Outcome(NamedTuple):
    """`reason` is defeat, tie, fled (by `side`), round_limit or round_cap."""

    winner: int | None
    reason: str
    rounds: int
    side: int | None = None


class Held(NamedTuple):
    """A trait on a fighter. With no duration, `turns_left` is 0."""

    rule: TraitRule
    stacks: float = 1
    turns_left: int = 0


class MenuEntry(NamedTuple):
    """An action in a menu: its options, or the reason why it has none."""

    action: str
    options: tuple[Option, ...]
    refusal: str = ""


class Arrival(NamedTuple):
    """A fighter who joins a battle under way."""

    unit: str
    level: int
    seat: int
