"""Draws the leader as it runs, jumps, slides, loops and falls.

In the model a section is a single row. Going round a loop and leaping a pit exist only here, in the picture.
"""

import math
from typing import NamedTuple

from duelkit.games.dash.draw.ground import PIT_END
from duelkit.games.dash.draw.road import STILL_POSE, Road
from duelkit.games.dash.running.cells import MIDDLE_LANE, Move
from duelkit.games.dash.running.chase import Chase
from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, progress_between
from duelkit.ui.draw.shapes import Dot, Oval, Rect, Sprite

MAX_GROUNDED_LIFT = 20  # any higher, and the runner looks to be in the air
LOOP_HELD_AHEAD = 1.0  # how many rows ahead a loop's picture is held while the runner goes round it

_RUNNER_SIZE = 290
_RUN_FRAMES = 6
_RUN_FRAMES_PER_ROW = 7
_FALL_SECONDS = 0.7
_TRAIL_PARTICLES = 4
_BLINK_CHANGES_PER_SECOND = 10
_BLINK_ALPHA = 0.55
_SHIELD_COLOR = "#8fe4ff"
_SHIELD_RADIUS = 128
_BODY_CENTRE_HEIGHT = 100

_JUMP_HEIGHT = 170
_FLIGHT_HEIGHT_PER_ROW = 75
_MAX_FLIGHT_HEIGHT = 290
_FLIGHT_OVERRUN_ROWS = 0.2  # a flight's arc is drawn a little long, so that a homing attack meets its robot in the air
_ARC_SHAPE = 0.6  # below 1, an arc rises quickly and hangs at the top
_PIT_LEAP_HEIGHT = 150
_PIT_LEAP_START = -0.5  # in rows past the pit's section
_PIT_LEAP_END = PIT_END + 0.2
_PIT_LOOK_BACK_ROWS = 4

_LOOP_START = -1.0  # in rows past the loop's section
_LOOP_END = 1.4
_LOOP_LOOK_BACK_ROWS = 3
_LOOP_RADIUS = 240
_LOOP_EASINGS_PER_LAP = 6  # the runner takes a sixth of the lap to move onto the loop, and a sixth to move off it
_LOOP_SHRINK = 0.4  # the loop is further off than the runner usually is


class _Placement(NamedTuple):
    """Where the runner is on the screen."""

    x: float
    ground_y: float
    lift: float  # above `ground_y`
    zoom: float = 1.0

    @property
    def feet_y(self) -> float:
        """The height on the screen of the bottom of its picture."""
        return self.ground_y - self.lift


def draw_runner(road: Road) -> None:
    """Draw the leader, with its shadow, its trail and its shield."""
    canvas = road.canvas
    chase = road.chase
    art = road.running_art(chase.leader.derived.art)
    if chase.has_fallen:
        _draw_fall(road, art)
        return

    x, y = road.project(road.view.lane, 0)
    if lap := _current_lap(chase):
        placement = _placement_on_loop(road, lap)
    else:
        placement = _Placement(x, y, runner_lift(chase))
        canvas.add(Oval(Rect(x - 64, y - 14, 128, 30), INK, 0.3))  # its shadow

    pose = _pose(road, placement.lift)
    if chase.is_dashing or pose == "slide":
        _draw_trail(road, placement)
    alpha = _BLINK_ALPHA if _is_faded(road) else 1
    zoom = placement.zoom
    canvas.add(Sprite(canvas.source, art, placement.x, placement.feet_y, _RUNNER_SIZE, pose, alpha=alpha, zoom=zoom))
    if chase.shields:
        centre_y = placement.feet_y - _BODY_CENTRE_HEIGHT * zoom
        canvas.add(Dot(placement.x, centre_y, round(_SHIELD_RADIUS * zoom), _SHIELD_COLOR, ring_width=4))


def runner_lift(chase: Chase) -> float:
    """How high the runner is above the road: the highest of its jump, its flight and its leap over a pit."""
    motion = chase.motion
    lifts = [0.0]
    if motion.move is Move.JUMP:
        progress = (chase.position - motion.move_start) / motion.move_rows
        lifts.append(_height_on_arc(progress, _JUMP_HEIGHT))
    if chase.is_in_flight:
        flight_rows = motion.flight.end - motion.flight.start
        progress = (chase.position - motion.flight.start) / (flight_rows + _FLIGHT_OVERRUN_ROWS)
        lifts.append(_height_on_arc(progress, min(_MAX_FLIGHT_HEIGHT, _FLIGHT_HEIGHT_PER_ROW * flight_rows)))
    for number in range(chase.next_row - _PIT_LOOK_BACK_ROWS, chase.next_row + 1):
        section = chase.section_at(number)
        if section and section.gap and _is_getting_through(chase, number):
            progress = (_rows_past(chase, number) - _PIT_LEAP_START) / (_PIT_LEAP_END - _PIT_LEAP_START)
            lifts.append(_height_on_arc(progress, _PIT_LEAP_HEIGHT))
    return max(lifts)


