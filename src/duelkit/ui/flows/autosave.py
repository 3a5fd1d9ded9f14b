"""Stores everything that a run has achieved, after each of its choices."""

from collections.abc import Callable

from duelkit.campaign.run import Run
from duelkit.campaign.save import dump_run
from duelkit.packs import Pack
from duelkit.storage.meta_progress import MetaProgress, load_meta_progress
from duelkit.support.language import tr
from duelkit.ui.flows.best_runs import record_run
from duelkit.ui.flows.saving import RunFile, SaveManager, storage_name

MetaProgressChange = Callable[[MetaProgress], MetaProgress]


class Autosave:
    """Keeps a run's save, the player's unlocks and the table of best runs up to date."""

    def __init__(
        self,
        pack: Pack,
        run: Run,
        save_manager: SaveManager[RunFile, Run],
        store_unlocks: Callable[[MetaProgressChange], None],
    ) -> None:
        self.closing_notes: list[str] = []  # what the run has earned, to be shown with its ending
        self._pack = pack
        self._run = run
        self._save_manager = save_manager
        self._store_unlocks = store_unlocks
        self._meta_progress, _ = load_meta_progress(storage_name(pack))

    def save(self) -> None:
        """Store any new unlocks, and then the run. A run that has ended is recorded, and its save is deleted.

        The save is deleted last, and no screen comes in between, so the player loses nothing by quitting at any point.
        """
        run = self._run
        tiers_won_before = self._meta_progress.tiers
        self._store_any_new_unlocks()
        if run.result in ("won", "lost"):
            if ranking := record_run(self._pack, run):
                self.closing_notes.append(ranking)
            self.closing_notes.extend(self._unlock_notes(tiers_won_before))
        self._save_manager.save(None if run.result else dump_run(run))

    def _store_any_new_unlocks(self) -> None:
        updated = self._meta_progress.including(self._run)
        if updated != self._meta_progress:
            self._meta_progress = updated
            # The change is applied afresh to what is stored, in case another copy of the game has added to that.
            self._store_unlocks(lambda stored: stored.including(self._run))

    def _unlock_notes(self, tiers_won_before: int) -> list[str]:
        """Say how many endings have been found, and which difficulty tier has just been opened."""
        endings = self._run.world.storybook.endings
        tiers = list(self._run.world.storybook.tiers.values())
        tiers_won = self._meta_progress.tiers
        notes = []
        if self._run.ending and len(endings) > 1:
            found = sum(ending_id in self._meta_progress.endings for ending_id in endings)
            notes.append(tr("Endings found: {found} of {all}.", found=found, all=len(endings)))
        if tiers_won_before < tiers_won < len(tiers):
            notes.append(tr("Open now: {tier}.", tier=tiers[tiers_won].name))
        return notes
