"""The chase from behind the runner: what stands on the road, and the quarry."""

import math

from duelkit.games.dash.running import solver
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import BOMB, FLYER, HAZARDS, JUMP, RED, RING_VALUES, ROBOTS, Row
from duelkit.games.dash.screens import hud
from duelkit.games.dash.screens.road import FAR, HORIZON, NEAR, Framing, Road
from duelkit.games.dash.screens.runner import LOOP, LOOP_AHEAD, draw_happenings, draw_runner, looping
from duelkit.packs.assets.pictures import picture_file
from duelkit.ui.draw.canvas import INK, WHITE, Canvas, span
from duelkit.ui.draw.shapes import WIDTH, Dot, Oval, Polygon, Rect

SCENERY_ROWS = 10
SPANNING = 1350  # the size of what stands across the whole road
_THROW_SECONDS = 0.45
# Each cell's picture, size and height off the road.
_PROPS = {"^": ("run/spikes", 340, 0), "=": ("run/barrier", 380, 0), "#": ("run/boulder", 370, 0)}
_PROPS |= {BOMB: ("run/bomb", 300, 0), solver.SPRING: ("run/spring", 300, 0), RED: ("run/red_ring", 240, 40)}
_PROPS |= {solver.MAGNET: ("magnet", 230, 40), solver.SHIELD: ("shield", 230, 40)}
_PROPS |= {cell: ("run/ring", 150 if value == 1 else 240, 40) for cell, value in RING_VALUES.items()}


def _quarry_spot(road: Road) -> tuple[float, float]:
    """Its lane, and how far ahead it is drawn: never out of sight, however great the gap."""
    return 1 + 0.8 * math.sin(road.chase.position / 4), 0.9 + 8.5 * road.view.gap / (road.view.gap + 9)


def _robot(road: Road, cell: str, lane: int, ahead: float) -> None:
    canvas, zone = road.canvas, road.view.zone
    unit = road.chase.catalogue.pack.units.get((zone.flyer if cell == FLYER else zone.walker) or "")
    art = (unit.art or unit.id) if unit else "motobug"
    lift = 130 + 14 * math.sin(canvas.clock * 7 + lane) if cell == FLYER else 0
    if lift:
        (x, y), scale = road.at(lane, ahead), road.scale(ahead)
        canvas.add(Oval(Rect(x - 60 * scale, y - 12 * scale, 120 * scale, 24 * scale), INK, 0.3))
    road.prop(f"run/{art}" if picture_file(canvas.source, f"run/{art}") else art, lane, ahead, 310, lift)


def _bomb(road: Road, number: int, lane: int, ahead: float) -> None:
    """It flies from the quarry, and its mark is on the road from the start."""
    chase, (x, y), scale = road.chase, road.at(lane, ahead), road.scale(ahead)
    thrown = next((past.time for past in chase.happenings if (past.kind, past.amount) == ("throw", number)), -1)
    share, (from_lane, from_ahead) = span(chase.time - thrown, 0, _THROW_SECONDS), _quarry_spot(road)
    road.canvas.add(Oval(Rect(x - 130 * scale, y - 30 * scale, 260 * scale, 60 * scale), "#ff3b30", 0.6))
    lift = 250 * (1 - share) + 700 * share * (1 - share)
    road.prop(
        _PROPS[BOMB][0], from_lane + (lane - from_lane) * share, from_ahead + (ahead - from_ahead) * share, 300, lift
    )


def _cell(road: Road, number: int, lane: int, cell: str, ahead: float) -> None:
    chase, canvas = road.chase, road.canvas
    is_taken = lane == chase.lane if cell not in RING_VALUES else abs(lane - chase.lane) <= chase.reach
    if ahead <= (0 if is_taken else -0.15 if cell in HAZARDS else NEAR):
        return None
    if cell in ROBOTS:
        return _robot(road, cell, lane, ahead)
    if cell == BOMB:
        return _bomb(road, number, lane, ahead)
    art, size, lift = _PROPS.get(cell) or (road.view.egg, 260, 40)
    place = lane + (road.view.lane - lane) * span(ahead, 1.5, 0) if is_taken and cell in RING_VALUES else lane
    road.prop(art, place, ahead, size, lift and lift + 10 * math.sin(canvas.clock * 6 + number))
    if RING_VALUES.get(cell, 0) > 1 and 0 < ahead < 7:
        (x, y), scale = road.at(place, ahead), road.scale(ahead)
        box = Rect(x - 60, y - (lift + 90) * scale - 40, 120, 80)
        canvas.text(str(RING_VALUES[cell]), box, 8 * round(7 * scale), align="centre", outline=INK)


