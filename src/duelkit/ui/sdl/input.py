"""Keyboard, mouse and gamepad."""

from collections.abc import Iterable, Iterator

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
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.09
_LONGEST_STEP = 0.1  # dragging a window stops its frames, and should not skip a message


class Input(Controller):
    """`view` says what the mouse is over. With a `step`, every frame lasts that long and nothing waits."""

    def __init__(self, view: View | None = None, frames_per_second: int = 60, step: float | None = None) -> None:
        self.view, self.frames_per_second, self.step = view, frames_per_second, step
        self._clock = pygame.time.Clock()
        self._held: dict[object, tuple[Command | None, float]] = {}  # what it repeats, and in how long
        self._pads: dict[int, controller.Controller] = {}

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        if not controller.get_init():
            controller.init()
        seconds = self.step or min(_LONGEST_STEP, self._clock.tick(self.frames_per_second) / 1000)
        commands = [command for event in pygame.event.get() for command in self._read(event, snapshot)]
        for source, (repeated, wait) in self._held.items():
            if repeated is not None and not snapshot.screen.live:
                commands += [repeated] * (wait <= seconds)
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
                yield from self._press(event.key, self._key(pygame.key.name(event.key), snapshot))
            case pygame.KEYUP:
                self._held.pop(event.key, None)
            case pygame.TEXTINPUT if snapshot.screen.entry:
                yield Typed(event.text)
            case pygame.WINDOWFOCUSLOST:
                self._held.clear()
                yield from [Key.BACK] * bool(snapshot.screen.live)
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEWHEEL:
                yield from self._mouse(event, snapshot)
            case pygame.CONTROLLERDEVICEADDED:
                self._pads[event.device_index] = controller.Controller(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                self._held.clear()
            case pygame.CONTROLLERBUTTONDOWN:
                name = _BUTTONS.get(event.button, str(event.button))
                usual = _bound(snapshot.settings.buttons, name) or _SPARE_BUTTONS.get(name)
                yield from self._press(name, Captured("buttons", name) if snapshot.screen.captures else usual)
            case pygame.CONTROLLERBUTTONUP:
                self._held.pop(_BUTTONS.get(event.button, str(event.button)), None)
            case pygame.CONTROLLERAXISMOTION if event.axis in _STICK:
                if abs(event.value) < _RELEASED:
                    self._held.pop(("axis", event.axis), None)
                elif abs(event.value) > _PUSHED:
                    yield from self._press(("axis", event.axis), _STICK[event.axis][event.value > 0])

    def _mouse(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        if event.type == pygame.MOUSEWHEEL:
            yield from [Key.UP if event.y > 0 else Key.DOWN] * bool(event.y)
            return
        button = getattr(event, "button", None)
        index = self.view.item_at(*event.pos) if self.view else None
        if button == pygame.BUTTON_RIGHT:
            yield Key.BACK
        elif index is not None and button in (None, pygame.BUTTON_LEFT):
            yield Point(index, pick=button is not None)
        elif button == pygame.BUTTON_LEFT and not (snapshot.screen.menu or snapshot.screen.entry):
            yield Key.CONFIRM


def _bound(bindings: dict[str, str], name: str) -> Key | None:
    return next((key for key in Key if bindings.get(key) == name), None)
