"""The `map` menu: landmarks joined by roads. Each picture item of the menu is a landmark that the party can go to.

A map is either laid out by its designer, with named places, or generated as floors that are crossed from left to right.
"""

import math
from typing import NamedTuple

from duelkit.support.language import tr
from duelkit.ui.draw.canvas import INK, PAPER, STILL_POSE, WHITE, Canvas, interpolate, mix_colors
from duelkit.ui.draw.menus.common import draw_item_bar
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Dot, Polygon, Position, Rect
from duelkit.ui.draw.widgets import draw_arrow
from duelkit.ui.shell.screens import Landmark, MapView, Menu

_LINE_COLOR = "#5a4126"
_ROUTE_COLOR = "#b8322a"  # where the party has been, and where it is about to go
_FADED_LINE_COLOR = mix_colors(_LINE_COLOR, PAPER, 0.55)
_VISITED_STATES = ("been", "here")
_MAX_LANDMARK_RADIUS = 30
_DOT_SPACING = 14


class _MapLayout(NamedTuple):
    """Where a map's landmarks are on the screen, and how large they are."""

    positions: list[Position]  # by landmark index
    radius: float


class _Road(NamedTuple):
    """A road from one landmark to another, by their indexes. Those from the party's position sort last."""

    starts_here: bool
    start: int
    end: int


def draw_map(canvas: Canvas, menu: Menu) -> None:
    """Draw the screen's map, and the bar that describes the selected destination."""
    map_view = canvas.screen.map_view
    assert map_view is not None
    layout = _lay_out(canvas, map_view)
    item_indexes = {
        item.landmark_index: index for index, item in enumerate(menu.items[: menu.card_count])
    }  # by landmark index
    destination = next((stop for stop, index in item_indexes.items() if index == canvas.cursor), None)

    _draw_roads(canvas, map_view, layout, destination)
    for index, landmark in enumerate(map_view.landmarks):
        _draw_landmark(
            canvas,
            landmark,
            layout.positions[index],
            layout.radius,
            item_index=item_indexes.get(index),
            show_name=not map_view.floor_count,
        )
    draw_item_bar(canvas, menu)
    if canvas.is_touch and canvas.cursor < menu.card_count:
        hint_box = Rect(34, HEIGHT - 36, 560, 32)
        canvas.draw_text(tr("Tap it again to choose"), hint_box, 20, canvas.look.accent, align="right")


def _lay_out(canvas: Canvas, map_view: MapView) -> _MapLayout:
    """Place the landmarks. Those of a generated map are nudged off their grid, the same way each time."""
    if map_view.floor_count:
        area = Rect(50, 92, 1180, canvas.bar_top - 104)
        radius = min(_MAX_LANDMARK_RADIUS, round(area.w / map_view.floor_count * 0.33))
        nudge = min(9, 120 / map_view.floor_count)
    else:
        area = Rect(80, 130, 1120, canvas.bar_top - 205)
        radius = _MAX_LANDMARK_RADIUS
        nudge = 0
    positions: list[Position] = []
    for index, landmark in enumerate(map_view.landmarks):
        x = area.x + area.w * landmark.x + nudge * math.sin(landmark.y * 47 + index * 2.3)
        y = area.y + area.h * landmark.y + nudge * math.cos(landmark.x * 31 + index * 1.7)
        positions.append((round(x), round(y)))
    return _MapLayout(positions, radius)


def _roads_in_drawing_order(map_view: MapView) -> list[_Road]:
    """List every road, with those that the party can take last, so that they are drawn on top."""
    roads = []
    for start, landmark in enumerate(map_view.landmarks):
        for end in landmark.roads:
            roads.append(_Road(starts_here=landmark.state == "here", start=start, end=end))
    return sorted(roads)


def _road_color(map_view: MapView, road: _Road) -> str:
    """Return a road's colour, which says whether it was taken, can still be taken, or cannot."""
    start = map_view.landmarks[road.start]
    end = map_view.landmarks[road.end]
    if map_view.floor_count:  # there is no way back on such a map
        if start.state in _VISITED_STATES and end.state in _VISITED_STATES:
            return _ROUTE_COLOR
        if start.state in ("passed", "been") or end.state == "passed":
            return _FADED_LINE_COLOR
    return _FADED_LINE_COLOR if road.end in start.closed_roads else _LINE_COLOR


