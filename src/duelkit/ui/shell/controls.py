"""What keys, gamepad buttons and sticks mean, by their names, for any back end that has them."""

from collections.abc import Iterator

from duelkit.ui.shell.commands import Captured, Command, Key, Typed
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
LONGEST_STEP = 0.1  # dragging a window stops its frames, and should not skip a message
_DIRECTIONS = (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
_FIXED_KEYS = {name: key for key, name in DEFAULT_KEYS.items() if len(name) > 1} | {"enter": Key.CONFIRM}
_SPARE_KEYS = {"space": Key.CONFIRM, "backspace": Key.BACK} | {name: key for key, name in DEFAULT_KEYS.items()}
_SPARE_BUTTONS = {name: key for key, name in DEFAULT_BUTTONS.items()} | {"start": Key.BACK}
_STICK = ((Key.LEFT, Key.RIGHT), (Key.UP, Key.DOWN))
_PUSHED, _RELEASED = 0.6, 0.37  # the gap stops a trembling stick from repeating
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.09


def key_name(typed: str, on_us_keyboard: str) -> str:
    """By its own name if that is Latin; otherwise, and in the number row, by its place."""
    return typed if typed and typed.isascii() and not on_us_keyboard.isdigit() else on_us_keyboard or typed


def _bound(bindings: dict[str, str], name: str) -> Key | None:
    return next((key for key in Key if bindings.get(key) == name), None)


def _key_command(name: str, snapshot: Snapshot) -> Command | None:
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


class Controls:
    """Knows what is held. Only directions and deleting repeat: a held key never confirms twice."""

    def __init__(self) -> None:
        self._held: dict[object, tuple[Command | None, float]] = {}  # what it repeats, and in how long

    def _press(self, source: object, command: Command | None) -> Iterator[Command]:
        if source not in self._held and command is not None:
            repeats = command in _DIRECTIONS or command == Typed("\b")
            self._held[source] = command if repeats else None, _REPEAT_AFTER
            yield command

    def key(self, place: object, name: str, down: bool, snapshot: Snapshot) -> Iterator[Command]:
        if down:
            yield from self._press(place, _key_command(name, snapshot))
        else:
            self._held.pop(place, None)

    def button(self, pad: int, name: str, down: bool, snapshot: Snapshot) -> Iterator[Command]:
        if down:
            usual = _bound(snapshot.settings.buttons, name) or _SPARE_BUTTONS.get(name)
            yield from self._press((pad, name), Captured("buttons", name) if snapshot.screen.captures else usual)
        else:
            self._held.pop((pad, name), None)

    def stick(self, pad: int, axis: int, value: float) -> Iterator[Command]:
        """Axis 0 is across and 1 is down, each from -1 to 1."""
        for sign, key in zip((-1, 1), _STICK[axis], strict=True):
            if sign * value < _RELEASED:
                self._held.pop((pad, "stick", key), None)
            elif sign * value > _PUSHED:
                yield from self._press((pad, "stick", key), key)

    def let_go(self) -> None:
        self._held.clear()

    def lose_focus(self, snapshot: Snapshot) -> Iterator[Command]:
        self.let_go()
        if snapshot.screen.live:
            yield Key.BACK

    def repeats(self, seconds: float, snapshot: Snapshot) -> Iterator[Command]:
        for source, (repeated, wait) in self._held.items():
            if repeated is not None and not snapshot.screen.live:
                self._held[source] = repeated, _REPEAT_EVERY if wait <= seconds else wait - seconds
                if wait <= seconds:
                    yield repeated
