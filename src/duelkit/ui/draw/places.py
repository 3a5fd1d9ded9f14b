"""A town's street, a map, and the answers in a scene."""

import math

from duelkit.support.language import tr
from duelkit.ui.draw import menus
from duelkit.ui.draw.buttons import button, cells, control, touch_page, visible_rows
from duelkit.ui.draw.canvas import INK, SOFT, WARNING, WHITE, Canvas, mix
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Box, Dot, Oval, Polygon, Rect, Spot
from duelkit.ui.shell.screens import Item, Landmark, MapView, Menu

_PAPER, _SEPIA, _TRAVELLED = "#f6eeda", "#5a4126", "#b8322a"
_MOST_SPOTS = 7
_ANSWERS_TOP = 96


def item_bar(canvas: Canvas, menu: Menu) -> None:
    """What the cursor is on, and beside it the buttons."""
    bar, item = menus.bottom_bar(canvas), menu.items[canvas.snapshot.cursor]
    box = Rect(34, bar.y + 12, 560, bar.h - 20)
    width = canvas.text(item.label, box.strip(0, 38)._replace(w=380 if item.note else box.w), 29, canvas.look.accent)
    canvas.text(item.note, Rect(box.x + width + 16, box.y + 2, box.w - width - 16, 36), 21, SOFT)
    words = "\n".join(filter(None, (item.refusal, *item.detail)))
    canvas.paragraph(words, box.strip(42, box.h - 42), 21, WARNING if item.refusal else WHITE)
    buttons = range(menu.cards, len(menu.items))
    across, height = 2 if len(buttons) <= 4 else 3, canvas.finger or 64
    area = Rect(612, bar.centre[1] - height + 1, 660, 2 * height)
    area = area if len(buttons) > across else area._replace(y=bar.centre[1] - height / 2)
    for index, place in zip(buttons, cells(area, across, height), strict=False):
        button(canvas, menu.items[index], index, place if canvas.finger else place.inset(6), centred=True)


def name_sign(canvas: Canvas, item: Item, is_chosen: bool, rect: Rect) -> None:
    look = canvas.look
    canvas.add(
        Box(rect, look.accent if is_chosen else look.panel, 12, INK if is_chosen else mix(look.panel, WHITE, 0.4), 2)
    )
    canvas.text(item.label, rect.inset(8, 0), 21, INK if is_chosen else WHITE, align="centre")


