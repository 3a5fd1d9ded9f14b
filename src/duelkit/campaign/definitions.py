"""A campaign as a designer writes it.

The fields are the keys of a pack, and `workshop/glossary.toml` explains each of them. Wherever a field is named `when`,
its key is `if`, and it holds the source of a condition.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.schema import (
    EMPTY_TABLE,
    Amount,
    Definition,
    Id,
    Many,
    Named,
    Number,
    Positive,
    Table,
    Text,
    Validator,
    Whole,
)
from duelkit.engine.definitions.content import Deck
from duelkit.engine.definitions.scenarios import Member, Secret, TurnOrderName
from duelkit.engine.effects import Effect

Percent = Annotated[Number, Field(ge=0, le=100)]
Icon = Literal["fight", "elite", "boss", "event", "shop", "rest", "treasure", "town"]


def _weighted(floor: object) -> object:
    """Expand a floor that is written as one label into a table of weights.

    `workshop/schema.py` recognises this validator by its name.
    """
    return {floor: 1} if isinstance(floor, str) else floor


# One floor of a generated map: a weight for each place id or tag that its stops may be drawn from.
Floor = Annotated[Table[Annotated[Number, Field(gt=0)]], Field(min_length=1), Validator("before", _weighted)]


class Speech(Definition):
    """A line of dialogue, with its speaker's name and picture. A bare text is a line of the narrator's."""

    say: Text
    who: Text = ""
    art: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"say": data} if isinstance(data, str) else data


class Loot(Definition):
    """A possible find: if its chance comes up, one of the items, pieces of gear or pools in `find` is drawn."""

    find: Annotated[Many[Id], Field(min_length=1)]
    count: Positive = 1
    chance: Percent = 100
    when: str | None = Field(None, alias="if")

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"find": data} if isinstance(data, str) else data


class Reward(Named):
    """Something that the player may pick after a win.

    `recruit`, `teach` and `give` list candidates, from which `draws` entries are drawn when the reward is offered.
    """

    art: Text = ""
    recruit: Many[Id] = ()
    teach: Many[Id] = ()
    give: Many[Id] = ()
    draws: Annotated[Positive, Field(le=10)] = 1
    items: Table[Positive] = EMPTY_TABLE
    rest: Percent = 0
    experience: Amount = 0
    scene: str = ""
    when: str | None = Field(None, alias="if")


class Scene(Named):
    """A shared script, which other scripts call with `~ play`. A bare text is short for `{ script = ... }`."""

    short_key = "script"
    script: str


class Speaker(Named):
    """Someone who talks in scenes, and is neither a unit nor a place."""

    art: Text = ""


class Ending(Named):
    """A named end of the story, which a script reaches with `~ end`."""

    art: Text = ""
    backdrop: Text = ""
    tune: Id | None = None
    won: bool = True


class Tier(Named):
    """A difficulty level. `foes` and `party` are the traits that each side holds in every battle."""

    foes: Many[Id] = ()
    party: Many[Id] = ()
    agent: Text = ""


class Encounter(Named):
    """A place as it is written: one flat table, which `places.py` compiles into components.

    Its parts are played in this order: its scene, its fight, its gifts, its shop, its spots or floors, and its roads.
    """

    also_shown = ("foes",)

    # How it is shown
    art: Text = ""
    icon: Icon | None = None
    sign: Text = ""
    position: tuple[Percent, Percent] | None = None
    backdrop: Text = ""
    map_backdrop: Text = ""
    tune: Id | None = None

    # How it is reached
    tags: Many[Text] = ()
    when: str | None = Field(None, alias="if")
    once: bool = False
    retired: bool = False
    price: Whole = 0
    checkpoint: bool = False

    # The scene on arriving
    before: Many[Speech] = ()
    scene: str = ""

    # Its fight
    opening: Text = ""
    team: Many[Member] = ()
    foes: Text = ""
    level: Amount | None = None
    slots: Positive | None = None
    agent: Text = "greedy"
    pools: Table[Whole] = EMPTY_TABLE
    traits: Many[Id] = ()
    field: Many[Id] = ()
    deck: Deck = EMPTY_TABLE
    turn_order: TurnOrderName | None = None
    telegraph: bool | None = None
    must_win: bool = False
    after: Many[Speech] = ()
    won: str = ""
    lost: str = ""

    # What it gives
    experience: Amount | None = None
    rest: Percent = 0
    loot: Many[Loot] = ()
    rewards: Many[Id] | None = None

    # Its shop
    shop: Table[Whole] = EMPTY_TABLE
    stock: Table[Positive] = EMPTY_TABLE
    wares: Positive | None = None
    buys: Percent = 0
    pays: Table[Positive] = EMPTY_TABLE

    # As a town, or as a generated map
    spots: Many[Id] = ()
    floors: Annotated[tuple[Floor, ...], Field(max_length=limits.MAX_FLOORS)] = ()
    lanes: Annotated[Positive, Field(le=limits.MAX_LANES)] = 4

    # The roads out
    next: Many[Id] = ()
    only_if: Table[str] = EMPTY_TABLE

    @property
    def has_shop(self) -> bool:
        """Whether the party can buy or sell anything here."""
        return bool(self.shop or self.buys or self.pays)


class Endless(Definition):
    """The fights that a player may go on to after winning the campaign. `bonus` adds to the foes' base stats."""

    encounters: Annotated[Many[Id], Field(min_length=1)]
    level: Amount | None = None
    bonus: Table[Amount] = EMPTY_TABLE
    loot: Many[Loot] = ()


class Partner(Definition):
    """A companion who plays the party's second fighter on the field."""

    name: Text
    art: Text = ""
    agent: Text = "greedy"


class Campaign(Definition):
    """The table `[campaign]`: how a run starts and ends, and the rules that hold in every place."""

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
    inventory: Table[Whole] = EMPTY_TABLE
    deck: Deck = EMPTY_TABLE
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
    only_if: Table[str] = EMPTY_TABLE
    locked: Table[Text] = EMPTY_TABLE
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


class CastMember(NamedTuple):
    """The name and the picture that are shown for a speaker in a script."""

    name: str
    art: str


# Everyone who may speak in a script, by id and by name in lower case.
Cast = Mapping[str, CastMember]


@dataclass(frozen=True)
class Storybook:
    """All the tables of a campaign, as a `Rulebook` holds all the tables of the battle rules."""

    campaign: Campaign
    encounters: Mapping[str, Encounter]
    rewards: Mapping[str, Reward]
    scenes: Mapping[str, Scene]
    speakers: Mapping[str, Speaker]
    endings: Mapping[str, Ending]
    tiers: Mapping[str, Tier]
    # Given for a translated pack only: the original's cast, since the scripts still use the original names.
    cast: Cast | None = None
    # The effects that the pack's own code defines, which a script may use.
    verbs: Mapping[str, type[Effect]] = field(default_factory=dict)
