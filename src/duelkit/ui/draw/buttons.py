"""Buttons, and which of a long menu's are in view."""

import math
from collections.abc import Iterator

from duelkit.support.language import tr
from duelkit.ui.draw.canvas import INK, SOFT, WHITE, Canvas, mix
from duelkit.ui.draw.shapes import Box, Rect
from duelkit.ui.shell.commands import Command, Point
from duelkit.ui.shell.screens import Item, Menu


def _window(count: int, at: int, room: int) -> range:
    """The rows to show. They turn by pages, so that an item never moves away from under the mouse."""
    first = max(0, min(at // room * room, count - room))
    return range(first, min(count, first + room))


def visible_rows(canvas: Canvas, rows: list[range], room: int, x: float, area: Rect) -> list[range]:
    at = next((index for index, row in enumerate(rows) if canvas.snapshot.cursor in row), len(rows) - 1)
    shown = _window(len(rows), at, room)
    if len(shown) < len(rows):
        scroll_bar(canvas, Rect(x, area.y, 6, area.h), shown.start / len(rows), len(shown) / len(rows))
    return [rows[index] for index in shown]


def scroll_bar(canvas: Canvas, track: Rect, start: float, share: float) -> None:
    canvas.add(Box(track, INK, 3))
    height = max(16, round(track.h * share))
    canvas.add(Box(track.strip(min(track.h - height, round(track.h * start)), height), canvas.look.accent, 3))


def button(canvas: Canvas, item: Item, index: int, rect: Rect, centred: bool = False) -> None:
    chosen, look = index == canvas.snapshot.cursor, canvas.look
    color = item.color or (mix(look.button, look.panel, 0.45) if item.value is None else look.button)
    color = mix(color, look.panel, 0.7) if item.refusal else mix(color, WHITE, 0.1) if chosen else color
    canvas.targets.append((rect, index))
    rect = rect.inset(5, 6) if canvas.finger else rect
    canvas.add(Box(rect._replace(y=rect.y + 3), mix(look.panel, "#000000", 0.55), 11))
    canvas.add(Box(rect, color, 11, look.accent if chosen else "", 3 if chosen else 0))
    if chosen and not canvas.finger:
        canvas.arrow(rect.x + 25 + 2 * math.sin(canvas.clock * 7), rect.centre[1], 13, look.accent)
    elif index < 9 and not (centred or canvas.finger):
        canvas.text(str(index + 1), Rect(rect.x + 8, rect.y, 20, rect.h), 15, mix(color, WHITE, 0.55), align="centre")
    indent, large = (14, 5) if canvas.finger else (34, 0)
    inner, ink = (
        Rect(rect.x + indent, rect.y, rect.w - indent - 12, rect.h),
        mix(SOFT, color, 0.35) if item.refusal else WHITE,
    )
    note = f"< {item.note} >" if item.adjustable and chosen else item.note
    if note and rect.w < (330 if canvas.finger else 250):  # too narrow for one line
        canvas.text(item.label, inner.strip(1, rect.h * 0.56), 19 + 2 * large, ink)
        canvas.text(note, inner.strip(rect.h * 0.54, rect.h * 0.4), 14, ink, bold=False)
        return
    taken = canvas.text(note, Rect(inner.x + inner.w * 0.4, inner.y, inner.w * 0.6, inner.h), 18, ink, align="right")
    box = rect.inset(indent, 0) if centred else inner._replace(w=inner.w - taken - (8 if note else 0))
    canvas.text(item.label, box, 24 + large if rect.h > 46 else 22, ink, align="centre" if centred else "left")


def control(canvas: Canvas, label: str, command: Command, rect: Rect, color: str = "") -> None:
    """A button that is no item of a menu."""
    canvas.controls.append((rect, label, command))
    face = rect.inset(4, 5)
    canvas.add(Box(face, color or canvas.look.panel, 14, mix(canvas.look.panel, WHITE, 0.5), 2))
    canvas.text(label, face.inset(8, 0), 26, align="centre")


def cells(area: Rect, across: int, height: float) -> Iterator[Rect]:
    """Side by side with no gaps, so that every touch lands on one."""
    for row in range(int(area.h // height)):
        for column in range(across):
            yield Rect(area.x + column * (area.w // across), area.y + row * height, area.w // across, height)


def touch_page(canvas: Canvas, count: int, room: int) -> tuple[range, str, Command]:
    """The items on the cursor's page, and the label and command of the control that turns it."""
    first = min(canvas.snapshot.cursor, count - 1) // room * room
    turn = Point(first + room if first + room < count else 0)
    return (
        range(first, min(count, first + room)),
        tr("More ({page}/{pages})", page=first // room + 1, pages=math.ceil(count / room)),
        turn,
    )


def touch_grid(canvas: Canvas, menu: Menu, area: Rect, across: int, centred: bool = False) -> None:
    """The whole menu at a finger's size. If it does not fit, the last place turns the page."""
    places, shown = list(cells(area, across, canvas.finger)), range(len(menu.items))
    if len(shown) > len(places):
        shown, label, turn = touch_page(canvas, len(shown), len(places) - 1)
        control(canvas, label, turn, places[-1])
    for index, place in zip(shown, places, strict=False):
        button(canvas, menu.items[index], index, place, centred)
