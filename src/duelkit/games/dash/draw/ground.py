"""Draws what lies flat: the sky, the land, the road's surface and its pits."""

from typing import NamedTuple

from duelkit.games.dash.draw.road import HORIZON_Y, LANE_WIDTH, NEAREST_ROWS, Road, Strip
from duelkit.games.dash.running.cells import MIDDLE_LANE
from duelkit.ui.draw.canvas import INK, WHITE, mix_colors
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Polygon, Rect

# Where a pit begins and ends, in rows from the row of its section.
PIT_START = -0.1
PIT_END = 2.2

_SKY_OVERSCAN = 50  # how much of the sky's picture is above the screen
_MAX_HORIZON_DROP = 50  # how far below the horizon the sky may show, where the road runs downhill
_OUTLINE_ROWS = (NEAREST_ROWS, 0.5, 1.5, 3, 5, 8, 13, 30, 300)  # where the road's outline has corners
_STRIPED_ROWS = 8  # stripes any further away would be too thin to see
_STRIPE_ROWS = 0.5  # the length of each row's stripe

# In lanes
_ROAD_HALF_WIDTH = 1.5
_KERB_HALF_WIDTH = 1.62
_KERB_STRIPE_HALF_WIDTH = 1.64
_PIT_HALF_WIDTH = 15  # past both sides of the screen
_LANE_LINES = (0.5, 1.5)
_LANE_LINE_HALF_WIDTH = 0.02

_PIT_COLOR = "#120a22"
_PIT_WARNING_COLOR = "#ffd23e"
_PIT_WALL_ROWS = 0.7
_PIT_WARNING_ROWS = 0.1


class _CrossSection(NamedTuple):
    """The middle of the road on the screen at some distance, and the width of a lane there."""

    x: float
    y: float
    lane_width: float


def draw_ground(road: Road) -> None:
    """Draw the sky, the land and the road. Their stripes show the speed, and are left out with reduced motion."""
    zone = road.view.zone
    outline = [_cross_section(road, ahead) for ahead in _OUTLINE_ROWS]
    striped_rows = _striped_rows(road.chase.position)
    _draw_sky_and_land(road, road_top=min(section.y for section in outline))
    if not road.canvas.reduced_motion:
        for row_number in striped_rows:
            _draw_land_stripe(road, row_number)
    kerb_color, _kerb_stripe_color = zone.kerb
    road_color, _road_stripe_color = _road_colors(road, road.chase.next_row)
    _fill_outline(road, outline, _KERB_HALF_WIDTH, kerb_color)
    _fill_outline(road, outline, _ROAD_HALF_WIDTH, road_color)
    _draw_road_stripes(road, striped_rows)


def draw_pit(road: Road, ahead: float) -> None:
    """Draw the pit of a section that is this far ahead: the hole, its far wall, and a warning line at its near edge."""
    near = ahead + PIT_START
    far = ahead + PIT_END
    if far <= NEAREST_ROWS:
        return
    wall_color = mix_colors(road.view.zone.road[1], INK, 0.55)
    road.draw_strips(near, far, [_centred_strip(_PIT_HALF_WIDTH, _PIT_COLOR)])
    road.draw_strips(far - _PIT_WALL_ROWS, far, [_centred_strip(_PIT_HALF_WIDTH, wall_color)])
    road.draw_strips(near - _PIT_WARNING_ROWS, near, [_centred_strip(_KERB_HALF_WIDTH, _PIT_WARNING_COLOR)])


def _cross_section(road: Road, ahead: float) -> _CrossSection:
    """Where the road is on the screen at this distance ahead."""
    x, y = road.project(MIDDLE_LANE, ahead)
    return _CrossSection(x, y, LANE_WIDTH * road.scale_at(ahead))


def _centred_strip(half_width: float, color: str) -> Strip:
    """A strip that reaches so many lanes to each side of the middle of the road."""
    return Strip(MIDDLE_LANE - half_width, MIDDLE_LANE + half_width, color)


def _striped_rows(position: float) -> list[int]:
    """The numbers of the rows whose stripes are in sight."""
    nearby = range(int(position) - 1, int(position) + _STRIPED_ROWS)
    return [number for number in nearby if number + _STRIPE_ROWS - position > NEAREST_ROWS]


def _road_colors(road: Road, row_number: int) -> tuple[str, str]:
    """The base colour and the stripe colour of the road at a row: its tile's, or else the zone's."""
    tile = road.chase.row(row_number).tile
    return tile.road if tile and tile.road else road.view.zone.road


def _draw_sky_and_land(road: Road, road_top: float) -> None:
    """Fill the screen, with the land reaching as high as the road does."""
    canvas = road.canvas
    zone = road.view.zone
    sky_bottom = HORIZON_Y + _MAX_HORIZON_DROP
    skyline = round(min(sky_bottom, road_top))
    canvas.add(Backdrop(canvas.source, zone.sky, Rect(0, -_SKY_OVERSCAN, WIDTH, _SKY_OVERSCAN + sky_bottom)))
    canvas.add(Box(Rect(0, skyline, WIDTH, HEIGHT - skyline), zone.ground[0]))


def _draw_land_stripe(road: Road, row_number: int) -> None:
    """Draw one row's stripe right across the screen."""
    near = row_number - road.chase.position
    _, top = road.project(MIDDLE_LANE, near + _STRIPE_ROWS)
    _, bottom = road.project(MIDDLE_LANE, near)
    road.canvas.add(Box(Rect(0, top, WIDTH, bottom - top), road.view.zone.ground[1]))


def _fill_outline(road: Road, outline: list[_CrossSection], half_width: float, color: str) -> None:
    """Paint the whole length of the road as one polygon, so many lanes to each side of its middle."""
    left_edge = [(x - half_width * lane_width, y) for x, y, lane_width in outline]
    right_edge = [(x + half_width * lane_width, y) for x, y, lane_width in reversed(outline)]
    road.canvas.add(Polygon((*left_edge, *right_edge), color, smooth=False))


def _draw_road_stripes(road: Road, row_numbers: list[int]) -> None:
    """Draw these rows' stripes on the kerb and the road, and the dashed lines between the lanes."""
    zone = road.view.zone
    line_color = mix_colors(zone.road[0], WHITE, 0.6)
    lines = [Strip(lane - _LANE_LINE_HALF_WIDTH, lane + _LANE_LINE_HALF_WIDTH, line_color) for lane in _LANE_LINES]
    _kerb_color, kerb_stripe_color = zone.kerb
    kerb_stripe = _centred_strip(_KERB_STRIPE_HALF_WIDTH, kerb_stripe_color)
    for number in row_numbers:
        road_stripe = _centred_strip(_ROAD_HALF_WIDTH, _road_colors(road, number)[1])
        strips = lines if road.canvas.reduced_motion else [kerb_stripe, road_stripe, *lines]
        near = number - road.chase.position
        road.draw_strips(near, near + _STRIPE_ROWS, strips)
