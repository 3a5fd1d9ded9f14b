"""A snapshot as JSON for the page: the draw list, the sounds, and the same screen as real controls and words."""

import json
from collections import deque
from functools import lru_cache
from typing import Any

from pydantic_core import to_json  # several times as quick as `json` with fractions

from duelkit.packs.read.sources import Source
from duelkit.ui.draw.canvas import Canvas, Ruler
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.menus import needs_a_look
from duelkit.ui.draw.shapes import Backdrop, Box, Dot, Label, Oval, Polygon, Sprite
from duelkit.ui.narration.spoken import board_in_words, party_in_words, sentences
from duelkit.ui.shell.commands import Command, Key
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.map_text import map_in_words
from duelkit.ui.shell.screens import Screen, Snapshot
from duelkit.ui.shell.tunes import gain
from duelkit.ui.web.page_words import page_words
from duelkit.ui.web.pictures import Gallery

_PLAIN = {Box: "box", Oval: "oval", Dot: "dot", Polygon: "polygon"}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def _lines(screen: Screen, before: Screen) -> list[str]:
    """What is new to say."""
    headings = [(screen.title, before.title), (screen.subtitle, before.subtitle), (screen.banner, before.banner)]
    headings += [(screen.status, before.status), (party_in_words(screen.party), party_in_words(before.party))]
    lines = [now for now, then in headings if now != then]
    if not screen.work:
        lines += [f"{screen.speaker}: {screen.text}" if screen.speaker else screen.text, screen.detail]
    return [line for line in (*lines, *(screen.page if screen.page != before.page else ())) if line]


class WebView(View):
    """After `show`, `frame` holds two lines of JSON: what the page is to do, and the draw list for its painter.

    `width_of` gives a text's width at a size of 1.
    """

    def __init__(self, width_of: Any) -> None:
        widths = lru_cache(maxsize=8192)(width_of)
        self.measure: Ruler = lambda text, size, bold: size * float(widths(text, bold))
        self.gallery = Gallery()
        self.frame = ""
        self.commands: list[Command] = []  # of the controls that are no menu items, by their numbers on the page
        self._things: dict[tuple[Source | None, str], int] = {}
        self._prepared: deque[object] = deque(maxlen=16)
        self._played: deque[object] = deque(maxlen=64)
        self._layout: object = None
        self._words: dict[str, str] = {}
        self._told, self._serial = Screen(), -1

    def _shapes(self, canvas: Canvas, upcoming: list[object]) -> list[object]:
        shapes: list[object] = []
        for shape in canvas.shapes:
            if kind := _PLAIN.get(type(shape)):
                shapes.append((kind, shape))
            elif isinstance(shape, Label):
                shown = (
                    -1 if shape.letters is None else self.measure(shape.text[: shape.letters], shape.size, shape.bold)
                )
                shapes.append(("label", (*shape[:7], shown)))
            elif isinstance(shape, Sprite):
                thing = self._things.setdefault(shape[:2], len(self._things))
                shapes.append(("sprite", (self.gallery.sprite(shape, shape.pose), thing, *shape[2:5], *shape[6:10])))
                if shape.acts and (thing, shape.size) not in self._prepared:
                    self._prepared.append((thing, shape.size))
                    upcoming += [(picture, shape.size) for picture in self.gallery.upcoming(shape)]
            elif isinstance(shape, Backdrop):
                shapes.append(("backdrop", (self.gallery.backdrop(shape), *shape[2:])))
        return shapes

    def _controls(self, snapshot: Snapshot, canvas: Canvas) -> dict[str, Any]:
        screen, menu, places = snapshot.screen, snapshot.screen.menu, {index: rect for rect, index in canvas.targets}
        items = [
            {
                "label": item.label,
                "about": sentences([item.note, *(badge.text for badge in item.badges), item.explanation]),
                "refused": bool(item.refusal),
                "place": places.get(index),
                "needsALook": menu is not None and needs_a_look(menu, item),
            }
            for index, item in enumerate(menu.items if menu else ())
        ]
        return {
            "screen": snapshot.shown,
            "kind": "live"
            if screen.live
            else "page"
            if screen.page
            else "asking"
            if menu or screen.entry
            else "message",
            "prompt": screen.text or screen.title,
            "items": items,
            "cursor": snapshot.cursor,
            "others": [{"label": label, "place": rect} for rect, label, _ in canvas.controls],
            "field": screen.entry and {"place": canvas.text_field, "longest": screen.entry.longest},
            "board": board_in_words(screen.board)
            if screen.board and menu
            else map_in_words(screen.map_view)
            if screen.map_view
            else [],
            "offersHint": Key.HINT in screen.listens and snapshot.settings.hints,
            "game": screen.pack and screen.pack.id,
            "seed": None if screen.seed is None else str(screen.seed),
            "tune": screen.tune,
            "gains": (gain(snapshot.settings.music_volume), gain(snapshot.settings.effects_volume)),
        }

    def show(self, snapshot: Snapshot) -> None:
        canvas, upcoming = compose(snapshot, self.measure), list[object]()
        draw_list, frame = {"shapes": self._shapes(canvas, upcoming), "upcoming": upcoming}, dict[str, object]()
        new_sounds = [sound for sound in dict.fromkeys(canvas.sounds) if sound.key not in self._played]
        self._played += [sound.key for sound in new_sounds]
        frame["sounds"] = [sound.name for sound in new_sounds]
        self.commands = [command for _, _, command in canvas.controls]
        layout = (snapshot.serial, snapshot.cursor, snapshot.device, canvas.controls)
        if layout != self._layout:
            self._layout, frame["controls"] = layout, self._controls(snapshot, canvas)
        if snapshot.serial != self._serial and (words := page_words()) != self._words:
            self._words = frame["words"] = words
        if snapshot.serial != self._serial:
            frame["lines"] = [snapshot.complaint] if snapshot.complaint else _lines(snapshot.screen, self._told)
            self._serial, self._told = snapshot.serial, snapshot.screen
        self.frame = f"{_encode(frame)}\n{to_json(draw_list).decode()}"
