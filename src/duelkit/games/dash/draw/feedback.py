"""The sounds and the brief animations that follow a chase's events, and the streaks that show its speed."""

import math

from duelkit.games.dash.draw.road import HORIZON_Y, STILL_POSE, Road
from duelkit.games.dash.draw.runner import MAX_GROUNDED_LIFT, loop_progress, runner_lift
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEvent, ChaseEventKind
from duelkit.ui.draw import effects
from duelkit.ui.draw.canvas import INK, WHITE
from duelkit.ui.draw.shapes import WIDTH, Polygon, Position, Rect, Sound, Sprite

_SOUNDS = {
    ChaseEventKind.JUMP: "jump",
    ChaseEventKind.SLIDE: "swing",
    ChaseEventKind.HOMING_ATTACK: "spark",
    ChaseEventKind.DASH: "spark",
    ChaseEventKind.LEADER_CHANGED: "pick",
    ChaseEventKind.TRANSFORMED: "level",
    ChaseEventKind.RINGS: "ring",
    ChaseEventKind.RED_RING: "level",
    ChaseEventKind.EGG: "level",
    ChaseEventKind.SPRING: "rise",
    ChaseEventKind.MAGNET: "pickup",
    ChaseEventKind.SHIELD_GAINED: "chime",
    ChaseEventKind.ROBOT_BEATEN: "thud",
    ChaseEventKind.SMASH: "thud",
    ChaseEventKind.SHIELD_BROKEN: "chime",
    ChaseEventKind.HIT: "hit",
    ChaseEventKind.CRASH: "faint",
    ChaseEventKind.SECTION_PASSED: "rise",
    ChaseEventKind.CHECKPOINT: "pickup",
    ChaseEventKind.BOMB_THROWN: "swing",
}
_BURST_STYLES = {
    ChaseEventKind.LEADER_CHANGED: "shine",
    ChaseEventKind.TRANSFORMED: "shine",
    ChaseEventKind.RED_RING: "shine",
    ChaseEventKind.EGG: "shine",
    ChaseEventKind.MAGNET: "shine",
    ChaseEventKind.SHIELD_GAINED: "shine",
    ChaseEventKind.SHIELD_BROKEN: "shine",
    ChaseEventKind.ROBOT_BEATEN: "spark",
    ChaseEventKind.SMASH: "rock",
    ChaseEventKind.HIT: "strike",
    ChaseEventKind.CRASH: "strike",
}
_BROKEN_WALL_STYLE = "rock"

_ANIMATION_SECONDS = 0.6
_BURST_HEIGHT = 130
_RING_COUNT_SHARE = 0.6  # the share of an animation for which the number of rings gained is shown
_RING_COUNT_COLOR = "#ffe066"
_MAX_SCATTERED_RINGS = 12
_SCATTERED_RING_SIZE = 96

_STREAKS_WHEN_RUNNING = 4
_MORE_STREAKS_WHEN_DASHING = 8
_GOLDEN_ANGLE = 2.4  # in radians; any number of steps of it are spread evenly round a circle
_STREAK_HALF_ANGLE = 0.004
_STREAK_CENTRE_Y = HORIZON_Y + 60
_STREAK_FLATTENING = 0.65  # the screen is wider than it is tall


def draw_recent_events(road: Road) -> None:
    """Play the sound, and draw the present frame of the animation, of each event that has only just happened."""
    chase = road.chase
    now = chase.time + road.view.seconds_since_end  # the chase's own clock stops at its end
    feet = road.project(road.view.lane, 0)
    for event in chase.events.recent:
        progress = (now - event.time) / _ANIMATION_SECONDS
        if progress >= 1:
            continue
        sound_key = (id(chase), event.number)  # a sound plays once, however many frames list its key
        road.canvas.sounds.append(Sound(sound_key, _SOUNDS[event.kind]))
        if event.kind is ChaseEventKind.HIT:
            _draw_scattered_rings(road, feet, event.rings, progress)
        elif event.kind is ChaseEventKind.RINGS:
            _draw_ring_count(road, feet, event.rings, progress)
        _draw_burst(road, feet, event, progress)


def _draw_scattered_rings(road: Road, feet: Position, rings_lost: int, progress: float) -> None:
    """Throw the rings that a hit cost up in a fan, from which they fall back."""
    feet_x, feet_y = feet
    count = min(_MAX_SCATTERED_RINGS, rings_lost)
    for index in range(count):
        angle = math.pi * (index + 0.5) / count
        sideways = 420 * progress * math.cos(angle)
        rise = 620 * progress * math.sin(angle)
        drop = 520 * progress * progress
        x = feet_x + sideways
        y = feet_y - 80 - rise + drop
        road.canvas.add(Sprite(road.canvas.source, "run/ring", x, y, _SCATTERED_RING_SIZE, STILL_POSE, optional=True))


def _draw_ring_count(road: Road, feet: Position, rings_gained: int, progress: float) -> None:
    """Float the number of rings gained up beside the runner's head."""
    if rings_gained and progress < _RING_COUNT_SHARE:
        feet_x, feet_y = feet
        box = Rect(feet_x + 60, feet_y - 240 - 120 * progress, 110, 44)
        road.canvas.draw_text(f"+{rings_gained}", box, size=32, color=_RING_COUNT_COLOR, outline=INK)


def _draw_burst(road: Road, feet: Position, event: ChaseEvent, progress: float) -> None:
    """Draw the burst of particles that goes with an event, if one does and the runner is still in sight."""
    style = _BROKEN_WALL_STYLE if _is_broken_wall(road.chase, event) else _BURST_STYLES.get(event.kind)
    if style is None or road.chase.has_fallen:
        return
    feet_x, feet_y = feet
    burst_progress = 0.3 + 0.7 * progress  # it starts part of the way through, so as to show at once
    is_big = event.kind is not ChaseEventKind.LEADER_CHANGED
    effects.draw_burst(road.canvas, style, (feet_x, feet_y - _BURST_HEIGHT), burst_progress, is_big=is_big)


def _is_broken_wall(chase: Chase, event: ChaseEvent) -> bool:
    """Whether the event is the passing of a section that the runner neither goes round nor leaps."""
    if event.kind is not ChaseEventKind.SECTION_PASSED:
        return False
    return loop_progress(chase, event.row) is None and runner_lift(chase) < MAX_GROUNDED_LIFT


def draw_speed_streaks(road: Road) -> None:
    """Draw thin wedges that rush out towards the edges of the screen. A Dash has more of them, and longer."""
    if road.canvas.reduced_motion:
        return
    boost = road.view.boost
    length = 90 + 160 * boost
    for index in range(_STREAKS_WHEN_RUNNING + int(_MORE_STREAKS_WHEN_DASHING * boost)):
        angle = index * _GOLDEN_ANGLE
        progress = (road.chase.position * 0.7 + index * 0.37) % 1  # from 0 to 1 over and over, each out of step
        tip_radius = 380 + 420 * progress
        corners = (
            _streak_point(tip_radius, angle),
            _streak_point(tip_radius + length, angle - _STREAK_HALF_ANGLE),
            _streak_point(tip_radius + length, angle + _STREAK_HALF_ANGLE),
        )
        road.canvas.add(Polygon(corners, WHITE, smooth=False))


def _streak_point(radius: float, angle: float) -> Position:
    """A point on an ellipse round the place that the streaks come from."""
    return WIDTH / 2 + radius * math.cos(angle), _STREAK_CENTRE_Y + _STREAK_FLATTENING * radius * math.sin(angle)
