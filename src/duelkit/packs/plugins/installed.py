"""The installed games. Each registers its `Plugin` as a `duelkit.games` entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from duelkit.packs.pack import Plugin


@cache
def installed_games() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="duelkit.games")}


def load_plugin(name: str) -> Plugin:
    plugin = installed_games()[name].load()
    assert isinstance(plugin, Plugin)
    return plugin
