from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duelkit.engine.schema import Definition
from duelkit.games.dash.catalogue import TABLES, Catalogue
from duelkit.packs import Pack, Plugin


class DashPlugin(Plugin):
    folder = Path(__file__).parent / "pack"
    tables: Mapping[str, type[Definition]] = TABLES

    def check(self, pack: Pack) -> None:
        Catalogue(pack).check()

    def game_class(self) -> Any:
        from duelkit.games.dash.game import Game

        return Game

    def playthroughs(self) -> Any:
        from duelkit.games.dash.playthroughs import simulate_stages

        return simulate_stages


PLUGIN = DashPlugin()
