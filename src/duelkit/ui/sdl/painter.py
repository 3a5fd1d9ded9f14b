"""Paints a draw list at the window's own resolution, so that it is sharp at any size."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import pygame

from duelkit.ui.draw import shapes
from duelkit.ui.draw.rigs import FEET_SHARE
from duelkit.ui.sdl.fonts import Fonts, TextSpec
from duelkit.ui.sdl.picture_cache import PictureCache
from duelkit.ui.sdl.smooth_shapes import BoxStyle, render_ellipse, render_rounded_box
from duelkit.ui.sdl.surface_cache import SurfaceCache

# The time that one frame may spend on rendering new text. A screen full of it gets the rest in the next frames.
_NEW_TEXT_SECONDS = 0.0012
_MIN_ROUNDED_BOX_PIXELS = 3
_MIN_SPRITE_PIXELS = 8
_MIN_VISIBLE_FLASH = 0.02
_LOADING_COLOR = "#1a1633"  # stands in for a backdrop that is not ready


class Painter:
    """Paints shapes on a pygame surface. If `patient`, it waits for every picture and text, however long that takes."""

    def __init__(self, *, patient: bool = False) -> None:
        self.fonts = Fonts()
        self.pictures = PictureCache(patient=patient)
        self.scale = 1.0  # the pixels in one unit of the draw list
        self._rendered_shapes = SurfaceCache(megabytes=12)
        self._new_text_seconds = 0.0  # spent in this frame
        # Looking a shape's type up is quicker than a chain of `isinstance` tests.
        self._paint_by_type: dict[type, Callable[[Any], None]] = {
            shapes.Label: self._paint_label,
            shapes.Box: self._paint_box,
            shapes.Dot: self._paint_dot,
            shapes.Polygon: self._paint_polygon,
            shapes.Oval: self._paint_oval,
            shapes.Sprite: self._paint_sprite,
            shapes.Backdrop: self._paint_backdrop,
        }

    def paint(self, surface: pygame.Surface, draw_list: Iterable[shapes.Shape]) -> None:
        """Paint one frame, scaled to the width of the surface."""
        self._surface = surface
        self.scale = surface.get_width() / shapes.WIDTH
        self._rendered_shapes.window_scale = self.scale
        self.fonts.rendered_lines.window_scale = self.scale
        self.pictures.begin_frame(self.scale)
        self._new_text_seconds = 0.0
        for shape in draw_list:
            self._paint_by_type[type(shape)](shape)

    def _to_pixels(self, rect: shapes.Rect) -> pygame.Rect:
        """Convert a rectangle of the draw list to one on the surface, which is at least a pixel wide and high."""
        scale = self.scale
        width = max(1, round(rect.w * scale))
        height = max(1, round(rect.h * scale))
        return pygame.Rect(round(rect.x * scale), round(rect.y * scale), width, height)

    def _paint_dot(self, dot: shapes.Dot) -> None:
        scale = self.scale
        centre = (dot.x * scale, dot.y * scale)
        pygame.draw.aacircle(self._surface, dot.color, centre, dot.radius * scale, round(dot.ring_width * scale))

    def _paint_polygon(self, polygon: shapes.Polygon) -> None:
        scale = self.scale
        corners = polygon.points if scale == 1 else [(x * scale, y * scale) for x, y in polygon.points]
        pygame.draw.polygon(self._surface, polygon.color, corners)
        if polygon.smooth:
            pygame.draw.aalines(self._surface, polygon.color, closed=True, points=corners)

    def _paint_oval(self, oval: shapes.Oval) -> None:
        rect = self._to_pixels(oval.rect)
        key = (rect.size, oval.color)
        image = self._rendered_shapes.get(key)
        if image is None:
            image = self._rendered_shapes.put(key, render_ellipse(rect.size, oval.color))
        image.set_alpha(round(255 * oval.alpha))
        self._surface.blit(image, rect)

    def _paint_box(self, box: shapes.Box) -> None:
        """Fill a plain box directly. A rounded or translucent one is rendered once, and then copied from a cache."""
        rect = self._to_pixels(box.rect)
        is_plain = not box.radius and box.alpha == 1
        if is_plain or min(rect.size) < _MIN_ROUNDED_BOX_PIXELS:
            self._surface.fill(box.color, rect)
            return

        radius = round(box.radius * self.scale)
        edge_width = max(1, round(box.edge_width * self.scale)) if box.edge else 0
        style = BoxStyle(box.color, radius, box.edge, edge_width, box.alpha)
        key = (rect.size, style)
        image = self._rendered_shapes.get(key)
        if image is None:
            image = self._rendered_shapes.put(key, render_rounded_box(rect.size, style))

        corner = max(radius, edge_width)
        if box.alpha == 1 and rect.h >= 4 * corner:
            self._paint_tall_opaque_box(image, rect, style, corner)
        else:
            self._surface.blit(image, rect)

    def _paint_tall_opaque_box(self, image: pygame.Surface, rect: pygame.Rect, style: BoxStyle, corner: int) -> None:
        """Blend only the top and bottom of a box's image. Between them it is solid, and filling is much quicker."""
        surface = self._surface
        surface.blit(image, rect, area=(0, 0, rect.w, corner))
        surface.blit(image, (rect.x, rect.bottom - corner), area=(0, rect.h - corner, rect.w, corner))
        middle = rect.inflate(0, -2 * corner)
        surface.fill(style.edge or style.color, middle.clip(surface.get_rect()))
        if style.edge_width:
            inside_border = middle.inflate(-2 * style.edge_width, 0)
            surface.fill(style.color, inside_border.clip(surface.get_rect()))

    def _text_spec(self, label: shapes.Label) -> TextSpec:
        return TextSpec(label.text, max(1, int(label.size * self.scale)), label.color, label.bold, label.outline)

    def _text_position(self, label: shapes.Label, spec: TextSpec, image: pygame.Surface) -> tuple[int, int]:
        """Return the pixel at which the top left corner of a label's image goes."""
        left = round(label.x * self.scale) - spec.outline_width
        top = round(label.y * self.scale - image.get_height() / 2)
        return left, top

    def render_label(self, label: shapes.Label) -> tuple[pygame.Surface, tuple[int, int]]:
        """Return a label's image, and the pixel at which its top left corner would be painted."""
        spec = self._text_spec(label)
        image = self.fonts.render(spec)
        return image, self._text_position(label, spec, image)

    def _paint_label(self, label: shapes.Label) -> None:
        """Paint a line of text, unless it is new and this frame has used up its time for new text."""
        spec = self._text_spec(label)
        image = self.fonts.rendered_lines.get(spec)
        if image is None:
            if self._new_text_seconds > _NEW_TEXT_SECONDS and not self.pictures.patient:
                return
            started = time.perf_counter()
            image = self.fonts.render(spec)
            self._new_text_seconds += time.perf_counter() - started

        visible_area = image.get_rect()
        if label.visible_letters is not None:
            visible_text = label.text[: label.visible_letters]
            visible_area.w = round(self.fonts.measure(visible_text, label.size, label.bold) * self.scale)
        self._surface.blit(image, self._text_position(label, spec, image), visible_area)

    def _paint_sprite(self, sprite: shapes.Sprite) -> None:
        """Paint a sprite or its stand-in, stretched, whitened and faded as it asks."""
        side = max(_MIN_SPRITE_PIXELS, round(sprite.size * self.scale))
        cropped = self.pictures.get_sprite(sprite, side)
        if cropped is None:
            return
        zoom = sprite.zoom * side / cropped.square_side  # a stand-in may have been rasterised at another size
        image = cropped if zoom == 1 else pygame.transform.scale_by(cropped, zoom)
        if sprite.flash > _MIN_VISIBLE_FLASH:
            brightness = round(230 * sprite.flash)
            image = image.copy()
            image.fill((brightness, brightness, brightness), special_flags=pygame.BLEND_RGB_ADD)
        image.set_alpha(round(255 * sprite.alpha))

        left_of_feet = (cropped.square_side / 2 - cropped.left) * zoom
        above_feet = (cropped.square_side * FEET_SHARE - cropped.top) * zoom
        position = (round(sprite.x * self.scale - left_of_feet), round(sprite.y * self.scale - above_feet))
        self._surface.blit(image, position)

    def _paint_backdrop(self, backdrop: shapes.Backdrop) -> None:
        """Paint a backdrop or its stand-in, or a plain colour if there is neither yet."""
        rect = self._to_pixels(backdrop.rect)
        image = self.pictures.get_backdrop(backdrop, rect.size, radius=round(backdrop.radius * self.scale))
        if image is None:
            self._surface.fill(_LOADING_COLOR, rect)
            return
        if image.get_size() != rect.size:  # a stand-in, from before the window was resized
            image = pygame.transform.scale(image, rect.size)
        self._surface.blit(image, rect, area=(0, 0, rect.w, round(rect.h * backdrop.visible_share)))
