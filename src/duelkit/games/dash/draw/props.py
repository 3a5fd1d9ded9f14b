"""Draws what stands on and beside the road: rings, hazards, robots, scenery, sections and the quarry."""

import math
from typing import NamedTuple

from duelkit.games.dash.draw.road import NEAREST_ROWS, STILL_POSE, Road
from duelkit.games.dash.draw.runner import LOOP_HELD_AHEAD, loop_progress
from duelkit.games.dash.running import cells
from duelkit.games.dash.running.cells import HAZARDS, MIDDLE_LANE, RING_VALUES, ROBOTS, Row
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEventKind
from duelkit.ui.draw.canvas import INK, WHITE, progress_between
from duelkit.ui.draw.shapes import Dot, Rect


class _Prop(NamedTuple):
    """How a cell is drawn."""

    art: str
    size: float
    lift: float = 0  # one that is lifted off the road bobs up and down


class RoadPoint(NamedTuple):
    """A point on the road, as `Road.project` takes it."""

    lane: float
    ahead: float


_PICKUP_LIFT = 40
_EGG_SIZE = 260
_BIG_RING = _Prop("run/ring", 240, _PICKUP_LIFT)
_PROPS = {
    **dict.fromkeys(RING_VALUES, _BIG_RING),
    cells.RING: _Prop("run/ring", 150, _PICKUP_LIFT),
    cells.RED_RING: _Prop("run/red_ring", 240, _PICKUP_LIFT),
    cells.MAGNET: _Prop("magnet", 230, _PICKUP_LIFT),
    cells.SHIELD: _Prop("shield", 230, _PICKUP_LIFT),
    cells.SPRING: _Prop("run/spring", 300),
    cells.SPIKES: _Prop("run/spikes", 340),
    cells.BARRIER: _Prop("run/barrier", 380),
    cells.BOULDER: _Prop("run/boulder", 370),
    cells.BOMB: _Prop("run/bomb", 300),
}
_HAZARD_VANISHES_AT = -0.15  # rows ahead; any nearer the camera, a hazard in another lane would hide the road
_RING_PULL_ROWS = 1.5  # from how far ahead a ring within reach is drawn towards the runner
_RING_LABEL_ROWS = 7  # from how far ahead a big ring's value can be read

_DEFAULT_ROBOT_ART = "motobug"
_ROBOT_SIZE = 310
_FLYER_LIFT = 130
_BOMB_FLIGHT_SECONDS = 0.45
_WARNING_COLOR = "#ff3b30"

_SCENERY_NEAREST_ROWS = 0.9
_SCENERY_FARTHEST_ROWS = 10
_SCENERY_GROWTH_ROWS = 2
_SPANNING_SIZE = 1350  # of what stands across the whole road
_SPANNING_NEAREST_ROWS = 0.55  # any nearer, it would fill the screen
_LOOP_RELEASE_LAP = 0.88  # from this much of the lap, the loop slides towards the camera
_LOOP_RELEASE_ROWS = 0.5
_CHECKPOINT_LANES = (-0.8, 2.8)
_CHECKPOINT_SIZE = 480


def draw_row(road: Road, row_number: int) -> None:
    """Draw all that stands on or beside one row."""
    row = road.chase.row(row_number)
    ahead = road.rows_ahead(row_number)
    if ahead <= NEAREST_ROWS:
        return
    _draw_scenery(road, row_number, row, ahead)
    _draw_spanning_art(road, row_number, row, ahead)
    if row.is_checkpoint:
        for post_lane in _CHECKPOINT_LANES:
            road.draw_prop("run/checkpoint", post_lane, ahead, size=_CHECKPOINT_SIZE)
    for lane, cell in enumerate(row.cells):
        if cell != cells.CLEAR and ahead > _vanishing_distance(road.chase, cell, lane):
            _draw_cell(road, row_number, lane, cell)


