"""Loads packs. A *pack* is a game written as data: TOML files, with any pictures, sounds and translations.

`read` turns the files into raw tables, `loader` checks and compiles those, and the result is a `Pack`.
"""

from duelkit.packs.loader import load
from duelkit.packs.pack import Pack, Plugin
from duelkit.packs.plugins.installed import installed_games

__all__ = ["Pack", "Plugin", "installed_games", "load"]
