"""What a game adds in code. Installed games register a `Plugin` as a `duelkit.games` entry point."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duelkit.campaign.party import Character, Party
from duelkit.engine.schema import Definition

if TYPE_CHECKING:
    from duelkit.packs.pack import Pack


class Plugin:
    """Every part is optional; a pack with no plugin gets this one."""

    folder: Path | None = None  # the pack that the game ships
    tables: Mapping[str, type[Definition]] = {}  # more tables of definitions, by name
    party_class: type[Party] = Party

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        """A subclass to build this definition with."""
        return None

    def character_class(self, unit: str) -> type[Character]:
        return Character

    def check(self, pack: Pack) -> None:
        """Report mistakes in the extra tables to `pack.rules.linker`."""

    def game_class(self) -> Any:
        """The `Model` of the whole game, if it is not the standard one. Import it in here, to keep loading light."""
        return None

    def playthroughs(self) -> Any:
        """For a game that is no standard campaign: `f(pack, games, seed, agent, workers, progress)` for `simulate`."""
        return None


@cache
def installed_games() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="duelkit.games")}


def load_plugin(name: str) -> Plugin:
    plugin = installed_games()[name].load()
    assert isinstance(plugin, Plugin)
    return plugin
