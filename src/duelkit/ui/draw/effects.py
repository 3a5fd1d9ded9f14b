"""Particle effects: projectiles, bursts and showers, in each of the styles that an action can have.

Particles keep no state. Each function works out where they all are from the effect's progress, which runs from 0 to 1.
"""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from duelkit.ui.draw.canvas import WHITE, Canvas, ease_out, interpolate
from duelkit.ui.draw.shapes import WIDTH, Dot, Polygon, Position

ParticleShape = Literal["star", "shard", "chunk", "blob", "ring"]


class Palette(NamedTuple):
    """The colours of an effect's three layers, from the outside in."""

    rim: str
    body: str
    core: str


class EffectStyle(NamedTuple):
    """How the hits of an action look and sound."""

    colors: Palette
    particle: ParticleShape
    is_ranged: bool = True  # the attacker throws a projectile, instead of running up to its target
    arc_height: float = 30  # of the projectile's path, above a straight line
    sound: str = "hit"


STYLES = {
    "strike": EffectStyle(Palette("#e8772e", "#ffd75e", WHITE), "star", is_ranged=False),
    "slash": EffectStyle(Palette("#7f8fd0", "#dfe8ff", WHITE), "shard", is_ranged=False, sound="slash"),
    "fire": EffectStyle(Palette("#f0432c", "#ff9c2e", "#fff0b8"), "blob", sound="fire"),
    "water": EffectStyle(Palette("#2563c9", "#55b4ff", "#e2f6ff"), "blob", arc_height=70, sound="water"),
    "leaf": EffectStyle(Palette("#23753a", "#5fce55", "#d8f7a0"), "shard", arc_height=60, sound="slash"),
    "spark": EffectStyle(Palette("#e8a200", "#ffe94d", WHITE), "star", arc_height=0, sound="spark"),
    "ice": EffectStyle(Palette("#3f9fd0", "#a8ecff", WHITE), "shard", arc_height=0, sound="chime"),
    "rock": EffectStyle(Palette("#54402e", "#a07f55", "#d9bf94"), "chunk", arc_height=170, sound="thud"),
    "wind": EffectStyle(Palette("#7cc7bd", "#d6fff3", WHITE), "ring", arc_height=0, sound="wind"),
    "toxic": EffectStyle(Palette("#5e2585", "#b25ae0", "#ecc3ff"), "blob", arc_height=130, sound="water"),
    "mind": EffectStyle(Palette("#c92f7d", "#ff8ac6", "#ffe3f2"), "ring", arc_height=0, sound="chime"),
    "shadow": EffectStyle(Palette("#1c1033", "#573a9c", "#b394ff"), "blob", sound="thud"),
    "shine": EffectStyle(Palette("#f08cc4", "#fff09a", WHITE), "star", arc_height=50, sound="chime"),
}
HEALING_STYLE = EffectStyle(Palette("#1f9a55", "#6cf0a0", WHITE), "star")
WEAKENING_STYLE = EffectStyle(Palette("#8a2f4a", "#ff7d86", WHITE), "shard")

# A polygon is given by the distance of each corner from its centre, going round at equal angles.
_PARTICLE_RADII = {
    "star": (1.5, 0.55) * 4,
    "shard": (1.8, 0.6) * 2,
    "chunk": (1, 0.85, 1.15, 0.8, 1.05, 0.9),
}
_FLASH_RADII = (1, 0.5, 0.8, 0.45) * 4
_CONFETTI_RADII = (10, 5, 10, 5)

_MIN_PARTICLE_SIZE = 1.5
_MAX_ONE_LAYER_SIZE = 7  # a particle this small is drawn in a single colour
_BURST_PARTICLES = 12
_SHOWER_PARTICLES = 12
_SLASH_ENDS = 0.6  # shares of a burst's animation
_FLASH_ENDS = 0.3
_CONFETTI_PIECES = 26
_CONFETTI_COLORS = ("#ffd75e", "#ff7d86", "#6cf0a0", "#7cc4ff", WHITE)


@lru_cache(maxsize=1024)
def _pseudo_random(index: int, salt: int = 0) -> float:
    """Hash a particle's index to a number from 0 to 1, so that drawing never touches the game's dice.

    Each `salt` gives the particle another, unrelated number.
    """
    return math.sin(index * 127.1 + salt * 311.7) * 43758.5453 % 1


@lru_cache(maxsize=16)
def _unit_vectors(count: int) -> list[complex]:
    """Return this many directions, evenly spaced round a circle."""
    return [cmath.rect(1, math.tau * index / count) for index in range(count)]


