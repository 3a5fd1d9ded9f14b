"""The perspective of the road, with its bends and hills.

A point on the road is given by a `lane`, which may be fractional or lie beyond the kerb, and by how many rows `ahead`
of the runner it is.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from duelkit.games.dash.draw.view import ChaseView
from duelkit.games.dash.running.cells import MIDDLE_LANE
from duelkit.games.dash.running.chase import Chase
from duelkit.packs.assets.pictures import find_picture
from duelkit.ui.draw.canvas import INK, Canvas
from duelkit.ui.draw.shapes import WIDTH, Oval, Polygon, Position, Rect, Sprite

HORIZON_Y = 250
LANE_WIDTH = 290
NEAREST_ROWS = -0.4  # anything further behind the runner is off the screen
FARTHEST_ROWS = 14  # nothing is drawn on the road beyond this
STILL_POSE = "idle0"

_RUNNER_FEET_Y = 640
_FOCAL_ROWS = 2.3  # how far the camera is behind the runner
_DASH_FOCAL_CHANGE = 0.6  # a wider lens while dashing
_CAMERA_FOLLOW = 0.45  # the share of a lane change that the camera makes too
_BEND_PIXELS = 13  # for each row squared
_HILL_PIXELS = 1.5  # for each row squared
_SHADOW_ALPHA = 0.3
# A picture for every distance would cost too much, so props are drawn at one of these sizes and then stretched.
_RASTER_SIZES = (96, 192, 384, 640)
_MIN_RASTER_SHARE = 0.8  # of the size on screen


class Strip(NamedTuple):
    """A band of colour that runs along the road, between two lane positions."""

    left: float
    right: float
    color: str


class _Offset(NamedTuple):
    """How far bends have moved a row sideways and hills have moved it up, and how much each changes in a row."""

    across: float
    up: float
    across_per_row: float
    up_per_row: float


class Road:
    """The camera for one frame of a chase. It also carries the canvas, the chase and its view to whatever draws."""

    def __init__(self, canvas: Canvas, chase: Chase, view: ChaseView) -> None:
        self.canvas = canvas
        self.chase = chase
        self.view = view
        self._focal_rows = _FOCAL_ROWS - _DASH_FOCAL_CHANGE * view.boost * canvas.motion_scale
        self._camera_lane = MIDDLE_LANE + (view.lane - MIDDLE_LANE) * _CAMERA_FOLLOW
        self._offsets = [_Offset(0.0, 0.0, 0.0, 0.0)]  # by whole rows ahead
        if canvas.motion_scale:  # with reduced motion, the road stays straight and level
            self._add_curves()

    def _add_curves(self) -> None:
        """Work out the offset of each row in sight. Bends add up to a direction, and directions add up to an offset."""
        current_row, progress = divmod(self.chase.position, 1)
        rows = [self.chase.row(int(current_row) + ahead) for ahead in range(FARTHEST_ROWS + 1)]
        for near, far in pairwise(rows):
            # Blending each row with the next keeps the picture from jerking as a row is crossed.
            bend = near.bend + (far.bend - near.bend) * progress
            hill = near.hill + (far.hill - near.hill) * progress
            last = self._offsets[-1]
            across_per_row = last.across_per_row + _BEND_PIXELS * bend
            up_per_row = last.up_per_row + _HILL_PIXELS * hill
            self._offsets.append(
                _Offset(last.across + across_per_row, last.up + up_per_row, across_per_row, up_per_row)
            )

    def rows_ahead(self, row_number: int) -> float:
        """How far the runner is from crossing a row; negative once it has."""
        return row_number + 1 - self.chase.position

    def scale_at(self, ahead: float) -> float:
        """How large things look at this distance, where 1 is their size beside the runner."""
        return self._focal_rows / (self._focal_rows + max(ahead, NEAREST_ROWS))

    def project(self, lane: float, ahead: float) -> Position:
        """Where a point of the road is on the screen."""
        # Start from the offset of the next whole row, or the last one known, and go straight on or back from there.
        whole_rows = min(len(self._offsets) - 1, max(0, int(ahead) + 1))
        offset = self._offsets[whole_rows]
        rows_beyond = max(0, ahead) - whole_rows
        across = (lane - self._camera_lane) * LANE_WIDTH + offset.across + offset.across_per_row * rows_beyond
        below_horizon = _RUNNER_FEET_Y - HORIZON_Y - offset.up - offset.up_per_row * rows_beyond
        scale = self.scale_at(ahead)
        return WIDTH / 2 + across * scale, HORIZON_Y + below_horizon * scale

    def running_art(self, art: str) -> str:
        """The picture that is made for the chase, if the pack has one for this art, and otherwise the art itself."""
        chase_art = f"run/{art}"
        return chase_art if find_picture(self.canvas.source, chase_art) else art

    def draw_strips(self, near: float, far: float, strips: Iterable[Strip]) -> None:
        """Paint strips on the ground, between two distances ahead."""
        near_x, near_y = self.project(0, near)
        far_x, far_y = self.project(0, far)
        near_width = LANE_WIDTH * self.scale_at(near)
        far_width = LANE_WIDTH * self.scale_at(far)
        for left, right, color in strips:
            corners = (
                (near_x + left * near_width, near_y),
                (near_x + right * near_width, near_y),
                (far_x + right * far_width, far_y),
                (far_x + left * far_width, far_y),
            )
            self.canvas.add(Polygon(corners, color, smooth=False))

    def draw_spot(
        self, lane: float, ahead: float, *, width: float, depth: float, color: str = INK, alpha: float = _SHADOW_ALPHA
    ) -> None:
        """Paint an oval on the ground. By default it is a shadow."""
        x, y = self.project(lane, ahead)
        scale = self.scale_at(ahead)
        box = Rect(x - width / 2 * scale, y - depth / 2 * scale, width * scale, depth * scale)
        self.canvas.add(Oval(box, color, alpha))

    def draw_prop(
        self, art: str, lane: float, ahead: float, *, size: float, lift: float = 0, pose: str = STILL_POSE
    ) -> None:
        """Stand a picture on the road, or `lift` pixels above it, unless it would be off the side of the screen."""
        x, y = self.project(lane, ahead)
        scale = self.scale_at(ahead)
        size_on_screen = size * scale
        overhang = size_on_screen / 3
        if not -overhang < x < WIDTH + overhang:
            return
        raster_size = _raster_size_for(size_on_screen)
        zoom = size_on_screen / raster_size
        self.canvas.add(
            Sprite(self.canvas.source, art, x, y - lift * scale, raster_size, pose, zoom=zoom, optional=True)
        )


def _raster_size_for(size_on_screen: float) -> int:
    """The smallest of the raster sizes that needs little stretching, or else the largest."""
    for raster_size in _RASTER_SIZES:
        if raster_size >= size_on_screen * _MIN_RASTER_SHARE:
            return raster_size
    return _RASTER_SIZES[-1]
