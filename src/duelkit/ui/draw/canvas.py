"""A draw list in the making, with text that always fits its box."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Literal, TypeVar, cast

from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs.presentation import Look, Theme
from duelkit.ui.draw.shapes import HEIGHT, Box, Label, Polygon, Rect, Shape, Sound, Sprite
from duelkit.ui.narration.board import Badge
from duelkit.ui.shell.commands import Command
from duelkit.ui.shell.screens import Snapshot

Ruler = Callable[[str, int, bool], float]
Align = Literal["left", "centre", "right"]
WHITE, SOFT, INK, WARNING = "#ffffff", "#d5d2ee", "#17102b", "#ffab91"
LINE_HEIGHT = 1.28
SMALLEST = 12
T = TypeVar("T")
_KEPT: dict[str, tuple[tuple[object, ...], list[list[Any]], object]] = {}  # the latest of each part
_HOUSE = Theme(None, Look())


@lru_cache(maxsize=512)
def mix(first: str, second: str, share: float) -> str:
    channels = (round(int(first[i : i + 2], 16) * (1 - share) + int(second[i : i + 2], 16) * share) for i in (1, 3, 5))
    return "#" + "".join(f"{channel:02x}" for channel in channels)


def span(value: float, start: float, end: float) -> float:
    """How far `value` is from `start` to `end`, from 0 to 1."""
    return clamp((value - start) / (end - start), 0, 1)


def ease(share: float) -> float:
    return 1 - (1 - share) ** 3


def _longest_fit(measure: Ruler, text: str, size: int, bold: bool, width: float, ending: str = "") -> int:
    low, high = 0, min(len(text), 400)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if measure(text[:middle] + ending, size, bold) <= width else (low, middle - 1)
    return low


@lru_cache(maxsize=2048)
def _fit(measure: Ruler, text: str, size: int, bold: bool, width: float) -> tuple[str, int, float]:
    """Shrink a line by up to a third, and then cut it short."""
    text = CONTROL_CHARACTERS.sub("?", text[:400]).replace("\n", " ")
    smallest = max(min(size, SMALLEST), size * 2 // 3)
    if (full := measure(text, size, bold)) > max(0, width):
        size = max(smallest, int(size * width / full))
    while size > smallest and measure(text, size, bold) > width:
        size -= 1
    if measure(text, size, bold) > width:
        kept = _longest_fit(measure, text, size, bold, width, "…")
        text = text[:kept].rstrip() + "…" if kept else ""
    return text, size, measure(text, size, bold)


@lru_cache(maxsize=1024)
def wrap(measure: Ruler, text: str, size: int, bold: bool, width: float) -> tuple[str, ...]:
    lines = []
    for rest in text[:4000].split("\n"):
        while measure(rest[:400], size, bold) > width:
            fits = max(1, _longest_fit(measure, rest, size, bold, width))
            cut = rest.rfind(" ", 0, fits + 1)
            cut = cut if cut > 0 and rest[:cut].strip() else fits
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return tuple(lines)


class Canvas:
    def __init__(self, snapshot: Snapshot, measure: Ruler) -> None:
        self.snapshot, self.screen, self.measure = snapshot, snapshot.screen, measure
        pack = snapshot.screen.pack
        self.source, self.look = Theme(pack.source, pack.look) if pack else _HOUSE
        self.calm = snapshot.settings.reduced_motion
        self.motion = 0.0 if self.calm else 1.0  # scales the motion that means nothing
        self.clock = snapshot.clock * self.motion
        self.shapes: list[Shape] = []
        self.sounds: list[Sound] = []
        self.targets: list[tuple[Rect, int]] = []  # where each menu item is
        self.controls: list[tuple[Rect, str, Command]] = []  # what else can be touched, with its label
        self.text_field: Rect | None = None  # where a page is to put its own
        self.finger, self.legible = snapshot.device.finger, snapshot.device.legible
        self.bar_top = HEIGHT - max(160, 2 * self.finger + 6)  # the text bar holds two rows of controls
        if snapshot.screen.board and snapshot.screen.board.has_cards:
            self.bar_top = min(self.bar_top, HEIGHT - 216, HEIGHT - 2 * self.finger - 48)  # or a hand
        self.add = self.shapes.append

    def kept(self, draw: Callable[[], T], *inputs: object) -> T:
        """Draws a part of the screen again only if its `inputs` have changed, and otherwise repeats what it drew."""
        key = (self.screen, self.measure, self.snapshot.device, self.snapshot.settings, *inputs)
        name = draw.__qualname__
        lists: tuple[list[Any], ...] = (self.shapes, self.targets, self.controls)
        last = _KEPT.get(name)
        if last and last[0][0] is self.screen and last[0][1:] == key[1:]:
            for shown, part in zip(lists, last[1], strict=True):
                shown += part
            return cast(T, last[2])
        starts, result = [len(shown) for shown in lists], draw()
        _KEPT[name] = key, [shown[start:] for shown, start in zip(lists, starts, strict=True)], result
        return result

    def sound(self, name: str) -> None:
        self.sounds.append(Sound((self.snapshot.shown, name), name))

    def panel(self, rect: Rect, radius: float = 16, lift: float = 0) -> None:
        color = mix(self.look.panel, WHITE, lift)
        self.add(Box(rect, color, radius, mix(color, WHITE, 0.22), 2))

    def sprite(self, art: str, x: float, y: float, size: float, pose: str = "idle", **more: object) -> None:
        self.add(Sprite(self.source, art, x, y, round(size), self.posed(pose, x), **more))  # type: ignore[arg-type]

    def posed(self, pose: str, offset: float = 0) -> str:
        """The current frame of a pose that loops."""
        if pose == "idle":
            return f"idle{(0, 0, 1, 2, 3, 3, 2, 1)[int(self.clock * 6 + offset // 160) % 8] if not self.calm else 0}"
        return f"{pose}{int(self.clock * 3) % 2}" if pose in ("cheer", "talk") else pose

    def text(
        self,
        text: str,
        box: Rect,
        size: int,
        color: str = WHITE,
        bold: bool = True,
        align: Align = "left",
        outline: str = "",
        letters: int | None = None,
        grows: bool = True,
    ) -> float:
        """One line, centred on the box's height. Gives its width."""
        size = max(size, self.legible) if grows else size
        margin = size / 8 + 1 if outline else 0
        text, size, width = _fit(self.measure, text, min(size, int(box.h / 1.15)), bold, int(box.w - 2 * margin))
        if text and letters != 0:
            x = {"left": box.x + margin, "centre": box.centre[0] - width / 2, "right": box.right - width - margin}[
                align
            ]
            self.add(Label(text, x, box.centre[1], size, color, bold, outline, box, letters))
        return width

    def paragraph(
        self,
        text: str,
        box: Rect,
        size: int,
        color: str = SOFT,
        bold: bool = False,
        align: Align = "left",
        letters: int = 10**6,
    ) -> float:
        """Wrapped, and made smaller until it fits. Gives its height."""
        if not text:
            return 0
        size = max(size, self.legible)
        smallest = min(size, max(SMALLEST + 1, size * 3 // 5, self.legible * 3 // 4))
        while (
            len(lines := wrap(self.measure, text, size, bold, box.w)) * size * LINE_HEIGHT > box.h and size > smallest
        ):
            size -= 1
        height = size * LINE_HEIGHT
        room = int(box.h // height)
        for index, line in enumerate(lines[:room]):
            shown = " ".join(lines[index:]) if index == room - 1 else line
            self.text(
                shown,
                box.strip(index * height, height),
                size,
                color,
                bold,
                align,
                "",
                max(0, letters) if letters < len(line) else None,
                grows=False,
            )
            letters -= len(line) + 1
        return min(room, len(lines)) * height

    def bar(self, rect: Rect, share: float, trail: float = 0) -> None:
        """Health. Whatever is above nothing shows at least a sliver."""
        radius = rect.h / 2
        self.add(Box(rect, "#0b0818", radius))
        color = "#55dd88" if share > 0.5 else "#ffc233" if share > 0.2 else "#ff6b5e"
        for part, shade in ((trail if trail > share else 0, "#fff0e8"), (share, color)):
            if part > 0:
                self.add(Box(rect._replace(w=round(max(rect.h, rect.w * min(part, 1)))), shade, radius))
        if share * rect.w > 2 * rect.h and rect.h >= 12:
            self.add(
                Box(
                    Rect(rect.x + radius, rect.y + 3, round(rect.w * min(share, 1) - rect.h), 3),
                    mix(color, WHITE, 0.55),
                    1,
                )
            )

    def badges(self, badges: Iterable[Badge], box: Rect, height: int = 22, centred: bool = False) -> float:
        """In rows, the last of which ends with a count of any that do not fit. Gives the height used."""
        size, left = int(height * (0.74 if self.finger else 0.62)), list(badges)
        top = 0
        while left and top + height <= box.h:
            row: list[tuple[Badge, float]] = []
            is_last = top + 2 * height + 3 > box.h
            while left:
                width = min(box.w - 40, round(self.measure(left[0].text, size, True)) + 16)
                room = box.w - sum(w + 4 for _, w in row) - (34 if is_last and len(left) > 1 else 0)
                if row and width > room:
                    row += [(Badge(f"+{len(left)}"), 30)] if is_last else []
                    break
                row.append((left.pop(0), width))
            x = box.x + (round((box.w - sum(w + 4 for _, w in row) + 4) / 2) if centred else 0)
            for badge, width in row:
                pill = Rect(x, box.y + top, width, height)
                self.add(Box(pill, badge.color, height / 2, mix(badge.color, WHITE, 0.3), 1))
                self.text(badge.text, pill.inset(3, 0), size, align="centre", grows=False)
                x += width + 4
            top += height + 3
        return top

    def arrow(self, x: float, y: float, size: float, color: str, down: bool = False) -> None:
        """A triangle with its tip at `x`, `y`."""
        for reach, tip, shade in ((size + 5, 3.5, INK), (size, 0, color)):
            corners = ((0, tip), (-reach * 0.62, tip - reach - tip / 4), (reach * 0.62, tip - reach - tip / 4))
            self.add(Polygon(tuple((x + a, y + b) if down else (x + b, y + a) for a, b in corners), shade))