def town(canvas: Canvas, menu: Menu) -> None:
    shown, ground = range(menu.cards), canvas.bar_top - 62
    if menu.cards > _MOST_SPOTS:
        shown, label, turn = touch_page(canvas, menu.cards, _MOST_SPOTS - 1)
        control(canvas, label, turn, Rect(WIDTH - 220, 96, 200, max(56, canvas.finger)))
    width = min(290, (WIDTH - 30) // max(1, len(shown)))
    for column, index in enumerate(shown):
        item, is_chosen = menu.items[index], index == canvas.snapshot.cursor
        x, size = (WIDTH - len(shown) * width) / 2 + (column + 0.5) * width, min(370, width * 1.4)
        size = min(size, 220) if item.art.startswith("icon:") else size
        canvas.targets.append((Rect(x - width / 2, ground - 270, width, 328), index))
        canvas.add(
            Oval(Rect(x - size * 0.3, ground - 12, size * 0.6, 24), canvas.look.accent if is_chosen else INK, 0.35)
        )
        canvas.sprite(item.art, x, ground, size, "idle" if is_chosen else "idle0", flip=False)
        name_sign(canvas, item, is_chosen, Rect(x - width / 2 + 8, ground + 14, width - 16, 40))
        if is_chosen:
            top = ground - size * (0.62 if item.art.startswith("icon:") else 0.78)
            canvas.arrow(x, top + 5 * math.sin(canvas.clock * 5), 22, canvas.look.accent, down=True)
    item_bar(canvas, menu)


def _road(canvas: Canvas, start: Spot, end: Spot, color: str, radius: float, gap: float) -> None:
    length = math.dist(start, end)
    dots = int((length - 2 * gap) // 14)
    for dot in range(dots + 1 if length > 2 * gap else 0):
        share = (length - 14 * dots + 28 * dot) / 2 / length
        x, y = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
        canvas.add(Dot(round(x), round(y), radius, color))


def _roads(canvas: Canvas, atlas: MapView, spots: list[Spot], chosen: int | None, gap: float) -> None:
    marks = atlas.landmarks
    roads = [(mark.state == "here", index, other) for index, mark in enumerate(marks) for other in mark.roads]
    for is_from_here, index, other in sorted(roads):
        mark, onward = marks[index], marks[other]
        is_two_way, is_next = index in onward.roads, is_from_here and other == chosen
        if is_two_way and other < index and not is_from_here:
            continue
        is_behind = atlas.floors and {mark.state, onward.state} <= {"been", "here"}
        is_lost = atlas.floors and not is_behind and (mark.state in ("passed", "been") or onward.state == "passed")
        color = (
            _TRAVELLED
            if is_behind or is_next
            else mix(_SEPIA, _PAPER, 0.55)
            if is_lost or other in mark.closed
            else _SEPIA
        )
        _road(canvas, spots[index], spots[other], color, 4 if is_next else 3, gap)
        if not (atlas.floors or is_two_way) and (length := math.dist(spots[index], spots[other])) > 2 * gap:
            (x, y), (u, v) = spots[other], ((b - a) / length for a, b in zip(spots[index], spots[other], strict=True))
            corners = ((gap - 2, 0), (gap + 18, 10), (gap + 18, -10))
            canvas.add(
                Polygon(tuple((x - u * back - v * aside, y - v * back + u * aside) for back, aside in corners), color)
            )


def _landmark(canvas: Canvas, landmark: Landmark, at: Spot, radius: float, is_open: bool, is_chosen: bool) -> None:
    (x, y), is_faded = at, landmark.state == "passed"
    if is_open:
        swell = 9 + (2 * math.sin(canvas.clock * 5) if is_chosen else -4)
        canvas.add(Dot(x, y, round(radius + swell), canvas.look.accent if is_chosen else WHITE))
    if not is_faded:
        canvas.add(Dot(x, y, radius + 2, _TRAVELLED if landmark.state in ("been", "here") else _SEPIA))
        canvas.add(Dot(x, y, radius - 1, _PAPER))
    alpha = 0.35 if is_faded else 0.6 if landmark.state == "been" and not is_open else 1
    canvas.sprite(landmark.art, x, y + radius * 0.74, radius * 2.55, "idle0", alpha=alpha)


def _spots(atlas: MapView, area: Rect) -> list[Spot]:
    """The stops of a generated map are nudged off their grid, the same way each time."""
    nudge = min(9, 120 / atlas.floors) if atlas.floors else 0
    return [
        (
            round(area.x + area.w * mark.x + nudge * math.sin(mark.y * 47 + index * 2.3)),
            round(area.y + area.h * mark.y + nudge * math.cos(mark.x * 31 + index * 1.7)),
        )
        for index, mark in enumerate(atlas.landmarks)
    ]


def atlas_menu(canvas: Canvas, menu: Menu) -> None:
    atlas, cursor = canvas.screen.map_view, canvas.snapshot.cursor
    assert atlas is not None
    marks, open_stops = atlas.landmarks, {item.stop: index for index, item in enumerate(menu.items[: menu.cards])}
    area = Rect(50, 92, 1180, canvas.bar_top - 104) if atlas.floors else Rect(80, 130, 1120, canvas.bar_top - 205)
    spots, radius = _spots(atlas, area), min(30, round(area.w / atlas.floors * 0.33)) if atlas.floors else 30
    chosen = next((stop for stop, index in open_stops.items() if index == cursor), None)
    _roads(canvas, atlas, spots, chosen, radius + 8)
    for index, (mark, (x, y)) in enumerate(zip(marks, spots, strict=True)):
        is_chosen = open_stops.get(index) == cursor
        _landmark(canvas, mark, (x, y), radius, index in open_stops, is_chosen)
        if not atlas.floors:
            name = Rect(min(WIDTH - 240, max(0, x - 120)), y + radius + 6, 240, 30)
            canvas.text(mark.name, name, 20, canvas.look.accent if is_chosen else WHITE, align="centre", outline=INK)
        if index in open_stops:
            reach = max(radius + 10, canvas.finger / 2)
            canvas.targets.append((Rect(x - reach, y - reach, 2 * reach, 2 * reach), open_stops[index]))
        if is_chosen:
            canvas.arrow(x, y - radius - 10 + 3 * math.sin(canvas.clock * 5), 18, canvas.look.accent, down=True)
        if mark.state == "here" and canvas.screen.figures:
            canvas.sprite(canvas.screen.figures[0].art, x - radius * 0.5, y + radius * 0.3, radius * 3.6)
    item_bar(canvas, menu)
    if canvas.finger and cursor < menu.cards:
        advice = Rect(34, HEIGHT - 36, 560, 32)
        canvas.text(tr("Tap it again to choose"), advice, 20, canvas.look.accent, align="right")


def _answer_rows(canvas: Canvas, menu: Menu) -> tuple[float, float]:
    """The top of the first, and the height of each."""
    return _ANSWERS_TOP + (0 if len(menu.items) > 2 else 20), canvas.finger or 58


def below_answers(canvas: Canvas, menu: Menu) -> float:
    top, height = _answer_rows(canvas, menu)
    return top + height * len(menu.items)


def answers(canvas: Canvas, menu: Menu) -> None:
    """Stacked from the top, over the heads of those who talk."""
    menus.text_bar(canvas)
    top, height = _answer_rows(canvas, menu)
    longest = max(
        canvas.measure(f"{item.label}  {item.note}", max(29 if canvas.finger else 24, canvas.legible), True)
        for item in menu.items
    )
    width = min(1200, max(420, round(longest) + 100))
    area = Rect((WIDTH - width) // 2, _ANSWERS_TOP, width, canvas.bar_top - 110)
    shown, room = range(len(menu.items)), int(area.h // height)
    turning = touch_page(canvas, len(shown), room - 1) if canvas.finger and len(shown) > room else None
    if turning:
        shown = turning[0]
    elif len(shown) > room:
        rows = visible_rows(canvas, menu.rows, room, area.right + 8, area)
        shown = range(rows[0].start, rows[-1].stop)
    for row, index in enumerate(shown):
        place = Rect(area.x, top + row * height, area.w, height)
        button(canvas, menu.items[index], index, place if canvas.finger else place.inset(0, 4))
    if turning:
        control(canvas, turning[1], turning[2], area.strip(top - area.y + len(shown) * height, height))