def _radial_corners(x: float, y: float, radii: Sequence[float], angle: float) -> tuple[Position, ...]:
    """Return the corners of a polygon that lie at these distances from `x`, `y`, turned by `angle` radians."""
    # As complex numbers, each corner is turned by one multiplication. A frame may have hundreds of corners.
    centre = complex(x, y)
    rotation = cmath.rect(1, angle)
    directions = _unit_vectors(len(radii))
    corners = [centre + radius * direction * rotation for radius, direction in zip(radii, directions, strict=True)]
    return tuple([(corner.real, corner.imag) for corner in corners])


def draw_particle(canvas: Canvas, style: EffectStyle, x: float, y: float, size: float, angle: float) -> None:
    """Draw one particle of a style, centred on `x`, `y` and rotated by `angle` radians."""
    if size < _MIN_PARTICLE_SIZE:
        return
    colors = style.colors
    if style.particle == "ring":
        canvas.add(Dot(x, y, size * 1.3, colors.rim, ring_width=max(2, size / 3.5)))
        canvas.add(Dot(x, y, size * 1.15, colors.body, ring_width=max(1, size / 7)))
        return

    if size > _MAX_ONE_LAYER_SIZE:
        layers = [(colors.rim, size), (colors.body, size * 0.72), (colors.core, size * 0.36)]
    else:
        layers = [(colors.body, size)]
    for color, layer_size in layers:
        if style.particle == "blob":
            canvas.add(Dot(x, y, layer_size, color))
        else:
            radii = [layer_size * radius for radius in _PARTICLE_RADII[style.particle]]
            is_outermost = layer_size == size
            canvas.add(Polygon(_radial_corners(x, y, radii, angle), color, smooth=is_outermost))


def _draw_ribbon(canvas: Canvas, style: EffectStyle, points: list[Position], half_widths: list[float]) -> None:
    """Draw a three-layered band through the points, which reaches above and below each by its half width."""
    for color, scale in zip(style.colors, (1, 0.65, 0.3), strict=True):
        upper_edge = []
        lower_edge = []
        for (x, y), half_width in zip(points, half_widths, strict=True):
            upper_edge.append((x, y - half_width * scale))
            lower_edge.append((x, y + half_width * scale))
        canvas.add(Polygon((*upper_edge, *reversed(lower_edge)), color))


class _Trajectory(NamedTuple):
    """The parabola along which a projectile flies."""

    start: Position
    end: Position
    arc_height: float

    def point_at(self, progress: float) -> Position:
        """Return where the projectile is when it has flown this share of the way."""
        start_x, start_y = self.start
        end_x, end_y = self.end
        height = self.arc_height * 4 * progress * (1 - progress)
        return interpolate(start_x, end_x, progress), interpolate(start_y, end_y, progress) - height

    @property
    def heading(self) -> float:
        """The direction from the start to the end, in radians."""
        start_x, start_y = self.start
        end_x, end_y = self.end
        return math.atan2(end_y - start_y, end_x - start_x)


def _draw_lightning(canvas: Canvas, style: EffectStyle, path: _Trajectory, progress: float) -> None:
    """Draw a zigzag bolt that grows along the path, and takes a new shape six times on the way."""
    segments = 9
    flicker = int(progress * 6)
    points = []
    half_widths: list[float] = []
    for index in range(segments + 1):
        x, y = path.point_at(progress * index / segments)
        is_end = index in (0, segments)
        if not is_end:
            direction = 1 if index % 2 else -1
            y += direction * 34 * _pseudo_random(index, flicker)
        points.append((x, y))
        half_widths.append(5 if is_end else 15)
    _draw_ribbon(canvas, style, points, half_widths)


def _draw_comet(canvas: Canvas, style: EffectStyle, path: _Trajectory, progress: float) -> None:
    """Draw a ball with a tail of ever smaller blobs."""
    growth = min(1, 0.4 + progress * 2)
    flicker = int(progress * 9)
    blobs = []
    for index in range(12):
        lag = index * 0.035
        if progress > lag:
            x, y = path.point_at(progress - lag)
            wobble = (_pseudo_random(index, flicker) - 0.5) * index * 2.4
            radius = 40 * (1 - index / 13) * growth
            blobs.append((x, y + wobble, radius))
    # One layer at a time, so that the blobs merge into a single shape with a single rim.
    for color, scale in zip(style.colors, (1, 0.7, 0.38), strict=True):
        for x, y, radius in blobs:
            canvas.add(Dot(x, y, radius * scale, color))


