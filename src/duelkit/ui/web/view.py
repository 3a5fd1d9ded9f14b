"""The `View` for a browser, which turns each snapshot into JSON for the page."""

import json
from collections import deque
from collections.abc import Callable
from functools import lru_cache

from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.draw.compose import compose
from duelkit.ui.shell.commands import Command
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.screens import Screen, Snapshot
from duelkit.ui.web.draw_list import DrawListEncoder
from duelkit.ui.web.messages import PageUpdate
from duelkit.ui.web.page_words import translate_page_words
from duelkit.ui.web.pictures import PictureRegistry
from duelkit.ui.web.screen_state import announcements_for, describe_screen

UnitWidthMeasurer = Callable[[str, bool], float]
"""The page's function that gives the width of a text at a size of 1, from the text and whether it is bold."""

_REMEMBERED_SOUNDS = 64
_to_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WebView(View):
    """Prepares each frame for the page, which collects it from `frame_json` after `show`.

    That holds two lines of JSON: a `PageUpdate` for the main thread, and the draw list. They are apart so that the
    main thread can pass the draw list to its painting worker without parsing it.
    """

    def __init__(self, measure_unit_width: UnitWidthMeasurer) -> None:
        cached_unit_width = lru_cache(maxsize=8192)(measure_unit_width)  # a call into JavaScript is slow

        def measure(text: str, size: int, bold: bool) -> float:
            return size * float(cached_unit_width(text, bold))

        self.frame_json = ""
        self.pictures = PictureRegistry()
        self.extra_button_commands: list[Command] = []  # in the order in which the page was sent those buttons
        self._measure = measure
        self._draw_list_encoder = DrawListEncoder(self.pictures, measure)
        # What the page has been sent already.
        self._played_keys: deque[object] = deque(maxlen=_REMEMBERED_SOUNDS)
        self._sent_layout: object = None
        self._sent_translations: dict[str, str] = {}
        self._announced_screen = Screen()
        self._announced_serial = -1

    def show(self, snapshot: Snapshot) -> None:
        """Draw a snapshot, and leave the result in `frame_json`."""
        canvas = compose(snapshot, self._measure)
        draw_list = self._draw_list_encoder.encode(canvas.shapes)
        self.extra_button_commands = [command for _rect, _label, command in canvas.controls]

        update: PageUpdate = {"sounds": self._take_new_sounds(canvas)}
        layout = (snapshot.revision, snapshot.cursor, snapshot.device, canvas.controls)
        if layout != self._sent_layout:
            self._sent_layout = layout
            update["screen"] = describe_screen(snapshot, canvas)
        if snapshot.revision != self._announced_serial:
            self._introduce_screen(snapshot, update)
        self.frame_json = f"{_to_compact_json(update)}\n{draw_list}"

    def _take_new_sounds(self, canvas: Canvas) -> list[str]:
        """Return the names of a frame's sounds that have not been played, and note them as played."""
        new_sounds = [sound for sound in dict.fromkeys(canvas.sounds) if sound.key not in self._played_keys]
        self._played_keys.extend(sound.key for sound in new_sounds)
        return [sound.name for sound in new_sounds]

    def _introduce_screen(self, snapshot: Snapshot, update: PageUpdate) -> None:
        """Add what is sent once for each new screen: its announcements, and the page's words if the language is new."""
        translations = translate_page_words()
        if translations != self._sent_translations:
            self._sent_translations = translations
            update["translations"] = translations
        if snapshot.error_message:
            update["announcements"] = [snapshot.error_message]
        else:
            update["announcements"] = announcements_for(snapshot.screen, previous=self._announced_screen)
        self._announced_serial = snapshot.revision
        self._announced_screen = snapshot.screen
