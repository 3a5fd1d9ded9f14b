"""Paints a draw list at the window's own size, so that it is sharp at any."""

import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import pygame

from duelkit.ui.draw import shapes
from duelkit.ui.draw.rigs import FEET
from duelkit.ui.sdl.fonts import Fonts
from duelkit.ui.sdl.pictures import Cutout, Pictures
from duelkit.ui.sdl.surfaces import SurfaceCache

_OVERSAMPLE = 3
_LETTERING_SECONDS = 0.0012  # a frame; a screen full of new text gets the rest of it in the next frames


@lru_cache(maxsize=256)
def _corners(corner: int, color: str, radius: int, edge: str, width: int, alpha: float) -> pygame.Surface:
    """The smallest box of this kind, drawn large and shrunk to smooth it."""
    fill = pygame.Color(color)
    fill.a = round(255 * alpha)
    large = pygame.Surface(((2 * corner + 2) * _OVERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*pygame.Color(edge or color)[:3], 0))
    pygame.draw.rect(large, edge or fill, large.get_rect(), border_radius=radius * _OVERSAMPLE)
    if edge:
        inner = large.get_rect().inflate(-2 * width * _OVERSAMPLE, -2 * width * _OVERSAMPLE)
        pygame.draw.rect(large, fill, inner, border_radius=max(0, radius - width) * _OVERSAMPLE)
    return pygame.transform.smoothscale(large, (2 * corner + 2,) * 2)


