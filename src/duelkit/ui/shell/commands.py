"""What a controller can tell a model."""

from dataclasses import dataclass
from enum import StrEnum


class Key(StrEnum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"
    CONFIRM = "confirm"
    BACK = "back"
    LOG = "log"
    HINT = "hint"
    SWITCH = "switch"
    SWAP = "swap"
    SPECIAL = "special"


@dataclass(frozen=True)
class Point:
    """Move the cursor to a menu item, and with `pick` choose it."""

    index: int
    pick: bool = False


@dataclass(frozen=True)
class Typed:
    """Characters as they are typed; a backspace is `\\b`."""

    text: str


@dataclass(frozen=True)
class Entered:
    """A whole line."""

    text: str


@dataclass(frozen=True)
class Captured:
    """The raw key or button that a screen asked for, to bind it."""

    device: str
    name: str


@dataclass(frozen=True)
class Tick:
    seconds: float


@dataclass(frozen=True)
class Skip:
    """Go on to the next line at once."""


@dataclass(frozen=True)
class Quit:
    pass


Command = Key | Point | Typed | Entered | Captured | Tick | Skip | Quit
