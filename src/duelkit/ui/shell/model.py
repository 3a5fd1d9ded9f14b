"""A model that runs a flow: it keeps the cursor and the clock, and passes on the player's answers."""

import time
import unicodedata
from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.support.language import tr
from duelkit.ui.shell.commands import Captured, Command, Entered, Key, Point, Quit, Skip, Tick, Typed
from duelkit.ui.shell.interfaces import Model
from duelkit.ui.shell.pause import alert, log_page, pause_menu
from duelkit.ui.shell.screens import Flow, Menu, Screen, Snapshot
from duelkit.ui.shell.session import Leave, QuitGame, Session

LETTERS_PER_SECOND = {"slow": 28, "normal": 60, "fast": 130, "instant": 1e9}
ANIMATION_PACE = {"slow": 0.65, "normal": 1, "fast": 1.9, "instant": 1e9}
READING_SECONDS = {"slow": 1.3, "normal": 0.7, "fast": 0.4, "instant": 0.3}
PAGE_STEP = 3
GUARD_SECONDS = 0.45  # for a screen that came up by itself: a press this soon was meant for the one before
WORK_SECONDS = 0.008  # of each frame; a thread would fight the drawing for the interpreter


@dataclass
class _Frame:
    flow: Flow[None]
    screen: Screen
    cursor: int = 0
    number: int = 0
    age: float = 0
    typed: str = ""
    complaint: str = ""
    deaf_until: float = 0  # by the model's clock
    after_live: bool = False


def _clean(text: str, longest: int) -> str:
    return unicodedata.normalize("NFC", CONTROL_CHARACTERS.sub("", text.replace("\t", " ").replace("\n", " ")))[
        :longest
    ]


def _moved(menu: Menu, cursor: int, key: Key) -> int:
    if menu.style == "map":  # its stops lie in no rows
        return (cursor + (1 if key in (Key.RIGHT, Key.DOWN) else -1)) % len(menu.items)
    rows = menu.rows
    row = next(index for index, members in enumerate(rows) if cursor in members)
    column = cursor - rows[row].start
    if key in (Key.LEFT, Key.RIGHT):
        return rows[row][(column + (1 if key is Key.RIGHT else -1)) % len(rows[row])]
    new_row = rows[(row + (1 if key is Key.DOWN else -1)) % len(rows)]
    return new_row[min(column, len(new_row) - 1)]


