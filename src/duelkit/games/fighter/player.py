from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import Party
from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Trait
from duelkit.engine.play.battle import Battle
from duelkit.packs import load

PLAYER = "player"


class Player(Character):
    """A level, one weapon, one armor and an inventory. An enemy is the same kind of thing: `Player(kind="ogre")`."""

    def __init__(self, name: str | None = None, level: int | None = None, kind: str = PLAYER) -> None:
        world = load("fighter").world
        super().__init__(world, kind, level, name)
        if kind == PLAYER:
            for thing, count in world.campaign.inventory.items():
                self.inventory[thing] = count

    @property
    def attack(self) -> float:
        return self.stats["attack"]

    @property
    def defense(self) -> float:
        """Without armor."""
        return self.stats["defense"]

    @property
    def weapon(self) -> Trait | None:
        return self.worn("weapon")

    @weapon.setter
    def weapon(self, weapon: Trait | str | None) -> None:
        self._wear("weapon", weapon)

    @property
    def armor(self) -> Trait | None:
        return self.worn("armor")

    @armor.setter
    def armor(self, armor: Trait | str | None) -> None:
        self._wear("armor", armor)

    @property
    def potions(self) -> int:
        return self.inventory["potion"]

    @potions.setter
    def potions(self, count: int) -> None:
        self.inventory["potion"] = count

    def _wear(self, slot: str, gear: Trait | str | None) -> None:
        piece = self.world.gear.get(gear) if isinstance(gear, str) else gear
        if gear is not None and getattr(piece, "slot", None) != slot:
            raise BadValue(f"{gear!r} is no {slot}")
        self.gear = [*(worn for worn in self.gear if worn.slot != slot), *([piece] if piece else [])]

    def battle(self, enemy: "Player", seed: int = 0) -> Battle:
        """A fight in which this player acts first."""
        sides = (Party.of_one(self), Party.of_one(enemy, agent="habit"))
        return load("fighter").match(*sides).battle(seed=seed)
