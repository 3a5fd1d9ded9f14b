"""The three parts of a front end, which know each other only through these interfaces, and the loop that joins them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from duelkit.ui.shell.commands import Command
from duelkit.ui.shell.screens import Snapshot


class Model(ABC):
    """The state of a game as the player meets it: its menus, the cursor and the messages still to be shown."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether the game has ended, so that there is nothing more to show."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """Return everything that a view needs to show the game as it is now."""

    @abstractmethod
    def handle(self, command: Command) -> None:
        """Carry out one command. A command that means nothing on the current screen is ignored."""

    @abstractmethod
    def close(self) -> None:
        """Stop the game wherever it is, and release its files."""


class View(ABC):
    """Shows a model's snapshots to the player."""

    @abstractmethod
    def show(self, snapshot: Snapshot) -> None:
        """Show one snapshot. This is called on every frame, whether or not anything has changed."""

    def item_at(self, x: float, y: float) -> int | None:
        """Return the index of the menu item that was last drawn at this point, if there is one."""
        return None

    def close(self) -> None:  # noqa: B027 - most views have nothing to release
        """Release the window, or whatever else the view has opened."""


class Controller(ABC):
    """Turns the player's input into commands for a model."""

    @abstractmethod
    def poll(self, snapshot: Snapshot) -> Iterable[Command]:
        """Return what the player has done since this snapshot was shown. This may block until there is input."""


def run(model: Model, view: View, controller: Controller) -> None:
    """Play a game until it ends, and then close the model and the view."""
    try:
        # The loop has its own function because, written here, Ctrl-C could skip `finally` on Python 3.12 and later.
        _loop_until_finished(model, view, controller)
    finally:
        model.close()
        view.close()


def _loop_until_finished(model: Model, view: View, controller: Controller) -> None:
    while not model.finished:
        snapshot = model.snapshot()
        view.show(snapshot)
        for command in controller.poll(snapshot):
            model.handle(command)
