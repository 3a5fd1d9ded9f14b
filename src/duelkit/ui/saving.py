"""Opening and keeping a run's save, with a word to the player whenever that goes wrong."""

from dataclasses import replace

from duelkit.campaign.run import Run
from duelkit.campaign.stored import StoredRun, revive, store
from duelkit.engine.errors import DuelkitError
from duelkit.packs import Pack
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot, SlotInUse
from duelkit.ui.screens import BACK, Flow, Item, Menu, Screen


def storage_name(pack: Pack) -> str:
    """A copy of a bundled game keeps saves of its own."""
    return pack.id if pack.bundled else f"pack-{pack.id.replace('.', '_')}"


class Keeper:
    """Holds the save from `resume` or `make_room` until `release`."""

    def __init__(self, pack: Pack, place: Screen) -> None:
        self.pack, self.place = pack, place
        self.slot = Slot(f"saves/{storage_name(pack)}", "save", StoredRun)
        self.saving = True
        self._failing = False
        self._warning = ""

    def release(self) -> None:
        self.slot.release()

    def _ask(self, text: str, detail: str, label: str) -> Flow[bool]:
        answer = yield replace(self.place, text=text, detail=detail, menu=Menu((Item(label, True), BACK), cursor=1))
        return bool(answer)

    def resume(self) -> Flow[Run | None]:
        try:
            self.slot.claim()
            return revive(self.pack.world, self.slot.read())
        except SlotInUse as error:
            yield replace(self.place, text="This run is open in another copy of the game.", detail=f"{error}.")
            return None
        except DuelkitError as error:
            cause = f"{error}. The file has been kept."
        try:
            backup = self.slot.read_backup()
            run = revive(self.pack.world, backup) if backup else None
        except DuelkitError:
            run = None
        if run is None:
            yield replace(self.place, text="The saved run cannot be opened.", detail=cause)
        elif (yield from self._ask("The saved run cannot be opened.", cause, "Use the last good copy")):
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

    def make_room(self) -> Flow[bool]:
        """Whether a new run may start."""
        try:
            self.slot.claim()
        except StorageError as error:
            self.saving = False
            return (yield from self._ask("This run cannot be saved.", f"{error}.", "Play without saving"))
        if not self.slot.exists():
            return True
        try:
            revive(self.pack.world, self.slot.read())
        except DuelkitError:
            return (yield from self._set_aside())
        return (yield from self._ask("You have a run under way.", "A new one will take its place.", "Start over"))

    def save(self, run: Run) -> None:
        """A run that has ended is cleared instead."""
        if not self.saving:
            return
        try:
            if run.result is None:
                self.slot.write(store(run))
            else:
                self.slot.delete()
            self._failing = False
        except StorageError as error:
            self._warning = self._warning if self._failing else str(error)  # say it once, not at every choice
            self._failing = True

    def warn(self) -> Flow[None]:
        if warning := self._warning:
            self._warning = ""
            yield replace(self.place, text="The run could not be saved. You can play on.", detail=warning)
