"""The tables that Dash & Duel adds to a pack."""

from typing import Annotated, Literal

from pydantic import Field

from duelkit.campaign.definitions import Speech
from duelkit.engine.base.schema import EMPTY, Color, Id, Many, Named, Number, Positive, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member

RINGS, RED_RINGS = "rings", "red_rings"
Above0 = Annotated[Number, Field(gt=0)]
StageGroup = Literal["story", "official", "original", "fan", "challenge"]


class Running(Named):
    """The runner's numbers. Distances are in rows, so that a jump clears the same ground at any speed."""

    row_metres: Above0
    top_speed: Above0
    move_rows: Annotated[Number, Field(gt=1, lt=1.5)]
    signpost_seconds: Above0
    meter_rings: Above0
    hit_rings: Positive
    hit_share: Annotated[Number, Field(ge=0, le=1)]
    safe_seconds: Above0
    turn_seconds: Above0
    leg_rows: Annotated[Positive, Field(ge=60, le=2000)]
    leg_speed_up: Annotated[Number, Field(ge=0)]
    rescue: Id
    aim: Id


class Section(Named):
    """An obstacle across all lanes, which only a leader of the type that it `needs` can pass."""

    needs: Id
    art: Text = ""
    gap: bool = False


class Tile(Named):
    rows: Annotated[Many[str], Field(min_length=1, max_length=24)]
    difficulty: Whole = 1


class Zone(Named):
    backdrop: Text
    sky: Text
    tune: Id
    scenery: Annotated[Many[Text], Field(min_length=1)]
    ground: tuple[Color, Color]
    road: tuple[Color, Color]
    kerb: tuple[Color, Color]


class Card(Named):
    """With no price, it is in the first team."""

    units: Annotated[Many[Id], Field(min_length=1)]
    price: Table[Positive] = EMPTY


class Good(Named):
    """Used up by the stage that it is brought to: a trait for every card, or pools to start with."""

    price: Table[Positive]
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
