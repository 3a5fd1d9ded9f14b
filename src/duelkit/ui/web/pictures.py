"""Numbers the pictures in draw lists, and hands the page a picture's file when it asks for that number."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from duelkit.ui.draw.artwork import Artwork, backdrop_artwork, sprite_artwork
from duelkit.ui.draw.shapes import Backdrop, Sprite

_ROOT_TAG = re.compile(rb"<svg\b(?P<attributes>[^>]*)>")
_VIEW_BOX = re.compile(rb"""viewBox\s*=\s*["']\s*\S+?[\s,]+\S+?[\s,]+(?P<width>[\d.]+)[\s,]+(?P<height>[\d.]+)""")
_SIZE_ATTRIBUTE = re.compile(rb"""\s(?:width|height)\s*=\s*(?:"[^"]*"|'[^']*')""")
_LONGER_SIDE = 1000  # only an SVG's shape matters; this is large enough that rounding to pixels does not distort it

_CandidateFinder = Callable[[], Iterator[Artwork]]


def _complete_root_tag(tag: re.Match[bytes]) -> bytes:
    """Rewrite an `<svg>` tag so that it has the namespace, and a size of the same shape as its view box."""
    attributes = tag["attributes"]
    added = b""
    if b"xmlns=" not in attributes:
        added += b' xmlns="http://www.w3.org/2000/svg"'
    view_box = _VIEW_BOX.search(attributes)
    if view_box is not None:
        width = float(view_box["width"])
        height = float(view_box["height"])
        scale = _LONGER_SIDE / (max(width, height) or 1)
        added += b' width="%g" height="%g"' % (width * scale, height * scale)
        attributes = _SIZE_ATTRIBUTE.sub(b"", attributes)
    return b"<svg" + added + attributes + b">"


def adapt_for_browser(artwork: Artwork) -> Artwork:
    """Give an SVG what a browser needs, though SDL does not: its namespace, and a size that tells its shape."""
    if not artwork.is_svg:
        return artwork
    try:
        return artwork._replace(content=_ROOT_TAG.sub(_complete_root_tag, artwork.content, count=1))
    except ValueError:  # its view box has a malformed number
        return artwork


class PictureRegistry:
    """Gives each distinct picture a number, so that a draw list need not carry names or files."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._finders: list[_CandidateFinder] = []  # by number

    def sprite_number(self, sprite: Sprite, pose: str) -> int:
        """Return the number of a sprite's picture in a pose."""
        key = (sprite.source, sprite.art, pose, sprite.optional)
        if key not in self._numbers:
            self._register(key, partial(sprite_artwork, sprite.source, sprite.art, pose, optional=sprite.optional))
        return self._numbers[key]

    def backdrop_number(self, backdrop: Backdrop) -> int:
        """Return the number of a backdrop's picture."""
        key = (backdrop.source, backdrop.name)
        if key not in self._numbers:
            self._register(key, partial(backdrop_artwork, backdrop.source, backdrop.name))
        return self._numbers[key]

    def _register(self, key: object, find_candidates: _CandidateFinder) -> None:
        """Give a picture the next number, by which the page can ask for the files that might hold it."""
        self._numbers[key] = len(self._finders)
        self._finders.append(find_candidates)

    def artwork(self, number: int, attempt: int) -> Artwork | None:
        """Return a picture's best file on attempt 0, the next best on attempt 1, and so on; None when none is left."""
        candidates = self._finders[number]()
        candidate = next(islice(candidates, attempt, None), None)
        return None if candidate is None else adapt_for_browser(candidate)
