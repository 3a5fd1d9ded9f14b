"""The canvas on which a frame's draw list is built, and the colours and easing that all drawing code shares."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar, cast

from duelkit.engine.base.numbers import clamp
from duelkit.packs.presentation import Look
from duelkit.ui.draw.shapes import HEIGHT, Box, Label, Rect, Shape, Sound, Sprite
from duelkit.ui.draw.text_fitting import MIN_TEXT_SIZE, TextMeasurer, fit_line, wrap_text
from duelkit.ui.shell.commands import Command
from duelkit.ui.shell.screens import Screen, Snapshot

WHITE = "#ffffff"
MUTED = "#d5d2ee"  # for text of less importance
INK = "#17102b"  # nearly black: for outlines, shadows, and text on a light ground
WARNING = "#ffab91"
DETAIL = "#ffcf9e"  # for the details under a line of narration
PAPER = "#f6eeda"  # for cards and maps
GREEN = "#55dd88"
AMBER = "#ffc233"
RED = "#ff6b5e"

LINE_HEIGHT = 1.28  # as a multiple of the text's size
STILL_POSE = "idle0"  # the first frame of the idle loop, for a sprite that does not move

_DEFAULT_LOOK = Look()
_ALL_LETTERS = 10**6
_IDLE_FRAMES = (0, 0, 1, 2, 3, 3, 2, 1)  # one breath
_IDLE_FRAMES_PER_SECOND = 6
_TWO_FRAME_POSES = ("cheer", "talk")
_TWO_FRAME_POSE_RATE = 3  # frames a second

Align = Literal["left", "centre", "right"]
Control = tuple[Rect, str, Command]
"""A button that is not an item of the menu: where it is, its label, and the command that it sends."""
T = TypeVar("T")


@lru_cache(maxsize=512)
def mix_colors(first: str, second: str, share: float) -> str:
    """Blend two `#rrggbb` colours. A `share` of 0 gives the first, and 1 gives the second."""
    channel_pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    blended = bytes(round(start * (1 - share) + end * share) for start, end in channel_pairs)
    return f"#{blended.hex()}"


def progress_between(value: float, start: float, end: float) -> float:
    """Return how far `value` has come from `start` towards `end`, clamped between 0 and 1.

    It picks one phase out of an animation: with 0.2 and 0.6, the result is 0 until the value reaches 0.2, and 1 once
    it has passed 0.6.
    """
    return clamp((value - start) / (end - start), 0, 1)


def ease_out(progress: float) -> float:
    """Turn steady progress from 0 to 1 into progress that starts fast and slows to a stop."""
    return 1 - (1 - progress) ** 3


def interpolate(start: float, end: float, progress: float) -> float:
    """Return the number that lies a share `progress` of the way from `start` to `end`."""
    return start + (end - start) * progress


class ItemTarget(NamedTuple):
    """The area in which a mouse or a finger points at a menu item."""

    rect: Rect
    item_index: int


class _CachedDrawing(NamedTuple):
    """What one part of the screen added to a canvas and returned, with the screen and inputs that it was drawn from."""

    screen: Screen
    inputs: tuple[object, ...]
    shapes: list[Shape]
    targets: list[ItemTarget]
    controls: list[Control]
    result: object


_cached_drawings: dict[str, _CachedDrawing] = {}  # the latest of each drawing function, by its qualified name


def _bottom_bar_top(screen: Screen, touch_size: int) -> int:
    """Return the y at which the bottom bar starts. It has room for two rows of controls, or for a hand of cards."""
    height = max(160, 2 * touch_size + 6)
    if screen.board and screen.board.has_cards:
        height = max(height, 216, 2 * touch_size + 48)
    return HEIGHT - height


def _aligned_x(box: Rect, width: float, align: Align, margin: float) -> float:
    """Return where a line of this width starts, so that it is aligned in its box."""
    if align == "left":
        return box.x + margin
    if align == "right":
        return box.right - width - margin
    return box.centre_x - width / 2


class Canvas:
    """One frame in the making: what is to be shown, and the shapes, sounds and controls that have been added for it.

    Shapes are painted in the order in which they are added. Text is always fitted to the box that it is given.
    """

    def __init__(self, snapshot: Snapshot, measure: TextMeasurer) -> None:
        self.snapshot = snapshot
        self.screen = snapshot.screen
        self.cursor = snapshot.cursor
        self.measure = measure
        pack = snapshot.screen.pack
        self.source = pack.source if pack else None  # where the pictures are
        self.look = pack.look if pack else _DEFAULT_LOOK

        self.reduced_motion = snapshot.settings.reduced_motion
        self.motion_scale = 0.0 if self.reduced_motion else 1.0  # multiplies all movement that is only decoration
        self.clock = snapshot.clock * self.motion_scale  # in seconds; it stands still if motion is reduced

        self.min_control_size = snapshot.device.min_control_size  # 0 unless the game is played by touch
        self.is_touch = snapshot.device.is_touch
        self.legible_size = snapshot.device.min_text_size  # the least size of text, where there is room
        self.bar_top = _bottom_bar_top(snapshot.screen, self.min_control_size)

        self.shapes: list[Shape] = []
        self.sounds: list[Sound] = []
        self.targets: list[ItemTarget] = []
        self.controls: list[Control] = []
        self.text_field: Rect | None = None  # where a web page is to put its own input element
        self.add = self.shapes.append  # not a method of our own, to save a call for each of a frame's shapes

    def add_target(self, rect: Rect, item_index: int) -> None:
        """Let a mouse or a finger pick a menu item anywhere in this rectangle."""
        self.targets.append(ItemTarget(rect, item_index))

    def play_sound(self, name: str) -> None:
        """Play a sound effect once for this screen, however many of its frames ask for it."""
        self.sounds.append(Sound(key=(self.snapshot.screen_number, name), name=name))

    def draw_cached(self, draw: Callable[[], T], *inputs: object) -> T:
        """Call `draw`, or repeat what it drew and returned last time if nothing that it depends on has changed.

        `inputs` must cover everything that it reads apart from the screen, the device and the settings. Sounds are not
        repeated. One drawing is cached for each function name, so two lambdas in one function would share an entry.
        """
        all_inputs = (self.measure, self.snapshot.device, self.snapshot.settings, *inputs)
        cached = _cached_drawings.get(draw.__qualname__)
        if cached and cached.screen is self.screen and cached.inputs == all_inputs:
            self.shapes.extend(cached.shapes)
            self.targets.extend(cached.targets)
            self.controls.extend(cached.controls)
            return cast(T, cached.result)

        first_shape = len(self.shapes)
        first_target = len(self.targets)
        first_control = len(self.controls)
        result = draw()
        _cached_drawings[draw.__qualname__] = _CachedDrawing(
            screen=self.screen,
            inputs=all_inputs,
            shapes=self.shapes[first_shape:],
            targets=self.targets[first_target:],
            controls=self.controls[first_control:],
            result=result,
        )
        return result

    def oscillate(self, *, amplitude: float, speed: float) -> float:
        """Return an offset that swings to and fro with the clock, at `speed` radians a second."""
        return amplitude * math.sin(self.clock * speed)

    def current_pose(self, pose: str, x: float = 0) -> str:
        """Add the number of the current frame to a pose that loops: `idle` may become `idle2`.

        A sprite's `x` shifts its idle loop, so that neighbours do not breathe in step.
        """
        if pose == "idle":
            if self.reduced_motion:
                return STILL_POSE
            step = int(self.clock * _IDLE_FRAMES_PER_SECOND + x // 160)
            return f"idle{_IDLE_FRAMES[step % len(_IDLE_FRAMES)]}"
        if pose in _TWO_FRAME_POSES:
            return f"{pose}{int(self.clock * _TWO_FRAME_POSE_RATE) % 2}"
        return pose

    def draw_panel(self, rect: Rect, radius: float = 16) -> None:
        """Draw a rounded box in the game's panel colour, with a lighter border."""
        color = self.look.panel
        self.add(Box(rect, color, radius, edge=mix_colors(color, WHITE, 0.22), edge_width=2))

    def draw_sprite(
        self,
        art: str,
        x: float,
        y: float,
        size: float,
        pose: str = "idle",
        *,
        flip: bool = False,
        alpha: float = 1,
        flash: float = 0,
        zoom: float = 1,
        optional: bool = False,
        preload_poses: bool = False,
    ) -> None:
        """Draw one of the pack's pictures, in the current frame of its pose. `Sprite` explains the arguments."""
        pose = self.current_pose(pose, x)
        self.add(Sprite(self.source, art, x, y, round(size), pose, flip, alpha, flash, zoom, optional, preload_poses))

    def draw_icon(self, art: str, x: float, y: float, size: float) -> None:
        """Draw a picture that does not move, with its foot at `x`, `y`. If the pack lacks it, nothing is drawn."""
        self.draw_sprite(art, x, y, size, STILL_POSE, optional=True)

    def text_width(self, text: str, size: int, *, bold: bool = True) -> float:
        """Return the width of a line of text at exactly this size, before any fitting."""
        return self.measure(text, size, bold)

    def draw_text(
        self,
        text: str,
        box: Rect,
        size: int,
        color: str = WHITE,
        bold: bool = True,
        align: Align = "left",
        outline: str = "",
        *,
        visible_letters: int | None = None,
        may_enlarge: bool = True,
    ) -> float:
        """Draw one line of text, centred on the height of its box, and return its width.

        On a small screen it is enlarged to the legible size, unless `may_enlarge` is false. It is then shrunk or cut
        short as far as it must be to fit. `visible_letters` shows only the start of a line that is scrolling in.
        """
        if may_enlarge:
            size = max(size, self.legible_size)
        margin = size / 8 + 1 if outline else 0
        max_size = int(box.h / 1.15)  # leaves room for accents and descenders
        line = fit_line(self.measure, text, min(size, max_size), bold, int(box.w - 2 * margin))
        if line.text and visible_letters != 0:
            x = _aligned_x(box, line.width, align, margin)
            self.add(Label(line.text, x, box.centre_y, line.size, color, bold, outline, box, visible_letters))
        return line.width

    def draw_paragraph(
        self,
        text: str,
        box: Rect,
        size: int,
        color: str = MUTED,
        *,
        bold: bool = False,
        align: Align = "left",
        visible_letters: int = _ALL_LETTERS,
    ) -> float:
        """Draw text wrapped to its box, at a smaller size if it would not fit, and return the height that it takes."""
        if not text:
            return 0
        size = self._paragraph_size(text, box, size, bold=bold)
        lines = wrap_text(self.measure, text, size, bold, box.w)
        line_height = size * LINE_HEIGHT
        max_lines = int(box.h // line_height)
        letters_left = visible_letters
        for row, line in enumerate(lines[:max_lines]):
            # The last row gets all that remains, so that a text which is too long ends in an ellipsis.
            is_last_row = row == max_lines - 1
            self.draw_text(
                " ".join(lines[row:]) if is_last_row else line,
                box.strip(row * line_height, line_height),
                size,
                color,
                bold=bold,
                align=align,
                visible_letters=max(0, letters_left) if letters_left < len(line) else None,
                may_enlarge=False,
            )
            letters_left -= len(line) + 1  # the space or newline at the break counts too
        return min(max_lines, len(lines)) * line_height

    def _paragraph_size(self, text: str, box: Rect, preferred_size: int, *, bold: bool) -> int:
        """Return the largest size at which the wrapped text fits in its box, or else the smallest that is allowed."""
        size = max(preferred_size, self.legible_size)
        min_size = min(size, max(MIN_TEXT_SIZE + 1, size * 3 // 5, self.legible_size * 3 // 4))
        while size > min_size:
            line_count = len(wrap_text(self.measure, text, size, bold, box.w))
            if line_count * size * LINE_HEIGHT <= box.h:
                break
            size -= 1
        return size