def _draw_volley(canvas: Canvas, style: EffectStyle, path: _Trajectory, progress: float, *, spins: bool) -> None:
    """Draw one large particle, with smaller ones scattered behind it. Those that do not spin point at the target."""
    for index in reversed(range(6)):
        own_progress = progress - index * 0.075
        if own_progress <= 0:
            continue
        x, y = path.point_at(own_progress)
        if index > 0:
            y += (_pseudo_random(index) - 0.5) * 60
        angle = progress * 9 + index if spins else path.heading
        draw_particle(canvas, style, x, y, 30 - 3 * index, angle)


def draw_projectile(canvas: Canvas, style_name: str, start: Position, end: Position, progress: float) -> None:
    """Draw a ranged attack on its way from `start` to `end`."""
    style = STYLES[style_name]
    path = _Trajectory(start, end, style.arc_height)
    if style_name == "spark":
        _draw_lightning(canvas, style, path, progress)
    elif style.particle == "blob":
        _draw_comet(canvas, style, path, progress)
    else:
        _draw_volley(canvas, style, path, progress, spins=style_name != "ice")


def _draw_slashes(canvas: Canvas, style: EffectStyle, centre: Position, progress: float) -> None:
    """Draw three parallel cuts, which shoot down to the left and then thin out."""
    x, y = centre
    length = min(1, progress * 5)
    half_width = 20 * (1 - progress / _SLASH_ENDS)
    for offset in (-34, 0, 34):
        points = [(x + offset + 70 - 140 * along * length, y - 80 + 160 * along * length) for along in (0, 0.5, 1)]
        _draw_ribbon(canvas, style, points, [0, half_width, 0])


def _draw_flash(canvas: Canvas, style: EffectStyle, centre: Position, reach: float, progress: float) -> None:
    """Draw a jagged star that swells."""
    x, y = centre
    for color, scale in zip(style.colors, (1, 0.72, 0.42), strict=True):
        size = reach * scale * (0.45 + progress)
        radii = [size * radius for radius in _FLASH_RADII]
        canvas.add(Polygon(_radial_corners(x, y, radii, angle=0.3), color))


def draw_burst(canvas: Canvas, style_name: str, centre: Position, progress: float, is_big: bool) -> None:
    """Draw the impact of a hit in the named style: a flash or slashes, and particles that fly out, fall and shrink."""
    style = STYLES[style_name]
    reach = 170 if is_big else 120
    if style_name == "slash" and progress < _SLASH_ENDS:
        _draw_slashes(canvas, style, centre, progress)
    elif progress < _FLASH_ENDS:
        _draw_flash(canvas, style, centre, reach, progress)

    centre_x, centre_y = centre
    fall = 40 * progress * progress
    for index in range(_BURST_PARTICLES):
        angle = math.tau * (index + _pseudo_random(index, salt=1)) / _BURST_PARTICLES
        distance = reach * (0.55 + 0.6 * _pseudo_random(index, salt=2)) * ease_out(progress)
        size = (10 + 9 * _pseudo_random(index, salt=3)) * (1 - progress)
        x = centre_x + distance * math.cos(angle)
        y = centre_y + distance * math.sin(angle) + fall
        draw_particle(canvas, style, x, y, size, angle)


def draw_shower(
    canvas: Canvas, style: EffectStyle, feet: Position, height: float, progress: float, *, rising: bool = True
) -> None:
    """Draw particles that climb up a character of this height, or fall down it."""
    feet_x, feet_y = feet
    for index in range(_SHOWER_PARTICLES):
        delay = 0.5 * _pseudo_random(index, salt=4)
        age = progress * 1.5 - delay  # as a share of the particle's life
        if not 0 < age < 1:
            continue
        climbed = age if rising else 1 - age
        x = feet_x + (_pseudo_random(index, salt=5) - 0.5) * height * 0.8
        y = feet_y - height * (0.1 + 0.85 * climbed)
        size = 13 * math.sin(age * math.pi)
        draw_particle(canvas, style, x, y, size, math.pi / 2)


def draw_confetti(canvas: Canvas) -> None:
    """Draw confetti that falls over the scene for ever, unless the player has asked for reduced motion."""
    if canvas.reduced_motion:
        return
    for index in range(_CONFETTI_PIECES):
        speed = 0.12 + 0.12 * _pseudo_random(index, salt=7)
        fallen = (_pseudo_random(index, salt=6) + canvas.clock * speed) % 1
        x = _pseudo_random(index, salt=8) * WIDTH + 22 * math.sin(canvas.clock * 2 + index)
        y = fallen * 580 - 10
        corners = _radial_corners(x, y, _CONFETTI_RADII, angle=canvas.clock * 3 + index)
        canvas.add(Polygon(corners, _CONFETTI_COLORS[index % len(_CONFETTI_COLORS)], smooth=False))
