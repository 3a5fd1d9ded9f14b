from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Trait
from duelkit.packs.plugins.binding import Bound


class Weapon(Bound, Trait):
    """`Weapon("axe")` is the pack's, and `Weapon("stick", roll=(0, 6), power_bonus=1)` a new one."""

    pack_name: ClassVar[str] = "fighter"
    table: ClassVar[str] = "traits"
    defaults: ClassVar[Mapping[str, Any]] = {"slot": "weapon"}

    if TYPE_CHECKING:  # or type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...

    @classmethod
    def spell_out(cls, data: dict[str, Any]) -> None:
        if "roll" in data:
            match data.pop("roll"):
                case (int(low), int(high)) if 0 <= low <= high:
                    data["set"] = {**data.get("set", {}), "lowest_roll": low, "highest_roll": high}
                case other:
                    raise BadValue(f"a roll is two whole numbers from 0 up, lowest first, not {other!r}")
        if "power_bonus" in data:
            data["add"] = {**data.get("add", {}), "power_bonus": data.pop("power_bonus")}

    @property
    def roll(self) -> tuple[float | str, float | str] | None:
        """Lowest and highest, both included. None if it leaves the roll as it is."""
        low, high = self.set.get("lowest_roll"), self.set.get("highest_roll")
        return None if low is None or high is None else (low, high)

    @property
    def power_bonus(self) -> float | str:
        return self.add.get("power_bonus", 0)
