from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duelkit.campaign.state.character import Character
from duelkit.engine.base.schema import Definition
from duelkit.games.pokemon import moves, species
from duelkit.games.pokemon.trainer import Trainer
from duelkit.packs import Plugin
from duelkit.packs.plugins.binding import classes_by_id

_MOVES = classes_by_id(moves, moves.Move)
_SPECIES = classes_by_id(species, species.Pokemon)


class PokemonPlugin(Plugin):
    folder = Path(__file__).parent / "pack"
    party_class = Trainer

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        return _MOVES.get(name, moves.Move) if table == "actions" and data.get("group", "move") == "move" else None

    def character_class(self, unit: str) -> type[Character]:
        return _SPECIES.get(unit, species.Pokemon)

    def game_class(self) -> Any:
        from duelkit.games.pokemon.game import Game

        return Game


PLUGIN = PokemonPlugin()
