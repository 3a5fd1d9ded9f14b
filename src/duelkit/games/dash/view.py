"""The chase in perspective, from behind the runner."""

import math
from dataclasses import dataclass

from duelkit.games.dash import hud
from duelkit.games.dash.chase import Chase
from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.solver import HAZARDS, JUMP, RED, RING_VALUES, SLIDE
from duelkit.packs.pictures import picture_file
from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, mix, span
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Backdrop, Box, Dot, Oval, Polygon, Rect, Sound, Spot, Sprite

HORIZON, FEET, LANE_WIDTH = 250, 640, 290
FAR, NEAR = 14, -0.4  # rows from the runner
BANDED_ROWS, SCENERY_ROWS = 9, 10
PIT_ROWS = 1.3  # to each side of its row
_PROPS = {"^": ("run/spikes", 340), "=": ("run/barrier", 380), "#": ("run/boulder", 370)}
_RASTERS = (96, 192, 384, 640)
_SOUNDS = {"ring": "ring", "red_ring": "level", "hit": "hit", "shield": "chime", "smash": "thud", "section": "rise"}
_SOUNDS |= {"checkpoint": "pickup", "crash": "faint", JUMP: "jump", SLIDE: "swing", "dash": "spark", "lead": "pick"}
_SOUNDS |= {"form": "level"}


@dataclass
class Framing:
    """What is only for the eye."""

    zone: Zone
    quarry: str
    tips: bool
    countdown: float
    lane: float
    boost: float = 0
    since_crash: float = 0


