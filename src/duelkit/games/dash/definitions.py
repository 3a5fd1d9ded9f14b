"""The tables that Dash & Duel adds to a pack."""

from typing import Annotated, Literal

from pydantic import Field

from duelkit.campaign.definitions import Speech
from duelkit.engine.base.schema import EMPTY, Color, Id, Many, Named, Number, Positive, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member

RINGS, RED_RINGS = "rings", "red_rings"
Above0 = Annotated[Number, Field(gt=0)]
AtLeast0 = Annotated[Number, Field(ge=0)]
Share = Annotated[Number, Field(ge=0, le=1)]
Curve = Annotated[Number, Field(ge=-1, le=1)]
Money = Table[Positive]
StageGroup = Literal["story", "official", "original", "fan", "challenge"]


class Running(Named):
    """The runner's numbers. Distances are in rows, so that a jump clears the same ground at any speed."""

    row_metres: Above0
    top_speed: Above0
    move_rows: Annotated[Number, Field(gt=1, lt=1.5)]
    signpost_seconds: Above0
    meter_rings: Above0
    hit_rings: Positive
    hit_share: Share
    safe_seconds: Above0
    turn_seconds: Above0
    leg_rows: Annotated[Positive, Field(ge=60, le=2000)]
    leg_speed_up: AtLeast0
    rescue: Id
    aim: Id
    quarry_speed: AtLeast0 = 0  # with none, it is caught where the track ends
    head_start: Share = 0.2  # of the track
    earliest_catch: Share = 0.5
    hit_gap: AtLeast0 = 3  # rows that a hit adds to the gap
    robot_gap: AtLeast0 = 1  # and that a robot or a cleared hazard takes off it
    clean_gap: AtLeast0 = 0.3
    robot_rings: Whole = 2
    spring_rows: Annotated[Number, Field(gt=0, le=10)] = 4
    spring_boost: Annotated[Number, Field(ge=1)] = 1.3
    magnet_seconds: Above0 = 8
    throw_seconds: Annotated[Number, Field(ge=1, le=3)] = 1.3  # before a bomb is reached
    par_turns: Positive = 10  # to win in time, where a stage has no limit
    time_bonus: bool = False  # whether a win in time also pays for every ring that was brought to the duel


class Section(Named):
    """An obstacle across all lanes, which only a leader of the type that it `needs` can pass."""

    needs: Id
    art: Text = ""
    gap: bool = False
    circles: bool = False  # the runner goes round the inside of its picture


class Tile(Named):
    """One with a `landmark` is a set piece: it is announced, and comes only where a stage asks for it."""

    rows: Annotated[Many[str], Field(min_length=1, max_length=40)]
    difficulty: Whole = 1
    bend: Curve | None = None
    hill: Curve | None = None
    pace: Annotated[Number, Field(ge=0.5, le=2)] = 1
    landmark: Text = ""
    scenery: Many[Text] = ()
    road: tuple[Color, Color] | None = None


class Zone(Named):
    backdrop: Text
    sky: Text
    tune: Id
    scenery: Annotated[Many[Text], Field(min_length=1)]
    ground: tuple[Color, Color]
    road: tuple[Color, Color]
    kerb: tuple[Color, Color]
    winding: Annotated[Number, Field(ge=0, le=100)] = (
        0  # the percent of tiles that bend, and of those that rise or fall
    )
    walker: Id | None = None  # the robots on its tracks
    flyer: Id | None = None


class Card(Named):
    """With no price, it is in the first team. It is in the shop once its `if` holds, and until then it is `locked`."""

    units: Annotated[Many[Id], Field(min_length=1)]
    price: Money = EMPTY
    when: str | None = Field(None, alias="if")
    locked: Text = ""
    also_shown = ("locked",)


class Upgrade(Named):
    """Each card buys these in order, and keeps their traits."""

    price: Money
    trait: Id


class Good(Named):
    """Used up by the stage that it is brought to: a trait for every card, or pools to start with."""

    price: Money
    trait: Id | None = None
    pools: Table[Positive] = EMPTY


class Stage(Named):
    group: StageGroup = "fan"
    zone: Id
    rows: Annotated[Positive, Field(ge=20, le=2000)] = 120
    difficulty: Whole = 1
    tiles: Many[Id] = ()
    needs: Many[Id] = ()
    red_rings: Annotated[Whole, Field(le=3)] = 0
    egg: Id | None = None
    set_piece: Id | None = None
    quarry_speed: AtLeast0 | None = None
    bombs: Whole = 0  # the least rows between two that the quarry throws; 0 for none
    seed: int = 0
    also_shown = ("foes",)
    foes: Text = "The badniks"
    enemies: Annotated[Many[Member], Field(min_length=1)]
    turn_limit: Annotated[Positive, Field(le=1000)] | None = None
    reference: Many[Id] = ()
    reference_support: Many[Id] = ()
    tips: bool = False
    before: Many[Speech] = ()
    after: Many[Speech] = ()


class Edge(Named):
    """What a quick catch is worth in the first duel. The first whose `if` holds is given."""

    when: str = Field(alias="if")
    ours: Many[Id] = ()
    theirs: Many[Id] = ()


class StageRank(Named):
    """A win gets the first whose `if` holds. Like a mission, it pays only for a win in time."""

    when: str = Field("true", alias="if")
    pays: Money = EMPTY


class Mission(Named):
    when: str = Field("true", alias="if")
    times: Positive = 1
    repeats: bool = False
    pays: Money


class Gardening(Named):
    backdrop: Text
    tune: Id
    stages_to_grow: Positive
    meals_to_grow: Positive
    even_diet: Id  # what one grows into that has no favourite food
    devotion: Positive  # times petted, after which it brings `devoted` too
    devoted: Id


class Egg(Named):
    hatches: Id
    stages: Positive = 1


class Companion(Named):
    trait: Id
    pastimes: Annotated[Many[Text], Field(min_length=1)]
    also_shown = ("pastimes",)


class Food(Named):
    price: Money
    grows_into: Id


class Habitat(Named):
    """Once it is built, and each of its animals has been freed, every card has its `trait`."""

    price: Money
    backdrop: Text
    unbuilt: Text
    tune: Id
    trait: Id


class Animal(Named):
    """It is found inside any of these `robots`, in any of these `zones`; with no zones, anywhere."""

    habitat: Id
    robots: Annotated[Many[Id], Field(min_length=1)]
    zones: Many[Id] = ()
