from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.definitions.content import Trait
from duelkit.packs.plugins.binding import Bound


class Armor(Bound, Trait):
    """`Armor("leather")` is the pack's, and `Armor("robe", defense_bonus=2)` a new one."""

    pack_name: ClassVar[str] = "fighter"
    table: ClassVar[str] = "traits"
    defaults: ClassVar[Mapping[str, Any]] = {"slot": "armor"}

    if TYPE_CHECKING:  # or type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...

    @classmethod
    def spell_out(cls, data: dict[str, Any]) -> None:
        if "defense_bonus" in data:
            data["add"] = {**data.get("add", {}), "armor": data.pop("defense_bonus")}

    @property
    def defense_bonus(self) -> float | str:
        return self.add.get("armor", 0)
