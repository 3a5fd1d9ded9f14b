"""Who an action, an effect or an aura reaches."""

from typing import Any, Literal

from duelkit.engine.base.errors import unknown
from duelkit.engine.base.schema import Definition, Id, Many, Text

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
    **{word: {"who": word} for word in ("actor", "giver", "attacker", "field", "own_side", "enemy_side")},
}
PLACES = ("field", "own_side", "enemy_side")
Row = Literal["front", "back"]


class Selector(Definition):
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
    pick: Literal["chosen", "all", "random"] = "chosen"
    zone: Literal["active", "bench", "reserve", "party", "support"] = "active"
    state: Literal["standing", "fallen", "any"] = "standing"
    row: Row | None = None
    tags: Many[Text] = ()
    where: str | None = None
    weight: Id | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if not isinstance(data, str):
            return data
        if data not in SHORT_FORMS:
            raise ValueError(unknown("target", data, SHORT_FORMS))
        return SHORT_FORMS[data]

    @property
    def friendly(self) -> bool:
        return self.who in ("ally", "teammate")
