"""What a model wants shown, as data that any view can draw."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from duelkit.campaign.tasks import MemberView
from duelkit.packs import Pack
from duelkit.packs.presentation import Theme
from duelkit.storage.settings import Settings
from duelkit.support.language import tr
from duelkit.ui.narration.board import Badge, Board
from duelkit.ui.narration.narrator import Beat
from duelkit.ui.narration.spoken import sentences
from duelkit.ui.shell.commands import Key, Typed
from duelkit.ui.shell.session import Device

T = TypeVar("T")
LandmarkState = Literal["here", "been", "ahead", "passed"]
MenuStyle = Literal["panel", "title", "cards", "list", "hand", "answers", "town", "map", "album", "pen"]


class Figure(NamedTuple):
    """A character standing in a scene, at `x` from 0 to 1. Those right of the middle face left."""

    art: str
    x: float
    pose: str = "idle"
    size: float = 1
    other: str = ""  # whom it is changing into


@dataclass(frozen=True)
class Item:
    """A menu entry. One with a `refusal` shows it, and cannot be picked."""

    label: str
    value: Any = None
    note: str = ""
    detail: tuple[str, ...] = ()
    refusal: str = ""
    color: str = ""
    art: str = ""
    backdrop: str = ""
    theme: Theme | None = None  # where the pictures are, if not in the screen's pack
    gauge: float | None = None
    badges: tuple[Badge, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    fighter: int | None = None
    is_card: bool = False  # of a hand
    queue: tuple[int, ...] = ()  # the turns to come, if this is picked
    aside: str = ""  # more to read, for which a card has no room
    stop: int | None = None  # where it is on the screen's map
    emblem: str = ""  # a picture for its corner, in an album
    face: tuple[tuple[str, str], ...] = ()  # headings and lines for the large view of it there
    crowd: int = 1  # how many of it wander in a pen; with 0 it stays put
    adjustable: bool = False  # left and right answer (value, -1 or 1)

    @property
    def explanation(self) -> str:
        """Its detail and facts, or why it cannot be picked, as one paragraph."""
        facts = ", ".join(f"{label} {value}" for label, value in self.facts)
        if self.refusal:
            return sentences([self.refusal, *self.detail[:1]]) if self.facts else self.refusal
        return sentences([*self.detail, self.aside, facts])


def back() -> Item:
    return Item(tr("Back"), None, detail=(tr("Go back."),))


class Landmark(NamedTuple):
    """A place on a map, at `x` and `y` from 0 to 1. `roads` lead to others, by index."""

    name: str
    art: str
    x: float
    y: float
    roads: tuple[int, ...]
    state: LandmarkState
    closed: tuple[int, ...] = ()  # of its roads


class MapView(NamedTuple):
    """A map of `floors` runs from left to right, and shows only the signs of its stops."""

    landmarks: tuple[Landmark, ...]
    floors: int = 0


@dataclass(frozen=True)
class Menu:
    """The flow is answered with the picked item's value. Escape picks the last item if its value is None."""

    items: tuple[Item, ...]
    style: MenuStyle = "panel"
    cursor: int = 0
    secrets: Mapping[str, Any] = field(default_factory=dict)  # unlisted numbers, and their answers
    shelves: tuple[str, ...] = ()  # an album's rows, by name

    @property
    def can_go_back(self) -> bool:
        return self.items[-1].value is None

    @property
    def cards(self) -> int:
        """The leading items that have pictures; in a hand, its cards. The rest are buttons."""
        return next((index for index, item in enumerate(self.items) if not (item.art or item.is_card)), len(self.items))

    @property
    def rows(self) -> list[range]:
        """The items' indexes, row by row: the one layout that both the cursor and the views follow."""
        count = len(self.items)
        if self.style == "cards":
            across = self.cards if self.cards <= 5 else 6 if self.cards > 8 else 4
            return _rows(0, self.cards, across) + _rows(self.cards, count, 4)
        if self.style == "album":
            across = self.cards // len(self.shelves) if self.shelves else max(3, min(7, -(-self.cards // 2)))
            return _rows(0, self.cards, across) + _rows(self.cards, count, 5)
        if self.style in ("town", "map", "pen"):
            return _rows(0, self.cards, self.cards) + _rows(self.cards, count, 2 if count - self.cards <= 4 else 3)
        if self.style == "hand":
            return _rows(0, self.cards, self.cards) + _rows(self.cards, count, 1 if count - self.cards <= 4 else 2)
        return _rows(0, count, 1 if self.style != "panel" else 2 if count <= 6 else 3)


def _rows(start: int, stop: int, across: int) -> list[range]:
    return [range(first, min(first + across, stop)) for first in range(start, stop, max(1, across))]


@dataclass(frozen=True)
class TextField:
    """A line of text to type."""

    default: str
    longest: int


class Live(Protocol):
    """A screen that runs in real time and draws itself, until it is `done`."""

    @property
    def done(self) -> bool: ...

    def advance(self, seconds: float) -> None: ...

    def press(self, key: Key | Typed) -> None: ...

    def draw(self, canvas: Any) -> None: ...


@dataclass(frozen=True)
class Screen:
    """With no menu or entry it is a message, which waits for Enter unless it is `brief`."""

    pack: Pack | None = None
    backdrop: str = ""
    tune: str = ""
    jingle: str = ""
    sound: str = ""  # as well, with no confetti
    title: str = ""
    subtitle: str = ""
    banner: str = ""  # a word of triumph or woe, over a scene
    status: str = ""
    figures: tuple[Figure, ...] = ()
    party: tuple[MemberView, ...] = ()  # whose health is shown
    map_view: MapView | None = None
    portrait: str = ""
    board: Board | None = None
    beat: Beat | None = None
    actor: int | None = None
    speaker: str = ""
    text: str = ""
    detail: str = ""
    page: tuple[str, ...] = ()  # long text, which scrolls
    from_end: bool = False
    menu: Menu | None = None
    entry: TextField | None = None
    brief: bool = False
    insists: bool = False  # waits for Enter even in the terminal
    captures: bool = False
    listens: tuple[Key, ...] = ()  # keys that answer the flow
    hint: str = ""  # names keys, so a touch screen has other words
    seed: int | None = None  # of the run or battle that has just ended, for a link to it
    live: Live | None = None
    work: Callable[[], bool] | None = None  # a short step of it, to be called between frames until it gives False


Flow = Generator[Screen, Any, T]
"""A part of a game: it yields screens, and is sent the player's answers."""
MenuAction = Callable[[], Flow[None]]


@dataclass(frozen=True)
class Snapshot:
    screen: Screen
    serial: int  # changes whenever the screen is to be shown afresh
    settings: Settings
    shown: int = 0  # the same for as long as this screen lasts, pauses included
    cursor: int = 0  # a menu's item, or how far a page has scrolled
    typed: str = ""
    complaint: str = ""
    letters: int = 10**6  # how much of the text has scrolled in
    progress: float = 1  # of the beat's animation, from 0 to 1
    clock: float = 0
    age: float = 0  # seconds since the screen appeared
    sounds: tuple[tuple[int, str], ...] = ()  # the latest menu sounds, numbered
    device: Device = field(default_factory=Device)
