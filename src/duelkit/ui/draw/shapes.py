"""The entries of a draw list.

Coordinates are in a logical space of 1280 by 720, with the origin at the top left, whatever the size of the window.
Colours are `#rrggbb`, and an `alpha` runs from 0 (invisible) to 1 (opaque).
"""

from typing import NamedTuple

from duelkit.packs.read.sources import Source

WIDTH = 1280
HEIGHT = 720
Position = tuple[float, float]  # x and y


class Rect(NamedTuple):
    """A rectangle, given by its top left corner, its width and its height."""

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.w

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.h

    @property
    def centre_x(self) -> float:
        """The x halfway between the left and right edges."""
        return self.x + self.w / 2

    @property
    def centre_y(self) -> float:
        """The y halfway between the top and bottom edges."""
        return self.y + self.h / 2

    @property
    def centre(self) -> Position:
        """The point in the middle."""
        return self.centre_x, self.centre_y

    def inset(self, horizontal: float, vertical: float | None = None) -> "Rect":
        """Return this rectangle with a margin taken off each side. A negative margin enlarges it.

        `horizontal` is for the left and right. `vertical` is for the top and bottom, and is the same by default.
        """
        if vertical is None:
            vertical = horizontal
        return Rect(self.x + horizontal, self.y + vertical, self.w - 2 * horizontal, self.h - 2 * vertical)

    def strip(self, top: float, height: float) -> "Rect":
        """Return a horizontal band of the full width, which starts `top` below this rectangle's top."""
        return Rect(self.x, self.y + top, self.w, height)

    def below(self, top: float) -> "Rect":
        """Return what is left of this rectangle when a band of height `top` is cut off its top."""
        return self.strip(top, self.h - top)

    def overlaps(self, other: "Rect") -> bool:
        """Return whether the two share any area. Rectangles that only touch do not overlap."""
        return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom

    def contains(self, x: float, y: float) -> bool:
        """Return whether a point is inside. The right and bottom edges count as outside."""
        return self.x <= x < self.right and self.y <= y < self.bottom


class Backdrop(NamedTuple):
    """A background picture, scaled and cropped to fill its rectangle."""

    source: Source | None  # the pack's files; None for the built-in pictures alone
    name: str
    rect: Rect = Rect(0, 0, WIDTH, HEIGHT)
    dim: bool = False
    radius: float = 0  # of its corners
    visible_share: float = 1  # of its height, from the top; the rest will be covered, so need not be painted


class Sprite(NamedTuple):
    """A rig, an icon or a PNG, in a square of side `size`, with its feet at `x`, `y`."""

    source: Source | None  # the pack's files; None for the built-in pictures alone
    art: str  # the picture's name
    x: float
    y: float
    size: float
    pose: str = "idle"
    flip: bool = False  # mirrored, to face left
    alpha: float = 1
    flash: float = 0  # how far it is whitened, from 0 to 1
    zoom: float = 1  # stretches the finished picture, whereas each new `size` must be rasterised again
    optional: bool = False  # with no such picture, draw nothing instead of a generated one
    preload_poses: bool = False  # it is a fighter, so its battle poses will soon be needed


class Box(NamedTuple):
    """A filled rectangle, which may have rounded corners and a border."""

    rect: Rect
    color: str
    radius: float = 0  # of its corners
    edge: str = ""  # the border's colour; empty for no border
    edge_width: float = 0
    alpha: float = 1


class Oval(NamedTuple):
    """A filled ellipse that fits its rectangle."""

    rect: Rect
    color: str
    alpha: float = 1


class Dot(NamedTuple):
    """A disc or a ring, centred on `x`, `y`."""

    x: float
    y: float
    radius: float
    color: str
    ring_width: float = 0  # the thickness of a ring; 0 for a filled disc


class Polygon(NamedTuple):
    """A filled polygon."""

    points: tuple[Position, ...]
    color: str
    smooth: bool = True  # whether the window anti-aliases its edges, which takes longer


class Label(NamedTuple):
    """One line of text, which starts at `x` and is centred vertically on `y`."""

    text: str
    x: float
    y: float
    size: int
    color: str
    bold: bool
    outline: str  # a colour; empty for no outline
    within: Rect  # the box that the text has already been fitted to
    visible_letters: int | None = None  # how many have scrolled in so far; None for all


class Sound(NamedTuple):
    """A sound effect. It is played once for each `key`, however many frames list it."""

    key: object
    name: str


Shape = Backdrop | Sprite | Box | Oval | Dot | Polygon | Label
