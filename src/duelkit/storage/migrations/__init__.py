"""Turns what an earlier release stored into today's format. No code outside this package knows an older format."""

from typing import Any

from duelkit.campaign.world import World
from duelkit.storage.migrations.runs import run_from_format_1


def upgraded_run(data: dict[str, Any], world: World) -> dict[str, Any]:
    """Return a stored run in today's format.

    A run is migrated apart from the file that holds it, since that takes its pack. It therefore names its own format,
    under the key `version`. A run of format 1 has no such key.
    """
    return data if "version" in data else run_from_format_1(data, world)