def _draw_scenery(road: Road, row_number: int, row: Row, ahead: float) -> None:
    """Stand one piece of scenery beside a row, on alternate sides, except round a section."""
    if not _SCENERY_NEAREST_ROWS < ahead < _SCENERY_FARTHEST_ROWS:
        return
    if any(road.chase.row(nearby).section for nearby in range(row_number - 2, row_number + 2)):
        return
    scenery = row.tile.scenery if row.tile and row.tile.scenery else road.view.zone.scenery
    art = scenery[math.ceil(row_number / 2) % len(scenery)]  # each picture comes once on each side
    side = 1 if row_number % 2 else -1
    lanes_from_middle = 2.5 + row_number % 3 * 0.45  # staggered, so that it does not stand in a line
    # It rises over the horizon, which costs less than fading in.
    growth = min(1, (_SCENERY_FARTHEST_ROWS - ahead) / _SCENERY_GROWTH_ROWS)
    road.draw_prop(art, MIDDLE_LANE + side * lanes_from_middle, ahead, size=40 + 740 * growth)


def _draw_spanning_art(road: Road, row_number: int, row: Row, ahead: float) -> None:
    """Draw what stands across the road at a row: the landmark at either end of a set piece, or a section."""
    chase = road.chase
    if row.set_piece and _is_end_of_tile(chase, row_number):
        art = row.set_piece.landmark
    elif row.section:
        art = chase.catalogue.sections[row.section].art
    else:
        return
    is_held_loop = loop_progress(chase, row_number) is not None  # `draw_held_loop` draws that
    if art and ahead > _SPANNING_NEAREST_ROWS and not is_held_loop:
        road.draw_prop(art, MIDDLE_LANE, ahead, size=_SPANNING_SIZE)


def _is_end_of_tile(chase: Chase, row_number: int) -> bool:
    """Whether this is the first or the last row of its tile."""
    tile = chase.row(row_number).tile
    return chase.row(row_number - 1).tile is not tile or chase.row(row_number + 1).tile is not tile


def draw_held_loop(road: Road, row_number: int) -> None:
    """If the runner is going round a loop at this row, hold the loop in front of the camera until the lap ends."""
    section = road.chase.section_at(row_number)
    lap = loop_progress(road.chase, row_number)
    if section is None or lap is None:
        return
    rows_released = progress_between(lap, _LOOP_RELEASE_LAP, 1) * _LOOP_RELEASE_ROWS
    road.draw_prop(section.art, MIDDLE_LANE, LOOP_HELD_AHEAD - rows_released, size=_SPANNING_SIZE)


def _vanishing_distance(chase: Chase, cell: str, lane: int) -> float:
    """The distance ahead at which a cell is no longer drawn. What the runner takes or meets goes as it is reached."""
    is_met = chase.reaches_rings_in(lane) if cell in RING_VALUES else lane == chase.lane
    if is_met:
        return 0
    return _HAZARD_VANISHES_AT if cell in HAZARDS else NEAREST_ROWS


def _draw_cell(road: Road, row_number: int, lane: int, cell: str) -> None:
    """Draw whatever is in one cell that is not clear."""
    if cell in ROBOTS:
        _draw_robot(road, row_number, lane, is_flyer=cell == cells.FLYER)
    elif cell == cells.BOMB:
        _draw_bomb(road, row_number, lane)
    elif cell in RING_VALUES:
        _draw_ring(road, row_number, lane, cell)
    elif cell == cells.EGG:
        _draw_plain_prop(road, _Prop(road.view.egg_art, _EGG_SIZE, _PICKUP_LIFT), row_number, lane)
    else:
        _draw_plain_prop(road, _PROPS[cell], row_number, lane)


def _draw_plain_prop(road: Road, prop: _Prop, row_number: int, lane: float) -> None:
    """Draw a prop that stays in its place, bobbing if it floats. Each row bobs out of step with the last."""
    lift = prop.lift
    if lift:
        lift += 10 * math.sin(road.canvas.clock * 6 + row_number)
    road.draw_prop(prop.art, lane, road.rows_ahead(row_number), size=prop.size, lift=lift)


def _draw_ring(road: Road, row_number: int, lane: int, cell: str) -> None:
    """Draw a ring, pulled towards the runner if it is about to be collected. A big one shows its value."""
    ahead = road.rows_ahead(row_number)
    shown_lane: float = lane
    if road.chase.reaches_rings_in(lane):
        shown_lane += (road.view.lane - lane) * progress_between(ahead, _RING_PULL_ROWS, 0)
    _draw_plain_prop(road, _PROPS[cell], row_number, shown_lane)

    if RING_VALUES[cell] > 1 and 0 < ahead < _RING_LABEL_ROWS:
        x, ground_y = road.project(shown_lane, ahead)
        scale = road.scale_at(ahead)
        centre_y = ground_y - (_PICKUP_LIFT + 90) * scale
        size = 8 * round(7 * scale)  # in steps, so that few sizes of text have to be rendered
        road.canvas.draw_text(
            str(RING_VALUES[cell]), Rect(x - 60, centre_y - 40, 120, 80), size, align="centre", outline=INK
        )


