"""Turns a pack's SVG and PNG files into surfaces, at the size at which they are shown."""

import io
from contextlib import suppress
from typing import NamedTuple

import pygame

from duelkit.packs.read.sources import Source
from duelkit.ui.draw.artwork import DIM_TINT, Artwork, backdrop_artwork, sprite_artwork
from duelkit.ui.draw.rigs import FEET_SHARE

Size = tuple[int, int]  # a width and a height, in pixels

_DECODING_ERRORS = (ValueError, ArithmeticError, MemoryError, pygame.error)
_SVG_PROBE_SIZE = (64, 64)  # an SVG is first loaded this small, only to learn its shape


class SpriteSpec(NamedTuple):
    """Everything that decides the pixels of a sprite."""

    source: Source | None
    art: str
    pose: str
    side: int  # of its square, in pixels
    flip: bool
    optional: bool
    is_pixel_art: bool


class BackdropSpec(NamedTuple):
    """Everything that decides the pixels of a backdrop."""

    source: Source | None
    name: str
    size: Size
    dim: bool
    radius: int  # of its corners, in pixels
    is_pixel_art: bool


class CroppedSprite(pygame.Surface):
    """The drawn part of a sprite's square. The empty rest would take most of the memory.

    `left` and `top` say where it lies in the square, whose side is `square_side`.
    """

    def __init__(self, square: pygame.Surface) -> None:
        drawn = square.get_bounding_rect()
        super().__init__((max(1, drawn.w), max(1, drawn.h)), pygame.SRCALPHA)
        self.blit(square, (0, 0), drawn)
        self.left = drawn.left
        self.top = drawn.top
        self.square_side = square.get_width()


def _decode(artwork: Artwork, svg_size: Size) -> pygame.Surface:
    """Decode a PNG at its own size, or an SVG at the largest that fits in `svg_size`."""
    file = io.BytesIO(artwork.content)
    if artwork.is_svg:
        return pygame.image.load_sized_svg(file, svg_size)
    return pygame.image.load(file, "picture.png")


def _resize(picture: pygame.Surface, size: Size, *, is_pixel_art: bool) -> pygame.Surface:
    """Scale a picture smoothly, except that pixel art keeps its hard edges when it is enlarged."""
    full_color = pygame.Surface(picture.get_size(), pygame.SRCALPHA)  # smoothscale takes no palette
    full_color.blit(picture, (0, 0))
    new_width, _new_height = size
    if is_pixel_art and new_width >= picture.get_width():
        return pygame.transform.scale(full_color, size)
    return pygame.transform.smoothscale(full_color, size)


def _fit_in_square(artwork: Artwork, side: int, *, is_pixel_art: bool) -> pygame.Surface:
    """Decode a picture at the largest size that fits in a square, keeping its shape."""
    picture = _decode(artwork, (side, side))
    if artwork.is_svg:
        return picture
    scale = side / max(picture.get_size())
    if is_pixel_art and scale >= 2:
        scale = int(scale)  # so that all its pixels are the same size
    width = max(1, round(picture.get_width() * scale))
    height = max(1, round(picture.get_height() * scale))
    return _resize(picture, (width, height), is_pixel_art=is_pixel_art)


def _covering_scale(picture: pygame.Surface, size: Size) -> float:
    """Return the least factor by which a picture must be scaled to cover an area."""
    width, height = size
    return max(width / picture.get_width(), height / picture.get_height())


def _crop_to_cover(artwork: Artwork, size: Size, *, is_pixel_art: bool) -> pygame.Surface:
    """Decode a picture so that it exactly fills an area, cutting off what overhangs.

    It is cropped before it is enlarged, so that a thin strip costs no more than any other picture.
    """
    picture = _decode(artwork, _SVG_PROBE_SIZE)
    scale = _covering_scale(picture, size)
    if artwork.is_svg:
        max_side = 2 * max(size)
        svg_width = min(max_side, round(picture.get_width() * scale) + 2)  # with a little to spare for rounding
        svg_height = min(max_side, round(picture.get_height() * scale) + 2)
        picture = _decode(artwork, (svg_width, svg_height))
        scale = max(1, _covering_scale(picture, size))

    width, height = size
    middle = pygame.Rect(0, 0, max(1, round(width / scale)), max(1, round(height / scale)))
    middle.center = picture.get_rect().center
    picture = picture.subsurface(middle.clip(picture.get_rect()))
    if picture.get_size() == size:
        return picture
    return _resize(picture, size, is_pixel_art=is_pixel_art and not artwork.is_svg)


def rasterise_sprite(spec: SpriteSpec) -> CroppedSprite:
    """Draw a sprite from the first of its files that can be decoded. With none, it is empty."""
    square = pygame.Surface((spec.side, spec.side), pygame.SRCALPHA)
    feet = (spec.side // 2, round(spec.side * FEET_SHARE))
    for artwork in sprite_artwork(spec.source, spec.art, spec.pose, optional=spec.optional):
        with suppress(*_DECODING_ERRORS):
            picture = _fit_in_square(artwork, round(spec.side * artwork.share), is_pixel_art=spec.is_pixel_art)
            fills_square = artwork.share == 1
            destination = picture.get_rect() if fills_square else picture.get_rect(midbottom=feet)
            square.blit(pygame.transform.flip(picture, flip_x=spec.flip, flip_y=False), destination)
            break
    return CroppedSprite(square)


def rasterise_backdrop(spec: BackdropSpec) -> pygame.Surface:
    """Draw a backdrop from the first of its files that can be decoded, then dim it and round its corners."""
    flags = pygame.SRCALPHA if spec.radius else 0  # one with no transparency is much quicker to paint
    surface = pygame.Surface(spec.size, flags, depth=32)
    for artwork in backdrop_artwork(spec.source, spec.name):
        with suppress(*_DECODING_ERRORS):
            surface.blit(_crop_to_cover(artwork, spec.size, is_pixel_art=spec.is_pixel_art), (0, 0))
            break
    if spec.dim:
        surface.fill(DIM_TINT, special_flags=pygame.BLEND_RGB_MULT)
    if spec.radius:
        mask = pygame.Surface(spec.size, pygame.SRCALPHA)
        pygame.draw.rect(mask, "white", mask.get_rect(), border_radius=spec.radius)
        surface.blit(mask, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return surface
