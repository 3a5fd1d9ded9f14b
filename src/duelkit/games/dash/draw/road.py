"""The road in perspective, with its bends and hills."""

from dataclasses import dataclass
from itertools import pairwise

from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.running.chase import Chase
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, mix
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Polygon, Rect, Spot, Sprite

HORIZON, FEET, LANE_WIDTH = 250, 640, 290
FAR, NEAR, VANISHING = 14, -0.4, 300  # rows from the runner
BANDED_ROWS = 8
PIT = (-0.1, 2.2)  # from its row
_BEND, _RISE = 13, 1.5  # pixels, for each row squared
_HIGHEST_HILL = 50
_RASTERS = (96, 192, 384, 640)
_EDGE_ROWS = (NEAR, 0.5, 1.5, 3, 5, 8, 13, 30, VANISHING)


@dataclass
class Framing:
    """What is only for the eye."""

    zone: Zone
    quarry: str
    tips: bool
    countdown: float
    lane: float
    egg: str = ""
    boost: float = 0
    gap: float = 0  # as it is shown, so that a hit sends the quarry away and does not make it jump
    since_end: float = 0  # seconds since a crash or the catch


class Road:
    def __init__(self, canvas: Canvas, chase: Chase, view: Framing) -> None:
        self.canvas, self.chase, self.view = canvas, chase, view
        self.focus = 2.3 - 0.6 * view.boost * canvas.motion  # a wider lens while dashing
        self.camera = 1 + (view.lane - 1) * 0.45
        self._drifts = [(0.0, 0.0, 0.0, 0.0)]  # for each row ahead: across and up, and how fast each is changing
        whole, part = divmod(chase.position, 1)
        rows = [chase.row(int(whole) + ahead) for ahead in range(FAR + 1)]
        for near, far in pairwise(rows if canvas.motion else ()):
            x, y, dx, dy = self._drifts[-1]
            dx, dy = (
                dx + _BEND * (near.bend + (far.bend - near.bend) * part),
                dy + _RISE * (near.hill + (far.hill - near.hill) * part),
            )
            self._drifts.append((x + dx, y + dy, dx, dy))

    def scale(self, ahead: float) -> float:
        return self.focus / (self.focus + max(ahead, NEAR))

    def at(self, lane: float, ahead: float) -> Spot:
        scale, row = self.scale(ahead), min(len(self._drifts) - 1, max(0, int(ahead) + 1))
        x, y, dx, dy = self._drifts[row]
        beyond = max(0, ahead) - row
        across = (lane - self.camera) * LANE_WIDTH + x + dx * beyond
        return WIDTH / 2 + across * scale, HORIZON + (FEET - HORIZON - y - dy * beyond) * scale

    def patches(self, near: float, far: float, strips: list[tuple[float, float, str]]) -> None:
        """Pieces of ground side by side, each between two lane positions."""
        (x0, y0), (x1, y1) = self.at(0, near), self.at(0, far)
        w0, w1 = LANE_WIDTH * self.scale(near), LANE_WIDTH * self.scale(far)
        for left, right, color in strips:
            corners = ((x0 + left * w0, y0), (x0 + right * w0, y0), (x1 + right * w1, y1), (x1 + left * w1, y1))
            self.canvas.add(Polygon(corners, color, False))

    def prop(self, art: str, lane: float, ahead: float, size: float, lift: float = 0, pose: str = "idle0") -> None:
        """Drawn at one of a few sizes and stretched, since a picture for every distance would cost too much."""
        (x, y), scale = self.at(lane, ahead), self.scale(ahead)
        if -size * scale / 3 < x < WIDTH + size * scale / 3:
            raster = next((step for step in _RASTERS if step >= size * scale * 0.8), _RASTERS[-1])
            self.canvas.add(
                Sprite(
                    self.canvas.source,
                    art,
                    x,
                    y - lift * scale,
                    raster,
                    pose,
                    zoom=size * scale / raster,
                    optional=True,
                )
            )

    def _colors(self, number: int) -> tuple[str, str]:
        tile = self.chase.row(number).tile
        return tile.road if tile and tile.road else self.view.zone.road

    def ground(self) -> None:
        canvas, zone, position = self.canvas, self.view.zone, self.chase.position
        edges = [(*self.at(1, ahead), LANE_WIDTH * self.scale(ahead)) for ahead in _EDGE_ROWS]
        skyline = min(HORIZON + _HIGHEST_HILL, *(y for _, y, _ in edges))
        canvas.add(Backdrop(canvas.source, zone.sky, Rect(0, -50, WIDTH, HORIZON + 50 + _HIGHEST_HILL)))
        canvas.add(Box(Rect(0, round(skyline), WIDTH, HEIGHT - round(skyline)), zone.ground[0]))
        bands = [
            (n, n - position)
            for n in range(int(position) - 1, int(position) + BANDED_ROWS)
            if n + 0.5 - position > NEAR
        ]
        for _, near in () if canvas.calm else bands:
            top = self.at(1, near + 0.5)[1]
            canvas.add(Box(Rect(0, top, WIDTH, self.at(1, near)[1] - top), zone.ground[1]))
        for reach, color in ((1.62, zone.kerb[0]), (1.5, self._colors(self.chase.next_row)[0])):
            outline = [(x - reach * w, y) for x, y, w in edges] + [(x + reach * w, y) for x, y, w in reversed(edges)]
            canvas.add(Polygon(tuple(outline), color, False))
        lines = [(lane - 0.02, lane + 0.02, mix(zone.road[0], WHITE, 0.6)) for lane in (0.5, 1.5)]
        for number, near in bands:
            stripe = [(-0.64, 2.64, zone.kerb[1]), (-0.5, 2.5, self._colors(number)[1])]
            self.patches(near, near + 0.5, lines if canvas.calm else stripe + lines)

    def pit(self, ahead: float) -> None:
        near, far = ahead + PIT[0], ahead + PIT[1]
        if far > NEAR:
            self.patches(near, far, [(-14, 16, "#120a22")])
            self.patches(far - 0.7, far, [(-14, 16, mix(self.view.zone.road[1], INK, 0.55))])
            self.patches(near - 0.1, near, [(-0.62, 2.62, "#ffd23e")])
