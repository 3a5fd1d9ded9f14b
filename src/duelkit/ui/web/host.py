"""The object through which the page runs the game.

On the desktop, `interfaces.run` loops until the game ends. That would freeze a browser, so here the page has the loop,
and calls `Host.run_frame` once for each frame that it shows.
"""

import gc
import json
import math
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import load, precompiled
from duelkit.packs.assets.media import find_sound, sound_names
from duelkit.packs.presentation import language_code
from duelkit.packs.read.sources import Source
from duelkit.storage import backend
from duelkit.support.language import tr
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.game import StandardGame, game_for
from duelkit.ui.shell.commands import Command, Entered, Key, Point, Tick
from duelkit.ui.shell.controls import MAX_FRAME_SECONDS, Controls, key_name
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.web.messages import HostOptions
from duelkit.ui.web.storage import BrowserStorage, PageStore
from duelkit.ui.web.view import UnitWidthMeasurer, WebView

# The least sizes on a touch screen, in CSS pixels.
_CONTROL_PIXELS = 44.1  # the usual 44, with a little to spare for rounding
_TEXT_PIXELS = 13
# What the layouts have room for, in the units of a draw list.
_MIN_TOUCH_SIZE = 64
_MAX_TOUCH_SIZE = 112
_MAX_LEGIBLE_SIZE = 28


def _describe_device(*, is_touch: bool, scale: float) -> Device:
    """Work out how large controls and text must be drawn. `scale` is the CSS pixels in one unit of a draw list."""
    if not is_touch:
        return Device(is_browser=True)
    touch_size = min(max(math.ceil(_CONTROL_PIXELS / scale), _MIN_TOUCH_SIZE), _MAX_TOUCH_SIZE)
    legible_size = min(math.ceil(_TEXT_PIXELS / scale), _MAX_LEGIBLE_SIZE)
    return Device(is_browser=True, min_control_size=touch_size, min_text_size=legible_size)


@cache
def _has_sound_files(source: Source) -> bool:
    """Return whether a pack has any recordings. A search of its files for each new sound would hold up a frame."""
    return any(sound_names(layer) for layer in source.layers)


