"""The JSON that passes between Python and the page. `page/types.d.ts` declares the same records, with their meaning."""

from typing import Literal, NotRequired, TypedDict

ScreenKind = Literal["live", "page", "asking", "message"]


class HostOptions(TypedDict):
    """What the page tells Python as it starts."""

    pack: str
    allowCode: bool
    game: str
    seed: str
    language: str
    alerts: list[list[str]]
    touch: bool
    scale: float


class Area(TypedDict):
    """A rectangle in the space of a draw list."""

    x: float
    y: float
    width: float
    height: float


class MenuItem(TypedDict):
    """A menu item, for which the page makes a real button."""

    label: str
    description: str
    isRefused: bool
    area: Area | None
    needsTwoTaps: bool


class ExtraButton(TypedDict):
    """A button that is not an item of the menu."""

    label: str
    area: Area


class TextInput(TypedDict):
    """A field to type a line in."""

    area: Area | None
    maxLength: int


class Volumes(TypedDict):
    """The gains at which sound is played, from 0 to 1."""

    music: float
    effects: float


class ScreenState(TypedDict):
    """All that the page needs of a screen, apart from its picture."""

    screenNumber: int
    kind: ScreenKind
    prompt: str
    items: list[MenuItem]
    cursor: int
    extraButtons: list[ExtraButton]
    textInput: TextInput | None
    sceneDescription: list[str]
    offersHint: bool
    game: str | None
    seed: str | None
    tune: str
    volumes: Volumes


class PageUpdate(TypedDict):
    """What the page's main thread is to do in one frame. A key that may be absent is sent only when it has changed."""

    sounds: list[str]
    screen: NotRequired[ScreenState]
    announcements: NotRequired[list[str]]
    translations: NotRequired[dict[str, str]]
