"""Text Fighter: a lone hero fights along a road, one foe at a time. Its player and gear can be used from Python."""

from duelkit.games.fighter.armor import Armor
from duelkit.games.fighter.player import Player
from duelkit.games.fighter.weapon import Weapon

__all__ = ["Armor", "Player", "Weapon"]
