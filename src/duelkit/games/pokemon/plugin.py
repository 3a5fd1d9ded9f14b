"""The entry point through which duelkit finds the Pokémon game."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duelkit.campaign.state.character import Character
from duelkit.engine.base.schema import Definition
from duelkit.games.pokemon import moves, species
from duelkit.games.pokemon.trainer import Trainer
from duelkit.packs import Plugin
from duelkit.packs.plugins.binding import classes_by_id

if TYPE_CHECKING:
    from duelkit.games.pokemon.game import Game

_MOVE_CLASSES = classes_by_id(moves, moves.Move)
_SPECIES_CLASSES = classes_by_id(species, species.Pokemon)
_MOVE_GROUP = "move"  # an action that names no group is in this one


class PokemonPlugin(Plugin):
    """Makes the pack's moves, creatures and parties instances of the game's classes, and adds the quick battle."""

    folder = Path(__file__).parent / "pack"
    party_class = Trainer

    def definition_class(self, table: str, name: str, data: Mapping[str, Any]) -> type[Definition] | None:
        is_a_move = table == "actions" and data.get("group", _MOVE_GROUP) == _MOVE_GROUP
        return _MOVE_CLASSES.get(name, moves.Move) if is_a_move else None

    def character_class(self, unit: str) -> type[Character]:
        return _SPECIES_CLASSES.get(unit, species.Pokemon)

    def game_class(self) -> "type[Game]":
        from duelkit.games.pokemon.game import Game

        return Game


PLUGIN = PokemonPlugin()
