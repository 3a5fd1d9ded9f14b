"""Selectors, which say who an action, an effect or an aura reaches."""

from typing import Any, Literal

from duelkit.engine.base.errors import unknown_name_message
from duelkit.engine.base.schema import Definition, Id, Many, Text

# The words that a pack may write in place of a selector's table.
SHORT_FORMS: dict[str, dict[str, str]] = {
    "self": {"who": "self"},
    "other": {"who": "other"},
    "enemy": {"who": "enemy"},
    "ally": {"who": "ally"},
    "teammate": {"who": "teammate"},
    "all_enemies": {"who": "enemy", "pick": "all"},
    "all_allies": {"who": "ally", "pick": "all"},
    "everyone": {"who": "anyone", "pick": "all"},
    "random_enemy": {"who": "enemy", "pick": "random"},
    "random_ally": {"who": "ally", "pick": "random"},
    "reserve": {"who": "ally", "zone": "reserve"},
    "fallen_ally": {"who": "ally", "zone": "party", "state": "fallen"},
    "front_enemy": {"who": "enemy", "row": "front"},
    "actor": {"who": "actor"},
    "giver": {"who": "giver"},
    "attacker": {"who": "attacker"},
    "field": {"who": "field"},
    "own_side": {"who": "own_side"},
    "enemy_side": {"who": "enemy_side"},
}
HOLDER_WORDS = ("field", "own_side", "enemy_side")  # the values of `who` that name the field or a side, not fighters
TRIGGER_ONLY = ("actor", "giver")  # the values of `who` that mean nothing outside a trigger

Row = Literal["front", "back"]


class Selector(Definition):
    """A description of the fighters to reach, who must fit every key. `"all_enemies"` is short for one."""

    who: Literal[
        "self",
        "other",
        "enemy",
        "ally",
        "teammate",
        "anyone",
        "actor",
        "giver",
        "attacker",
        "field",
        "own_side",
        "enemy_side",
    ] = "enemy"
    pick: Literal["chosen", "all", "random"] = "chosen"  # which of those who fit are reached
    zone: Literal["active", "bench", "reserve", "party", "support"] = "active"
    state: Literal["standing", "fallen", "any"] = "standing"
    row: Row | None = None
    tags: Many[Text] = ()
    where: str | None = None  # a condition, in which `target` is the candidate
    weight: Id | None = None  # a stat that a random pick is in proportion to

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn one of the words in `SHORT_FORMS` into its table."""
        if not isinstance(data, str):
            return data
        if data not in SHORT_FORMS:
            raise ValueError(unknown_name_message("target", data, SHORT_FORMS))
        return SHORT_FORMS[data]

    @property
    def is_friendly(self) -> bool:
        """Whether it picks among the fighters of the user's own side."""
        return self.who in ("ally", "teammate")
