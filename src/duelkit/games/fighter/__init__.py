"""Text Fighter."""

from duelkit.games.fighter.armor import Armor
from duelkit.games.fighter.player import Player
from duelkit.games.fighter.weapon import Weapon

__all__ = ["Armor", "Player", "Weapon"]
