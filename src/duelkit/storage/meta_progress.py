"""Stores what a game keeps from one run to the next: unlocks, tiers won, endings and the book."""

from collections.abc import Callable

from duelkit.campaign.run import Run
from duelkit.engine.base.schema import EMPTY_TABLE, Definition, Number, Table, Text, Whole
from duelkit.storage.slots import Slot


class MetaProgress(Definition):
    """What a player keeps from one run to the next."""

    opened: bool = False  # for a game whose campaign has to be earned: whether it has been
    variables: Table[Number] = EMPTY_TABLE  # those with `lasts = "always"`
    tiers: Whole = 0  # how many difficulties have been won
    endings: tuple[Text, ...] = ()
    seen: tuple[Text, ...] = ()
    caught: tuple[Text, ...] = ()

    def including(self, run: Run) -> "MetaProgress":
        """Return this progress, with all that a run has earned so far added to it."""
        tiers_won = run.story.tier + 1 if run.has_won and run.world.storybook.tiers else 0
        endings = [ending for ending in (*self.endings, run.ending) if ending]
        has_book = bool(run.world.campaign.book)
        return MetaProgress(
            opened=self.opened,
            variables=self.variables | run.lasting_variables,
            tiers=max(self.tiers, tiers_won),
            endings=tuple(dict.fromkeys(endings)),
            seen=tuple(dict.fromkeys([*self.seen, *run.story.seen])) if has_book else self.seen,
            caught=tuple(dict.fromkeys([*self.caught, *run.story.caught])) if has_book else self.caught,
        )


def _slot(game: str) -> Slot[MetaProgress]:
    return Slot(f"unlocks/{game}", kind="unlocks", model=MetaProgress)


def load_meta_progress(game: str) -> tuple[MetaProgress, str]:
    """Return a game's stored progress, or none yet; and what was wrong with its file, if anything was."""
    stored, fault = _slot(game).read_or_backup()
    return stored or MetaProgress(), fault


def update_meta_progress(game: str, change: Callable[[MetaProgress], MetaProgress]) -> MetaProgress:
    """Apply a change to a game's stored progress, and return the result.

    Raises `StorageError` if it cannot be stored. A file that cannot be read is set aside, and never overwritten.
    """
    slot = _slot(game)
    with slot.locked():
        updated = change(slot.read_for_update() or MetaProgress())
        slot.write(updated.to_json())
    return updated
