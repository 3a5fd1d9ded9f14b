"""Keyboard, mouse and gamepad."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

import pygame
from pygame._sdl2 import controller

from duelkit.ui.shell.commands import Captured, Command, Key, Point, Quit, Tick, Typed
from duelkit.ui.shell.interfaces import Controller, View
from duelkit.ui.shell.pause import DEFAULT_BUTTONS, DEFAULT_KEYS
from duelkit.ui.shell.screens import Snapshot

_DIRECTIONS = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
_FIXED_KEYS = {name: key for key, name in DEFAULT_KEYS.items() if len(name) > 1} | {"enter": Key.CONFIRM}
_SPARE_KEYS = {"space": Key.CONFIRM, "backspace": Key.BACK} | {name: key for key, name in DEFAULT_KEYS.items()}
_BUTTON_NAMES = """a,b,x,y,back,guide,start,left stick,right stick,left shoulder,right shoulder,dpad up,dpad down,\
dpad left,dpad right"""
_BUTTONS = dict(enumerate(_BUTTON_NAMES.split(",")))
_SPARE_BUTTONS = {name: key for key, name in DEFAULT_BUTTONS.items()} | {"start": Key.BACK}
_STICK = {pygame.CONTROLLER_AXIS_LEFTX: (Key.LEFT, Key.RIGHT), pygame.CONTROLLER_AXIS_LEFTY: (Key.UP, Key.DOWN)}
_PUSHED, _RELEASED = 20_000, 12_000  # of 32,767; the gap stops a trembling stick from repeating
# What each key is on a US keyboard, for layouts whose letters or number row mean something else.
_BY_PLACE = {pygame.KSCAN_A + n: letter for n, letter in enumerate(ascii_lowercase)}
_BY_PLACE |= {pygame.KSCAN_1 + n: digit for n, digit in enumerate("1234567890")}
_MOUSE_SLACK = 6  # pixels that a mouse may drift while it rests
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.09
_LONGEST_STEP = 0.1  # dragging a window stops its frames, and should not skip a message


class Input(Controller):
    """`view` says what the mouse is over. With a `step`, every frame lasts that long and nothing waits."""

    def __init__(self, view: View | None = None, frames_per_second: int = 60, step: float | None = None) -> None:
        self.view, self.frames_per_second, self.step = view, frames_per_second, step
        self._clock = pygame.time.Clock()
        self._held: dict[object, tuple[Command | None, float]] = {}  # what it repeats, and in how long
        self._pads: dict[int, controller.Controller] = {}  # by instance id, which unplugging another leaves alone
        self._pointer: tuple[float, float] | None = None
        # The screen, and where the mouse was when that, or a key, last took over.
        self._rest: tuple[int, tuple[float, float] | None] = (-1, None)

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        if not controller.get_init():
            controller.init()
        seconds = self.step or min(_LONGEST_STEP, self._clock.tick(self.frames_per_second) / 1000)
        if self._rest[0] != snapshot.shown:
            self._rest = snapshot.shown, self._pointer
        commands = [command for event in pygame.event.get() for command in self._read(event, snapshot)]
        for source, (repeated, wait) in self._held.items():
            if repeated is not None and not snapshot.screen.live:
                if wait <= seconds:
                    commands.append(repeated)
                self._held[source] = repeated, _REPEAT_EVERY if wait <= seconds else wait - seconds
        return [Tick(seconds), *commands]

    def _press(self, source: object, command: Command | None) -> Iterator[Command]:
        """Only directions and deleting repeat: a held key never confirms twice."""
        if source not in self._held and command is not None:
            repeats = command in _DIRECTIONS or command == Typed("\b")
            self._held[source] = command if repeats else None, _REPEAT_AFTER + (self.step or 0)
            yield command

    def _key(self, name: str, snapshot: Snapshot) -> Command | None:
        screen = snapshot.screen
        if name in _FIXED_KEYS:
            return _FIXED_KEYS[name]
        if screen.captures:
            return Captured("keys", name)
        if screen.entry:
            return Typed("\b") if name == "backspace" else None
        digit = name.strip("[]")  # the keypad's are named [1] and so on
        spare = Typed(digit) if len(digit) == 1 and digit.isdigit() else _SPARE_KEYS.get(name)
        return _bound(snapshot.settings.keys, name) or spare

    def _read(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        match event.type:
            case pygame.QUIT:
                yield Quit()
            case pygame.KEYDOWN:
                self._rest = snapshot.shown, self._pointer
                yield from self._press(_key_source(event), self._key(_key_name(event), snapshot))
            case pygame.KEYUP:
                self._held.pop(_key_source(event), None)
            case pygame.TEXTINPUT if snapshot.screen.entry:
                yield Typed(event.text)
            case pygame.WINDOWFOCUSLOST:
                self._held.clear()
                if snapshot.screen.live:
                    yield Key.BACK
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEWHEEL:
                yield from self._mouse(event, snapshot)
            case pygame.CONTROLLERDEVICEADDED:
                with contextlib.suppress(pygame.error):  # it may be gone again already
                    pad = controller.Controller(event.device_index)
                    self._pads[pad.as_joystick().get_instance_id()] = pad
            case pygame.CONTROLLERDEVICEREMOVED:
                self._pads.pop(event.instance_id, None)
                self._held.clear()
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP | pygame.CONTROLLERAXISMOTION:
                yield from self._pad(event, snapshot)

    def _pad(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        pad = getattr(event, "instance_id", 0)
        if event.type == pygame.CONTROLLERAXISMOTION:
            for sign, key in zip((-1, 1), _STICK.get(event.axis, ()), strict=False):
                if sign * event.value < _RELEASED:
                    self._held.pop((pad, "stick", key), None)
                elif sign * event.value > _PUSHED:
                    yield from self._press((pad, "stick", key), key)
            return
        name = _BUTTONS.get(event.button, str(event.button))
        if event.type == pygame.CONTROLLERBUTTONUP:
            self._held.pop((pad, name), None)
        else:
            usual = _bound(snapshot.settings.buttons, name) or _SPARE_BUTTONS.get(name)
            yield from self._press((pad, name), Captured("buttons", name) if snapshot.screen.captures else usual)

    def _has_moved(self, event: pygame.event.Event) -> bool:
        """A window that opens under the mouse is told where it is, and a hand on it trembles."""
        rest, self._pointer = self._rest[1], event.pos
        if rest is None and getattr(event, "rel", None) == (0, 0):
            self._rest = self._rest[0], event.pos
            return False
        return rest is None or math.dist(rest, event.pos) > _MOUSE_SLACK

    def _mouse(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        if event.type == pygame.MOUSEWHEEL:
            if event.y:
                yield Key.UP if event.y > 0 else Key.DOWN
            return
        button = getattr(event, "button", None)
        if button is None and not self._has_moved(event):
            return
        index = self.view.item_at(*event.pos) if self.view else None
        if button == pygame.BUTTON_RIGHT:
            yield Key.BACK
        elif index is not None and button in (None, pygame.BUTTON_LEFT):
            yield Point(index, pick=button is not None)
        elif button == pygame.BUTTON_LEFT and not (snapshot.screen.menu or snapshot.screen.entry):
            yield Key.CONFIRM


def _key_source(event: pygame.event.Event) -> object:
    """By its place, which stays the same if the layout is switched while it is down."""
    return getattr(event, "scancode", 0) or -event.key


def _key_name(event: pygame.event.Event) -> str:
    name, scancode = pygame.key.name(event.key), getattr(event, "scancode", 0)
    us_name = _BY_PLACE.get(scancode, "")
    return name if name and name.isascii() and not us_name.isdigit() else us_name or name or f"key {scancode}"


def _bound(bindings: dict[str, str], name: str) -> Key | None:
    return next((key for key in Key if bindings.get(key) == name), None)
