"""What a model wants shown, as data that any view can draw.

A game is written as a *flow*: a generator that yields screens, and is sent the player's answer to each.

    def ask_to_rest() -> Flow[bool]:
        menu = Menu((Item("Rest", True), Item("Walk on", False)))
        rests = yield Screen(text="You find a clearing.", menu=menu)
        return rests
"""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from duelkit.campaign.notices import MemberView
from duelkit.packs import Pack
from duelkit.packs.presentation import Theme
from duelkit.storage.settings import Settings
from duelkit.support.language import tr
from duelkit.ui.narration.badges import Badge
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.narrator import Beat
from duelkit.ui.narration.screen_reader import join_sentences
from duelkit.ui.shell.commands import Key, Typed
from duelkit.ui.shell.session import Device

T = TypeVar("T")

ALL_LETTERS = 10**6  # more than any text has, so all of it is shown

Fact = tuple[str, str]
"""A label and its value, such as ("Attack", "12")."""

LandmarkState = Literal["here", "been", "ahead", "passed"]
"""Where a landmark lies for the party. One that is "passed" was never visited, and cannot be reached any more."""

MenuStyle = Literal[
    "panel",  # a grid of buttons in the bar at the bottom
    "title",  # a column of buttons in the middle
    "cards",  # a grid of pictures, with buttons below
    "list",  # one item a row
    "hand",  # the cards that a fighter holds
    "answers",  # what the player can say in a story scene
    "town",  # the places to visit in a town
    "map",  # landmarks on the screen's map
    "album",  # a collection of small cards, beside a large view of the selected one
    "pen",  # creatures that wander about
]


class Figure(NamedTuple):
    """A character that stands on the backdrop, at `x` from 0 to 1. Those right of the middle face left."""

    art: str
    x: float
    pose: str = "idle"
    size: float = 1
    changing_into: str = ""  # the art that it is changing into, if it is evolving


def evenly_spaced(count: int) -> list[float]:
    """Return the `x` of each of `count` figures that stand in a row across the screen."""
    return [(index + 1) / (count + 1) for index in range(count)]


@dataclass(frozen=True)
class Item:
    """One entry of a menu. When it is picked, the flow is answered with its `value`."""

    label: str
    value: Any = None
    note: str = ""  # a few words beside the label, such as a price
    detail: tuple[str, ...] = ()  # the lines that describe it
    refusal: str = ""  # why it cannot be picked; empty if it can
    color: str = ""
    art: str = ""
    backdrop: str = ""
    theme: Theme | None = None  # where its pictures are, if they are not in the screen's pack
    gauge: float | None = None  # how full its health bar is, from 0 to 1
    badges: tuple[Badge, ...] = ()
    facts: tuple[Fact, ...] = ()
    fighter: int | None = None  # the index of the fighter that it stands for
    is_card: bool = False  # whether it is a card in a hand
    queue: tuple[int, ...] = ()  # who has the next turns, if this is picked
    extra_detail: str = ""  # more to read, for which a card has no room
    landmark_index: int | None = None  # the index of its landmark on the screen's map
    emblem: str = ""  # a picture for its corner, in an album
    sections: tuple[tuple[str, str], ...] = ()  # each heading and its text, for the large view of it in an album
    wanderer_count: int = 1  # how many of it wander in a pen; with 0, one is shown standing still
    adjustable: bool = False  # whether left and right change it; the flow is then answered with an `Adjustment`

    @property
    def explanation(self) -> str:
        """Its detail and facts, or else why it cannot be picked, as one paragraph."""
        if not self.refusal:
            facts = ", ".join(f"{label} {value}" for label, value in self.facts)
            return join_sentences([*self.detail, self.extra_detail, facts])
        if self.facts:
            return join_sentences([self.refusal, *self.detail[:1]])
        return self.refusal


class Adjustment(NamedTuple):
    """The answer from an adjustable item: its value, and 1 for the next setting or -1 for the previous one."""

    value: Any
    step: int