class FlowModel(Model):
    def __init__(self, session: Session | None = None) -> None:
        self.session = session or Session.stored()
        self._frames: list[_Frame] = []  # the game, then any pause menu or log above it
        self._started = False
        self._serial = self._sound_count = 0
        self._clock = 0.0
        self._sounds: deque[tuple[int, str]] = deque(maxlen=4)

    @abstractmethod
    def flow(self) -> Flow[None]:
        """The whole game."""

    @property
    def finished(self) -> bool:
        if not self._started:
            self._started = True
            self._open(self.flow())
            self._raise_alerts()
        return not self._frames

    def close(self) -> None:
        self._started = True
        while self._frames:
            self._frames.pop().flow.close()

    def restart(self) -> None:
        self.close()
        self._open(self.flow())

    def snapshot(self) -> Snapshot:
        if self.finished:
            return Snapshot(Screen(), self._serial, self.session.settings)
        frame = self._frames[-1]
        writing, animating = self._durations(frame.screen)
        return Snapshot(
            screen=frame.screen,
            serial=self._serial,
            settings=self.session.settings,
            shown=frame.number,
            cursor=frame.cursor,
            typed=frame.typed,
            complaint=frame.complaint,
            letters=int(len(frame.screen.text) * frame.age / writing) if frame.age < writing else 10**6,
            progress=frame.age / animating if frame.age < animating else 1,
            clock=self._clock,
            age=frame.age,
            sounds=tuple(self._sounds),
            device=self.session.device,
        )

    def _durations(self, screen: Screen) -> tuple[float, float]:
        """The seconds that the text takes to scroll in, and that the beat takes to play."""
        settings = self.session.settings
        writing = 0 if screen.menu or screen.entry else len(screen.text) / LETTERS_PER_SECOND[settings.text_speed]
        animating = screen.beat.seconds / ANIMATION_PACE[settings.animation_speed] if screen.beat else 0
        return (writing if writing > 1e-3 else 0), (animating if animating > 1e-3 else 0)

    def _open(self, flow: Flow[None]) -> None:
        self._frames.append(_Frame(flow, Screen()))
        self._answer(None)

    def _answer(self, answer: Any, leaving: bool = False) -> None:
        flow = self._frames[-1].flow
        self._serial += 1
        try:
            screen = flow.throw(Leave()) if leaving else flow.send(answer)
        except StopIteration:
            self._frames.pop()
        except Leave:
            self._frames.pop()
            if self._frames:
                self._answer(None, leaving=True)
        except QuitGame:
            self.close()
        else:
            self._frames[-1] = _Frame(flow, screen, screen.menu.cursor if screen.menu else 0, self._serial)

    def _sound(self, name: str) -> None:
        self._sound_count += 1
        self._sounds.append((self._sound_count, name))

    def _raise_alerts(self) -> None:
        """Above the game, so that they reach the player wherever it is; but not in the way of one who is running."""
        if self.session.alerts and self._frames and not (behind := self._frames[-1].screen).live:
            self._open(alert(behind, *self.session.alerts.popleft()))
            self._guard()

    def _guard(self, after_live: bool = False) -> None:
        if self._frames and self._clock and not self._frames[-1].screen.brief:
            self._frames[-1].deaf_until, self._frames[-1].after_live = self._clock + GUARD_SECONDS, after_live

    def _is_late(self, frame: _Frame, command: Command) -> bool:
        """Whether the command was meant for the screen before. One who is still playing that must first let go."""
        is_answer = isinstance(command, Typed) or command in (Key.CONFIRM, Key.BACK) or getattr(command, "pick", False)
        if self._clock >= frame.deaf_until or not (is_answer or isinstance(command, Key)):
            return False
        if frame.after_live and is_answer:
            frame.deaf_until = self._clock + GUARD_SECONDS
        elif not is_answer and (frame.age > GUARD_SECONDS or not frame.after_live):  # so the menu has been seen
            frame.deaf_until = 0
        return frame.deaf_until > 0

    def handle(self, command: Command) -> None:
        if self.finished or self._is_late(frame := self._frames[-1], command):
            return
        self._carry_out(frame, command)
        if isinstance(command, Tick) and self._frames and self._frames[-1] is not frame:
            self._guard(after_live=frame.screen.live is not None)
        self._raise_alerts()

    def _carry_out(self, frame: _Frame, command: Command) -> None:
        screen = frame.screen
        match command:
            case Quit():
                self.close()
            case Tick(seconds) if screen.live:
                self._clock += seconds
                screen.live.advance(seconds)
                if screen.live.done:
                    self._answer(None)
            case Key() | Typed() if screen.live and command is not Key.BACK:
                screen.live.press(command)
            case Tick(seconds) if screen.work:
                self._clock += seconds
                frame.age += seconds
                self._work(screen.work)
            case Key.CONFIRM if screen.work:
                pass
            case Tick(seconds):
                self._clock += seconds
                frame.age += seconds
                reading = READING_SECONDS[self.session.settings.text_speed] * (1 + len(screen.detail) / 90)
                if screen.brief and frame.age >= max(self._durations(screen)) + reading:
                    self._answer(None)
            case Captured() if screen.captures:
                self._answer(command)
            case Skip() if not (screen.menu or screen.entry or screen.live):
                self._answer(None)
            case Point(index, pick) if screen.menu and 0 <= index < len(screen.menu.items):
                self._point(frame, index)
                if pick:
                    self._pick(frame, screen.menu)
            case Typed(text):
                self._type(frame, text)
            case Entered(text):
                self._enter(frame, text.strip().lstrip("\ufeff"))
            case Key():
                self._press(frame, command)

    def _work(self, step: Callable[[], bool]) -> None:
        deadline = time.perf_counter() + (WORK_SECONDS / 2 if self.session.device.browser else WORK_SECONDS)
        try:
            while step():
                if time.perf_counter() > deadline:
                    return
        except DuelkitError as error:
            self._answer(error)  # for the flow to raise, as if it had done the work itself
        else:
            self._answer(None)

    def _point(self, frame: _Frame, index: int) -> None:
        if index != frame.cursor:
            frame.cursor, frame.complaint = index, ""
            self._sound("move")

    def _pick(self, frame: _Frame, menu: Menu) -> None:
        item = menu.items[frame.cursor]
        self._sound("refuse" if item.refusal else "back" if item.value is None else "pick")
        if item.refusal:
            self._complain(frame, f"{item.label}: {item.refusal}")
        else:
            self._answer((item.value, 1) if item.adjustable else item.value)

    def _complain(self, frame: _Frame, complaint: str) -> None:
        frame.complaint = complaint
        self._serial += 1

    def _type(self, frame: _Frame, text: str) -> None:
        screen = frame.screen
        if screen.entry:
            frame.typed = frame.typed[:-1] if text == "\b" else _clean(frame.typed + text, screen.entry.longest)
        elif screen.menu and text.isascii() and text.isdigit():
            frame.typed = (frame.typed + text)[-8:]
            if secret := next((word for word in screen.menu.secrets if frame.typed.endswith(word)), None):
                self._answer(screen.menu.secrets[secret])
            elif 1 <= int(text) <= len(screen.menu.items):
                self.handle(Point(int(text) - 1, pick=True))

    def _enter(self, frame: _Frame, text: str) -> None:
        menu, entry = frame.screen.menu, frame.screen.entry
        if entry:
            self._answer(" ".join(_clean(text, entry.longest).split()) or entry.default)
        elif menu is None:
            self._answer(None)
        elif text in menu.secrets:
            self._answer(menu.secrets[text])
        elif text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(menu.items):
            self.handle(Point(int(text) - 1, pick=True))
        elif text.lower() == "log":
            self._press(frame, Key.LOG)
        elif text.lower() in ("hint", "h") and Key.HINT in frame.screen.listens:
            self._answer(Key.HINT)
        elif text.lower() == "quit":
            self.close()
        else:
            self._complain(frame, tr("Type a number from 1 to {items}.", items=len(menu.items)))

    def _press(self, frame: _Frame, key: Key) -> None:
        screen, menu = frame.screen, frame.screen.menu
        if key in screen.listens:
            self._answer(key)
        elif key is Key.LOG:
            if screen.page and len(self._frames) > 1:
                self._answer(None)
            elif self.session.log and len(self._frames) == 1 and not screen.entry:
                self._open(log_page(self.session, screen))
        elif key is Key.BACK:
            self._go_back(frame)
        elif key is Key.CONFIRM:
            self._confirm(frame)
        elif menu and menu.items[frame.cursor].adjustable and key in (Key.LEFT, Key.RIGHT):
            self._sound("move")
            self._answer((menu.items[frame.cursor].value, 1 if key is Key.RIGHT else -1))
        elif menu and key in (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT):
            self._point(frame, _moved(menu, frame.cursor, key))
        elif screen.page and key in (Key.UP, Key.DOWN):
            step = PAGE_STEP if (key is Key.UP) == screen.from_end else -PAGE_STEP
            frame.cursor = max(0, min(len(screen.page) - 1, frame.cursor + step))

    def _go_back(self, frame: _Frame) -> None:
        screen = frame.screen
        if screen.page or screen.captures or (screen.menu and screen.menu.can_go_back):
            self._sound("back")
            self._answer(None)
        elif len(self._frames) == 1:
            self._open(pause_menu(self.session, screen))

    def _confirm(self, frame: _Frame) -> None:
        screen = frame.screen
        if screen.menu:
            self._pick(frame, screen.menu)
        elif screen.entry:
            self._enter(frame, frame.typed)
        elif frame.age < (end := max(self._durations(screen))):
            frame.age = end
        else:
            self._answer(None)
