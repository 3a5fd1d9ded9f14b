"""The model that runs a flow: it keeps the cursor and the clock, and passes on the player's answers."""

import time
import unicodedata
from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.support.language import tr
from duelkit.ui.shell import timing
from duelkit.ui.shell.commands import (
    BACKSPACE,
    DIRECTION_KEYS,
    Captured,
    Command,
    Entered,
    Key,
    Point,
    Quit,
    Skip,
    Tick,
    Typed,
)
from duelkit.ui.shell.cursor import neighbouring_item, scroll_page, step_of
from duelkit.ui.shell.input_guard import InputGuard
from duelkit.ui.shell.interfaces import Model
from duelkit.ui.shell.pause import pause_menu, show_alert, show_log
from duelkit.ui.shell.screens import Adjustment, Flow, Menu, MenuSound, Screen, Snapshot
from duelkit.ui.shell.session import QuitGame, ReturnToTitle, Session

# How much of each frame goes to a screen's background job. A thread would fight the drawing for the interpreter.
WORK_SECONDS = 0.008
_MAX_RECENT_SOUNDS = 4
_MAX_DIGITS = 8  # in a number that is typed at a menu
_BYTE_ORDER_MARK = "\ufeff"  # some shells put one at the start of piped input


@dataclass
class _Layer:
    """A running flow, with the screen that it last yielded and what the player has done there so far."""

    flow: Flow[None]
    screen: Screen
    screen_number: int = 0
    cursor: int = 0
    age: float = 0  # seconds since the screen appeared
    typed: str = ""
    error_message: str = ""
    guard: InputGuard | None = None


