"""What a game keeps from one run to the next: unlocks, tiers won, endings and the book."""

from collections.abc import Callable

from duelkit.campaign.state.story_state import MetaProgress
from duelkit.storage.files import StorageError
from duelkit.storage.slots import Slot


def _slot(game: str) -> Slot[MetaProgress]:
    return Slot(f"unlocks/{game}", "unlocks", MetaProgress)


def legacy_of(game: str) -> tuple[MetaProgress, str]:
    """And what was wrong with the file, if anything."""
    legacy, fault = _slot(game).read_or_backup()
    return legacy or MetaProgress(), fault


def update_legacy(game: str, change: Callable[[MetaProgress], MetaProgress]) -> MetaProgress:
    """Raises `StorageError`. A file that cannot be read is set aside, and never written over."""
    slot = _slot(game)
    try:
        slot.claim(wait=1)
        try:
            old = slot.read()
        except StorageError:
            old = slot.read_backup() or MetaProgress()
        slot.write((new := change(old)).to_json())
    finally:
        slot.release()
    return new
