"""Opening and keeping a game's save, with a word to the player whenever that goes wrong."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import Definition
from duelkit.packs import Pack
from duelkit.storage import files
from duelkit.storage.backend import InUse
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot
from duelkit.support.language import tr
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back
from duelkit.ui.shell.session import Session

D = TypeVar("D", bound=Definition)
T = TypeVar("T")


def storage_name(pack: Pack) -> str:
    """A copy of a bundled game keeps saves of its own."""
    return pack.id if pack.bundled else f"pack-{pack.save_id.replace('.', '_')}"


class SaveManager(Generic[D, T]):
    """Holds the save from `resume` or `make_room` until `release`. `revive` turns it into what is played."""

    def __init__(self, session: Session, pack: Pack, place: Screen, model: type[D], revive: Callable[[D], T]) -> None:
        self.session, self.place, self.revive = session, place, revive
        self.slot = Slot(f"saves/{storage_name(pack)}", "save", model)
        self.saving = True
        self._failing = False

    @property
    def has_save(self) -> bool:
        return self.slot.exists() or self.slot.has_backup()

    def release(self) -> None:
        self.slot.release()

    def _ask(self, text: str, detail: str, label: str) -> Flow[bool]:
        answer = yield replace(self.place, text=text, detail=detail, menu=Menu((Item(label, True), back()), cursor=1))
        return bool(answer)

    def resume(self) -> Flow[T | None]:
        try:
            self.slot.claim()
            return self.revive(self.slot.read())
        except InUse as error:
            yield replace(self.place, text=tr("This save is open in another copy of the game."), detail=f"{error}.")
            return None
        except DuelkitError as error:
            cause = (
                tr("{error}. The file has been kept.", error=error).replace("?.", "?")
                if self.slot.exists()
                else tr("{path} is missing.", path=self.slot.path)
            )
        backup, run = self._last_good_copy()
        if backup is None:
            yield replace(self.place, text=tr("The save cannot be opened."), detail=cause)
        elif (yield from self._ask(tr("The save cannot be opened."), cause, tr("Use the last good copy"))):
            try:
                kept = self.slot.recover(backup)
            except StorageError as error:
                yield replace(self.place, text=tr("The last good copy cannot be put in its place."), detail=str(error))
                return None
            if kept:
                yield replace(
                    self.place, text=tr("The old save has been set aside."), detail=tr("It is now {kept}", kept=kept)
                )
            return run
        return None

    def _last_good_copy(self) -> tuple[D, T] | tuple[None, None]:
        try:
            backup = self.slot.read_backup()
            return (backup, self.revive(backup)) if backup else (None, None)
        except DuelkitError:
            return None, None

    def _set_aside(self) -> Flow[bool]:
        try:
            kept = self.slot.set_both_aside()
        except StorageError as error:
            yield replace(self.place, text=tr("The old save is in the way."), detail=str(error))
            return False
        yield replace(self.place, text=tr("The old save has been set aside."), detail=tr("It is now {kept}", kept=kept))
        return True

    def make_room(self, ask_first: bool = False) -> Flow[bool]:
        """Whether a new game may start. With `ask_first`, even an unreadable save is not moved unasked."""
        try:
            self.slot.claim()
        except StorageError as error:
            self.saving = False
            return (yield from self._ask(tr("This game cannot be saved."), f"{error}.", tr("Play without saving")))
        if not self.has_save:
            return True
        try:
            self.revive(self.slot.read())
        except DuelkitError:
            if ask_first and not (
                yield from self._ask(tr("Start afresh?"), tr("The old file is kept."), tr("Start afresh"))
            ):
                return False
            return (yield from self._set_aside())
        return (
            yield from self._ask(
                tr("You have a run under way."), tr("A new one will take its place."), tr("Start over")
            )
        )

    def take_in(self, name: str, content: bytes) -> None:
        """Make a file from elsewhere the save; the old one becomes the last good copy. Raises `DuelkitError`."""
        stored = files.decode(Path(name), content, "save", self.slot.model)
        self.revive(stored)
        try:
            self.slot.write(stored.to_json())
        finally:
            self.release()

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
            if not self._failing:  # say it once, not at every choice
                self.session.alerts.append((tr("The game could not be saved. You can play on."), str(error)))
            self._failing = True
