"""Renders rounded boxes and ellipses with smooth edges. pygame's own are jagged, so they are drawn large and shrunk."""

from functools import lru_cache
from typing import NamedTuple

import pygame

_BOX_OVERSAMPLING = 3
_ELLIPSE_OVERSAMPLING = 2


class BoxStyle(NamedTuple):
    """How a rounded box looks, whatever its size. Lengths are in pixels."""

    color: str
    radius: int
    edge: str  # the border's colour; empty for no border
    edge_width: int
    alpha: float


class _Slice(NamedTuple):
    """A range of a small box's columns or rows, and the range of a larger box that it is stretched over."""

    source_start: int
    source_length: int
    start: int
    length: int


def _blank_surface(size: tuple[int, int], color: str) -> pygame.Surface:
    """Return a transparent surface whose pixels have this colour, so that shrinking leaves no dark fringe."""
    transparent = pygame.Color(color)
    transparent.a = 0
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(transparent)
    return surface


@lru_cache(maxsize=256)
def _render_smallest_box(style: BoxStyle, corner: int) -> pygame.Surface:
    """Render a box that has nothing but its four corners, with two pixels between them."""
    side = 2 * corner + 2
    fill = pygame.Color(style.color)
    fill.a = round(255 * style.alpha)
    large = _blank_surface((side * _BOX_OVERSAMPLING, side * _BOX_OVERSAMPLING), style.edge or style.color)
    pygame.draw.rect(large, style.edge or fill, large.get_rect(), border_radius=style.radius * _BOX_OVERSAMPLING)
    if style.edge:
        border = style.edge_width * _BOX_OVERSAMPLING
        inner = large.get_rect().inflate(-2 * border, -2 * border)
        inner_radius = max(0, style.radius - style.edge_width) * _BOX_OVERSAMPLING
        pygame.draw.rect(large, fill, inner, border_radius=inner_radius)
    return pygame.transform.smoothscale(large, (side, side))


def _slices(length: int, corner: int) -> list[_Slice]:
    """Cut a box's width or height into a corner, the middle and the other corner. A middle of no length is left out."""
    slices = [
        _Slice(source_start=0, source_length=corner, start=0, length=corner),
        _Slice(source_start=corner, source_length=1, start=corner, length=length - 2 * corner),
        _Slice(source_start=corner + 2, source_length=corner, start=length - corner, length=corner),
    ]
    return [part for part in slices if part.length > 0]


def render_rounded_box(size: tuple[int, int], style: BoxStyle) -> pygame.Surface:
    """Render a box by nine-slice scaling: only its corners need smoothing, and the rest is stretched from them."""
    width, height = size
    corner = max(1, min(max(style.radius, style.edge_width), width // 2, height // 2))
    smallest = _render_smallest_box(style, corner)
    surface = pygame.Surface(size, pygame.SRCALPHA)
    for column in _slices(width, corner):
        for row in _slices(height, corner):
            piece = smallest.subsurface(column.source_start, row.source_start, column.source_length, row.source_length)
            destination = pygame.Rect(column.start, row.start, column.length, row.length)
            if piece.get_size() == (1, 1):  # filling is quicker than scaling
                surface.fill(piece.get_at((0, 0)), destination)
            else:
                pygame.transform.scale(piece, destination.size, surface.subsurface(destination))
    return surface


def render_ellipse(size: tuple[int, int], color: str) -> pygame.Surface:
    """Render a filled ellipse on a transparent surface of this size."""
    width, height = size
    large = _blank_surface((width * _ELLIPSE_OVERSAMPLING, height * _ELLIPSE_OVERSAMPLING), color)
    pygame.draw.ellipse(large, color, large.get_rect())
    return pygame.transform.smoothscale(large, size)
