"""Text Fighter's armour, as a Python class."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.definitions.content import Trait
from duelkit.packs.plugins.binding import BoundDefinition

ARMOR_SLOT = "armor"


class Armor(BoundDefinition, Trait):
    """A piece of armour: a trait that is worn in the `armor` slot, and adds to the `armor` stat.

    `Armor("leather")` is the pack's, and `Armor("robe", defense_bonus=2)` is a new one.
    """

    pack_name: ClassVar[str] = "fighter"
    table: ClassVar[str] = "traits"
    defaults: ClassVar[Mapping[str, Any]] = {"slot": ARMOR_SLOT}

    if TYPE_CHECKING:  # without this, type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...

    @classmethod
    def expand_keywords(cls, data: dict[str, Any]) -> None:
        """Turn the keyword `defense_bonus` into an entry of the trait's `add` table."""
        if "defense_bonus" in data:
            bonus = data.pop("defense_bonus")
            data["add"] = {**data.get("add", {}), "armor": bonus}

    @property
    def defense_bonus(self) -> float | str:
        """How much higher an attacker has to roll to hit the wearer, as a number or a formula."""
        return self.add.get("armor", 0)
