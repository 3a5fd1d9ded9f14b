"""From a folder of TOML to a playable pack."""

from duelkit.packs.loader import load
from duelkit.packs.pack import Pack, Plugin
from duelkit.packs.plugins.installed import installed_games

__all__ = ["Pack", "Plugin", "installed_games", "load"]