def loop_progress(chase: Chase, row_number: int) -> float | None:
    """How far round the loop at this row the runner is, from 0 to 1; None unless it is going round one there."""
    section = chase.section_at(row_number)
    if section is None or not section.circles or chase.crash_reason:
        return None
    rows_past = _rows_past(chase, row_number)
    if _LOOP_START < rows_past < _LOOP_END and _is_getting_through(chase, row_number):
        return progress_between(rows_past, _LOOP_START, _LOOP_END)
    return None


def _rows_past(chase: Chase, row_number: int) -> float:
    """How far the runner has gone since crossing a row; negative until it has."""
    return chase.position - row_number - 1


def _is_getting_through(chase: Chase, row_number: int) -> bool:
    """Whether the runner has crossed the section at this row, or would pass it as things stand."""
    section = chase.section_at(row_number)
    return section is not None and (_rows_past(chase, row_number) > 0 or chase.can_pass(section))


def _height_on_arc(progress: float, peak: float) -> float:
    """The height of a leap that leaves the ground at a progress of 0, and lands at 1."""
    if not 0 < progress < 1:
        return 0
    return peak * math.pow(math.sin(math.pi * progress), _ARC_SHAPE)


def _current_lap(chase: Chase) -> float | None:
    """The runner's progress round whichever loop it is on, if any."""
    for number in range(chase.next_row - _LOOP_LOOK_BACK_ROWS, chase.next_row + 1):
        if lap := loop_progress(chase, number):
            return lap
    return None


def _placement_on_loop(road: Road, lap: float) -> _Placement:
    """Where the runner is at a point of its lap: it eases over to the loop, goes round it, and eases back."""
    road_x, road_y = road.project(road.view.lane, 0)
    loop_x, loop_y = road.project(MIDDLE_LANE, LOOP_HELD_AHEAD)
    share_on_loop = min(1, lap * _LOOP_EASINGS_PER_LAP, (1 - lap) * _LOOP_EASINGS_PER_LAP)
    # The first and last tenths of the lap are the way in and the way out.
    angle = math.tau * progress_between(lap, 0.1, 0.9)
    circle_x = loop_x + _LOOP_RADIUS * math.sin(angle)
    circle_height = 1 + _LOOP_RADIUS * (1 - math.cos(angle))
    return _Placement(
        x=road_x + (circle_x - road_x) * share_on_loop,
        ground_y=road_y + (loop_y - road_y) * share_on_loop,
        lift=circle_height * share_on_loop + MAX_GROUNDED_LIFT + 1,  # high enough to keep its leaping pose throughout
        zoom=1 - _LOOP_SHRINK * share_on_loop,
    )


def _pose(road: Road, lift: float) -> str:
    """Which of the runner's poses to show. A crash borrows that of a slide."""
    chase = road.chase
    if chase.crash_reason:
        return "slide"
    if lift > MAX_GROUNDED_LIFT or chase.motion.move is Move.JUMP:
        return "leap"
    if chase.motion.move is Move.SLIDE:
        return "slide"
    if road.view.countdown > 0:
        return STILL_POSE
    frame = int(chase.position * _RUN_FRAMES_PER_ROW) % _RUN_FRAMES
    return f"run{frame}"


def _is_faded(road: Road) -> bool:
    """Whether the runner is drawn faint now. An invulnerable one blinks or, with reduced motion, stays faint."""
    if not road.chase.is_invulnerable:
        return False
    return road.canvas.reduced_motion or int(road.chase.time * _BLINK_CHANGES_PER_SECOND) % 2 == 1


def _draw_fall(road: Road, art: str) -> None:
    """Draw the runner dropping into a pit: it carries on up the screen, slowing, as it shrinks and fades."""
    progress = progress_between(road.view.seconds_since_end, 0, _FALL_SECONDS)
    if progress >= 1:
        return
    x, road_y = road.project(road.view.lane, 0)
    y = road_y - 110 * progress + 60 * progress * progress
    alpha = 1 - progress
    zoom = 1 - 0.8 * progress
    road.canvas.add(Sprite(road.canvas.source, art, x, y, _RUNNER_SIZE, "leap", alpha=alpha, zoom=zoom))


def _draw_trail(road: Road, placement: _Placement) -> None:
    """Draw the sparks of a Dash or the grit of a slide. Each particle spreads, sinks and shrinks as it ages."""
    is_dashing = road.chase.is_dashing
    style = effects.STYLES["spark" if is_dashing else "rock"]
    starting_height = 90 if is_dashing else 20
    for index in range(_TRAIL_PARTICLES):
        age = (road.chase.position * 1.3 + index / _TRAIL_PARTICLES) % 1  # from 0 to 1, over and over
        side = index % 3 - 1  # left, middle or right
        x = placement.x + side * 70 * (0.4 + age)
        y = placement.feet_y - starting_height * (1 - 1.7 * age)
        size = 22 * (1 - age) + 6
        effects.draw_particle(road.canvas, style, x, y, size, index)
