"""A cache of surfaces that is limited by the memory that they take."""

from collections import OrderedDict

import pygame

_OVERHEAD_BYTES = 500  # for each surface, besides its pixels


def _size_in_bytes(surface: pygame.Surface) -> int:
    return surface.get_pitch() * surface.get_height() + _OVERHEAD_BYTES


class SurfaceCache:
    """Holds surfaces by key, and drops the least recently used when they exceed a budget.

    The budget is for a window of 1280 by 720. It grows with the area of a larger one, whose pictures are larger too.
    """

    def __init__(self, megabytes: int) -> None:
        self.window_scale = 1.0
        self._budget_bytes = megabytes * 1_000_000
        self._used_bytes = 0
        self._surfaces: OrderedDict[object, pygame.Surface] = OrderedDict()  # the least recently used first

    def __contains__(self, key: object) -> bool:
        return key in self._surfaces

    def get(self, key: object) -> pygame.Surface | None:
        """Return the surface with this key and mark it as just used, or None if there is none."""
        surface = self._surfaces.get(key)
        if surface is not None:
            self._surfaces.move_to_end(key)
        return surface

    def put(self, key: object, surface: pygame.Surface) -> pygame.Surface:
        """Store a surface, and return it. The newest always stays, even if it exceeds the budget by itself."""
        replaced = self._surfaces.pop(key, None)
        if replaced is not None:
            self._used_bytes -= _size_in_bytes(replaced)
        self._surfaces[key] = surface
        self._used_bytes += _size_in_bytes(surface)

        budget = self._budget_bytes * max(1, self.window_scale) ** 2
        while self._used_bytes > budget and len(self._surfaces) > 1:
            _key, oldest = self._surfaces.popitem(last=False)
            self._used_bytes -= _size_in_bytes(oldest)
        return surface
