"""Opening and keeping a game's save, with a word to the player whenever that goes wrong."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, TypeVar

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import Definition
from duelkit.packs import Pack
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot, SlotInUse
from duelkit.ui.shell.screens import BACK, Flow, Item, Menu, Screen

D = TypeVar("D", bound=Definition)
T = TypeVar("T")


def storage_name(pack: Pack) -> str:
    """A copy of a bundled game keeps saves of its own."""
    return pack.id if pack.bundled else f"pack-{pack.save_id.replace('.', '_')}"


class Keeper(Generic[D, T]):
    """Holds the save from `resume` or `make_room` until `release`. `revive` turns it into what is played."""

    def __init__(self, pack: Pack, place: Screen, model: type[D], revive: Callable[[D], T]) -> None:
        self.place, self.revive = place, revive
        self.slot = Slot(f"saves/{storage_name(pack)}", "save", model)
        self.saving = True
        self._failing = False
        self._warning = ""

    def release(self) -> None:
        self.slot.release()

    def _ask(self, text: str, detail: str, label: str) -> Flow[bool]:
        answer = yield replace(self.place, text=text, detail=detail, menu=Menu((Item(label, True), BACK), cursor=1))
        return bool(answer)

    def resume(self) -> Flow[T | None]:
        try:
            self.slot.claim()
            return self.revive(self.slot.read())
        except SlotInUse as error:
            yield replace(self.place, text="This save is open in another copy of the game.", detail=f"{error}.")
            return None
        except DuelkitError as error:
            cause = f"{error}. The file has been kept."
        try:
            backup = self.slot.read_backup()
            run = self.revive(backup) if backup else None
        except DuelkitError:
            run = None
        if run is None:
            yield replace(self.place, text="The save cannot be opened.", detail=cause)
        elif (yield from self._ask("The save cannot be opened.", cause, "Use the last good copy")):
            return run if (yield from self._set_aside()) else None
        return None

    def _set_aside(self) -> Flow[bool]:
        try:
            kept = self.slot.set_aside()
        except StorageError as error:
            yield replace(self.place, text="The old save is in the way.", detail=str(error))
            return False
        yield replace(self.place, text="The old save has been set aside.", detail=f"It is now {kept}")
        return True

    def make_room(self, ask_first: bool = False) -> Flow[bool]:
        """Whether a new game may start. With `ask_first`, even an unreadable save is not moved unasked."""
        try:
            self.slot.claim()
        except StorageError as error:
            self.saving = False
            return (yield from self._ask("This game cannot be saved.", f"{error}.", "Play without saving"))
        if not self.slot.exists():
            return True
        try:
            self.revive(self.slot.read())
        except DuelkitError:
            if ask_first and not (yield from self._ask("Start afresh?", "The old file is kept.", "Start afresh")):
                return False
            return (yield from self._set_aside())
        return (yield from self._ask("You have a run under way.", "A new one will take its place.", "Start over"))

    def save(self, body: dict[str, Any] | None) -> None:
        """With None, the save is cleared."""
        if not self.saving:
            return
        try:
            if body is not None:
                self.slot.write(body)
            else:
                self.slot.delete()
            self._failing = False
        except StorageError as error:
            self._warning = self._warning if self._failing else str(error)  # say it once, not at every choice
            self._failing = True

    def warn(self) -> Flow[None]:
        if warning := self._warning:
            self._warning = ""
            yield replace(self.place, text="The game could not be saved. You can play on.", detail=warning)
