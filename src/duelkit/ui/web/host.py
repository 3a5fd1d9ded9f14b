"""What the page calls: one `frame` for each that it shows. `interfaces.run` would block, so the page has the loop."""

import gc
import json
import math
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load, precompiled
from duelkit.packs.assets.media import sound_file, sound_names
from duelkit.packs.presentation import language_code
from duelkit.packs.read.sources import Source
from duelkit.storage import backend
from duelkit.support.language import tr
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.game import StandardGame, game_for
from duelkit.ui.shell.commands import Command, Entered, Key, Point, Tick
from duelkit.ui.shell.controls import LONGEST_STEP, Controls, key_name
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Snapshot
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.web.storage import BrowserStorage, Store
from duelkit.ui.web.view import WebView

FINGER_PIXELS, LEGIBLE_PIXELS = 44, 13  # in CSS pixels
_FINGER_RANGE = (64, 112)  # what the layouts have room for


def _device(touch: bool, scale: float) -> Device:
    """`scale` is the CSS pixels in one unit of a draw list."""
    if not touch:
        return Device(browser=True)
    finger = min(max(math.ceil((FINGER_PIXELS + 0.1) / scale), _FINGER_RANGE[0]), _FINGER_RANGE[1])
    return Device(True, finger, min(28, math.ceil(LEGIBLE_PIXELS / scale)))


@cache
def _has_sounds(source: Source | None) -> bool:
    """Asked once, as a search of the page's files for each new sound would hold up the frame of a blow."""
    return source is not None and any(sound_names(layer) for layer in source.layers)


class Host:
    """`options` is JSON: the `pack`, or none for the arcade; a `seed` and a `game` from the link; the device."""

    def __init__(self, options: str, store: Store, width_of: Callable[[str, bool], float]) -> None:
        self.options = json.loads(options)
        backend.current, precompiled.folder = BrowserStorage(store), Path(precompiled.IN_A_PAGE)
        self.session, self.view, self.controls = Session.stored(), WebView(width_of), Controls()
        self.session.device = _device(self.options["touch"], self.options["scale"])
        self.session.alerts += [tuple(alert) for alert in self.options["alerts"]]
        with suppress(ValueError):
            self.session.asked_language = language_code(self.options.get("language", ""))
        self._open(self.options["game"])
        gc.freeze()  # what is loaded stays; a full collection that walked it would hold up a frame
        gc.enable()

    def _open(self, game: str = "") -> None:
        seed = int(self.options["seed"]) if self.options["seed"] else None
        self.session.has_title = False
        if pack := self.options["pack"]:
            self.model: FlowModel = game_for(load(pack, self.options["allowCode"]), seed, self.session)
        else:
            self.model = Arcade(self.session, seed=seed, first=game)
        self.snapshot = self.model.snapshot()

    @property
    def game(self) -> StandardGame | None:
        found = self.model.game if isinstance(self.model, Arcade) else self.model
        return found if isinstance(found, StandardGame) else None

    def _commands(self, event: list[Any], snapshot: Snapshot) -> Iterable[Command]:
        match event:
            case ["key", place, typed, on_us_keyboard, down]:
                return self.controls.key(place, key_name(typed, on_us_keyboard), down, snapshot)
            case ["button", pad, name, down]:
                return self.controls.button(pad, name, down, snapshot)
            case ["stick", pad, axis, value]:
                return self.controls.stick(pad, axis, value)
            case ["blur"]:
                return self.controls.lose_focus(snapshot)
            case ["press", name]:
                return [Key(name)]
            case ["device", touch, scale]:
                self.session.device = _device(touch, scale)
            case [_, screen, *_] if screen != snapshot.shown:
                pass  # it was aimed at a screen that has gone
            case ["item", _, index, pick]:
                return [Point(index, pick)]
            case ["other", _, number]:
                return self.view.commands[number : number + 1]
            case ["continue", _]:
                return [Key.CONFIRM]
            case ["text", _, text]:
                return [Entered(text)]
        return []

    def frame(self, seconds: float, events: str) -> str:
        """Let time pass, take the player's events, and give the frame; or, if the game cannot go on, the reason."""
        try:
            seconds = min(seconds, LONGEST_STEP)
            commands = [command for event in json.loads(events) for command in self._commands(event, self.snapshot)]
            for command in (Tick(seconds), *commands, *self.controls.repeats(seconds, self.snapshot)):
                self.model.handle(command)
            if self.model.finished:
                self._open()
            self.snapshot = self.model.snapshot()
            self.view.show(self.snapshot)
        except Exception as error:
            traceback.print_exc()
            return json.dumps({"failure": str(error) if isinstance(error, DuelkitError) else repr(error)})
        return self.view.frame

    def picture(self, number: int, attempt: int) -> tuple[bytes, bool, float] | None:
        return (found := self.view.gallery.file(number, attempt)) and (found.content, found.is_svg, found.share)

    def recording(self, folder: str, name: str) -> bytes | None:
        """One of the open game's own sound files. Those that cannot be played were left out of the page."""
        source = pack.source if (pack := self.snapshot.screen.pack) else None
        file = sound_file(source, folder, name) if _has_sounds(source) else None
        return file and file[0].read(file[1])

    def language(self) -> str:
        return self.session.language or (pack.language if (pack := self.snapshot.screen.pack) else "en")

    def save_name(self) -> str:
        """Of the open game's save, among the page's stored files; empty if it keeps none."""
        game = self.game
        return f"saves/{game.keeper().slot.path.name}" if game and game.keeps_a_save else ""

    def take_save(self, name: str, text: str) -> str:
        """Make this the open game's save, and go to its title. Gives the reason if it cannot."""
        if (game := self.game) is None:
            return tr("Open a game first.")
        try:
            game.keeper().take_in(name, text.encode(errors="replace"))
        except DuelkitError as error:
            return tr("This save was not loaded: {error}", error=error)
        self.model.close()
        self._open(game.pack.id)
        return ""
