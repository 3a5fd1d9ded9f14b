"""What a chase reports, for the picture, the sounds, the stage's stats and the save."""

from collections import Counter, deque
from collections.abc import Callable
from enum import StrEnum, auto
from typing import NamedTuple

_MAX_RECENT_EVENTS = 24  # enough for all that is still being animated


class ChaseEventKind(StrEnum):
    """The things that can happen in a chase."""

    # What the player does
    JUMP = auto()
    SLIDE = auto()
    HOMING_ATTACK = auto()
    DASH = auto()
    LEADER_CHANGED = auto()
    TRANSFORMED = auto()
    # What is picked up
    RINGS = auto()
    RED_RING = auto()
    EGG = auto()
    SPRING = auto()
    MAGNET = auto()
    SHIELD_GAINED = auto()
    # What comes of a hazard
    ROBOT_BEATEN = auto()
    SMASH = auto()  # a Dash went through it
    SHIELD_BROKEN = auto()
    HIT = auto()  # it cost rings
    CRASH = auto()  # it stopped the chase
    # The rest
    SECTION_PASSED = auto()
    CHECKPOINT = auto()
    BOMB_THROWN = auto()


class ChaseEvent(NamedTuple):
    """One thing that happened in a chase."""

    number: int  # counts up from 0 through the chase
    time: float  # in seconds since the chase began
    kind: ChaseEventKind
    row: int  # the row last crossed; for `BOMB_THROWN`, the row that the bomb lands on
    rings: int = 0  # gained by `RINGS`, or lost by `HIT`
    is_flyer: bool = False  # for `ROBOT_BEATEN`


class ChaseLog:
    """A chase's latest events, and a count of all of them. It stays small however long the chase lasts."""

    def __init__(self) -> None:
        self.recent: deque[ChaseEvent] = deque(maxlen=_MAX_RECENT_EVENTS)
        self.counts: Counter[ChaseEventKind] = Counter()
        self.total = 0  # which is also the number of the next event
        self.listener: Callable[[ChaseEvent], None] | None = None  # told of each event as it happens

    def add(self, event: ChaseEvent) -> None:
        """Keep an event, and tell the listener."""
        self.recent.append(event)
        self.counts[event.kind] += 1
        self.total += 1
        if self.listener:
            self.listener(event)
