"""Finds the installed games. Each registers its `Plugin` as a `duelkit.games` entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from duelkit.packs.pack import Plugin


@cache
def installed_games() -> dict[str, EntryPoint]:
    """Return the entry point of each installed game by name, without importing any of them."""
    return {entry.name: entry for entry in entry_points(group="duelkit.games")}


def load_plugin(name: str) -> Plugin:
    """Import an installed game, and return its plugin."""
    plugin = installed_games()[name].load()
    assert isinstance(plugin, Plugin)
    return plugin
