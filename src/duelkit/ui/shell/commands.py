"""The commands that a controller sends to a model: the player's input, and the passing of time."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Key(StrEnum):
    """A control of the game, whichever keyboard key or gamepad button is bound to it."""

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


DIRECTION_KEYS = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
BACKSPACE = "\b"


@dataclass(frozen=True)
class Point:
    """Move the cursor to a menu item, and with `pick` also choose it."""

    index: int
    pick: bool = False


@dataclass(frozen=True)
class Typed:
    """Characters that were just typed. The text `BACKSPACE` deletes the last one."""

    text: str


@dataclass(frozen=True)
class Entered:
    """A whole line of text, as the terminal or a web form sends it."""

    text: str


@dataclass(frozen=True)
class Captured:
    """The raw key or gamepad button that a screen asked for, in order to bind it to a control."""

    setting: Literal["keys", "buttons"]  # the table of `Settings` that such a binding goes in
    name: str


@dataclass(frozen=True)
class Tick:
    """Let time pass."""

    seconds: float


@dataclass(frozen=True)
class Skip:
    """Dismiss the current message at once, without waiting for its text or its animation."""


@dataclass(frozen=True)
class Quit:
    """End the game, because the window was closed or the input ran out."""


Command = Key | Point | Typed | Entered | Captured | Tick | Skip | Quit
