"""Opening and writing a game's save, and telling the player whenever that goes wrong."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import Definition
from duelkit.packs import Pack
from duelkit.storage import files
from duelkit.storage.backend import FileInUse
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot
from duelkit.support.language import tr
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item
from duelkit.ui.shell.session import Session

Stored = TypeVar("Stored", bound=Definition)  # a save as its file holds it
Playable = TypeVar("Playable")  # the same save as an object to play with, such as a `Run`


class RunFile(Definition):
    """The body of a run's save, which is left unchecked until `open_run` has migrated it."""

    model_config = ConfigDict(extra="allow")

    def to_json(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def storage_name(pack: Pack) -> str:
    """Return the name under which a pack's saves, unlocks and records are filed.

    Only a bundled game is filed under its bare id, so that a player's copy of one has saves of its own.
    """
    if pack.bundled:
        return pack.id
    return f"pack-{pack.save_id.replace('.', '_')}"


class SaveManager(Generic[Stored, Playable]):
    """A game's one save file, with the screens that explain a damaged, locked or unwritable file.

    Resuming a game or starting a new one locks the file, and the caller must `release` it afterwards. `restore` turns
    the file's content into the game to play, and raises `DuelkitError` if it does not fit the pack.
    """

    def __init__(
        self,
        session: Session,
        pack: Pack,
        background: Screen,
        stored_type: type[Stored],
        restore: Callable[[Stored], Playable],
    ) -> None:
        self.slot = Slot(f"saves/{storage_name(pack)}", "save", stored_type)
        self._session = session
        self._background = background
        self._restore = restore
        self._is_saving_enabled = True
        self._last_write_failed = False

    @property
    def has_save(self) -> bool:
        """Whether there is a save or a backup of one, readable or not."""
        return self.slot.exists() or self.slot.has_backup()

    def release(self) -> None:
        """Unlock the save, so that another copy of the game can open it."""
        self.slot.release()

    def resume(self) -> Flow[Playable | None]:
        """Open the save, offering its backup if it is damaged. Return None if there is nothing to play."""
        try:
            self.slot.claim()
            return self._restore(self.slot.read())
        except FileInUse as error:
            yield self._message(tr("This save is open in another copy of the game."), f"{error}.")
            return None
        except DuelkitError as error:
            reason = self._why_unreadable(error)
        return (yield from self._offer_backup(reason))

    def _why_unreadable(self, error: DuelkitError) -> str:
        if not self.slot.exists():
            return tr("{path} is missing.", path=self.slot.path)
        reason = tr("{error}. The file has been kept.", error=error)
        return reason.replace("?.", "?")  # the error may end in "did you mean ...?"

    def _offer_backup(self, reason: str) -> Flow[Playable | None]:
        """Say that the save cannot be opened, and resume from its backup if there is one and the player agrees."""
        problem = tr("The save cannot be opened.")
        backup = self._load_backup()
        if backup is None:
            yield self._message(problem, reason)
            return None
        agreed = yield from self._confirm(problem, reason, yes_label=tr("Use the last good copy"))
        if not agreed:
            return None
        stored, game = backup
        try:
            moved_to = self.slot.recover(stored)
        except StorageError as error:
            yield self._message(tr("The last good copy cannot be put in its place."), str(error))
            return None
        if moved_to:
            yield self._set_aside_message(moved_to)
        return game

    def _load_backup(self) -> tuple[Stored, Playable] | None:
        """Return the backup both as stored and as restored, or None if there is none that can be played."""
        try:
            stored = self.slot.read_backup()
            if stored is None:
                return None
            return stored, self._restore(stored)
        except DuelkitError:
            return None

    def prepare_new_game(self, ask_first: bool = False) -> Flow[bool]:
        """Get the save ready for a new game, and return whether the player still wants to start one.

        A save that can be played is only given up if the player agrees. An unreadable one is moved aside, which with
        `ask_first` also needs their agreement.
        """
        try:
            self.slot.claim()
        except StorageError as error:
            self._is_saving_enabled = False
            problem = tr("This game cannot be saved.")
            return (yield from self._confirm(problem, f"{error}.", yes_label=tr("Play without saving")))
        if not self.has_save:
            return True
        if not self._is_save_playable():
            return (yield from self._set_aside(ask_first=ask_first))
        warning = tr("A new one will take its place.")
        return (yield from self._confirm(tr("You have a run under way."), warning, yes_label=tr("Start over")))

    def _is_save_playable(self) -> bool:
        try:
            self._restore(self.slot.read())
        except DuelkitError:
            return False
        return True

    def _set_aside(self, *, ask_first: bool) -> Flow[bool]:
        """Move an unreadable save and its backup out of the way, and return whether that was done."""
        if ask_first:
            reassurance = tr("The old file is kept.")
            agreed = yield from self._confirm(tr("Start afresh?"), reassurance, yes_label=tr("Start afresh"))
            if not agreed:
                return False
        try:
            moved_to = self.slot.set_both_aside()
        except StorageError as error:
            yield self._message(tr("The old save is in the way."), str(error))
            return False
        yield self._set_aside_message(moved_to)
        return True

    def import_file(self, file_name: str, content: bytes) -> None:
        """Make a file from elsewhere the save, and the old save its backup.

        Raises `DuelkitError`, and changes nothing, if the file cannot be played.
        """
        stored = files.decode(Path(file_name), content, "save", self.slot.model)
        self._restore(stored)  # only to check it
        try:
            self.slot.write(stored.to_json())
        finally:
            self.release()

    def save(self, content: dict[str, Any] | None) -> None:
        """Write this JSON as the save, or with None delete the save. A failure is an alert, and the game goes on."""
        if not self._is_saving_enabled:
            return
        try:
            if content is None:
                self.slot.delete()
            else:
                self.slot.write(content)
        except StorageError as error:
            if not self._last_write_failed:  # say it once, and not at every choice
                self._session.add_alert(tr("The game could not be saved. You can play on."), str(error))
            self._last_write_failed = True
        else:
            self._last_write_failed = False

    def _message(self, text: str, detail: str) -> Screen:
        return replace(self._background, text=text, detail=detail)

    def _set_aside_message(self, moved_to: Path) -> Screen:
        return self._message(tr("The old save has been set aside."), tr("It is now {kept}", kept=moved_to))

    def _confirm(self, text: str, detail: str, *, yes_label: str) -> Flow[bool]:
        """Ask whether to go ahead. The cursor starts on Back, so that a careless press loses nothing."""
        menu = Menu((Item(yes_label, True), back_item()), cursor=1)
        answer = yield replace(self._message(text, detail), menu=menu)
        return bool(answer)
