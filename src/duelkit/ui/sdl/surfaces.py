"""A cache of surfaces that is bounded by their size."""

from collections import OrderedDict

import pygame


class SurfaceCache:
    def __init__(self, megabytes: int) -> None:
        self._budget, self._used = megabytes * 1_000_000, 0
        self.scale = 1.0  # the budget is for a 1280x720 window, and grows with a larger one
        self._surfaces: OrderedDict[object, pygame.Surface] = OrderedDict()

    def __contains__(self, key: object) -> bool:
        return key in self._surfaces

    def get(self, key: object) -> pygame.Surface | None:
        if (surface := self._surfaces.get(key)) is not None:
            self._surfaces.move_to_end(key)
        return surface

    def keep(self, key: object, surface: pygame.Surface) -> pygame.Surface:
        if (old := self._surfaces.pop(key, None)) is not None:
            self._used -= _weight(old)
        self._surfaces[key] = surface
        self._used += _weight(surface)
        while self._used > self._budget * max(1, self.scale) ** 2 and len(self._surfaces) > 1:
            self._used -= _weight(self._surfaces.popitem(last=False)[1])
        return surface


def _weight(surface: pygame.Surface) -> int:
    return surface.get_pitch() * surface.get_height() + 500
