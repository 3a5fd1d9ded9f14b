"""What a run remembers of its story, and what is kept from one run to the next."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from duelkit.campaign.definitions import Speech
from duelkit.campaign.tasks import Task
from duelkit.engine.base.schema import EMPTY, Definition, Number, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member


class Stop(NamedTuple):
    """A place on a generated map. `across` runs from 0 to 1, and `next` are other stops, by index."""

    place: str
    floor: int
    across: Number
    next: tuple[int, ...]


class Chart(Definition):
    place: str
    stops: tuple[Stop, ...]
    trail: tuple[int, ...] = ()

    @property
    def ahead(self) -> tuple[int, ...]:
        if self.trail:
            return self.stops[self.trail[-1]].next
        return tuple(index for index, stop in enumerate(self.stops) if stop.floor == 1)


class Checkpoint(Definition):
    place: str
    tasks: tuple[Task, ...]
    chart: Chart | None = None


class Rematch(Definition):
    """The party as it went into the fight that it lost, and what that cost of its things."""

    team: tuple[Member, ...]
    spent: Table[Number]


class StoryState(BaseModel):
    """Every key has a default, which is all that a save from before it has."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    variables: dict[str, Number] = Field(default_factory=dict)
    visits: dict[str, Whole] = Field(default_factory=dict)
    done: list[str] = Field(default_factory=list)
    errands: list[str] = Field(default_factory=list)  # the spots visited since the party last moved on
    used: list[str] = Field(default_factory=list)  # the lines that come only once
    bought: dict[str, dict[str, Whole]] = Field(default_factory=dict)  # by shop
    seen: list[str] = Field(default_factory=list)
    caught: list[str] = Field(default_factory=list)
    hero: Text = ""  # the name that the player gave, if any
    co_op: bool = False  # a second person plays the partner
    tier: Whole = 0
    defeats: Whole = 0
    choices: Whole = 0
    won: bool = False
    chart: Chart | None = None
    checkpoint: Checkpoint | None = None
    rematch: Rematch | None = None
    backdrop: Text = ""
    tune: Text = ""
    prompt: Speech | None = None  # the line that a question answers


def note(kept: list[str], name: str) -> None:
    if name not in kept:
        kept.append(name)


class MetaProgress(Definition):
    """`tiers` is how many have been won. `opened` is for a game whose campaign has to be earned."""

    opened: bool = False
    variables: Table[Number] = EMPTY
    tiers: Whole = 0
    endings: tuple[Text, ...] = ()
    seen: tuple[Text, ...] = ()
    caught: tuple[Text, ...] = ()
