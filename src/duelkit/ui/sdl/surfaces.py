"""A cache of surfaces that is bounded by their size."""

from collections import OrderedDict

import pygame


class SurfaceCache:
    def __init__(self, megabytes: int) -> None:
        self._room = megabytes * 1_000_000
        self._surfaces: OrderedDict[object, pygame.Surface] = OrderedDict()

    def __contains__(self, key: object) -> bool:
        return key in self._surfaces

    def get(self, key: object) -> pygame.Surface | None:
        if (surface := self._surfaces.get(key)) is not None:
            self._surfaces.move_to_end(key)
        return surface

    def keep(self, key: object, surface: pygame.Surface) -> pygame.Surface:
        if (old := self._surfaces.pop(key, None)) is not None:
            self._room += _weight(old)
        self._surfaces[key] = surface
        self._room -= _weight(surface)
        while self._room < 0 and len(self._surfaces) > 1:
            self._room += _weight(self._surfaces.popitem(last=False)[1])
        return surface


def _weight(surface: pygame.Surface) -> int:
    whole = surface.get_abs_parent()
    return whole.get_pitch() * whole.get_height() + 500
