"""Projectiles and bursts, in each of the styles that an action can have."""

import cmath
import math
from functools import lru_cache
from typing import NamedTuple

from duelkit.ui.draw.canvas import WHITE, Canvas, ease
from duelkit.ui.draw.shapes import Dot, Polygon, Spot


class Style(NamedTuple):
    colors: tuple[str, str, str]  # rim, body, core
    particle: str
    ranged: bool = True
    lob: float = 30
    sound: str = "hit"


STYLES = {
    "strike": Style(("#e8772e", "#ffd75e", WHITE), "star", ranged=False),
    "slash": Style(("#7f8fd0", "#dfe8ff", WHITE), "shard", ranged=False, sound="slash"),
    "fire": Style(("#f0432c", "#ff9c2e", "#fff0b8"), "blob", sound="fire"),
    "water": Style(("#2563c9", "#55b4ff", "#e2f6ff"), "blob", lob=70, sound="water"),
    "leaf": Style(("#23753a", "#5fce55", "#d8f7a0"), "shard", lob=60, sound="slash"),
    "spark": Style(("#e8a200", "#ffe94d", WHITE), "star", lob=0, sound="spark"),
    "ice": Style(("#3f9fd0", "#a8ecff", WHITE), "shard", lob=0, sound="chime"),
    "rock": Style(("#54402e", "#a07f55", "#d9bf94"), "chunk", lob=170, sound="thud"),
    "wind": Style(("#7cc7bd", "#d6fff3", WHITE), "ring", lob=0, sound="wind"),
    "toxic": Style(("#5e2585", "#b25ae0", "#ecc3ff"), "blob", lob=130, sound="water"),
    "mind": Style(("#c92f7d", "#ff8ac6", "#ffe3f2"), "ring", lob=0, sound="chime"),
    "shadow": Style(("#1c1033", "#573a9c", "#b394ff"), "blob", sound="thud"),
    "shine": Style(("#f08cc4", "#fff09a", WHITE), "star", lob=50, sound="chime"),
}
HEAL = Style(("#1f9a55", "#6cf0a0", WHITE), "star")
WORSE = Style(("#8a2f4a", "#ff7d86", WHITE), "shard")


@lru_cache(maxsize=1024)
def _scatter(index: int, salt: int = 0) -> float:
    """A fixed number from 0 to 1 for each particle: drawing never touches any dice."""
    return math.sin(index * 127.1 + salt * 311.7) * 43758.5453 % 1


@lru_cache(maxsize=16)
def _spokes(count: int) -> list[complex]:
    return [cmath.rect(1, math.tau * index / count) for index in range(count)]


def _outline(x: float, y: float, radii: list[float], turn: float) -> tuple[Spot, ...]:
    centre, turned = complex(x, y), cmath.rect(1, turn)
    points = [centre + radius * spoke * turned for radius, spoke in zip(radii, _spokes(len(radii)), strict=True)]
    return tuple([(point.real, point.imag) for point in points])


def particle(canvas: Canvas, style: Style, x: float, y: float, size: float, turn: float) -> None:
    if size < 1.5:
        return
    if style.particle == "ring":
        canvas.add(Dot(x, y, size * 1.3, style.colors[0], max(2, size / 3.5)))
        canvas.add(Dot(x, y, size * 1.15, style.colors[1], max(1, size / 7)))
        return
    for color, share in zip(style.colors, (1, 0.72, 0.36), strict=True) if size > 7 else ((style.colors[1], 1),):
        reach = size * share
        if style.particle == "blob":
            canvas.add(Dot(x, y, reach, color))
        else:
            radii = {"star": [1.5, 0.55] * 4, "shard": [1.8, 0.6] * 2, "chunk": [1, 0.85, 1.15, 0.8, 1.05, 0.9]}
            canvas.add(
                Polygon(_outline(x, y, [reach * r for r in radii[style.particle]], turn), color, smooth=share == 1)
            )


def _ribbon(canvas: Canvas, points: list[Spot], widths: list[float], style: Style) -> None:
    for color, share in zip(style.colors, (1, 0.65, 0.3), strict=True):
        upper = [(x, y - w * share) for (x, y), w in zip(points, widths, strict=True)]
        lower = [(x, y + w * share) for (x, y), w in zip(points, widths, strict=True)]
        canvas.add(Polygon((*upper, *reversed(lower)), color))


