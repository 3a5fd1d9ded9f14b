"""What a run remembers of its story.

The names of all these fields are keys in stored files.
"""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from duelkit.campaign.definitions import Speech
from duelkit.campaign.tasks import Task
from duelkit.engine.base.schema import Definition, Number, Table, Text, Whole
from duelkit.engine.definitions.scenarios import Member


class MapStop(NamedTuple):
    """One node of a generated map."""

    place: str
    floor: int  # counted from 1
    across: Number  # where it is drawn on its floor, from 0 to 1
    next: tuple[int, ...]  # the indexes of the stops that it has roads to


class FloorMap(Definition):
    """A generated map as it was drawn for this run, and how far the party has come on it."""

    place: str  # the id of the place that is the map
    stops: tuple[MapStop, ...]
    trail: tuple[int, ...] = ()  # the indexes of the stops that the party has gone to, one a floor

    @property
    def next_stops(self) -> tuple[int, ...]:
        """The indexes of the stops that the party can go to next. There are none after the last floor."""
        if self.trail:
            return self.stops[self.trail[-1]].next
        return tuple(index for index, stop in enumerate(self.stops) if stop.floor == 1)


class Checkpoint(Definition):
    """Where `~ back` returns to: a place, with the tasks and the map that the run had there."""

    place: str
    tasks: tuple[Task, ...]
    chart: FloorMap | None = None


class Rematch(Definition):
    """What `~ retry` needs to undo a lost fight."""

    team: tuple[Member, ...]  # as it went into the fight
    spent: Table[Number]  # how many of each thing the fight cost


class StoryState(BaseModel):
    """What a run remembers besides its party and its tasks.

    Every field needs a default, because a save that is older than the field has no value for it.
    """

    model_config = ConfigDict(extra="forbid", defer_build=True)

    variables: dict[str, Number] = Field(default_factory=dict)
    visits: dict[str, Whole] = Field(default_factory=dict)  # how often each place has been entered
    done: list[str] = Field(default_factory=list)  # the places that have been completed
    errands: list[str] = Field(default_factory=list)  # the spots visited since the party last moved on
    used: list[str] = Field(default_factory=list)  # the `[once]` lines that have been played
    bought: dict[str, dict[str, Whole]] = Field(default_factory=dict)  # limited wares, by shop and then by thing
    seen: list[str] = Field(default_factory=list)  # units, for the book
    caught: list[str] = Field(default_factory=list)  # the units that the party has ever had, for the book
    hero: Text = ""  # the name that the player gave, if any
    co_op: bool = False  # a second person plays the partner
    tier: Whole = 0  # the index of the difficulty
    defeats: Whole = 0
    choices: Whole = 0  # how many have been made between battles
    won: bool = False  # whether the latest battle was
    chart: FloorMap | None = None  # while the party is on a generated map
    checkpoint: Checkpoint | None = None
    rematch: Rematch | None = None  # while the scene after a lost fight is playing
    backdrop: Text = ""  # in place of the current place's own
    tune: Text = ""
    prompt: Speech | None = None  # the latest line spoken, which stays on screen while a question is asked

    @property
    def current_floor(self) -> int:
        """The floor of the generated map that the party is on, or 0 if it is on none."""
        return len(self.chart.trail) if self.chart else 0

    def mark_done(self, place_id: str) -> None:
        """Remember that a place has been completed."""
        if place_id not in self.done:
            self.done.append(place_id)
