"""What a game adds in code. Installed games register a `Plugin` as a `duelkit.games` entry point."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duelkit.campaign.autopilot import play_through
from duelkit.campaign.party import Character, Party
from duelkit.campaign.records import Journey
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

    def stops(self, pack: Pack) -> Mapping[str, str]:
        """The names of the fights that a playthrough may report, by id. Empty if there is no campaign."""
        return {name: encounter.name for name, encounter in pack.world.encounters.items() if encounter.team}

    def play_through(self, pack: Pack, seed: int, agent: str, quick: bool) -> Journey:
        """One unattended playthrough, for the lab. If `quick`, greedy stands in for foes who would search."""
        return play_through(pack.world, seed, agent, quick)


@cache
def installed_games() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="duelkit.games")}


def load_plugin(name: str) -> Plugin:
    plugin = installed_games()[name].load()
    assert isinstance(plugin, Plugin)
    return plugin