def projectile(canvas: Canvas, name: str, start: Spot, end: Spot, share: float) -> None:
    style = STYLES[name]

    def along(part: float) -> Spot:
        lift = style.lob * 4 * part * (1 - part)
        return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part - lift

    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    if name == "spark":
        points = [along(share * i / 9) for i in range(10)]
        jagged = [
            (x, y + (i % 2 * 2 - 1) * 34 * _scatter(i, int(share * 6)) if 0 < i < 9 else y)
            for i, (x, y) in enumerate(points)
        ]
        _ribbon(canvas, jagged, [5, *[15] * 8, 5], style)
    elif style.particle == "blob":  # a comet: all the rims first, so that the blobs merge
        trail = [
            (along(share - i * 0.035), 40 * (1 - i / 13) * min(1, 0.4 + share * 2))
            for i in range(12)
            if share > i * 0.035
        ]
        for color, part in zip(style.colors, (1, 0.7, 0.38), strict=True):
            for index, ((x, y), size) in enumerate(trail):
                canvas.add(Dot(x, y + (_scatter(index, int(share * 9)) - 0.5) * index * 2.4, size * part, color))
    else:
        for index in reversed(range(6)):
            if (part := share - index * 0.075) > 0:
                x, y = along(part)
                turn = heading if name == "ice" else share * 9 + index
                particle(canvas, style, x, y + ((_scatter(index) - 0.5) * 60 if index else 0), 30 - 3 * index, turn)


def burst(canvas: Canvas, name: str, at: Spot, share: float, big: bool) -> None:
    style, (x, y), reach = STYLES[name], at, 170 if big else 120
    if name == "slash" and share < 0.6:
        for offset in (-34, 0, 34):
            points = [
                (x + offset + 70 - 140 * part * min(1, share * 5), y - 80 + 160 * part * min(1, share * 5))
                for part in (0, 0.5, 1)
            ]
            _ribbon(canvas, points, [0, 20 * (1 - share / 0.6), 0], style)
    elif share < 0.3:
        for color, part in zip(style.colors, (1, 0.72, 0.42), strict=True):
            radii = [reach * part * (0.45 + share) * r for r in [1, 0.5, 0.8, 0.45] * 4]
            canvas.add(Polygon(_outline(x, y, radii, 0.3), color))
    for index in range(12):
        angle, distance = (
            math.tau * (index + _scatter(index, 1)) / 12,
            reach * (0.55 + 0.6 * _scatter(index, 2)) * ease(share),
        )
        spot = x + distance * math.cos(angle), y + distance * math.sin(angle) + 40 * share * share
        particle(canvas, style, *spot, (10 + 9 * _scatter(index, 3)) * (1 - share), angle)


def shower(canvas: Canvas, style: Style, feet: Spot, height: float, share: float, rising: bool = True) -> None:
    """Particles that climb a fighter, or fall down it."""
    for index in range(12):
        life = (share * 1.5 - 0.5 * _scatter(index, 4)) if share < 1 else 1
        if 0 < life < 1:
            up = life if rising else 1 - life
            x = feet[0] + (_scatter(index, 5) - 0.5) * height * 0.8
            particle(canvas, style, x, feet[1] - height * (0.1 + 0.85 * up), 13 * math.sin(life * math.pi), math.pi / 2)


def confetti(canvas: Canvas) -> None:
    colors = ("#ffd75e", "#ff7d86", "#6cf0a0", "#7cc4ff", WHITE)
    for index in range(0 if canvas.calm else 26):
        y = (_scatter(index, 6) + canvas.clock * (0.12 + 0.12 * _scatter(index, 7))) % 1 * 580 - 10
        x = _scatter(index, 8) * 1280 + 22 * math.sin(canvas.clock * 2 + index)
        canvas.add(
            Polygon(_outline(x, y, [10, 5, 10, 5], canvas.clock * 3 + index), colors[index % len(colors)], smooth=False)
        )
