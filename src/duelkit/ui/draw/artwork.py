"""Which picture a sprite or a backdrop shows. Each gives several to try in turn, as any file may be unreadable."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from duelkit.packs.assets.pictures import Picture, backdrop_files, picture_file
from duelkit.packs.read.sources import Source
from duelkit.support.wording import undressed
from duelkit.ui.draw import rigs

DIM = (96, 92, 122)  # what a dimmed backdrop is multiplied by
UPCOMING_POSES = (*rigs.BATTLE_POSES, "idle0", "idle1", "idle2", "idle3")
ICON_SHARE, STILL_SHARE = 0.58, 0.75  # of a sprite's box, to match a rig's bulk


class Artwork(NamedTuple):
    """A rig fills its sprite's box. Any other picture fits in a `share` of it, standing where a rig's feet are."""

    content: bytes
    is_svg: bool
    share: float = 1


@lru_cache(maxsize=16)
def _drawing(file: Picture) -> bytes:
    """A rig is wanted in many poses, and in a browser a file is slow to open."""
    return file.read()


def sprite_artwork(source: Source | None, art: str, pose: str, optional: bool) -> Iterator[Artwork]:
    art, gear = undressed(art)
    if file := picture_file(source, art):
        with suppress(Exception):  # whatever is wrong with a picture, the game goes on
            is_svg = file.name.endswith(".svg")
            content = _drawing(file) if is_svg else file.read()
            if is_svg and rigs.is_rig(content) and "portraits/" not in file.name:
                yield Artwork(rigs.posed(content, pose, gear), is_svg)
            else:
                yield Artwork(content, is_svg, ICON_SHARE if "icons/" in file.name else STILL_SHARE)
    if not optional:
        yield Artwork(rigs.posed(rigs.generated(art), pose), is_svg=True)


def backdrop_artwork(source: Source | None, name: str) -> Iterator[Artwork]:
    for file in backdrop_files(source, name):
        with suppress(OSError, ValueError):
            yield Artwork(file.read(), file.name.endswith(".svg"))
