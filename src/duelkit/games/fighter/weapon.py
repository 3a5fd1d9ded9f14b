"""Text Fighter's weapons, as a Python class."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Trait
from duelkit.packs.plugins.binding import BoundDefinition

WEAPON_SLOT = "weapon"


class Weapon(BoundDefinition, Trait):
    """A weapon: a trait that is held in the `weapon` slot, sets the range of the roll to hit, and adds to damage.

    `Weapon("axe")` is the pack's, and `Weapon("stick", roll=(0, 6), power_bonus=1)` is a new one.
    """

    pack_name: ClassVar[str] = "fighter"
    table: ClassVar[str] = "traits"
    defaults: ClassVar[Mapping[str, Any]] = {"slot": WEAPON_SLOT}

    if TYPE_CHECKING:  # without this, type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...

    @classmethod
    def expand_keywords(cls, data: dict[str, Any]) -> None:
        """Turn the keywords `roll` and `power_bonus` into entries of the trait's `set` and `add` tables."""
        if "roll" in data:
            lowest, highest = _checked_roll(data.pop("roll"))
            data["set"] = {**data.get("set", {}), "lowest_roll": lowest, "highest_roll": highest}
        if "power_bonus" in data:
            bonus = data.pop("power_bonus")
            data["add"] = {**data.get("add", {}), "power_bonus": bonus}

    @property
    def roll(self) -> tuple[float | str, float | str] | None:
        """The lowest and the highest roll to hit, both included; None if the weapon leaves the roll as it is."""
        lowest = self.set.get("lowest_roll")
        highest = self.set.get("highest_roll")
        if lowest is None or highest is None:
            return None
        return lowest, highest

    @property
    def power_bonus(self) -> float | str:
        """What the weapon adds to the damage of a hit, as a number or a formula."""
        return self.add.get("power_bonus", 0)


def _checked_roll(roll: object) -> tuple[int, int]:
    """The two ends of a roll that a caller gave. Raises `BadValue` if they make no range."""
    match roll:
        case (int(lowest), int(highest)) if 0 <= lowest <= highest:
            return lowest, highest
    raise BadValue(f"a roll is two whole numbers from 0 up, lowest first, not {roll!r}")
