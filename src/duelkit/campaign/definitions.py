"""A campaign as a designer writes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.schema import (
    EMPTY,
    Amount,
    Check,
    Definition,
    Id,
    Many,
    Named,
    Number,
    Positive,
    Table,
    Text,
    Whole,
)
from duelkit.engine.definitions.content import Deck
from duelkit.engine.definitions.scenarios import Member, Secret, TurnOrderName
from duelkit.engine.effects import Effect

Percent = Annotated[Number, Field(ge=0, le=100)]
Icon = Literal["fight", "elite", "boss", "event", "shop", "rest", "treasure", "town"]


def _weighted(floor: object) -> object:
    return {floor: 1} if isinstance(floor, str) else floor


Floor = Annotated[Table[Annotated[Number, Field(gt=0)]], Field(min_length=1), Check("before", _weighted)]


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
    when: str | None = Field(None, alias="if")

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"find": data} if isinstance(data, str) else data


class Reward(Named):
    """Something to choose after a win. Of `recruit`, `teach` or `give`, an entry is drawn when it is offered."""

    art: Text = ""
    recruit: Many[Id] = ()
    teach: Many[Id] = ()
    give: Many[Id] = ()
    draws: Annotated[Positive, Field(le=10)] = 1
    items: Table[Positive] = EMPTY
    rest: Percent = 0
    experience: Amount = 0
    scene: str = ""
    when: str | None = Field(None, alias="if")


class Scene(Named):
    """A script that others play. A bare text is short for `{ script = ... }`."""

    short_key = "script"
    script: str


class Speaker(Named):
    art: Text = ""


class Ending(Named):
    art: Text = ""
    backdrop: Text = ""
    tune: Id | None = None
    won: bool = True


class Tier(Named):
    foes: Many[Id] = ()
    party: Many[Id] = ()
    agent: Text = ""


class Encounter(Named):
    """A place. In turn come its scene, its fight, what it gives and sells, its spots or floors, and the ways on."""

    also_shown = ("foes",)
    art: Text = ""
    icon: Icon | None = None
    sign: Text = ""
    position: tuple[Percent, Percent] | None = None
    backdrop: Text = ""
    map_backdrop: Text = ""
    tune: Id | None = None
    tags: Many[Text] = ()
    when: str | None = Field(None, alias="if")
    once: bool = False
    retired: bool = False
    price: Whole = 0
    checkpoint: bool = False
    before: Many[Speech] = ()
    scene: str = ""
    opening: Text = ""
    team: Many[Member] = ()
    foes: Text = ""
    level: Amount | None = None
    slots: Positive | None = None
    agent: Text = "greedy"
    pools: Table[Whole] = EMPTY
    traits: Many[Id] = ()
    field: Many[Id] = ()
    deck: Deck = EMPTY
    turn_order: TurnOrderName | None = None
    telegraph: bool | None = None
    must_win: bool = False
    after: Many[Speech] = ()
    won: str = ""
    lost: str = ""
    experience: Amount | None = None
    rest: Percent = 0
    loot: Many[Loot] = ()
    rewards: Many[Id] | None = None
    shop: Table[Whole] = EMPTY
    stock: Table[Positive] = EMPTY
    wares: Positive | None = None
    buys: Percent = 0
    pays: Table[Positive] = EMPTY
    spots: Many[Id] = ()
    floors: Annotated[tuple[Floor, ...], Field(max_length=limits.FLOORS)] = ()
    lanes: Annotated[Positive, Field(le=limits.LANES)] = 4
    next: Many[Id] = ()
    only_if: Table[str] = EMPTY

    @property
    def trades(self) -> bool:
        return bool(self.shop or self.buys or self.pays)

    @property
    def shown_as(self) -> str:
        signs = {"town": self.spots, "fight": self.team, "shop": self.trades, "rest": self.rest, "treasure": self.loot}
        return self.icon or next((icon for icon, has_it in signs.items() if has_it), "event")


class Endless(Definition):
    """What follows the last encounter, for those who want more. `bonus` adds to the enemies' base stats."""

    encounters: Annotated[Many[Id], Field(min_length=1)]
    level: Amount | None = None
    bonus: Table[Amount] = EMPTY
    loot: Many[Loot] = ()


class Partner(Definition):
    name: Text
    art: Text = ""
    agent: Text = "greedy"


class Campaign(Definition):
    also_shown = ("locked",)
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
    agent: Text = "greedy"
    telegraph: bool = False
    secrets: Many[Secret] = ()
    passives: bool | None = None
    partner: Partner | None = None
    vital_leader: bool = False
    line_up: bool = False
    inventory: Table[Whole] = EMPTY
    deck: Deck = EMPTY
    currency: Id | None = None
    levels: Many[Whole] = ()
    level_formula: str | None = None
    experience: Amount = 0
    level_up: Literal["heal", "grow"] = "grow"
    perks: Many[Id] = ()
    recover: Percent = 0
    loot: Many[Loot] = ()
    rewards: Many[Id] = ()
    reward_choices: Positive = 3
    paths: Positive = 2
    least_hit_chance: Percent = 0
    only_if: Table[str] = EMPTY
    locked: Table[Text] = EMPTY
    map_backdrop: Text = "map"
    scouting: bool = False
    extras_in_battle: bool = True
    store: bool = False
    book: Text = ""
    book_tag: Text | None = None
    intro: Many[Speech] = ()
    scene: str = ""
    lost: str = ""
    victory: Many[Speech] = ()
    defeat: Many[Speech] = ()
    endless: Endless | None = None


@dataclass(frozen=True)
class Storybook:
    """Every table of a campaign."""

    campaign: Campaign
    encounters: Mapping[str, Encounter]
    rewards: Mapping[str, Reward]
    scenes: Mapping[str, Scene]
    speakers: Mapping[str, Speaker]
    endings: Mapping[str, Ending]
    tiers: Mapping[str, Tier]
    cast: Mapping[str, tuple[str, str]] | None = None  # of the original, whose names a translation's scripts still use
    verbs: Mapping[str, type[Effect]] = field(default_factory=dict)  # the pack's own effects, which a script may use
