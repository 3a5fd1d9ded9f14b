"""Finds a pack's pictures, and the built-in ones that stand in for them."""

import io
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from duelkit.engine.base import limits
from duelkit.packs.read.sources import Folder, Source
from duelkit.support.wording import undressed

ASSETS = Path(__file__).parent.parent.parent / "assets"


class Picture(NamedTuple):
    source: Source
    name: str

    def read(self) -> bytes:
        """Raises `OSError` or `ValueError` for one that cannot be shown, before any memory is spent on it."""
        content = self.source.read(self.name)
        if not self.name.lower().endswith(".svg"):
            import imagesize

            width, height = imagesize.get(io.BytesIO(content))
            if min(width, height) <= 0:
                raise ValueError("it is no PNG")
            if width * height > limits.PICTURE_PIXELS:
                raise ValueError(f"it is {width} by {height}, and a picture may have {limits.PICTURE_PIXELS:,} pixels")
        return content


def _find(source: Source | None, *places: str) -> Picture | None:
    found = source and source.find(*(f"{place}{suffix}" for place in places for suffix in (".svg", ".png")))
    return Picture(*found) if found else None


@lru_cache(maxsize=256)
def picture_file(source: Source | None, art: str) -> Picture | None:
    """`icon:NAME` is one of the screens' own signs, which a pack may redraw. `portrait:ART` is a speaker's face."""
    kind, _, name = (art := undressed(art)[0]).partition(":")
    if kind == "icon":
        return _find(source, f"art/icons/{name}") or _find(Folder(ASSETS), f"icons/{name}")
    return (
        _find(source, f"art/portraits/{name}")
        if kind == "portrait"
        else _find(source, f"art/{art}", f"art/icons/{art}")
    )


def has_picture(source: Source | None, art: str) -> bool:
    """Its own, or a generated one of the shape that it asks for."""
    return bool(art and (picture_file(source, art) or any(path.stem in art for path in built_in_rigs())))


def backdrop_files(source: Source | None, name: str) -> list[Picture]:
    """The best first, in case it cannot be read."""
    own, built_in = (
        _find(source, f"art/backdrops/{name}"),
        _find(Folder(ASSETS), f"backdrops/{name}", "backdrops/field"),
    )
    return [picture for picture in (own, built_in) if picture]


@cache
def built_in_rigs() -> list[Path]:
    return sorted((ASSETS / "rigs").glob("*.svg"))
