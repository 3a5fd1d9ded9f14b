"""Keyboard, mouse and gamepad."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

import pygame
from pygame._sdl2 import controller

from duelkit.ui.shell.commands import Command, Key, Point, Quit, Tick, Typed
from duelkit.ui.shell.controls import LONGEST_STEP, Controls, key_name
from duelkit.ui.shell.interfaces import Controller, View
from duelkit.ui.shell.screens import Snapshot

_BUTTON_NAMES = """a,b,x,y,back,guide,start,left stick,right stick,left shoulder,right shoulder,dpad up,dpad down,\
dpad left,dpad right"""
_BUTTONS = dict(enumerate(_BUTTON_NAMES.split(",")))
# What each key is on a US keyboard, for layouts whose letters or number row mean something else.
_BY_PLACE = {pygame.KSCAN_A + n: letter for n, letter in enumerate(ascii_lowercase)}
_BY_PLACE |= {pygame.KSCAN_1 + n: digit for n, digit in enumerate("1234567890")}
_AXES = (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)
_MOUSE_SLACK = 6  # pixels that a mouse may drift while it rests


class Input(Controller):
    """`view` says what the mouse is over. With a `step`, every frame lasts that long and nothing waits."""

    def __init__(self, view: View | None = None, frames_per_second: int = 60, step: float | None = None) -> None:
        self.view, self.frames_per_second, self.step = view, frames_per_second, step
        self._clock = pygame.time.Clock()
        self._controls = Controls()
        self._pads: dict[int, controller.Controller] = {}  # by instance id, which unplugging another leaves alone
        self._pointer: tuple[float, float] | None = None
        # The screen, and where the mouse was when that, or a key, last took over.
        self._rest: tuple[int, tuple[float, float] | None] = (-1, None)

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        if not controller.get_init():
            controller.init()
        seconds = self.step or min(LONGEST_STEP, self._clock.tick(self.frames_per_second) / 1000)
        if self._rest[0] != snapshot.shown:
            self._rest = snapshot.shown, self._pointer
        commands = [command for event in pygame.event.get() for command in self._read(event, snapshot)]
        return [Tick(seconds), *commands, *self._controls.repeats(seconds, snapshot)]

    def _read(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        match event.type:
            case pygame.QUIT:
                yield Quit()
            case pygame.KEYDOWN | pygame.KEYUP:
                self._rest, scancode = (snapshot.shown, self._pointer), getattr(event, "scancode", 0)
                name = key_name(pygame.key.name(event.key), _BY_PLACE.get(scancode, "")) or f"key {scancode}"
                yield from self._controls.key(scancode or name, name, event.type == pygame.KEYDOWN, snapshot)
            case pygame.TEXTINPUT if snapshot.screen.entry:
                yield Typed(event.text)
            case pygame.WINDOWFOCUSLOST:
                yield from self._controls.lose_focus(snapshot)
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEWHEEL:
                yield from self._mouse(event, snapshot)
            case pygame.CONTROLLERDEVICEADDED:
                with contextlib.suppress(pygame.error):  # it may be gone again already
                    pad = controller.Controller(event.device_index)
                    self._pads[pad.as_joystick().get_instance_id()] = pad
            case pygame.CONTROLLERDEVICEREMOVED:
                self._pads.pop(event.instance_id, None)
                self._controls.let_go()
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                name, down = _BUTTONS.get(event.button, str(event.button)), event.type == pygame.CONTROLLERBUTTONDOWN
                yield from self._controls.button(getattr(event, "instance_id", 0), name, down, snapshot)
            case pygame.CONTROLLERAXISMOTION if event.axis in _AXES:
                number, push = getattr(event, "instance_id", 0), event.value / 32_767
                yield from self._controls.stick(number, _AXES.index(event.axis), push)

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
