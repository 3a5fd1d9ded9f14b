"""Finds the picture that a sprite or a backdrop shows.

Any of a pack's files may be unreadable, and often only the back end's decoder can tell. So each function yields
candidates, the best first, and the back end takes the first that it can decode.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from duelkit.packs.assets.pictures import Picture, find_backdrops, find_picture
from duelkit.packs.read.sources import Source
from duelkit.support.wording import split_art_and_gear
from duelkit.ui.draw import rigs

DIM_TINT = (96, 92, 122)  # the red, green and blue, out of 255, by which a dimmed backdrop is multiplied
PRELOADED_POSES = (*rigs.BATTLE_POSES, "idle0", "idle1", "idle2", "idle3")

# A rig has an empty margin to move in. Other pictures get this share of a sprite's square, so that they look as large.
ICON_SHARE = 0.58
STILL_SHARE = 0.75


class Artwork(NamedTuple):
    """The content of an SVG or PNG file, ready to be decoded.

    A rig fills its sprite's square. Any other picture fits in a `share` of it, standing where a rig's feet would be.
    """

    content: bytes
    is_svg: bool
    share: float = 1


@lru_cache(maxsize=16)
def _read_svg(file: Picture) -> bytes:
    """Read an SVG file through a cache: a rig is needed in many poses, and in a browser a file is slow to open."""
    return file.read()


def _artwork_from(file: Picture, pose: str, gear: frozenset[str]) -> Artwork:
    """Read a sprite's file, and pose it if it is a rig."""
    is_svg = file.name.endswith(".svg")
    content = _read_svg(file) if is_svg else file.read()
    if is_svg and rigs.is_rig(content) and "portraits/" not in file.name:
        return Artwork(rigs.pose_rig(content, pose, gear), is_svg=True)
    return Artwork(content, is_svg, share=ICON_SHARE if "icons/" in file.name else STILL_SHARE)


def sprite_artwork(source: Source | None, art: str, pose: str, *, optional: bool) -> Iterator[Artwork]:
    """Yield the pictures to try for a sprite: the pack's own, and then a generated rig, unless it is `optional`."""
    name, gear = split_art_and_gear(art)
    file = find_picture(source, name)
    if file is not None:
        with suppress(Exception):  # whatever is wrong with a picture, the game goes on
            yield _artwork_from(file, pose, gear)
    if not optional:
        yield Artwork(rigs.pose_rig(rigs.generate_rig(name), pose), is_svg=True)


def backdrop_artwork(source: Source | None, name: str) -> Iterator[Artwork]:
    """Yield the pictures to try for a backdrop: the pack's own, and then a built-in one."""
    for file in find_backdrops(source, name):
        with suppress(OSError, ValueError):
            yield Artwork(file.read(), is_svg=file.name.endswith(".svg"))
