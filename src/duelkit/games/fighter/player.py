"""Text Fighter's hero and enemies, as a Python class."""

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import Party
from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Trait
from duelkit.engine.play.battle import Battle
from duelkit.games.fighter.armor import ARMOR_SLOT
from duelkit.games.fighter.weapon import WEAPON_SLOT
from duelkit.packs import load

_HERO_UNIT = "player"
_POTION = "potion"


class Player(Character):
    """A character with a level, one weapon, one piece of armour and an inventory.

    `Player()` is the hero as a run begins. An enemy is the same kind of thing: `Player(kind="ogre")`.
    """

    def __init__(self, name: str | None = None, level: int | None = None, kind: str = _HERO_UNIT) -> None:
        world = load("fighter").world
        super().__init__(world, kind, level, name)
        if kind == _HERO_UNIT:
            for item_id, count in world.campaign.inventory.items():
                self.inventory[item_id] = count

    @property
    def attack(self) -> float:
        """The damage of a hit, before the weapon's bonus."""
        return self.stats["attack"]

    @property
    def defense(self) -> float:
        """What an attacker's roll has to beat, before the armour's bonus."""
        return self.stats["defense"]

    @property
    def weapon(self) -> Trait | None:
        """The weapon in hand. It can be set to a `Weapon`, to the id of one in the pack, or to None."""
        return self.worn(WEAPON_SLOT)

    @weapon.setter
    def weapon(self, weapon: Trait | str | None) -> None:
        self._replace_gear_in(WEAPON_SLOT, weapon)

    @property
    def armor(self) -> Trait | None:
        """The armour being worn. It can be set to an `Armor`, to the id of one in the pack, or to None."""
        return self.worn(ARMOR_SLOT)

    @armor.setter
    def armor(self, armor: Trait | str | None) -> None:
        self._replace_gear_in(ARMOR_SLOT, armor)

    @property
    def potions(self) -> int:
        """How many healing potions are in the inventory."""
        return self.inventory[_POTION]

    @potions.setter
    def potions(self, count: int) -> None:
        self.inventory[_POTION] = count

    def _replace_gear_in(self, slot: str, gear: Trait | str | None) -> None:
        """Fill a slot, or with None empty it. Raises `BadValue` for anything that does not go in that slot."""
        other_gear = [worn for worn in self.gear if worn.slot != slot]
        if gear is None:
            self.gear = other_gear
            return
        piece = self.world.gear.get(gear) if isinstance(gear, str) else gear
        if not isinstance(piece, Trait) or piece.slot != slot:
            raise BadValue(f"{gear!r} is no {slot}")
        self.gear = [*other_gear, piece]

    def battle(self, enemy: "Player", seed: int = 0) -> Battle:
        """Start a fight against an enemy, in which this player acts first."""
        own_side = Party.of_one(self)
        enemy_side = Party.of_one(enemy, agent="habit")
        return load("fighter").match(own_side, enemy_side).battle(seed=seed)
