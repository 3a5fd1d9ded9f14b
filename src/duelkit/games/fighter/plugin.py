from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duelkit.campaign.state.character import Character
from duelkit.engine.base.schema import Definition
from duelkit.games.fighter import Armor, Player, Weapon
from duelkit.packs import Plugin

_GEAR: dict[str, type[Definition]] = {"weapon": Weapon, "armor": Armor}


class FighterPlugin(Plugin):
    folder = Path(__file__).parent / "pack"

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        return _GEAR.get(str(data.get("slot"))) if table == "traits" else None

    def character_class(self, unit: str) -> type[Character]:
        return Player

    def game_class(self) -> Any:
        from duelkit.games.fighter.game import Game

        return Game


PLUGIN = FighterPlugin()
