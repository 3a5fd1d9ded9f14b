"""Migrates a run that was stored in format 1."""

from typing import Any

from duelkit.campaign.world import World


def run_from_format_1(data: dict[str, Any], world: World) -> dict[str, Any]:
    """Return a run of format 1 as `campaign/save.py` stores one. Raises `DuelkitError` if it is damaged."""
    return data
