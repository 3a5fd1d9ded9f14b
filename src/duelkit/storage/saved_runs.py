"""Opens a stored run, whichever release stored it."""

from typing import Any

from pydantic import ValidationError

from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, restore_run
from duelkit.campaign.state.party import PartyClasses
from duelkit.campaign.world import World
from duelkit.engine.base.errors import DuelkitError, format_key_path
from duelkit.engine.base.schema import explain_validation_error
from duelkit.storage.migrations import upgraded_run


def open_run(data: dict[str, Any], world: World, classes: PartyClasses | None = None) -> Run:
    """Rebuild a run from its stored JSON, ready at its pending decision. Raises `DuelkitError` if it cannot be."""
    try:
        stored = StoredRun.model_validate(upgraded_run(data, world))
    except ValidationError as error:
        key, message = explain_validation_error(error)[0]
        raise DuelkitError(f"this save is damaged at {format_key_path(key)}: {message}") from None
    return restore_run(world, stored, classes)
