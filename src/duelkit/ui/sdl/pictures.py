"""Rasterises pictures on another thread, so that the first use of a pose never holds up a frame."""

import io
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pygame

from duelkit.packs.read.sources import Source
from duelkit.ui.draw import rigs
from duelkit.ui.draw.artwork import DIM, UPCOMING_POSES, Artwork, backdrop_artwork, sprite_artwork
from duelkit.ui.sdl.surfaces import SurfaceCache

_UNREADABLE = (ValueError, ArithmeticError, MemoryError, pygame.error)


def _load(file: Artwork, svg_size: tuple[int, int]) -> pygame.Surface:
    content = io.BytesIO(file.content)
    return pygame.image.load_sized_svg(content, svg_size) if file.is_svg else pygame.image.load(content, "picture.png")


def _scaled(picture: pygame.Surface, size: tuple[int, int], crisp: bool) -> pygame.Surface:
    deep = pygame.Surface(picture.get_size(), pygame.SRCALPHA)  # smoothscale takes no palette
    deep.blit(picture, (0, 0))
    return (pygame.transform.scale if crisp and size[0] >= deep.get_width() else pygame.transform.smoothscale)(
        deep, size
    )


def _within(file: Artwork, side: int, crisp: bool) -> pygame.Surface:
    picture = _load(file, (side, side))
    if file.is_svg:
        return picture
    scale = side / max(picture.get_size())
    scale = int(scale) if crisp and scale >= 2 else scale  # so that all its pixels are the same size
    return _scaled(
        picture, (max(1, round(picture.get_width() * scale)), max(1, round(picture.get_height() * scale))), crisp
    )


def _covering(file: Artwork, size: tuple[int, int], crisp: bool) -> pygame.Surface:
    """Cropped before it is enlarged, so that a thin strip costs no more than any other picture."""
    picture = _load(file, (64, 64))
    scale = max(size[0] / picture.get_width(), size[1] / picture.get_height())
    if file.is_svg:
        most = 2 * max(size)
        picture = _load(
            file,
            (min(most, round(picture.get_width() * scale) + 2), min(most, round(picture.get_height() * scale) + 2)),
        )
        scale = max(1, size[0] / picture.get_width(), size[1] / picture.get_height())
    middle = pygame.Rect(0, 0, max(1, round(size[0] / scale)), max(1, round(size[1] / scale)))
    middle.center = picture.get_rect().center
    picture = picture.subsurface(middle.clip(picture.get_rect()))
    return picture if picture.get_size() == size else _scaled(picture, size, crisp and not file.is_svg)


class Cutout(pygame.Surface):
    """The drawn part of a square picture, at `corner` in it. The empty rest would take most of the memory."""

    def __init__(self, square: pygame.Surface) -> None:
        drawn = square.get_bounding_rect()
        super().__init__((max(1, drawn.w), max(1, drawn.h)), pygame.SRCALPHA)
        self.blit(square, (0, 0), drawn)
        self.corner, self.side = drawn.topleft, square.get_width()


def _sprite(source: Source | None, art: str, size: int, flip: bool, optional: bool, crisp: bool, pose: str) -> Cutout:
    square = pygame.Surface((size, size), pygame.SRCALPHA)
    for artwork in sprite_artwork(source, art, pose, optional):
        with suppress(*_UNREADABLE):
            picture = _within(artwork, round(size * artwork.share), crisp)
            feet = (size // 2, round(size * rigs.FEET))
            place = picture.get_rect() if artwork.share == 1 else picture.get_rect(midbottom=feet)
            square.blit(pygame.transform.flip(picture, flip, False), place)
            break
    return Cutout(square)


def _backdrop(
    source: Source | None, name: str, size: tuple[int, int], dim: bool, radius: int, crisp: bool
) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA if radius else 0, 32)
    for artwork in backdrop_artwork(source, name):
        with suppress(*_UNREADABLE):
            surface.blit(_covering(artwork, size, crisp), (0, 0))
            break
    if dim:
        surface.fill(DIM, special_flags=pygame.BLEND_RGB_MULT)
    if radius:
        mask = pygame.Surface(size, pygame.SRCALPHA)
        pygame.draw.rect(mask, "white", mask.get_rect(), border_radius=radius)
        surface.blit(mask, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return surface


class Pictures:
    """Until a picture is ready it gives the last one of the same thing, or None. If `patient`, it waits."""

    def __init__(self, patient: bool = False) -> None:
        self.patient, self.crisp = patient, False
        self._sprites, self._backdrops = SurfaceCache(24), SurfaceCache(12)
        self.caches = (self._sprites, self._backdrops)
        self._latest: dict[object, object] = {}  # the key last shown of each thing
        self._wishes: deque[tuple[SurfaceCache, object, Callable[[], pygame.Surface]]] = deque(maxlen=96)
        self._working: dict[object, tuple[SurfaceCache, Future[pygame.Surface]]] = {}
        self._prepared: deque[object] = deque(maxlen=16)
        self._worker = ThreadPoolExecutor(1, "pictures")

    @property
    def busy(self) -> bool:
        return bool(self._working or self._wishes)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def new_frame(self) -> None:
        """Collect finished work, and start on what may be wanted soon if nothing is wanted now."""
        for key, (cache, future) in list(self._working.items()):
            if future.done():
                cache.keep(key, self._working.pop(key)[1].result())
        while self._wishes and not self._working:
            self._start(*self._wishes.popleft())

    def _start(self, cache: SurfaceCache, key: object, make: Callable[[], pygame.Surface]) -> None:
        # The queue is kept short, so that dragging the window's edge does not pile up stale sizes.
        if key not in cache and key not in self._working and len(self._working) < 8:
            self._working[key] = cache, self._worker.submit(make)

    def _get(
        self, cache: SurfaceCache, thing: object, key: object, make: Callable[[], pygame.Surface]
    ) -> pygame.Surface | None:
        if (surface := cache.get(key)) is None and self.patient:
            surface = cache.keep(key, make())
        if surface is None:
            self._start(cache, key, make)
            return cache.get(self._latest.get(thing))
        if len(self._latest) > 500:
            self._latest.clear()
        self._latest[thing] = key
        return surface

    def sprite(
        self, source: Source | None, art: str, size: int, pose: str, flip: bool, optional: bool, acts: bool
    ) -> pygame.Surface | None:
        rig = (source, art, size, flip, optional, self.crisp)
        if not acts and self._latest.get((source, art, flip)) and (ready := self._sprites.get((rig, pose))):
            return ready
        found = self._get(self._sprites, (source, art, flip), (rig, pose), partial(_sprite, *rig, pose))
        if acts and not self.patient and rig not in self._prepared:
            self._prepared.append(rig)
            self._wishes += [(self._sprites, (rig, name), partial(_sprite, *rig, name)) for name in UPCOMING_POSES]
        return found

    def backdrop(
        self, source: Source | None, name: str, size: tuple[int, int], dim: bool, radius: int
    ) -> pygame.Surface | None:
        key = (source, name, size, dim, radius, self.crisp)
        return self._get(
            self._backdrops, key if radius else ("screen", size[0] > 2 * size[1]), key, partial(_backdrop, *key)
        )