def back_item() -> Item:
    """Return the item that leaves a menu without choosing anything."""
    return Item(tr("Back"), None, detail=(tr("Go back."),))


def non_empty(*lines: str) -> tuple[str, ...]:
    """Return the lines that are not empty, as the `detail` of an item."""
    return tuple(line for line in lines if line)


def first_enabled(items: Sequence[Item]) -> int:
    """Return the index of the first item that can be picked."""
    return next(index for index, item in enumerate(items) if not item.refusal)


def index_of_value(items: Sequence[Item], value: object) -> int:
    """Return the index of the first item with this value, so that the cursor can be put back on what was picked."""
    return [item.value for item in items].index(value)


class Landmark(NamedTuple):
    """A place on a map, at `x` and `y` from 0 to 1."""

    name: str
    art: str
    x: float
    y: float
    roads: tuple[int, ...]  # the indexes of the landmarks that it leads to
    state: LandmarkState
    closed_roads: tuple[int, ...] = ()  # those of `roads` that cannot be taken now


class MapView(NamedTuple):
    """A map to show. A generated map has floors, which run from left to right, and shows only its stops' signs."""

    landmarks: tuple[Landmark, ...]
    floor_count: int = 0  # how many are in view; 0 for a map whose places the designer positioned


@dataclass(frozen=True)
class Menu:
    """The items that the player chooses from. Escape picks the last item if its value is None."""

    items: tuple[Item, ...]
    style: MenuStyle = "panel"
    cursor: int = 0  # the item that is selected at first
    hidden_codes: Mapping[str, Any] = field(default_factory=dict)  # answers, by the unlisted number to type for each
    row_names: tuple[str, ...] = ()  # the names of an album's rows

    @property
    def can_go_back(self) -> bool:
        """Whether Escape leaves this menu."""
        return self.items[-1].value is None

    @property
    def card_count(self) -> int:
        """How many items at the start are cards: those with pictures, or the cards of a hand. The rest are buttons."""
        for index, item in enumerate(self.items):
            if not (item.art or item.is_card):
                return index
        return len(self.items)

    @property
    def rows(self) -> list[range]:
        """The items' indexes, row by row. The cursor and every view follow this one layout."""
        item_count = len(self.items)
        if self.style == "panel":
            return _split_into_rows(0, item_count, columns=2 if item_count <= 6 else 3)
        if self.style in ("title", "list", "answers"):
            return _split_into_rows(0, item_count, columns=1)
        card_rows = _split_into_rows(0, self.card_count, columns=self._card_columns())
        button_rows = _split_into_rows(self.card_count, item_count, columns=self._button_columns())
        return card_rows + button_rows

    def _card_columns(self) -> int:
        """Return how many cards go in a row."""
        card_count = self.card_count
        if self.style == "cards" and card_count > 5:
            return 6 if card_count > 8 else 4
        if self.style == "album" and self.row_names:
            return card_count // len(self.row_names)
        if self.style == "album":
            columns_for_two_rows = math.ceil(card_count / 2)
            return max(3, min(7, columns_for_two_rows))
        return card_count

    def _button_columns(self) -> int:
        """Return how many of the buttons that follow the cards go in a row."""
        has_few_buttons = len(self.items) - self.card_count <= 4
        match self.style:
            case "cards":
                return 4
            case "album":
                return 5
            case "hand":
                return 1 if has_few_buttons else 2
            case _:
                return 2 if has_few_buttons else 3


def _split_into_rows(start: int, stop: int, *, columns: int) -> list[range]:
    row_starts = range(start, stop, max(1, columns))
    return [range(first, min(first + columns, stop)) for first in row_starts]


@dataclass(frozen=True)
class TextField:
    """A line of text for the player to type."""

    default: str  # the answer if nothing is typed
    max_length: int  # in characters