class Host:
    """One game, or the arcade, running in a page. Its public methods are called from JavaScript."""

    def __init__(self, options_json: str, store: PageStore, measure_unit_width: UnitWidthMeasurer) -> None:
        """Start the game that the options, a `HostOptions` as JSON, ask for."""
        options: HostOptions = json.loads(options_json)
        backend.current = BrowserStorage(store)
        precompiled.folder = Path(precompiled.BROWSER_FOLDER)

        self._options = options
        self._view = WebView(measure_unit_width)
        self._controls = Controls()
        self._session = Session.with_stored_settings()
        self._session.device = _describe_device(is_touch=options["touch"], scale=options["scale"])
        for text, detail in options["alerts"]:
            self._session.add_alert(text, detail)
        with suppress(ValueError):  # the link names no language, or a malformed one
            self._session.language_override = language_code(options["language"])
        self._start_model(arcade_game=options["game"])

        # The page has kept the collector off while Python started. What is loaded by now stays for good, and a full
        # collection that walked all of it would hold up a frame.
        gc.freeze()
        gc.enable()

    def _start_model(self, arcade_game: str = "") -> None:
        """Start the page's game at its title screen. The arcade starts at its menu, or else in `arcade_game`."""
        options = self._options
        seed = int(options["seed"]) if options["seed"] else None
        self._session.can_return_to_title = False
        self._model: FlowModel
        if options["pack"]:
            self._model = game_for(load(options["pack"], options["allowCode"]), seed, self._session)
        else:
            self._model = Arcade(self._session, seed=seed, first_game=arcade_game)
        self.snapshot = self._model.snapshot()  # the latest that the page was shown

    def run_frame(self, seconds: float, events_json: str) -> str:
        """Let time pass, apply a JSON list of the player's events, and return the next frame as `WebView` encodes it.

        If the game cannot go on, the result is instead one line of JSON that gives the reason as `failure`.
        """
        try:
            self._advance(min(seconds, MAX_FRAME_SECONDS), json.loads(events_json))
            self._view.show(self.snapshot)
        except Exception as error:
            traceback.print_exc()
            return json.dumps({"failure": str(error) if isinstance(error, DuelkitError) else repr(error)})
        return self._view.frame_json

    def _advance(self, seconds: float, events: list[object]) -> None:
        """Run the model for one frame, and take a new snapshot. A page cannot quit, so a finished game starts again."""
        commands: list[Command] = [Tick(seconds)]
        for event in events:
            commands.extend(self._translate(event))
        commands.extend(self._controls.due_repeats(seconds, self.snapshot))
        for command in commands:
            self._model.handle(command)
        if self._model.finished:
            self._start_model()
        self.snapshot = self._model.snapshot()

    def _translate(self, event: object) -> Iterable[Command]:
        """Return the commands that one of the page's events stands for. See `PlayerEvent` in `page/types.d.ts`."""
        match event:
            case {"type": "key", "code": code, "name": name, "usName": us_name, "isDown": is_down}:
                return self._controls.handle_key(code, key_name(name, us_name), is_down, self.snapshot)
            case {"type": "padButton", "pad": pad, "name": name, "isDown": is_down}:
                return self._controls.handle_button(pad, name, is_down, self.snapshot)
            case {"type": "padStick", "pad": pad, "axis": axis, "value": value}:
                return self._controls.handle_stick(pad, axis, value)
            case {"type": "blur"}:
                return self._controls.lose_focus(self.snapshot)
            case {"type": "command", "name": name}:
                return [Key(name)]
            case {"type": "device", "touch": is_touch, "scale": scale}:
                self._session.device = _describe_device(is_touch=is_touch, scale=scale)
            case {"type": "answer", "screenNumber": screen_number, "answer": answer}:
                if screen_number == self.snapshot.screen_number:  # otherwise it was meant for a screen that has gone
                    return self._translate_answer(answer)
        return []

    def _translate_answer(self, answer: object) -> list[Command]:
        """Return the commands for the use of one of the screen's own elements. See `Answer` in `page/types.d.ts`."""
        match answer:
            case {"type": "item", "index": index, "pick": pick}:
                return [Point(index, pick)]
            case {"type": "extraButton", "index": index} if index < len(self._view.extra_button_commands):
                return [self._view.extra_button_commands[index]]
            case {"type": "continue"}:
                return [Key.CONFIRM]
            case {"type": "text", "text": text}:
                return [Entered(text)]
        return []

    def read_picture(self, number: int, attempt: int) -> tuple[bytes, bool, float] | None:
        """Return a file to try for a draw list's picture: its content, whether it is an SVG, and its share of a sprite.

        Each `attempt`, from 0, gives the next best file, until None says that there are no more.
        """
        artwork = self._view.pictures.artwork(number, attempt)
        if artwork is None:
            return None
        return artwork.content, artwork.is_svg, artwork.share

    def read_recording(self, folder: str, name: str) -> bytes | None:
        """Return one of the open game's own sound files, if it has it. The export left out any faulty ones."""
        pack = self.snapshot.screen.pack
        if pack is None or not _has_sound_files(pack.source):
            return None
        file = find_sound(pack.source, folder, name)
        if file is None:
            return None
        source, file_name = file
        return source.read(file_name)

    def language(self) -> str:
        """Return the code of the language on the screen: the player's choice, or else the open game's own."""
        pack = self.snapshot.screen.pack
        default = pack.language if pack else "en"
        return self._session.language or default

    def _open_game(self) -> StandardGame | None:
        """Return the game that is being played, or None at the arcade's menu."""
        model = self._model.game if isinstance(self._model, Arcade) else self._model
        return model if isinstance(model, StandardGame) else None

    def save_name(self) -> str:
        """Return the name of the open game's save in the page's store, or an empty string if it keeps none."""
        game = self._open_game()
        if game is None or not game.keeps_a_save:
            return ""
        return f"saves/{game.create_save_manager().slot.path.name}"

    def import_save(self, file_name: str, text: str) -> str:
        """Make a file the open game's save, and go to its title screen. Return why that failed, or an empty string."""
        game = self._open_game()
        if game is None:
            return tr("Open a game first.")
        try:
            game.create_save_manager().import_file(file_name, text.encode(errors="replace"))
        except DuelkitError as error:
            return tr("This save was not loaded: {error}", error=error)
        self._model.close()
        self._start_model(arcade_game=game.pack.id)
        return ""