def _roadside(road: Road, number: int, row: Row, ahead: float) -> None:
    chase, tile = road.chase, row.tile
    scenery = tile.scenery if tile and tile.scenery else road.view.zone.scenery
    if 0.9 < ahead < SCENERY_ROWS and not any(chase.row(number + near).section for near in (-2, -1, 0, 1)):
        side, art = number % 2 * 2 - 1, scenery[(number // 2 + number % 2) % len(scenery)]
        growth = min(1, (SCENERY_ROWS - ahead) / 2)  # it rises over the horizon, which costs less than fading in
        road.prop(art, 1 + side * (2.5 + number * 7 % 3 * 0.45), ahead, 40 + 740 * growth)
    is_an_end = tile and tile.landmark and not (chase.row(number - 1).tile is tile is chase.row(number + 1).tile)
    section = chase.catalogue.sections.get(row.section)
    art = tile.landmark if tile and is_an_end else section.art if section else ""
    if art and ahead > 0.55 and looping(chase, number) is None:  # any nearer, it would fill the screen
        road.prop(art, 1, ahead, SPANNING)
    for lane in (-0.8, 2.8) if row.checkpoint else ():
        road.prop("run/checkpoint", lane, ahead, 480)


def _reticle(road: Road) -> None:
    chase = road.chase
    if (chase.move == JUMP or chase.is_aloft) and (target := chase.homing_target()):
        ahead, lane = target[0] + 1 - chase.position, target[1]
        (x, y), scale = road.at(lane, ahead), road.scale(ahead)
        y -= (230 if chase.row(target[0]).cells[lane] == FLYER else 100) * scale
        for radius, color in ((104, "#ff3b30"), (84, WHITE)):
            road.canvas.add(Dot(x, y, 4 * round(radius * scale / 4), color, 5))


def _streaks(road: Road) -> None:
    view, canvas = road.view, road.canvas
    for index in range(0 if canvas.calm else 4 + int(8 * view.boost)):
        angle, share = index * 2.4, (road.chase.position * 0.7 + index * 0.37) % 1
        ends = [(380 + 420 * share) + reach for reach in (0, 90 + 160 * view.boost)]
        corners = ((ends[0], angle), (ends[1], angle - 0.004), (ends[1], angle + 0.004))
        points = tuple((WIDTH / 2 + r * math.cos(a), HORIZON + 60 + 0.65 * r * math.sin(a)) for r, a in corners)
        canvas.add(Polygon(points, WHITE, smooth=False))


def draw_chase(canvas: Canvas, chase: Chase, view: Framing) -> None:
    road, here = Road(canvas, chase, view), int(chase.position)
    road.ground()
    rows = [(n, chase.row(n), n + 1 - chase.position) for n in range(here + FAR - 1, here - 5, -1)]
    for _, row, ahead in rows:
        if row.section and chase.catalogue.sections[row.section].gap:
            road.pit(ahead)
    lane, distance = _quarry_spot(road)
    for number, row, ahead in rows:
        if ahead > NEAR:
            _roadside(road, number, row, ahead)
            for place, cell in enumerate(row.cells):
                if cell != solver.CLEAR:
                    _cell(road, number, place, cell, ahead)
        if view.quarry and ahead - 1 <= distance < ahead:
            x, y = road.at(lane, distance)
            width = 260 * road.scale(distance)
            canvas.add(Oval(Rect(x - width / 2, y - width / 10, width, width / 5), INK, 0.3))
            road.prop(
                view.quarry,
                lane,
                distance,
                480 + 24 * distance,
                40 + 36 * distance,
                "hurt" if chase.finished else "idle0",
            )
    for number, row, _ in rows[-7:]:
        if row.section and (lap := looping(chase, number)) is not None:
            leaving = span(lap, 0.88, 1) * (LOOP_AHEAD + LOOP[0] + 0.5)
            road.prop(chase.catalogue.sections[row.section].art, 1, LOOP_AHEAD - leaving, SPANNING)
    _reticle(road)
    draw_runner(road)
    draw_happenings(road)
    _streaks(road)
    hud.draw_hud(canvas, chase, view.countdown, view.tips)
