"""Encodes a draw list as JSON for the page's painter. `DrawList` in `page/types.d.ts` declares the format."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from pydantic_core import to_json  # several times as quick as `json` at writing floats

from duelkit.packs.read.sources import Source
from duelkit.ui.draw.artwork import PRELOADED_POSES
from duelkit.ui.draw.shapes import Backdrop, Box, Dot, Label, Oval, Polygon, Shape, Sprite
from duelkit.ui.draw.text_fitting import TextMeasurer
from duelkit.ui.web.pictures import PictureRegistry

_JsonObject = dict[str, object]

_REMEMBERED_FIGHTERS = 16


def _encode_box(box: Box) -> _JsonObject:
    x, y, width, height = box.rect
    return {
        "kind": "box",
        "x": x,
        "y": y,
        "width": width,
        "height": height,
        "color": box.color,
        "radius": box.radius,
        "edge": box.edge,
        "edgeWidth": box.edge_width,
        "alpha": box.alpha,
    }


def _encode_oval(oval: Oval) -> _JsonObject:
    x, y, width, height = oval.rect
    return {"kind": "oval", "x": x, "y": y, "width": width, "height": height, "color": oval.color, "alpha": oval.alpha}


def _encode_dot(dot: Dot) -> _JsonObject:
    return {
        "kind": "dot",
        "x": dot.x,
        "y": dot.y,
        "radius": dot.radius,
        "color": dot.color,
        "ringWidth": dot.ring_width,
    }


def _encode_polygon(polygon: Polygon) -> _JsonObject:
    return {"kind": "polygon", "points": polygon.points, "color": polygon.color}


class DrawListEncoder:
    """Encodes the draw lists of successive frames. Pictures are sent as their numbers in a `PictureRegistry`."""

    def __init__(self, pictures: PictureRegistry, measure: TextMeasurer) -> None:
        self._pictures = pictures
        self._measure = measure
        self._character_numbers: dict[tuple[Source | None, str], int] = {}
        self._preloaded_fighters: deque[tuple[int, float]] = deque(maxlen=_REMEMBERED_FIGHTERS)  # character and size
        self._preloads: list[_JsonObject] = []  # of the frame that is being encoded
        # Looking a shape's type up is quicker than a chain of `isinstance` tests.
        self._encode_by_type: dict[type, Callable[[Any], _JsonObject]] = {
            Box: _encode_box,
            Oval: _encode_oval,
            Dot: _encode_dot,
            Polygon: _encode_polygon,
            Label: self._encode_label,
            Sprite: self._encode_sprite,
            Backdrop: self._encode_backdrop,
        }

    def encode(self, shapes: Iterable[Shape]) -> str:
        """Return one line of JSON with a frame's shapes, and the poses to preload for any fighter who is new in it."""
        self._preloads = []
        encoded = [self._encode_by_type[type(shape)](shape) for shape in shapes]
        return to_json({"shapes": encoded, "preloads": self._preloads}).decode()

    def _encode_label(self, label: Label) -> _JsonObject:
        visible_width = None
        if label.visible_letters is not None:
            visible_width = self._measure(label.text[: label.visible_letters], label.size, label.bold)
        return {
            "kind": "label",
            "text": label.text,
            "x": label.x,
            "y": label.y,
            "size": label.size,
            "color": label.color,
            "bold": label.bold,
            "outline": label.outline,
            "visibleWidth": visible_width,
        }

    def _encode_sprite(self, sprite: Sprite) -> _JsonObject:
        picture = self._pictures.sprite_number(sprite, sprite.pose)
        character = self._character_numbers.setdefault((sprite.source, sprite.art), len(self._character_numbers))
        if sprite.preload_poses:
            self._preload_poses(sprite, character)
        return {
            "kind": "sprite",
            "picture": picture,
            "character": character,
            "x": sprite.x,
            "y": sprite.y,
            "size": sprite.size,
            "flip": sprite.flip,
            "alpha": sprite.alpha,
            "flash": sprite.flash,
            "zoom": sprite.zoom,
        }

    def _preload_poses(self, sprite: Sprite, character: int) -> None:
        """Ask the page to prepare all the poses that a fighter will need, unless it was asked lately."""
        fighter = (character, sprite.size)
        if fighter not in self._preloaded_fighters:
            self._preloaded_fighters.append(fighter)
            for pose in PRELOADED_POSES:
                self._preloads.append({"picture": self._pictures.sprite_number(sprite, pose), "size": sprite.size})

    def _encode_backdrop(self, backdrop: Backdrop) -> _JsonObject:
        x, y, width, height = backdrop.rect
        return {
            "kind": "backdrop",
            "picture": self._pictures.backdrop_number(backdrop),
            "x": x,
            "y": y,
            "width": width,
            "height": height,
            "dim": backdrop.dim,
            "radius": backdrop.radius,
        }
