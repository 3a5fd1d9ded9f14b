"""Numbers the pictures in draw lists, and hands the page their files when it asks."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from duelkit.ui.draw.artwork import UPCOMING_POSES, Artwork, backdrop_artwork, sprite_artwork
from duelkit.ui.draw.shapes import Backdrop, Sprite

_ROOT_TAG = re.compile(rb"<svg\b[^>]*>")
_VIEW_BOX = re.compile(rb"""viewBox\s*=\s*["']\s*\S+?[\s,]+\S+?[\s,]+([\d.]+)[\s,]+([\d.]+)""")


def _completed(tag: re.Match[bytes]) -> bytes:
    """Unlike SDL, a browser needs the namespace, and a size to know the picture's shape."""
    text, extra = tag[0][4:], b"" if b"xmlns=" in tag[0] else b' xmlns="http://www.w3.org/2000/svg"'
    if box := _VIEW_BOX.search(text):
        text = re.sub(rb"""\s(?:width|height)\s*=\s*(?:"[^"]*"|'[^']*')""", b"", text)
        scale = 1000 / (max(float(box[1]), float(box[2])) or 1)
        extra += b' width="%g" height="%g"' % (float(box[1]) * scale, float(box[2]) * scale)
    return b"<svg" + extra + text


def for_a_browser(artwork: Artwork) -> Artwork:
    try:
        return (
            artwork._replace(content=_ROOT_TAG.sub(_completed, artwork.content, count=1)) if artwork.is_svg else artwork
        )
    except ValueError:
        return artwork


class Gallery:
    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._sources: list[Callable[[], Iterator[Artwork]]] = []

    def _number(self, key: object, artwork: Callable[..., Iterator[Artwork]], *arguments: object) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self._sources)
            self._sources.append(partial(artwork, *arguments))
        return self._numbers[key]

    def sprite(self, sprite: Sprite, pose: str) -> int:
        key = (sprite.source, sprite.art, pose, sprite.optional)
        return self._numbers.get(key) or self._number(key, sprite_artwork, *key)

    def upcoming(self, sprite: Sprite) -> list[int]:
        return [self.sprite(sprite, pose) for pose in UPCOMING_POSES]

    def backdrop(self, backdrop: Backdrop) -> int:
        return self._number(backdrop[:2], backdrop_artwork, *backdrop[:2])

    def file(self, number: int, attempt: int) -> Artwork | None:
        """The picture's best file, or after each failed attempt the next."""
        found = next(islice(self._sources[number](), attempt, None), None)
        return found and for_a_browser(found)