class LiveContent(Protocol):
    """The content of a screen that runs in real time and draws itself, such as an action game."""

    @property
    def done(self) -> bool:
        """Whether it has ended, so that the flow can go on."""

    def advance(self, seconds: float) -> None:
        """Let time pass."""

    def press(self, key: Key | Typed) -> None:
        """Take a key press. `Key.BACK` is never sent, because it opens the pause menu."""

    def draw(self, canvas: Any) -> None:
        """Add its shapes to the frame's `Canvas`, which lies in a higher layer and so cannot be named here."""


@dataclass(frozen=True)
class Screen:
    """Everything that is shown at one step of a flow.

    With a `menu` or an `entry` it asks a question. With neither it is a message, which is answered with None.
    """

    pack: Pack | None = None  # where its pictures and sounds come from
    backdrop: str = ""
    tune: str = ""
    jingle: str = ""  # a sound that is played once; a triumphant one comes with confetti
    sound: str = ""  # a further sound, which never brings confetti
    title: str = ""
    subtitle: str = ""
    banner: str = ""  # a large word or two over the picture, such as "Victory!"
    status: str = ""  # a short line in a corner, such as the party's money
    figures: tuple[Figure, ...] = ()
    party: tuple[MemberView, ...] = ()  # the members whose health is shown
    map_view: MapView | None = None
    portrait: str = ""  # the picture of the speaker, beside the text
    board: Board | None = None  # the battle, if one is shown
    beat: Beat | None = None  # the step of that battle to animate
    actor: int | None = None  # the fighter for whom the player is choosing
    speaker: str = ""
    text: str = ""
    detail: str = ""  # smaller text below `text`
    page: tuple[str, ...] = ()  # the lines of a long text, which scrolls
    opens_at_end: bool = False  # whether the page opens at its end, and scrolls upwards
    menu: Menu | None = None
    entry: TextField | None = None
    auto_advances: bool = False  # whether a message goes on by itself, instead of waiting for Enter
    waits_in_terminal: bool = False  # whether a message waits for Enter even in the terminal
    captures_input: bool = False  # whether the next raw key or button answers the flow, as a `Captured`
    answer_keys: tuple[Key, ...] = ()  # keys that are passed to the flow as its answer
    hint: str = ""  # a reminder of which keys to press; a touch screen shows other words in its place
    seed: int | None = None  # of the run or battle that has just ended, for a link to it
    live: LiveContent | None = None
    job_step: Callable[[], bool] | None = None  # a step of a long job, called between frames until it returns False


def background_of(screen: Screen) -> Screen:
    """Return an empty screen with the same pack, backdrop and music, on which other screens can be built."""
    return Screen(pack=screen.pack, backdrop=screen.backdrop, tune=screen.tune)


Flow = Generator[Screen, Any, T]
"""A part of a game: it yields screens, is sent the player's answers, and returns a `T`."""

MenuAction = Callable[[], Flow[None]]
"""The value of a menu item that leads to further screens. Calling it starts their flow."""


class MenuSound(NamedTuple):
    """A sound that the cursor made. Each has a new number, by which a view knows what it has already played."""

    number: int
    name: str


@dataclass(frozen=True)
class Snapshot:
    """A screen at one moment: with the cursor, what has been typed, and how far its animation has come."""

    screen: Screen
    revision: int  # changes whenever the screen has to be shown afresh, as after a pause or a wrong answer
    settings: Settings
    screen_number: int = 0  # identifies the screen: it stays the same for as long as the screen lasts, pauses included
    cursor: int = 0  # the selected item of a menu, or how many lines a page has scrolled
    typed: str = ""
    error_message: str = ""  # why the last answer was refused
    letters_shown: int = ALL_LETTERS  # how much of the text has scrolled in
    progress: float = 1  # of the beat's animation, from 0 to 1
    clock: float = 0  # seconds since the model started
    age: float = 0  # seconds since the screen appeared
    sounds: tuple[MenuSound, ...] = ()  # the latest few
    device: Device = field(default_factory=Device)
