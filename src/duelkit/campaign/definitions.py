"""A campaign as a designer writes it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base.schema import EMPTY, Amount, Definition, Id, Many, Named, Number, Positive, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member

Percent = Annotated[Number, Field(ge=0, le=100)]


class Speech(Definition):
    """A line of a scene. A bare text is the narrator's."""

    say: Text
    who: Text = ""
    art: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"say": data} if isinstance(data, str) else data


class Loot(Definition):
    """One of the items, pieces of gear or pools in `find`, if the chance comes up."""

    find: Annotated[Many[Id], Field(min_length=1)]
    count: Positive = 1
    chance: Percent = 100

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"find": data} if isinstance(data, str) else data


class Reward(Named):
    """Something to choose after a win. Of `recruit` and `teach`, one entry is drawn when it is offered."""

    art: Text = ""
    recruit: Many[Id] = ()
    teach: Many[Id] = ()
    items: Table[Positive] = EMPTY
    rest: Percent = 0
    experience: Amount = 0


class Encounter(Named):
    """A stop on the road: a battle if it has a `team`, and any of a scene, a rest, loot, rewards and a shop."""

    art: Text = ""
    backdrop: Text = ""
    tune: Id | None = None
    before: Many[Speech] = ()
    opening: Text = ""
    team: Many[Member] = ()
    level: Amount | None = None
    slots: Positive | None = None
    agent: Text = "greedy"
    pools: Table[Whole] = EMPTY
    must_win: bool = False
    after: Many[Speech] = ()
    experience: Amount | None = None
    rest: Percent = 0
    loot: Many[Loot] = ()
    rewards: Many[Id] | None = None
    shop: Table[Whole] = EMPTY
    next: Many[Id] = ()


class Endless(Definition):
    """What follows the last encounter, for those who want more. `bonus` adds to the enemies' base stats."""

    encounters: Annotated[Many[Id], Field(min_length=1)]
    level: Amount | None = None
    bonus: Table[Amount] = EMPTY
    loot: Many[Loot] = ()


class Campaign(Definition):
    name: Text = "Campaign"
    description: Text = ""
    hero: Text = "You"
    art: Text = ""
    start: Many[Id] = ()
    party: Many[Member] = ()
    starters: Many[Id] = ()
    level: Positive | None = None
    slots: Positive | None = None
    first: Literal["first", "second", "random"] | None = None
    inventory: Table[Whole] = EMPTY
    currency: Id | None = None
    levels: Many[Whole] = ()
    level_formula: str | None = None
    experience: Amount = 0
    level_up: Literal["heal", "grow"] = "grow"
    recover: Percent = 0
    rewards: Many[Id] = ()
    reward_choices: Positive = 3
    paths: Positive = 2
    least_hit_chance: Percent = 0
    intro: Many[Speech] = ()
    victory: Many[Speech] = ()
    defeat: Many[Speech] = ()
    endless: Endless | None = None
