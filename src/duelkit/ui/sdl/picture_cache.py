"""Keeps sprites and backdrops ready to paint. They are rasterised on another thread, so that no frame waits for one.

Until a picture is ready, a *stand-in* is shown: the last picture of the same *subject*. A sprite's subject is its
character, in any pose and at any size.
"""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import cast

import pygame

from duelkit.ui.draw.artwork import PRELOADED_POSES
from duelkit.ui.draw.shapes import Backdrop, Sprite
from duelkit.ui.sdl.rasterising import (
    BackdropSpec,
    CroppedSprite,
    Size,
    SpriteSpec,
    rasterise_backdrop,
    rasterise_sprite,
)
from duelkit.ui.sdl.surface_cache import SurfaceCache

_Spec = SpriteSpec | BackdropSpec

_MAX_IN_PROGRESS = 8  # few, so that dragging the window's edge does not pile up work for sizes that have gone
_MAX_QUEUED_PRELOADS = 96
_REMEMBERED_FIGHTERS = 16
_MAX_SUBJECTS = 500


def _rasterise(spec: _Spec) -> pygame.Surface:
    return rasterise_sprite(spec) if isinstance(spec, SpriteSpec) else rasterise_backdrop(spec)


class PictureCache:
    """The window's pictures. If `patient`, each is rasterised as it is asked for, and there are no stand-ins."""

    def __init__(self, *, patient: bool = False) -> None:
        self.patient = patient
        self.is_pixel_art = False
        self._sprites = SurfaceCache(megabytes=24)
        self._backdrops = SurfaceCache(megabytes=12)
        self._last_shown: dict[object, _Spec] = {}  # by subject
        self._in_progress: dict[_Spec, Future[pygame.Surface]] = {}
        self._preload_queue: deque[SpriteSpec] = deque(maxlen=_MAX_QUEUED_PRELOADS)
        self._preloaded_fighters: deque[SpriteSpec] = deque(maxlen=_REMEMBERED_FIGHTERS)  # each with an empty pose
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="pictures")

    @property
    def is_busy(self) -> bool:
        """Whether any picture is being rasterised, or is waiting to be."""
        return bool(self._in_progress or self._preload_queue)

    def close(self) -> None:
        """Stop the worker thread, and drop the work that it has not begun."""
        self._worker.shutdown(cancel_futures=True)

    def begin_frame(self, window_scale: float) -> None:
        """Collect the pictures that the worker has finished. If it is then idle, give it a pose to preload."""
        self._sprites.window_scale = window_scale
        self._backdrops.window_scale = window_scale
        for spec, future in list(self._in_progress.items()):
            if future.done():
                del self._in_progress[spec]
                self._cache_for(spec).put(spec, future.result())
        while self._preload_queue and not self._in_progress:
            self._start_rasterising(self._preload_queue.popleft())

    def get_sprite(self, sprite: Sprite, side: int) -> CroppedSprite | None:
        """Return a sprite's picture for a square of `side` pixels, or a stand-in, or None if there is neither yet."""
        spec = SpriteSpec(sprite.source, sprite.art, sprite.pose, side, sprite.flip, sprite.optional, self.is_pixel_art)
        subject = (sprite.source, sprite.art, sprite.flip)
        picture = None
        # Another picture of a fighter, such as its small one in the turn order, must not replace its stand-in.
        if not sprite.preload_poses and subject in self._last_shown:
            picture = self._sprites.get(spec)
        if picture is None:
            picture = self._get(spec, subject)
        if sprite.preload_poses and not self.patient:
            self._queue_poses(spec)
        return cast(CroppedSprite | None, picture)

    def get_backdrop(self, backdrop: Backdrop, size: Size, radius: int) -> pygame.Surface | None:
        """Return a backdrop's picture at a size in pixels, or a stand-in, or None if there is neither yet."""
        spec = BackdropSpec(backdrop.source, backdrop.name, size, backdrop.dim, radius, self.is_pixel_art)
        width, height = size
        # Any backdrop of the whole screen can stand in for another, as can any wide strip of sky. A card's cannot.
        is_on_a_card = radius > 0
        is_wide_strip = width > 2 * height
        subject = spec if is_on_a_card else ("screen", is_wide_strip)
        return self._get(spec, subject)

    def _cache_for(self, spec: _Spec) -> SurfaceCache:
        return self._sprites if isinstance(spec, SpriteSpec) else self._backdrops

    def _get(self, spec: _Spec, subject: object) -> pygame.Surface | None:
        """Return a picture if it is ready. Otherwise have it made, and return its subject's stand-in, if any."""
        cache = self._cache_for(spec)
        picture = cache.get(spec)
        if picture is None and self.patient:
            picture = cache.put(spec, _rasterise(spec))
        if picture is None:
            self._start_rasterising(spec)
            return cache.get(self._last_shown.get(subject))
        if len(self._last_shown) > _MAX_SUBJECTS:
            self._last_shown.clear()
        self._last_shown[subject] = spec
        return picture

    def _start_rasterising(self, spec: _Spec) -> None:
        """Give the worker a picture to make, unless that is made or under way, or the worker has enough to do."""
        is_needed = spec not in self._cache_for(spec) and spec not in self._in_progress
        if is_needed and len(self._in_progress) < _MAX_IN_PROGRESS:
            self._in_progress[spec] = self._worker.submit(_rasterise, spec)

    def _queue_poses(self, spec: SpriteSpec) -> None:
        """Queue all the poses that a fighter will need, unless that was done lately."""
        fighter = spec._replace(pose="")
        if fighter not in self._preloaded_fighters:
            self._preloaded_fighters.append(fighter)
            self._preload_queue.extend(spec._replace(pose=pose) for pose in PRELOADED_POSES)
