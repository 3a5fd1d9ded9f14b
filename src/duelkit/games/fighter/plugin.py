"""The entry point through which duelkit finds Text Fighter."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duelkit.campaign.state.character import Character
from duelkit.engine.base.schema import Definition
from duelkit.games.fighter.armor import ARMOR_SLOT, Armor
from duelkit.games.fighter.player import Player
from duelkit.games.fighter.weapon import WEAPON_SLOT, Weapon
from duelkit.packs import Plugin

if TYPE_CHECKING:
    from duelkit.games.fighter.game import Game

_GEAR_CLASSES: dict[str, type[Definition]] = {WEAPON_SLOT: Weapon, ARMOR_SLOT: Armor}


class FighterPlugin(Plugin):
    """Makes the pack's gear and characters instances of Text Fighter's classes, and gives the game its own menus."""

    folder = Path(__file__).parent / "pack"

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        if table != "traits":
            return None
        slot = str(data.get("slot"))  # the data has not been checked yet, so this could be a list or a table
        return _GEAR_CLASSES.get(slot)

    def character_class(self, unit: str) -> type[Character]:
        return Player

    def game_class(self) -> "type[Game]":
        from duelkit.games.fighter.game import Game

        return Game


PLUGIN = FighterPlugin()
