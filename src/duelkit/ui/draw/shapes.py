"""The entries of a draw list, in a logical space of 1280 by 720. Colours are `#rrggbb`."""

from typing import NamedTuple

from duelkit.packs.read.sources import Source

WIDTH, HEIGHT = 1280, 720
Spot = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Spot:
        return self.x + self.w / 2, self.y + self.h / 2

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def strip(self, top: float, height: float) -> "Rect":
        """The full width, from `top` below this one's top."""
        return Rect(self.x, self.y + top, self.w, height)

    def overlaps(self, other: "Rect") -> bool:
        return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


class Backdrop(NamedTuple):
    """Cropped to fill its rectangle."""

    source: Source | None
    name: str
    rect: Rect = Rect(0, 0, WIDTH, HEIGHT)
    dim: bool = False
    radius: float = 0
    shown: float = 1  # the share of its height that nothing will cover


class Sprite(NamedTuple):
    """A rig, an icon or a PNG, with its feet at `x`, `y`. `zoom` stretches it without drawing it anew."""

    source: Source | None
    art: str
    x: float
    y: float
    size: float
    pose: str = "idle"
    flip: bool = False
    alpha: float = 1
    flash: float = 0
    zoom: float = 1
    optional: bool = False  # with no such picture, draw nothing instead of a generated one
    acts: bool = False  # it will soon be wanted in its battle poses


class Box(NamedTuple):
    rect: Rect
    color: str
    radius: float = 0
    edge: str = ""
    edge_width: float = 0
    alpha: float = 1


class Oval(NamedTuple):
    rect: Rect
    color: str
    alpha: float = 1


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    color: str
    width: float = 0  # a ring, if not 0


class Polygon(NamedTuple):
    points: tuple[Spot, ...]
    color: str
    smooth: bool = True


class Label(NamedTuple):
    """One line, from `x` and centred on `y`, already fitted to the box `within`."""

    text: str
    x: float
    y: float
    size: int
    color: str
    bold: bool
    outline: str
    within: Rect
    letters: int | None = None  # how many have scrolled in


class Sound(NamedTuple):
    """Played once for each `key`, however many frames list it."""

    key: object
    name: str


Shape = Backdrop | Sprite | Box | Oval | Dot | Polygon | Label
