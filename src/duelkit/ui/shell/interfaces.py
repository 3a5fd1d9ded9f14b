"""The three parts of a front end, which know each other only through these interfaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from duelkit.ui.shell.commands import Command
from duelkit.ui.shell.screens import Snapshot


class Model(ABC):
    """Owns the menus, the cursor and the message queue."""

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    @abstractmethod
    def handle(self, command: Command) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Stop wherever it is, and let go of its files."""


class View(ABC):
    @abstractmethod
    def show(self, snapshot: Snapshot) -> None: ...

    def item_at(self, x: float, y: float) -> int | None:
        """The menu item that was last drawn at this point."""
        return None

    def close(self) -> None:  # noqa: B027 - most views hold nothing
        """Give back the window or whatever else it holds."""


class Controller(ABC):
    @abstractmethod
    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        """What the player has done since this snapshot was shown. It may wait."""


def _loop(model: Model, view: View, controller: Controller) -> None:
    while not model.finished:
        snapshot = model.snapshot()
        view.show(snapshot)
        for command in controller.poll(snapshot):
            model.handle(command)


def run(model: Model, view: View, controller: Controller) -> None:
    try:
        _loop(model, view, controller)  # were it written here, Ctrl-C could skip `finally` on Python 3.12 and later
    finally:
        model.close()
        view.close()