class FlowModel(Model):
    """A model whose game is written as a flow. A subclass has only to supply `flow`.

    The model keeps a stack of running flows. The game is at the bottom, and the pause menu, the log or an alert can
    lie on top of it. Only the top flow is shown and answered.
    """

    def __init__(self, session: Session | None = None) -> None:
        self.session = session or Session.with_stored_settings()
        self._layers: list[_Layer] = []
        self._has_started = False
        self._revision = 0
        self._clock = 0.0
        self._sound_count = 0
        self._recent_sounds: deque[MenuSound] = deque(maxlen=_MAX_RECENT_SOUNDS)

    @abstractmethod
    def flow(self) -> Flow[None]:
        """Play the whole game."""

    @property
    def finished(self) -> bool:
        # The flow starts on first use, because a subclass is not ready yet when it calls `__init__` here.
        if not self._has_started:
            self._has_started = True
            self._push_flow(self.flow())
            self._show_next_alert()
        return not self._layers

    def close(self) -> None:
        self._has_started = True
        while self._layers:
            self._layers.pop().flow.close()

    def restart(self) -> None:
        """Abandon the game wherever it is, and start its flow from the beginning."""
        self.close()
        self._push_flow(self.flow())

    def snapshot(self) -> Snapshot:
        settings = self.session.settings
        if self.finished:
            return Snapshot(Screen(), self._revision, settings)
        layer = self._layers[-1]
        return Snapshot(
            screen=layer.screen,
            revision=self._revision,
            settings=settings,
            screen_number=layer.screen_number,
            cursor=layer.cursor,
            typed=layer.typed,
            error_message=layer.error_message,
            letters_shown=timing.letters_shown(layer.screen, settings, layer.age),
            progress=timing.animation_progress(layer.screen, settings, layer.age),
            clock=self._clock,
            age=layer.age,
            sounds=tuple(self._recent_sounds),
            device=self.session.device,
        )

    def handle(self, command: Command) -> None:
        """Carry out a command, unless it is a late press that was meant for the screen before."""
        if self.finished:
            return
        layer = self._layers[-1]
        if layer.guard and layer.guard.intercept(command, now=self._clock, screen_age=layer.age):
            return
        self._dispatch(layer, command)
        has_new_screen = bool(self._layers) and self._layers[-1] is not layer
        if has_new_screen and isinstance(command, Tick):  # it came up by itself, and not at the player's request
            self._guard_new_screen(follows_live_screen=layer.screen.live is not None)
        self._show_next_alert()

    # The stack of flows

    @property
    def _has_overlay(self) -> bool:
        """Whether the pause menu, the log or an alert lies on top of the game."""
        return len(self._layers) > 1

    def _push_flow(self, flow: Flow[None]) -> None:
        """Put a flow on top of the stack, and run it to its first screen."""
        self._layers.append(_Layer(flow, Screen()))
        self._answer(None)

    def _answer(self, answer: object) -> None:
        """Answer the current screen, and move on to the next."""
        self._resume_top_flow(lambda flow: flow.send(answer))

    def _resume_top_flow(self, resume: Callable[[Flow[None]], Screen]) -> None:
        """Run the top flow to its next screen, by means of `resume`. A flow that ends is taken off the stack."""
        flow = self._layers[-1].flow
        self._revision += 1
        try:
            screen = resume(flow)
        except StopIteration:
            self._layers.pop()
        except ReturnToTitle:
            self._layers.pop()
            if self._layers:  # the pause menu raised it, but only the game below can catch it
                self._resume_top_flow(lambda below: below.throw(ReturnToTitle()))
        except QuitGame:
            self.close()
        else:
            cursor = screen.menu.cursor if screen.menu else 0
            self._layers[-1] = _Layer(flow, screen, screen_number=self._revision, cursor=cursor)

    def _show_next_alert(self) -> None:
        """Show a waiting alert on top of the game, unless that would interrupt real-time play."""
        if not self.session.alerts or not self._layers:
            return
        behind = self._layers[-1].screen
        if behind.live:
            return
        text, detail = self.session.alerts.popleft()
        self._push_flow(show_alert(behind, text, detail))
        self._guard_new_screen(follows_live_screen=False)

    def _guard_new_screen(self, *, follows_live_screen: bool) -> None:
        """Keep a late press from answering the current screen, unless it is only a passing message."""
        layer = self._layers[-1]
        is_clock_running = self._clock > 0  # the terminal sends no ticks, so a guard there would never end
        if is_clock_running and not layer.screen.auto_advances:
            layer.guard = InputGuard(self._clock, follows_live_screen=follows_live_screen)

    # Commands

    def _dispatch(self, layer: _Layer, command: Command) -> None:
        """Do what the command means on the current screen, if it means anything."""
        screen = layer.screen
        match command:
            case Quit():
                self.close()
            case Tick(seconds):
                self._advance_time(layer, seconds)
            case Key() | Typed() if screen.live and command is not Key.BACK:
                screen.live.press(command)
            case Key.CONFIRM if screen.job_step:
                pass  # going on would leave the rest of the job to be done at once, and freeze the window
            case Captured() if screen.captures_input:
                self._answer(command)
            case Skip() if not (screen.menu or screen.entry or screen.live):
                self._answer(None)
            case Point(index, pick) if screen.menu and 0 <= index < len(screen.menu.items):
                self._move_cursor(layer, index)
                if pick:
                    self._pick_selected_item(layer, screen.menu)
            case Typed(text):
                self._handle_typing(layer, text)
            case Entered(line):
                self._handle_line(layer, line.strip().lstrip(_BYTE_ORDER_MARK))
            case Key():
                self._handle_key(layer, command)

    def _advance_time(self, layer: _Layer, seconds: float) -> None:
        """Let time pass on the current screen, and go on to the next if this one has run its course."""
        screen = layer.screen
        self._clock += seconds
        if screen.live:
            screen.live.advance(seconds)
            if screen.live.done:
                self._answer(None)
            return
        layer.age += seconds
        if screen.job_step:
            self._work_for_one_frame(screen.job_step)
        elif screen.auto_advances and layer.age >= timing.seconds_on_screen(screen, self.session.settings):
            self._answer(None)

    def _work_for_one_frame(self, step: Callable[[], bool]) -> None:
        """Run steps of the screen's job until this frame's share of time is used up, or the job is done."""
        budget = WORK_SECONDS / 2 if self.session.device.is_browser else WORK_SECONDS
        deadline = time.perf_counter() + budget
        try:
            while step():
                if time.perf_counter() > deadline:
                    return
        except DuelkitError as error:
            self._answer(error)  # for the flow to raise, as if it had done the work itself
        else:
            self._answer(None)

    def _handle_typing(self, layer: _Layer, text: str) -> None:
        """Edit the screen's text field, or pick a menu item by its number."""
        screen = layer.screen
        if screen.entry and text == BACKSPACE:
            layer.typed = layer.typed[:-1]
        elif screen.entry:
            layer.typed = _sanitize(layer.typed + text, screen.entry.max_length)
        elif screen.menu and text.isascii() and text.isdigit():
            self._handle_menu_digits(layer, screen.menu, text)

    def _handle_menu_digits(self, layer: _Layer, menu: Menu, digits: str) -> None:
        """Pick the item with this number, unless the digits complete one of the menu's unlisted numbers."""
        layer.typed = (layer.typed + digits)[-_MAX_DIGITS:]
        for code, answer in menu.hidden_codes.items():
            if layer.typed.endswith(code):
                self._answer(answer)
                return
        if 1 <= int(digits) <= len(menu.items):
            self.handle(Point(int(digits) - 1, pick=True))

    def _handle_line(self, layer: _Layer, line: str) -> None:
        """Take a whole line as the answer to the current screen."""
        screen = layer.screen
        if screen.entry:
            words = _sanitize(line, screen.entry.max_length).split()
            self._answer(" ".join(words) or screen.entry.default)
        elif screen.menu:
            self._handle_menu_line(layer, screen.menu, line)
        else:
            self._answer(None)

    def _handle_menu_line(self, layer: _Layer, menu: Menu, line: str) -> None:
        """Take a line that was typed at a menu: an item's number, or one of the words log, hint and quit."""
        is_number = line.isdecimal() and len(line) <= _MAX_DIGITS
        word = line.lower()
        if line in menu.hidden_codes:
            self._answer(menu.hidden_codes[line])
        elif is_number and 1 <= int(line) <= len(menu.items):
            self.handle(Point(int(line) - 1, pick=True))
        elif word == "log":
            self._handle_key(layer, Key.LOG)
        elif word in ("hint", "h") and Key.HINT in layer.screen.answer_keys:
            self._answer(Key.HINT)
        elif word == "quit":
            self.close()
        else:
            self._show_error(layer, tr("Type a number from 1 to {items}.", items=len(menu.items)))

    def _handle_key(self, layer: _Layer, key: Key) -> None:
        """Do what a key usually does, unless the screen has asked for it."""
        if key in layer.screen.answer_keys:
            self._answer(key)
        elif key is Key.LOG:
            self._toggle_log(layer.screen)
        elif key is Key.BACK:
            self._go_back_or_pause(layer.screen)
        elif key is Key.CONFIRM:
            self._confirm(layer)
        elif key in DIRECTION_KEYS:
            self._handle_direction(layer, key)

    def _handle_direction(self, layer: _Layer, direction: Key) -> None:
        """Adjust the selected item, move the cursor, or scroll the page."""
        screen = layer.screen
        is_sideways = direction in (Key.LEFT, Key.RIGHT)
        if screen.menu:
            item = screen.menu.items[layer.cursor]
            if item.adjustable and is_sideways:
                self._play_sound("move")
                self._answer(Adjustment(item.value, step_of(direction)))
            else:
                self._move_cursor(layer, neighbouring_item(screen.menu, layer.cursor, direction))
        elif screen.page and not is_sideways:
            layer.cursor = scroll_page(screen, layer.cursor, direction)

    def _toggle_log(self, screen: Screen) -> None:
        """Open the battle log on top of the game, or close it again."""
        if self._has_overlay:
            if screen.page:
                self._answer(None)
        elif self.session.log and not screen.entry:
            self._push_flow(show_log(self.session, screen))

    def _go_back_or_pause(self, screen: Screen) -> None:
        """Leave the screen if it has a way back, and otherwise open the pause menu."""
        if screen.page or screen.captures_input or (screen.menu and screen.menu.can_go_back):
            self._play_sound("back")
            self._answer(None)
        elif not self._has_overlay:
            self._push_flow(pause_menu(self.session, screen))

    def _confirm(self, layer: _Layer) -> None:
        """Give the selected or typed answer. On a message, a first press completes it and a second goes on."""
        screen = layer.screen
        complete_at = timing.seconds_to_complete(screen, self.session.settings)
        if screen.menu:
            self._pick_selected_item(layer, screen.menu)
        elif screen.entry:
            self._handle_line(layer, layer.typed)
        elif layer.age < complete_at:
            layer.age = complete_at
        else:
            self._answer(None)

    # Menus

    def _move_cursor(self, layer: _Layer, index: int) -> None:
        if index != layer.cursor:
            layer.cursor = index
            layer.error_message = ""
            self._play_sound("move")

    def _pick_selected_item(self, layer: _Layer, menu: Menu) -> None:
        """Answer with the item under the cursor, or show why it cannot be picked."""
        item = menu.items[layer.cursor]
        if item.refusal:
            self._play_sound("refuse")
            self._show_error(layer, f"{item.label}: {item.refusal}")
            return
        self._play_sound("back" if item.value is None else "pick")
        self._answer(Adjustment(item.value, 1) if item.adjustable else item.value)

    def _show_error(self, layer: _Layer, message: str) -> None:
        layer.error_message = message
        self._revision += 1

    def _play_sound(self, name: Literal["move", "pick", "back", "refuse"]) -> None:
        self._sound_count += 1
        self._recent_sounds.append(MenuSound(self._sound_count, name))


def _sanitize(text: str, max_length: int) -> str:
    """Reduce typed or pasted text to one line of limited length, with no control characters."""
    one_line = text.replace("\t", " ").replace("\n", " ")
    printable = CONTROL_CHARACTERS.sub("", one_line)
    return unicodedata.normalize("NFC", printable)[:max_length]
