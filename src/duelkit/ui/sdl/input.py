"""Reads the keyboard, the mouse and gamepads. `shell/controls.py` decides what each key and button means."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

import pygame
from pygame._sdl2 import controller

from duelkit.ui.shell.commands import Command, Key, Point, Quit, Tick, Typed
from duelkit.ui.shell.controls import MAX_FRAME_SECONDS, Controls, key_name
from duelkit.ui.shell.interfaces import Controller, View
from duelkit.ui.shell.screens import Snapshot

# In the order of SDL's numbers for them.
_PAD_BUTTONS = (
    "a",
    "b",
    "x",
    "y",
    "back",
    "guide",
    "start",
    "left stick",
    "right stick",
    "left shoulder",
    "right shoulder",
    "dpad up",
    "dpad down",
    "dpad left",
    "dpad right",
)
_PAD_BUTTON_NAMES = dict(enumerate(_PAD_BUTTONS))
_STICK_AXES = (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)
_MAX_AXIS_VALUE = 32_767
# What each key is on a US keyboard, by scancode, for layouts whose letters or number row mean something else.
_US_KEY_NAMES = {
    **dict(enumerate(ascii_lowercase, start=pygame.KSCAN_A)),
    **dict(enumerate("1234567890", start=pygame.KSCAN_1)),
}
_MAX_MOUSE_DRIFT = 6  # the pixels that a mouse may move while it still counts as resting

_Pixel = tuple[float, float]


class _MouseTracker:
    """Tells a deliberate move of the mouse from a tremble, so that a resting mouse does not take over the cursor."""

    def __init__(self) -> None:
        self._position: _Pixel | None = None
        self._resting_position: _Pixel | None = None

    def rest(self) -> None:
        """Count the mouse as resting where it is now, as when a new screen appears or a key is pressed."""
        self._resting_position = self._position

    def is_deliberate(self, motion: pygame.event.Event) -> bool:
        """Note the mouse's new position, and return whether it has left the place where it was resting."""
        self._position = motion.pos
        if self._resting_position is not None:
            return math.dist(self._resting_position, motion.pos) > _MAX_MOUSE_DRIFT
        # A window that opens under the mouse is told where that is, by a motion of no length.
        if getattr(motion, "rel", None) == (0, 0):
            self.rest()
            return False
        return True


class Input(Controller):
    """The `Controller` for the window. It also keeps the frame rate, by waiting in `poll`.

    `view` says which menu item the mouse is over. With a `step`, in seconds, every frame counts as that long and
    nothing waits, which suits tests.
    """

    def __init__(self, view: View | None = None, frames_per_second: int = 60, step: float | None = None) -> None:
        self.view = view
        self.frames_per_second = frames_per_second
        self.step = step
        self._clock = pygame.time.Clock()
        self._controls = Controls()
        self._mouse = _MouseTracker()
        self._screen_number = -1
        # A pad sends events only while it is open. The key is its instance id, which unplugging another leaves alone.
        self._pads: dict[int, controller.Controller] = {}

    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        """Wait for the next frame. Return the time that has passed, what the player did, and repeats of held keys."""
        if not controller.get_init():
            controller.init()
        seconds = self.step or min(MAX_FRAME_SECONDS, self._clock.tick(self.frames_per_second) / 1000)
        if snapshot.screen_number != self._screen_number:
            self._screen_number = snapshot.screen_number
            self._mouse.rest()

        commands: list[Command] = [Tick(seconds)]
        for event in pygame.event.get():
            commands.extend(self._translate(event, snapshot))
        commands.extend(self._controls.due_repeats(seconds, snapshot))
        return commands

    def _translate(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        """Yield the commands that one SDL event stands for, if any."""
        match event.type:
            case pygame.QUIT:
                yield Quit()
            case pygame.KEYDOWN | pygame.KEYUP:
                yield from self._translate_key(event, snapshot)
            case pygame.TEXTINPUT if snapshot.screen.entry:
                yield Typed(event.text)
            case pygame.WINDOWFOCUSLOST:
                yield from self._controls.lose_focus(snapshot)
            case pygame.MOUSEWHEEL if event.y:
                yield Key.UP if event.y > 0 else Key.DOWN
            case pygame.MOUSEMOTION:
                yield from self._translate_motion(event)
            case pygame.MOUSEBUTTONDOWN:
                yield from self._translate_click(event, snapshot)
            case pygame.CONTROLLERDEVICEADDED:
                self._open_pad(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                self._pads.pop(event.instance_id, None)
                self._controls.release_all()
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                name = _PAD_BUTTON_NAMES.get(event.button, str(event.button))
                is_down = event.type == pygame.CONTROLLERBUTTONDOWN
                yield from self._controls.handle_button(_pad_id(event), name, is_down, snapshot)
            case pygame.CONTROLLERAXISMOTION if event.axis in _STICK_AXES:
                axis = _STICK_AXES.index(event.axis)
                yield from self._controls.handle_stick(_pad_id(event), axis, event.value / _MAX_AXIS_VALUE)

    def _translate_key(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        """Pass on the press or the release of a key, by a name that works in any keyboard layout."""
        self._mouse.rest()
        scancode = getattr(event, "scancode", 0)  # an event posted by a program may have none
        name = key_name(pygame.key.name(event.key), _US_KEY_NAMES.get(scancode, "")) or f"key {scancode}"
        is_down = event.type == pygame.KEYDOWN
        yield from self._controls.handle_key(scancode or name, name, is_down, snapshot)

    def _translate_motion(self, event: pygame.event.Event) -> Iterator[Command]:
        """Move the cursor to the item that the mouse has been moved over."""
        if self._mouse.is_deliberate(event) and (index := self._item_under(event.pos)) is not None:
            yield Point(index)

    def _translate_click(self, event: pygame.event.Event, snapshot: Snapshot) -> Iterator[Command]:
        """Go back on a right click. On a left click, pick the item under the mouse, or go on from a message."""
        if event.button == pygame.BUTTON_RIGHT:
            yield Key.BACK
        elif event.button == pygame.BUTTON_LEFT:
            index = self._item_under(event.pos)
            if index is not None:
                yield Point(index, pick=True)
            elif not (snapshot.screen.menu or snapshot.screen.entry):
                yield Key.CONFIRM

    def _item_under(self, pixel: _Pixel) -> int | None:
        return self.view.item_at(*pixel) if self.view else None

    def _open_pad(self, device_index: int) -> None:
        with contextlib.suppress(pygame.error):  # it may be gone again already
            pad = controller.Controller(device_index)
            self._pads[pad.as_joystick().get_instance_id()] = pad


def _pad_id(event: pygame.event.Event) -> int:
    """Return which gamepad an event is from. One that was posted by a program may not say."""
    return getattr(event, "instance_id", 0)
