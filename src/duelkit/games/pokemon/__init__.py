"""The Pokémon game, and its moves, species and trainers as Python classes.

`Game`, `GUI` and `Input` are imported on first use, so that battles need no SDL.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from duelkit.games.pokemon.moves import (
    Bite,
    DragonClaw,
    Ember,
    Flamethrower,
    GigaDrain,
    Growl,
    IceBeam,
    IronTail,
    MetalClaw,
    Move,
    PoisonPowder,
    QuickAttack,
    Scratch,
    Slash,
    SleepPowder,
    SludgeBomb,
    Surf,
    Synthesis,
    Tackle,
    TailWhip,
    Thunderbolt,
    ThunderShock,
    ThunderWave,
    VineWhip,
    WaterGun,
    WillOWisp,
)
from duelkit.games.pokemon.species import Bulbasaur, Charmander, Pikachu, Pokemon, Squirtle
from duelkit.games.pokemon.trainer import Trainer

if TYPE_CHECKING:
    from duelkit.games.pokemon.game import Game
    from duelkit.ui.sdl import GUI, Input

__all__ = [
    "GUI",
    "Bite",
    "Bulbasaur",
    "Charmander",
    "DragonClaw",
    "Ember",
    "Flamethrower",
    "Game",
    "GigaDrain",
    "Growl",
    "IceBeam",
    "Input",
    "IronTail",
    "MetalClaw",
    "Move",
    "Pikachu",
    "PoisonPowder",
    "Pokemon",
    "QuickAttack",
    "Scratch",
    "Slash",
    "SleepPowder",
    "SludgeBomb",
    "Squirtle",
    "Surf",
    "Synthesis",
    "Tackle",
    "TailWhip",
    "ThunderShock",
    "ThunderWave",
    "Thunderbolt",
    "Trainer",
    "VineWhip",
    "WaterGun",
    "WillOWisp",
]
_MODULES_OF_LAZY_NAMES = {"Game": "duelkit.games.pokemon.game", "GUI": "duelkit.ui.sdl", "Input": "duelkit.ui.sdl"}


def __getattr__(name: str) -> Any:
    """Import one of the lazy names when it is first asked for."""
    if name not in _MODULES_OF_LAZY_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_MODULES_OF_LAZY_NAMES[name])
    return getattr(module, name)
