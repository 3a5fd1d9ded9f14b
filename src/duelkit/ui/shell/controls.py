"""Turns keys, gamepad buttons and sticks into commands. They are known by name, so any back end can use this."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from duelkit.ui.shell.commands import BACKSPACE, DIRECTION_KEYS, Captured, Command, Key, Typed
from duelkit.ui.shell.screens import Snapshot

DEFAULT_KEYS = {
    Key.UP: "up",
    Key.DOWN: "down",
    Key.LEFT: "left",
    Key.RIGHT: "right",
    Key.CONFIRM: "return",
    Key.BACK: "escape",
    Key.LOG: "l",
    Key.HINT: "h",
    Key.SWITCH: "c",
    Key.SWAP: "x",
    Key.SPECIAL: "t",
}
DEFAULT_BUTTONS = {
    Key.UP: "dpad up",
    Key.DOWN: "dpad down",
    Key.LEFT: "dpad left",
    Key.RIGHT: "dpad right",
    Key.CONFIRM: "a",
    Key.BACK: "b",
    Key.LOG: "y",
    Key.HINT: "back",
    Key.SWITCH: "right shoulder",
    Key.SWAP: "left shoulder",
    Key.SPECIAL: "x",
}

# The most seconds that one frame counts for. Dragging a window stops its frames, which should not skip a message.
MAX_FRAME_SECONDS = 0.1

# These keys cannot be bound to anything else, so that no setting can lock the player out of the menus.
_FIXED_KEYS = {
    "up": Key.UP,
    "down": Key.DOWN,
    "left": Key.LEFT,
    "right": Key.RIGHT,
    "return": Key.CONFIRM,
    "enter": Key.CONFIRM,
    "escape": Key.BACK,
}
# What a key or a button does unless the player has bound it to something.
_FALLBACK_KEYS = {name: key for key, name in DEFAULT_KEYS.items()} | {"space": Key.CONFIRM, "backspace": Key.BACK}
_FALLBACK_BUTTONS = {name: key for key, name in DEFAULT_BUTTONS.items()} | {"start": Key.BACK}

# For each axis of a stick, the direction at its negative end and at its positive end.
_STICK_DIRECTIONS = ({-1: Key.LEFT, 1: Key.RIGHT}, {-1: Key.UP, 1: Key.DOWN})
# The gap between these two stops a trembling stick from pressing again and again.
_STICK_PRESS_THRESHOLD = 0.6
_STICK_RELEASE_THRESHOLD = 0.37

_REPEATING_COMMANDS = (*DIRECTION_KEYS, Typed(BACKSPACE))
_REPEAT_DELAY_SECONDS = 0.4
_REPEAT_INTERVAL_SECONDS = 0.09


def key_name(in_own_layout: str, in_us_layout: str) -> str:
    """Choose the name by which a key is known, given its names in the player's keyboard layout and in the US one.

    A key with a Latin name keeps it. Any other key, and any in the number row, is named by its position, so that the
    default controls also work on a Cyrillic or a French keyboard.
    """
    has_latin_name = bool(in_own_layout) and in_own_layout.isascii()
    if has_latin_name and not in_us_layout.isdigit():
        return in_own_layout
    return in_us_layout or in_own_layout


@dataclass
class _HeldInput:
    """A key, a button or a direction of a stick that is being held down."""

    command: Command
    seconds_until_repeat: float = _REPEAT_DELAY_SECONDS


class Controls:
    """Translates presses and releases into commands, and repeats those that are held down.

    Only the directions and backspace repeat, so a held key never confirms twice.
    """

    def __init__(self) -> None:
        self._held: dict[Hashable, _HeldInput] = {}  # by what identifies the physical key, button or stick

    def handle_key(self, key_id: Hashable, name: str, down: bool, snapshot: Snapshot) -> Iterator[Command]:
        """Yield the command, if any, for a keyboard key that went down or up. `key_id` is its scan code or the like."""
        if down:
            yield from self._press(key_id, _command_for_key(name, snapshot))
        else:
            self._release(key_id)

    def handle_button(self, pad: int, name: str, down: bool, snapshot: Snapshot) -> Iterator[Command]:
        """Yield the command, if any, for a gamepad button that went down or up."""
        if down:
            yield from self._press((pad, name), _command_for_button(name, snapshot))
        else:
            self._release((pad, name))

    def handle_stick(self, pad: int, axis: int, value: float) -> Iterator[Command]:
        """Yield the direction, if any, in which a stick was just pushed.

        Axis 0 runs from left to right and axis 1 from top to bottom, each with a `value` from -1 to 1.
        """
        for sign, direction in _STICK_DIRECTIONS[axis].items():
            input_id = (pad, "stick", direction)
            push = sign * value
            if push < _STICK_RELEASE_THRESHOLD:
                self._release(input_id)
            elif push > _STICK_PRESS_THRESHOLD:
                yield from self._press(input_id, direction)

    def release_all(self) -> None:
        """Forget everything that is held down, for when its release will never be reported."""
        self._held.clear()

    def lose_focus(self, snapshot: Snapshot) -> Iterator[Command]:
        """Release everything because the window has lost the focus, and pause a game that runs in real time."""
        self.release_all()
        if snapshot.screen.live:
            yield Key.BACK

    def due_repeats(self, seconds: float, snapshot: Snapshot) -> Iterator[Command]:
        """Let time pass, and yield the held commands that are due to repeat. Nothing repeats on a live screen."""
        if snapshot.screen.live:
            return
        for held in self._held.values():
            if held.command not in _REPEATING_COMMANDS:
                continue
            held.seconds_until_repeat -= seconds
            if held.seconds_until_repeat <= 0:
                held.seconds_until_repeat = _REPEAT_INTERVAL_SECONDS
                yield held.command

    def _press(self, input_id: Hashable, command: Command | None) -> Iterator[Command]:
        """Yield the command, unless the input is already held down, as it is when the system repeats a key."""
        if command is not None and input_id not in self._held:
            self._held[input_id] = _HeldInput(command)
            yield command

    def _release(self, input_id: Hashable) -> None:
        self._held.pop(input_id, None)


def _command_for_key(name: str, snapshot: Snapshot) -> Command | None:
    """Return what a keyboard key means on the current screen."""
    screen = snapshot.screen
    if name in _FIXED_KEYS:
        return _FIXED_KEYS[name]
    if screen.captures_input:
        return Captured("keys", name)
    if screen.entry:  # the back end sends the characters themselves separately
        return Typed(BACKSPACE) if name == "backspace" else None
    if (control := _bound_control(snapshot.settings.keys, name)) is not None:
        return control
    character = name.strip("[]")  # the keypad's digits are named [1] and so on
    if len(character) == 1 and character.isdigit():
        return Typed(character)
    return _FALLBACK_KEYS.get(name)


def _command_for_button(name: str, snapshot: Snapshot) -> Command | None:
    """Return what a gamepad button means on the current screen."""
    if snapshot.screen.captures_input:
        return Captured("buttons", name)
    return _bound_control(snapshot.settings.buttons, name) or _FALLBACK_BUTTONS.get(name)


def _bound_control(bindings: Mapping[str, str], name: str) -> Key | None:
    """Return the control to which the player has bound the key or button of this name, if any."""
    return next((control for control in Key if bindings.get(control) == name), None)
