"""Finds a pack's pictures, and the built-in ones that stand in for those that it lacks."""

import io
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from duelkit.engine.base import limits
from duelkit.packs.read.sources import PICTURE_SUFFIXES, Folder, Source
from duelkit.support.wording import split_art_and_gear

ASSETS_FOLDER = Path(__file__).parent.parent.parent / "assets"  # duelkit's own pictures, tunes and catalogues


class Picture(NamedTuple):
    """An SVG or PNG file that has been found: the source that has it, and its name there."""

    source: Source
    name: str

    def read(self) -> bytes:
        """Return the file's content. Raises `OSError` or `ValueError` if it cannot be shown.

        A PNG's size is read from its header, so one that is too large is refused before any memory is spent on it.
        """
        content = self.source.read(self.name)
        if not is_svg(self.name):
            _check_png_size(content)
        return content


def is_svg(file_name: str) -> bool:
    """Whether a file's suffix, in capitals or not, says that it is an SVG."""
    return file_name.lower().endswith(".svg")


@lru_cache(maxsize=256)
def find_picture(source: Source | None, art: str) -> Picture | None:
    """Find the file for the name of a picture, or return None if there is none.

    A plain name, such as `goblin`, is one of the pack's pictures. `icon:NAME` is one of the interface's own icons,
    which a pack may redraw. `portrait:NAME` is a speaker's face. Any gear in the name, as in `hero+axe`, is ignored.
    """
    bare_art, _ = split_art_and_gear(art)
    kind, _, name = bare_art.partition(":")
    if kind == "icon":
        return _find_first(source, f"art/icons/{name}") or _find_first(Folder(ASSETS_FOLDER), f"icons/{name}")
    if kind == "portrait":
        return _find_first(source, f"art/portraits/{name}")
    return _find_first(source, f"art/{bare_art}", f"art/icons/{bare_art}")


def has_picture(source: Source | None, art: str) -> bool:
    """Whether a name has a fitting picture: a file, or a built-in rig whose name is part of it."""
    if not art:
        return False
    if find_picture(source, art) is not None:
        return True
    return any(rig.stem in art for rig in built_in_rigs())


def find_backdrops(source: Source | None, name: str) -> list[Picture]:
    """List the pictures to try for a backdrop: the pack's own, and then a built-in one in case that cannot be read."""
    own = _find_first(source, f"art/backdrops/{name}")
    built_in = _find_first(Folder(ASSETS_FOLDER), f"backdrops/{name}", "backdrops/field")
    return [picture for picture in (own, built_in) if picture is not None]


@cache
def built_in_rigs() -> list[Path]:
    """List the built-in rigs: jointed SVG figures, from which a picture is generated for a unit that has none."""
    return sorted((ASSETS_FOLDER / "rigs").glob("*.svg"))


def _find_first(source: Source | None, *stems: str) -> Picture | None:
    """Find the first of these pictures that exists. Each is a path with no suffix, and an SVG wins over a PNG."""
    if source is None:
        return None
    candidates = []
    for stem in stems:
        candidates += [stem + suffix for suffix in PICTURE_SUFFIXES]
    found = source.find(*candidates)
    if found is None:
        return None
    return Picture(found.source, found.name)


def _check_png_size(content: bytes) -> None:
    """Raise `ValueError` unless the header gives a size, and that is within the limit."""
    import imagesize

    width, height = imagesize.get(io.BytesIO(content))
    if width <= 0 or height <= 0:
        raise ValueError("it is no PNG")
    if width * height > limits.MAX_PICTURE_PIXELS:
        raise ValueError(f"it is {width} by {height}, and a picture may have {limits.MAX_PICTURE_PIXELS:,} pixels")