class _Scene:
    def __init__(self, canvas: Canvas, chase: Chase, view: Framing) -> None:
        self.canvas, self.chase, self.view = canvas, chase, view
        self.focus = 2.3 - 0.6 * view.boost * canvas.motion  # a wider lens while dashing
        self.camera = 1 + (view.lane - 1) * 0.45

    def scale(self, ahead: float) -> float:
        return self.focus / (self.focus + max(ahead, NEAR))

    def at(self, lane: float, ahead: float) -> Spot:
        scale = self.scale(ahead)
        return WIDTH / 2 + (lane - self.camera) * LANE_WIDTH * scale, HORIZON + (FEET - HORIZON) * scale

    def patch(self, left: float, right: float, near: float, far: float, color: str) -> None:
        self.patches(near, far, [(left, right, color)])

    def patches(self, near: float, far: float, strips: list[tuple[float, float, str]]) -> None:
        """Pieces of ground side by side, each between two lane positions."""
        (x0, y0), (x1, y1) = self.at(0, near), self.at(0, far)
        w0, w1 = LANE_WIDTH * self.scale(near), LANE_WIDTH * self.scale(far)
        for left, right, color in strips:
            corners = ((x0 + left * w0, y0), (x0 + right * w0, y0), (x1 + right * w1, y1), (x1 + left * w1, y1))
            self.canvas.add(Polygon(corners, color, False))

    def prop(self, art: str, lane: float, ahead: float, size: float, lift: float = 0) -> None:
        """Drawn at one of a few sizes and stretched, since a picture for every distance would cost too much."""
        (x, y), size = self.at(lane, ahead), size * self.scale(ahead)
        if -size / 3 < x < WIDTH + size / 3:
            raster = next((step for step in _RASTERS if step >= size * 0.8), _RASTERS[-1])
            y -= lift * self.scale(ahead)
            self.canvas.add(Sprite(self.canvas.source, art, x, y, raster, "idle0", zoom=size / raster, optional=True))

    def ground(self) -> None:
        canvas, zone, position = self.canvas, self.view.zone, self.chase.position
        canvas.add(Backdrop(canvas.source, zone.sky, Rect(0, -50, WIDTH, HORIZON + 50)))
        canvas.add(Box(Rect(0, HORIZON, WIDTH, HEIGHT - HORIZON), zone.ground[0]))

        def road(shade: int) -> list[tuple[float, float, str]]:
            return [(-0.5, 2.5, zone.road[shade]), (-0.62, -0.5, zone.kerb[shade]), (2.5, 2.62, zone.kerb[shade])]

        bands = [(n - position, n + 0.5 - position) for n in range(int(position) - 1, int(position) + BANDED_ROWS)]
        bands = [(near, far) for near, far in bands if far > NEAR]
        for near, far in () if canvas.calm else bands:
            top = self.at(1, far)[1]
            canvas.add(Box(Rect(0, top, WIDTH, self.at(1, near)[1] - top), zone.ground[1]))
        self.patches(NEAR, 400, road(0))
        lines = [(lane - 0.02, lane + 0.02, mix(zone.road[0], WHITE, 0.6)) for lane in (0.5, 1.5)]
        for near, far in bands:
            self.patches(near, far, lines if canvas.calm else road(1) + lines)

    def pit(self, ahead: float) -> None:
        near, far = ahead - PIT_ROWS, ahead + PIT_ROWS
        if far > NEAR:
            self.patch(-14, 16, near, far, "#120a22")
            self.patch(-14, 16, far - 0.7, far, mix(self.view.zone.road[1], INK, 0.55))
            self.patch(-0.62, 2.62, near - 0.1, near, "#ffd23e")

    def row(self, number: int, ahead: float) -> None:
        chase, zone, row = self.chase, self.view.zone, self.chase.row(number)
        if 0.9 < ahead < SCENERY_ROWS and not any(chase.row(number + near).section for near in (-1, 0, 1)):
            side, art = number % 2 * 2 - 1, zone.scenery[(number // 2 + number % 2) % len(zone.scenery)]
            growth = min(1, (SCENERY_ROWS - ahead) / 2)  # it rises over the horizon, which costs less than fading in
            self.prop(art, 1 + side * (2.5 + number * 7 % 3 * 0.45), ahead, 40 + 740 * growth)
        if (
            row.section and (art := chase.catalogue.sections[row.section].art) and ahead > 0.55
        ):  # any nearer, it would fill the screen
            self.prop(art, 1, ahead, 1350)
        for lane in (-0.8, 2.8) if row.checkpoint else ():
            self.prop("run/checkpoint", lane, ahead, 480)
        for lane, cell in enumerate(row.cells):
            if cell in HAZARDS and ahead > (0 if lane == chase.lane else -0.15):
                self.prop(_PROPS[cell][0], lane, ahead, _PROPS[cell][1])
            elif (cell in RING_VALUES or cell == RED) and (ahead > 0 or abs(lane - chase.lane) > chase.stats["magnet"]):
                value = RING_VALUES.get(cell, 0)
                lift, size = 40 + 10 * math.sin(self.canvas.clock * 6 + number), 150 if value == 1 else 240
                self.prop("run/red_ring" if cell == RED else "run/ring", lane, ahead, size, lift)
                if value > 1 and 0 < ahead < 7:
                    (x, y), scale = self.at(lane, ahead), self.scale(ahead)
                    box = Rect(x - 60, y - (lift + 90) * scale - 40, 120, 80)
                    self.canvas.text(str(value), box, 8 * round(7 * scale), align="centre", outline=INK)

    def quarry(self) -> float:
        """How far ahead the enemy is: it is reeled in as the track runs out."""
        return 9 - 7 * span(self.chase.position, 0, len(self.chase.rows))

    def runner(self) -> None:
        canvas, chase, view = self.canvas, self.chase, self.view
        (x, y), pose, size = self.at(view.lane, 0), f"run{int(chase.position * 7) % 6}", 290
        arc = math.sin(math.pi * span(chase.position - chase.move_began, 0, chase.running.move_rows))
        lift = 170 * arc**0.6 if chase.move == JUMP else 0
        pose = {JUMP: "leap", SLIDE: "slide"}.get(chase.move or "", pose)
        for number in range(chase.next_row - 2, chase.next_row + 2):
            section = chase.catalogue.sections.get(chase.row(number).section)
            if section and section.gap and (chase.dashing or section.needs in chase.leader.sheet.types):
                lift = max(lift, 150 * max(0, math.cos((chase.position - number - 1) / (PIT_ROWS + 0.4) * math.pi / 2)))
        pose = "slide" if chase.crash else "leap" if lift > 20 else pose if view.countdown <= 0 else "idle0"
        canvas.add(Oval(Rect(x - 64, y - 14, 128, 30), INK, 0.3))
        for index in range(4 if chase.dashing else 0):
            share = (chase.position * 1.3 + index / 4) % 1
            spot = x + (index % 3 - 1) * 70 * (0.4 + share), y - lift - 90 + 150 * share
            effects.particle(canvas, effects.STYLES["spark"], *spot, 22 * (1 - share) + 6, index)
        art = chase.leader.sheet.art
        art = f"run/{art}" if picture_file(canvas.source, f"run/{art}") else art
        alpha = 0.55 if chase.safe and (canvas.calm or int(chase.time * 10) % 2) else 1
        canvas.add(Sprite(canvas.source, art, x, y - lift, size, pose, alpha=alpha))
        if chase.shields:
            canvas.add(Dot(x, y - lift - 100, 128, "#8fe4ff", 4))

    def happenings(self) -> None:
        canvas, chase = self.canvas, self.chase
        x, y = self.at(self.view.lane, 0)
        for happening in chase.happenings:
            share = (chase.time + self.view.since_crash - happening.time) / 0.6
            if share >= 1:
                continue
            canvas.sounds.append(Sound((id(chase), happening.number), _SOUNDS[happening.kind]))
            if happening.kind == "hit":
                count = min(12, happening.amount)
                for index in range(count):
                    angle = math.pi * (index + 0.5) / count
                    spot = (
                        x + 420 * share * math.cos(angle),
                        y - 80 - 620 * share * math.sin(angle) + 520 * share * share,
                    )
                    canvas.add(Sprite(canvas.source, "run/ring", *spot, 96, "idle0", optional=True))
            if happening.kind in ("hit", "crash", "smash", "section", "shield", "form", "lead", "red_ring"):
                style = {"smash": "rock", "section": "rock", "hit": "strike", "crash": "strike"}.get(
                    happening.kind, "shine"
                )
                effects.burst(canvas, style, (x, y - 130), 0.3 + 0.7 * share, big=happening.kind != "lead")
            elif happening.kind == "ring" and share < 0.6:
                box = Rect(x + 60, y - 240 - 120 * share, 110, 44)
                canvas.text(f"+{happening.amount}", box, 32, "#ffe066", outline=INK)

    def streaks(self) -> None:
        for index in range(0 if self.canvas.calm else 4 + int(8 * self.view.boost)):
            angle, share = index * 2.4, (self.chase.position * 0.7 + index * 0.37) % 1
            ends = [(380 + 420 * share) + reach for reach in (0, 90 + 160 * self.view.boost)]
            corners = ((ends[0], angle), (ends[1], angle - 0.004), (ends[1], angle + 0.004))
            points = tuple((WIDTH / 2 + r * math.cos(a), HORIZON + 60 + 0.65 * r * math.sin(a)) for r, a in corners)
            self.canvas.add(Polygon(points, WHITE, smooth=False))


def draw_chase(canvas: Canvas, chase: Chase, view: Framing) -> None:
    scene = _Scene(canvas, chase, view)
    scene.ground()
    rows = [(n, n + 1 - chase.position) for n in range(int(chase.position) + FAR - 1, int(chase.position) - 3, -1)]
    for number, ahead in rows:
        if (section := chase.row(number).section) and chase.catalogue.sections[section].gap:
            scene.pit(ahead)
    for number, ahead in rows:
        if ahead > NEAR:
            scene.row(number, ahead)
        if view.quarry and ahead - 1 <= scene.quarry() < ahead:
            scene.prop(view.quarry, 1 + 0.8 * math.sin(chase.position / 4), scene.quarry(), 520, 250)
    scene.runner()
    scene.happenings()
    scene.streaks()
    hud.draw_hud(canvas, chase, view.countdown, view.tips, bool(view.quarry))