def _draw_roads(canvas: Canvas, map_view: MapView, layout: _MapLayout, destination: int | None) -> None:
    """Draw every road as a dotted line. The one to the selected destination stands out."""
    clearance = layout.radius + 8
    for road in _roads_in_drawing_order(map_view):
        is_two_way = road.start in map_view.landmarks[road.end].roads
        if is_two_way and road.end < road.start and not road.starts_here:
            continue  # it is drawn from its other end
        start = layout.positions[road.start]
        end = layout.positions[road.end]
        if math.dist(start, end) <= 2 * clearance:
            continue  # the landmarks leave no room for it
        is_selected = road.starts_here and road.end == destination
        color = _ROUTE_COLOR if is_selected else _road_color(map_view, road)
        _draw_dotted_line(canvas, start, end, color, dot_radius=4 if is_selected else 3, clearance=clearance)
        if not is_two_way and not map_view.floor_count:
            _draw_arrowhead(canvas, start, end, color, clearance=clearance)


def _draw_dotted_line(
    canvas: Canvas, start: Position, end: Position, color: str, dot_radius: float, clearance: float
) -> None:
    """Draw evenly spaced dots, centred between two points and no nearer to either than `clearance`."""
    start_x, start_y = start
    end_x, end_y = end
    length = math.dist(start, end)
    gaps = int((length - 2 * clearance) // _DOT_SPACING)
    first_distance = (length - _DOT_SPACING * gaps) / 2
    for dot in range(gaps + 1):
        share = (first_distance + _DOT_SPACING * dot) / length
        x = round(interpolate(start_x, end_x, share))
        y = round(interpolate(start_y, end_y, share))
        canvas.add(Dot(x, y, dot_radius, color))


def _draw_arrowhead(canvas: Canvas, start: Position, end: Position, color: str, clearance: float) -> None:
    """Draw the head of a one-way road, about `clearance` short of its end."""
    start_x, start_y = start
    end_x, end_y = end
    length = math.dist(start, end)
    unit_x = (end_x - start_x) / length
    unit_y = (end_y - start_y) / length

    def corner(back: float, aside: float) -> Position:
        return end_x - unit_x * back - unit_y * aside, end_y - unit_y * back + unit_x * aside

    tip = corner(back=clearance - 2, aside=0)
    right_barb = corner(back=clearance + 18, aside=10)
    left_barb = corner(back=clearance + 18, aside=-10)
    canvas.add(Polygon((tip, right_barb, left_barb), color))


def _draw_landmark(
    canvas: Canvas, landmark: Landmark, position: Position, radius: float, *, item_index: int | None, show_name: bool
) -> None:
    """Draw a landmark, and the party's leader if it is there. `item_index` is the menu item that goes there, if any."""
    x, y = position
    accent = canvas.look.accent
    is_selected = item_index == canvas.cursor
    _draw_marker(canvas, landmark, position, radius, is_reachable=item_index is not None, is_selected=is_selected)
    if show_name:
        left = min(WIDTH - 240, max(0, x - 120))
        name_box = Rect(left, y + radius + 6, 240, 30)
        canvas.draw_text(landmark.name, name_box, 20, accent if is_selected else WHITE, align="centre", outline=INK)
    if item_index is not None:
        reach = max(radius + 10, canvas.min_control_size / 2)
        canvas.add_target(Rect(x - reach, y - reach, 2 * reach, 2 * reach), item_index)
    if is_selected:
        draw_arrow(canvas, x, y - radius - 10 + canvas.oscillate(amplitude=3, speed=5), 18, accent, down=True)
    if landmark.state == "here" and canvas.screen.figures:
        leader = canvas.screen.figures[0]
        canvas.draw_sprite(leader.art, x - radius * 0.5, y + radius * 0.3, radius * 3.6)


def _draw_marker(
    canvas: Canvas, landmark: Landmark, position: Position, radius: float, *, is_reachable: bool, is_selected: bool
) -> None:
    """Draw a landmark's icon on a disc, with a halo if the party can go there. One that was passed by is faded."""
    x, y = position
    if is_selected:
        halo_width = 9 + canvas.oscillate(amplitude=2, speed=5)
        canvas.add(Dot(x, y, round(radius + halo_width), canvas.look.accent))
    elif is_reachable:
        canvas.add(Dot(x, y, radius + 5, WHITE))

    if landmark.state == "passed":
        alpha = 0.35
    else:
        canvas.add(Dot(x, y, radius + 2, _ROUTE_COLOR if landmark.state in _VISITED_STATES else _LINE_COLOR))
        canvas.add(Dot(x, y, radius - 1, PAPER))
        alpha = 0.6 if landmark.state == "been" and not is_reachable else 1
    canvas.draw_sprite(landmark.art, x, y + radius * 0.74, radius * 2.55, STILL_POSE, alpha=alpha)
