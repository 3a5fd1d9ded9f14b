"""The tables that Dash & Duel adds to a pack. Field names and aliases are the keys that a designer writes."""

from typing import Annotated, Literal

from pydantic import Field

from duelkit.campaign.definitions import Speech
from duelkit.engine.base.schema import (
    EMPTY_TABLE,
    Color,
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
from duelkit.engine.definitions.scenarios import Member

# The two currencies. Each is also the id of a pool, so that abilities can cost them in a duel.
RINGS = "rings"
RED_RINGS = "red_rings"
CURRENCIES = (RINGS, RED_RINGS)

STANDARD = "standard"  # the id of the only entry that is read from `[running]` and from `[gardening]`

AboveZero = Annotated[Number, Field(gt=0)]
AtLeastZero = Annotated[Number, Field(ge=0)]
Share = Annotated[Number, Field(ge=0, le=1)]
Percent = Annotated[Number, Field(ge=0, le=100)]
Curve = Annotated[Number, Field(ge=-1, le=1)]
Money = Table[Positive]  # amounts by currency
StageGroup = Literal["story", "official", "original", "fan", "challenge"]


class Running(Named):
    """The numbers that govern a chase. Distances are in rows, so that a jump clears the same ground at any speed."""

    row_metres: AboveZero
    top_speed: AboveZero  # in metres a second; nothing goes faster
    move_rows: Annotated[Number, Field(gt=1, lt=1.5)]  # the length of a jump or a slide
    signpost_seconds: AboveZero  # the least warning that a section gets
    meter_rings: AboveZero  # how many rings fill the Dash meter
    hit_rings: Positive  # a hit costs this many rings...
    hit_share: Share  # ...or this share of those in hand, whichever is more
    safe_seconds: AboveZero  # how long the runner cannot be hurt after a hit
    turn_seconds: AboveZero  # how much of a chase counts as one turn of a duel
    leg_rows: Annotated[Positive, Field(ge=60, le=2000)]  # between the checkpoints of the endless run
    leg_speed_up: AtLeastZero  # what each checkpoint adds to the speed multiplier
    rescue: Id  # the action that is offered when the whole team is down
    aim: Id  # the stat in proportion to which enemies pick their targets
    quarry_speed: AtLeastZero = 0  # the fleeing enemy's; at 0 it is caught where the track ends
    head_start: Share = 0.2  # the quarry's, as a share of the track
    earliest_catch: Share = 0.5  # as a share of the track
    hit_gap: AtLeastZero = 3  # rows that a hit adds to the gap
    robot_gap: AtLeastZero = 1  # rows that a beaten robot takes off the gap
    clean_gap: AtLeastZero = 0.3  # rows that a cleared hazard takes off the gap
    robot_rings: Whole = 2  # what a beaten robot gives
    spring_rows: Annotated[Number, Field(gt=0, le=10)] = 4  # how far a spring throws the runner
    spring_boost: Annotated[Number, Field(ge=1)] = 1.3  # the speed multiplier in flight
    magnet_seconds: AboveZero = 8
    throw_seconds: Annotated[Number, Field(ge=1, le=3)] = 1.3  # from a bomb's throw until the runner reaches it
    par_turns: Positive = 10  # the turns allowed for a win in time, where a stage has no limit
    time_bonus: bool = False  # whether a win in time also pays for every ring that was brought to the duel


class Section(Named):
    """An obstacle across all lanes, which only a leader of the type that it `needs` can pass."""

    needs: Id
    art: Text = ""
    gap: bool = False  # it is a pit, which the runner leaps or falls into
    circles: bool = False  # it is a loop: the runner goes round the inside of its picture


class Tile(Named):
    """A short stretch of track, from which whole tracks are put together.

    A tile with a `landmark` is a set piece: it is announced, and comes only where a stage asks for it.
    """

    rows: Annotated[Many[str], Field(min_length=1, max_length=40)]  # in running order, each of three symbols
    difficulty: Whole = 1
    bend: Curve | None = None  # if this or `hill` is left out, the zone chooses
    hill: Curve | None = None
    pace: Annotated[Number, Field(ge=0.5, le=2)] = 1  # multiplies the runner's speed, but not the quarry's
    landmark: Text = ""  # a picture over both of its ends
    scenery: Many[Text] = ()  # this and `road` take the place of the zone's
    road: tuple[Color, Color] | None = None


class Zone(Named):
    """The setting of a stage: its pictures, colours and music, and the robots on its tracks."""

    backdrop: Text
    sky: Text
    tune: Id
    scenery: Annotated[Many[Text], Field(min_length=1)]  # roadside pictures
    ground: tuple[Color, Color]  # each of these pairs is a base colour and the colour of its stripes
    road: tuple[Color, Color]
    kerb: tuple[Color, Color]
    winding: Percent = 0  # the percent of tiles that bend, and of those that rise or fall
    walker: Id | None = None  # the unit that a robot on the ground is
    flyer: Id | None = None  # the unit that a flying robot is


class Card(Named):
    """What the player collects: one unit, or several that take turns in one place of the team.

    A card with no price is in the starting team. Any other is on sale once its `if` holds, and until then the shop
    shows its `locked` text.
    """

    units: Annotated[Many[Id], Field(min_length=1)]
    price: Money = EMPTY_TABLE
    when: str | None = Field(None, alias="if")
    locked: Text = ""
    also_shown = ("locked",)


class Upgrade(Named):
    """A lasting improvement to one card. Each card buys the upgrades in order, and keeps their traits."""

    price: Money
    trait: Id


class Good(Named):
    """A shop item that is used up by the stage it is brought to: a trait for every card, or pools to start with."""

    price: Money
    trait: Id | None = None
    pools: Table[Positive] = EMPTY_TABLE


class Stage(Named):
    """One level of the game: a track to chase the enemies along, and the duel with them."""

    group: StageGroup = "fan"
    zone: Id
    rows: Annotated[Positive, Field(ge=20, le=2000)] = 120  # the least length of its track
    difficulty: Whole = 1  # of the hardest tiles that it uses, if it names no `tiles`
    tiles: Many[Id] = ()
    needs: Many[Id] = ()  # the types whose sections appear
    red_rings: Annotated[Whole, Field(le=3)] = 0
    egg: Id | None = None
    set_piece: Id | None = None
    quarry_speed: AtLeastZero | None = None  # if left out, that of `[running.standard]`
    bombs: Whole = 0  # the least rows between two bombs that the quarry throws; 0 for no bombs
    seed: int = 0
    also_shown = ("foes",)
    foes: Text = "The badniks"  # the name of the enemies' side
    enemies: Annotated[Many[Member], Field(min_length=1)]
    turn_limit: Annotated[Positive, Field(le=1000)] | None = None  # after which the enemies escape
    reference: Many[Id] = ()  # the Main Grid of a team that can beat it
    reference_support: Many[Id] = ()  # that team's Secondary Grid
    tips: bool = False  # whether the chase explains its controls
    before: Many[Speech] = ()
    after: Many[Speech] = ()


class Edge(Named):
    """The advantage that a quick catch gives in the first duel. The first edge whose `if` holds is given."""

    when: str = Field(alias="if")
    ours: Many[Id] = ()  # traits for the player's cards
    theirs: Many[Id] = ()  # traits for the enemies


class StageRank(Named):
    """A grade for a win, listed best first. A win in time gets the first whose `if` holds, and only such a win pays."""

    when: str = Field("true", alias="if")
    pays: Money = EMPTY_TABLE


class Mission(Named):
    """A goal that pays once its `if` has held for enough wins in time."""

    when: str = Field("true", alias="if")
    times: Positive = 1
    repeats: bool = False  # whether it starts again after it has paid
    pays: Money


class Gardening(Named):
    """The garden's look, and the rules by which companions grow."""

    backdrop: Text
    tune: Id
    stages_to_grow: Positive
    meals_to_grow: Positive
    even_diet: Id  # what a companion with no favourite food grows into
    devotion: Positive  # times petted, after which a companion also gives the trait `devoted`
    devoted: Id


class Egg(Named):
    """An egg that lies on a stage's track, and `hatches` into a young companion after some `stages` are played."""

    hatches: Id
    stages: Positive = 1


class Companion(Named):
    """A form that a pet can have, and the trait that it gives every card when it comes along."""

    trait: Id
    pastimes: Annotated[Many[Text], Field(min_length=1)]  # lines about what it is doing, with a blank for its {name}
    also_shown = ("pastimes",)


class Food(Named):
    """A meal for a pet. A young pet grows into the form of the food that it ate most."""

    price: Money
    grows_into: Id


class Habitat(Named):
    """A part of the Zoo. Once it is built, and each of its animals has been freed, every card has its `trait`."""

    price: Money
    backdrop: Text
    unbuilt: Text  # its backdrop until it is built
    tune: Id
    trait: Id


class Animal(Named):
    """A kind of animal, which is freed by beating any of its `robots` in any of its `zones`, or with none anywhere."""

    habitat: Id
    robots: Annotated[Many[Id], Field(min_length=1)]
    zones: Many[Id] = ()


TABLES: dict[str, type[Definition]] = {
    "running": Running,
    "sections": Section,
    "tiles": Tile,
    "zones": Zone,
    "cards": Card,
    "goods": Good,
    "stages": Stage,
    "upgrades": Upgrade,
    "edges": Edge,
    "ranks": StageRank,
    "missions": Mission,
    "gardening": Gardening,
    "eggs": Egg,
    "companions": Companion,
    "foods": Food,
    "habitats": Habitat,
    "animals": Animal,
}