def _rounded(size: tuple[int, int], color: str, radius: int, edge: str, width: int, alpha: float) -> pygame.Surface:
    """Only the corners need smoothing; the rest is stretched from them."""
    corner = max(1, min(max(radius, width), size[0] // 2, size[1] // 2))
    tile, surface = _corners(corner, color, radius, edge, width, alpha), pygame.Surface(size, pygame.SRCALPHA)

    def thirds(length: int) -> list[tuple[int, int, int, int]]:
        return [
            (0, corner, 0, corner),
            (corner, 1, corner, length - 2 * corner),
            (corner + 2, corner, length - corner, corner),
        ]

    for from_x, from_w, x, w in thirds(size[0]):
        for from_y, from_h, y, h in thirds(size[1]):
            if w > 0 and h > 0:
                piece = tile.subsurface((from_x, from_y, from_w, from_h))
                if from_w == from_h == 1:
                    surface.fill(piece.get_at((0, 0)), (x, y, w, h))
                else:
                    pygame.transform.scale(piece, (w, h), surface.subsurface((x, y, w, h)))
    return surface


def _ellipse(size: tuple[int, int], color: str) -> pygame.Surface:
    large = pygame.Surface((size[0] * 2, size[1] * 2), pygame.SRCALPHA)
    large.fill((*pygame.Color(color)[:3], 0))
    pygame.draw.ellipse(large, color, large.get_rect())
    return pygame.transform.smoothscale(large, size)


class Painter:
    def __init__(self, patient: bool = False) -> None:
        self.fonts, self.pictures = Fonts(), Pictures(patient)
        self._shapes = SurfaceCache(12)
        self.scale = 1.0
        self._brushes: dict[type, Callable[[Any], None]] = {
            shapes.Label: self._text,
            shapes.Box: self._box,
            shapes.Dot: self._dot,
            shapes.Polygon: self._polygon,
            shapes.Oval: self._oval,
            shapes.Sprite: self._sprite,
            shapes.Backdrop: self._backdrop,
        }

    def paint(self, surface: pygame.Surface, draw_list: Iterable[shapes.Shape]) -> None:
        self.surface, self.scale = surface, surface.get_width() / shapes.WIDTH
        for cache in (self._shapes, self.fonts.lines, *self.pictures.caches):
            cache.scale = self.scale
        self.pictures.new_frame()
        self._lettering = 0.0
        for shape in draw_list:
            self._brushes[type(shape)](shape)

    def _dot(self, dot: shapes.Dot) -> None:
        x, y, radius, color, width = dot
        scale = self.scale
        pygame.draw.aacircle(self.surface, color, (x * scale, y * scale), radius * scale, round(width * scale))

    def _polygon(self, polygon: shapes.Polygon) -> None:
        points, color, smooth = polygon
        corners = points if self.scale == 1 else [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.polygon(self.surface, color, corners)
        if smooth:
            pygame.draw.aalines(self.surface, color, True, corners)

    def _oval(self, oval: shapes.Oval) -> None:
        place = self._pixels(oval.rect)
        key = ("oval", place.size, oval.color)
        image = self._shapes.get(key) or self._shapes.keep(key, _ellipse(place.size, oval.color))
        image.set_alpha(round(255 * oval.alpha))
        self.surface.blit(image, place)

    def _pixels(self, rect: shapes.Rect) -> pygame.Rect:
        scale = self.scale
        return pygame.Rect(
            round(rect.x * scale), round(rect.y * scale), max(1, round(rect.w * scale)), max(1, round(rect.h * scale))
        )

    def _box(self, box: shapes.Box) -> None:
        place = self._pixels(box.rect)
        if (not box.radius and box.alpha == 1) or place.w < 3 or place.h < 3:
            self.surface.fill(box.color, place)
            return
        width = max(1, round(box.edge_width * self.scale)) if box.edge else 0
        key = (place.size, box.color, round(box.radius * self.scale), box.edge, width, box.alpha)
        image = self._shapes.get(key) or self._shapes.keep(key, _rounded(*key))
        rim = max(key[2], width)
        if box.alpha < 1 or place.h < 4 * rim:
            self.surface.blit(image, place)
            return
        # Between its corners a tall box is solid, and filling is much quicker than blending.
        self.surface.blit(image, place, (0, 0, place.w, rim))
        self.surface.blit(image, (place.x, place.bottom - rim), (0, place.h - rim, place.w, rim))
        self.surface.fill(box.edge or box.color, place.inflate(0, -2 * rim).clip(self.surface.get_rect()))
        if width:
            self.surface.fill(box.color, place.inflate(-2 * width, -2 * rim).clip(self.surface.get_rect()))

    def _text_key(self, text: shapes.Label) -> tuple[str, int, str, bool, str]:
        return text.text, max(1, int(text.size * self.scale)), text.color, text.bold, text.outline

    def text_image(self, text: shapes.Label) -> tuple[pygame.Surface, tuple[int, int]]:
        image, margin = self.fonts.line(*self._text_key(text))
        return image, (round(text.x * self.scale) - margin, round(text.y * self.scale - image.get_height() / 2))

    def _text(self, text: shapes.Label) -> None:
        is_new, started = self._text_key(text) not in self.fonts.lines, time.perf_counter()
        if is_new and self._lettering > _LETTERING_SECONDS and not self.pictures.patient:
            return
        image, place = self.text_image(text)
        self._lettering += (time.perf_counter() - started) * is_new
        area = image.get_rect()
        if text.letters is not None:
            area.w = round(self.fonts.measure(text.text[: text.letters], text.size, text.bold) * self.scale)
        self.surface.blit(image, place, area)

    def _sprite(self, sprite: shapes.Sprite) -> None:
        size = max(8, round(sprite.size * self.scale))
        image = self.pictures.sprite(
            sprite.source, sprite.art, size, sprite.pose, sprite.flip, sprite.optional, sprite.acts
        )
        if not isinstance(image, Cutout):
            return
        drawn_at, (left, top) = image.side, image.corner
        zoom = sprite.zoom * size / drawn_at
        if zoom != 1:
            image = pygame.transform.scale_by(image, zoom)
        if sprite.flash > 0.02:
            image = image.copy()
            image.fill([round(230 * sprite.flash)] * 3, special_flags=pygame.BLEND_RGB_ADD)
        image.set_alpha(round(255 * sprite.alpha))
        x, y = (left - drawn_at / 2) * zoom, (top - drawn_at * FEET) * zoom
        self.surface.blit(image, (round(sprite.x * self.scale + x), round(sprite.y * self.scale + y)))

    def _backdrop(self, backdrop: shapes.Backdrop) -> None:
        place, radius = self._pixels(backdrop.rect), round(backdrop.radius * self.scale)
        image = self.pictures.backdrop(backdrop.source, backdrop.name, place.size, backdrop.dim, radius)
        if image is None:
            self.surface.fill("#1a1633", place)
        else:
            image = image if image.get_size() == place.size else pygame.transform.scale(image, place.size)
            self.surface.blit(image, place, (0, 0, place.w, round(place.h * backdrop.shown)))
