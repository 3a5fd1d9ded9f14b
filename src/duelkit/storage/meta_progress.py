"""Stores what a game keeps from one run to the next: unlocks, tiers won, endings and the book."""

from collections.abc import Callable

from duelkit.campaign.state.story_state import MetaProgress
from duelkit.storage.slots import Slot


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