def _draw_robot(road: Road, row_number: int, lane: int, *, is_flyer: bool) -> None:
    """Draw the zone's walker, or its flyer hovering above a shadow."""
    zone = road.view.zone
    unit_id = zone.flyer if is_flyer else zone.walker
    unit = road.chase.catalogue.pack.units.get(unit_id or "")
    art = (unit.art or unit.id) if unit else _DEFAULT_ROBOT_ART
    ahead = road.rows_ahead(row_number)
    lift = 0.0
    if is_flyer:
        lift = _FLYER_LIFT + 14 * math.sin(road.canvas.clock * 7 + lane)
        road.draw_spot(lane, ahead, width=120, depth=24)
    road.draw_prop(road.running_art(art), lane, ahead, size=_ROBOT_SIZE, lift=lift)


def _draw_bomb(road: Road, row_number: int, lane: int) -> None:
    """Draw a bomb on its way from the quarry, or where it has landed. Its mark is on the road from the start."""
    ahead = road.rows_ahead(row_number)
    road.draw_spot(lane, ahead, width=260, depth=60, color=_WARNING_COLOR, alpha=0.6)
    progress = _throw_progress(road.chase, row_number)
    quarry = quarry_point(road)
    bomb_lane = quarry.lane + (lane - quarry.lane) * progress
    bomb_ahead = quarry.ahead + (ahead - quarry.ahead) * progress
    descent = 250 * (1 - progress)  # from the height of the quarry's hand
    lob = 700 * progress * (1 - progress)
    prop = _PROPS[cells.BOMB]
    road.draw_prop(prop.art, bomb_lane, bomb_ahead, size=prop.size, lift=descent + lob)


def _throw_progress(chase: Chase, row_number: int) -> float:
    """How much of its flight the bomb for this row has made, from 0 to 1."""
    for event in chase.events.recent:
        if event.kind is ChaseEventKind.BOMB_THROWN and event.row == row_number:
            return progress_between(chase.time - event.time, 0, _BOMB_FLIGHT_SECONDS)
    return 1  # the throw is too old to be remembered


def quarry_point(road: Road) -> RoadPoint:
    """Where the quarry is drawn. It weaves from side to side, and is never out of sight, however great the gap."""
    lane = MIDDLE_LANE + 0.8 * math.sin(road.chase.position / 4)
    gap = road.view.gap
    remoteness = gap / (gap + 9)  # 0 with no gap, and nearly 1 with a great one
    return RoadPoint(lane, ahead=0.9 + 8.5 * remoteness)


def draw_quarry(road: Road) -> None:
    """Draw the fleeing enemy above its shadow. With distance it is enlarged and raised, to stay visible."""
    lane, ahead = quarry_point(road)
    pose = "hurt" if road.chase.is_finished else STILL_POSE
    road.draw_spot(lane, ahead, width=260, depth=52)
    road.draw_prop(road.view.quarry_art, lane, ahead, size=480 + 24 * ahead, lift=40 + 36 * ahead, pose=pose)


def draw_homing_reticle(road: Road) -> None:
    """Ring the robot that another press of jump would home in on, if there is one."""
    chase = road.chase
    target = chase.homing_target() if chase.is_airborne else None
    if target is None:
        return
    ahead = road.rows_ahead(target.row)
    x, ground_y = road.project(target.lane, ahead)
    scale = road.scale_at(ahead)
    centre_height = 100
    if chase.row(target.row).cells[target.lane] == cells.FLYER:
        centre_height += _FLYER_LIFT
    for radius, color in ((104, _WARNING_COLOR), (84, WHITE)):
        stepped_radius = 4 * round(radius * scale / 4)  # so that few sizes of ring have to be rendered
        road.canvas.add(Dot(x, ground_y - centre_height * scale, stepped_radius, color, ring_width=5))
