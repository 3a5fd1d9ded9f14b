"""Paints a draw list at the window's own size, so that it is sharp at any."""

from collections.abc import Iterable

import pygame

from duelkit.ui.draw import shapes
from duelkit.ui.draw.rigs import FEET
from duelkit.ui.sdl.fonts import Fonts
from duelkit.ui.sdl.pictures import Pictures
from duelkit.ui.sdl.surfaces import SurfaceCache

_OVERSAMPLE = 3


def _rounded(size: tuple[int, int], color: str, radius: int, edge: str, width: int, alpha: float) -> pygame.Surface:
    """Only the corners need smoothing, so they are drawn large and shrunk, and the rest is stretched from them."""
    corner = max(1, min(max(radius, width), size[0] // 2, size[1] // 2))
    fill = pygame.Color(color)
    fill.a = round(255 * alpha)
    large = pygame.Surface(((2 * corner + 2) * _OVERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*pygame.Color(edge or color)[:3], 0))
    pygame.draw.rect(large, edge or fill, large.get_rect(), border_radius=radius * _OVERSAMPLE)
    if edge:
        inner = large.get_rect().inflate(-2 * width * _OVERSAMPLE, -2 * width * _OVERSAMPLE)
        pygame.draw.rect(large, fill, inner, border_radius=max(0, radius - width) * _OVERSAMPLE)
    tile = pygame.transform.smoothscale(large, (2 * corner + 2,) * 2)
    surface = pygame.Surface(size, pygame.SRCALPHA)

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


def _oval(size: tuple[int, int], color: str) -> pygame.Surface:
    large = pygame.Surface((size[0] * 2, size[1] * 2), pygame.SRCALPHA)
    large.fill((*pygame.Color(color)[:3], 0))
    pygame.draw.ellipse(large, color, large.get_rect())
    return pygame.transform.smoothscale(large, size)


class Painter:
    def __init__(self, patient: bool = False) -> None:
        self.fonts, self.pictures = Fonts(), Pictures(patient)
        self._shapes = SurfaceCache(20)
        self.scale = 1.0

    def paint(self, surface: pygame.Surface, draw_list: Iterable[shapes.Shape]) -> None:
        self.surface, self.scale = surface, surface.get_width() / shapes.WIDTH
        self.pictures.new_frame()
        for shape in draw_list:
            match shape:
                case shapes.Text():
                    self._text(shape)
                case shapes.Box():
                    self._box(shape)
                case shapes.Dot(x, y, radius, color, width):
                    scale = self.scale
                    pygame.draw.aacircle(surface, color, (x * scale, y * scale), radius * scale, round(width * scale))
                case shapes.Polygon(points, color, smooth):
                    corners = [(x * self.scale, y * self.scale) for x, y in points]
                    pygame.draw.polygon(surface, color, corners)
                    if smooth:
                        pygame.draw.aalines(surface, color, True, corners)
                case shapes.Oval(rect, color, alpha):
                    place = self._pixels(rect)
                    key = ("oval", place.size, color)
                    oval = self._shapes.get(key) or self._shapes.keep(key, _oval(place.size, color))
                    oval.set_alpha(round(255 * alpha))
                    surface.blit(oval, place)
                case shapes.Sprite():
                    self._sprite(shape)
                case shapes.Backdrop():
                    self._backdrop(shape)

    def _pixels(self, rect: shapes.Rect) -> pygame.Rect:
        scale = self.scale
        return pygame.Rect(
            round(rect.x * scale), round(rect.y * scale), max(1, round(rect.w * scale)), max(1, round(rect.h * scale))
        )

    def _box(self, box: shapes.Box) -> None:
        place = self._pixels(box.rect)
        if (not box.radius and box.alpha == 1) or min(place.size) < 3:
            self.surface.fill(box.color, place)
            return
        width = max(1, round(box.edge_width * self.scale)) if box.edge else 0
        key = (place.size, box.color, round(box.radius * self.scale), box.edge, width, box.alpha)
        self.surface.blit(self._shapes.get(key) or self._shapes.keep(key, _rounded(*key)), place)

    def text_image(self, text: shapes.Text) -> tuple[pygame.Surface, tuple[int, int]]:
        image, margin = self.fonts.line(
            text.text, max(1, int(text.size * self.scale)), text.color, text.bold, text.outline
        )
        return image, (round(text.x * self.scale) - margin, round(text.y * self.scale - image.get_height() / 2))

    def _text(self, text: shapes.Text) -> None:
        image, place = self.text_image(text)
        area = image.get_rect()
        if text.letters is not None:
            area.w = round(self.fonts.measure(text.text[: text.letters], text.size, text.bold) * self.scale)
        self.surface.blit(image, place, area)

    def _sprite(self, sprite: shapes.Sprite) -> None:
        size = max(8, round(sprite.size * self.scale))
        image = self.pictures.sprite(
            sprite.folder, sprite.art, size, sprite.pose, sprite.flip, sprite.optional, sprite.acts
        )
        if image is None:
            return
        drawn_at, (left, top) = image.get_abs_parent().get_width(), image.get_abs_offset()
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
        image = self.pictures.backdrop(backdrop.folder, backdrop.name, place.size, backdrop.dim, radius)
        if image is None:
            self.surface.fill("#1a1633", place)
        else:
            self.surface.blit(
                image if image.get_size() == place.size else pygame.transform.scale(image, place.size), place
            )
