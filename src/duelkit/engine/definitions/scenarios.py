"""Scenarios, each of which sets up one battle: who fights, who decides for them, and in what order.

`workshop/glossary.toml` explains every key in full.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import EMPTY_TABLE, Definition, Id, Many, Named, Number, Positive, Table, Text, Whole
from duelkit.engine.base.selectors import Row
from duelkit.engine.definitions.content import Deck
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.base.dice import Dice
    from duelkit.engine.compiler.checker import Checker
    from duelkit.engine.definitions.rulebook import Rulebook

    TurnOrderName = str
else:
    TurnOrderName = Literal[tuple(TURN_ORDERS)]  # built at run time, which a type checker cannot follow

Secret = Literal["bench", "actions", "gear", "hand"]  # what one side may be kept from seeing of the other


class Member(Definition):
    """One fighter in a team: a unit, and any ways in which this fighter differs from it or starts the battle.

    `"goblin"` is short for `{ unit = "goblin" }`. A member with no unit is *random*: one is drawn for each battle.
    """

    unit: Id | None = None
    tag: Text | None = None  # a random member is drawn from the units with this tag
    but: Many[Id] = ()  # and not from these, while any other is left
    name: Text = ""
    level: Positive | None = None
    actions: Many[Id] | None = None  # in place of its unit's
    gear: Many[Id] | None = None  # in place of its unit's
    traits: Many[Id] = ()  # besides its unit's
    stacks: Table[Number] = EMPTY_TABLE  # by trait
    durations: Table[Positive] = EMPTY_TABLE  # by trait
    stats: Table[Number] = EMPTY_TABLE
    hp: Annotated[Number, Field(ge=0)] | None = None
    spent: Table[Whole] = EMPTY_TABLE  # the uses that it has spent already, by action
    pools: Table[Annotated[Number, Field(ge=0)]] = EMPTY_TABLE
    deck: Deck | None = None
    row: Row | None = None
    seat: Whole = 0  # which of its side's `agents` controls it
    vital: bool = False  # whether its side is beaten as soon as it falls
    passives: bool = True  # whether it has its unit's `traits`
    partners: Many[Member] = ()  # reserves who share its slot, and can take no other

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a unit's bare id, or the word `random`, into a table."""
        if isinstance(data, str):
            return {} if data == "random" else {"unit": data}
        return data


class Side(Definition):
    """One of a scenario's two sides: its fighters, who plays them, and what they share."""

    name: Text = ""
    art: Text = ""
    # One for each seat.
    agents: Annotated[Many[Text], Field(min_length=1, max_length=limits.MAX_TEAM_SIZE)] = ("greedy",)
    team: Annotated[Many[Member], Field(min_length=1)]
    support: Many[Member] = ()  # those who stay off the field, and help only through their traits
    level: Positive | None = None
    slots: Positive | None = None  # how many of the team are on the field at once; by default, all
    pools: Table[Annotated[Number, Field(ge=0)]] = EMPTY_TABLE
    deck: Deck = EMPTY_TABLE
    traits: Many[Id] = ()
    aim: Id | None = None  # a stat; if given, the side's targets are drawn in proportion to it, and not chosen
    telegraph: bool = False  # whether it chooses at the start of each round, and shows its choices
    rescue: Id | None = None  # an action that it is offered when it is beaten

    @property
    def slot_count(self) -> int:
        """How many of the team start on the field."""
        team_size = len(self.team)
        return min(self.slots or team_size, team_size)

    @property
    def starters(self) -> tuple[Member, ...]:
        """The members who start on the field. The rest of the team are reserves."""
        return self.team[: self.slot_count]


class Scenario(Named):
    """The set-up of one battle: its two sides, and any ways in which it departs from the ruleset."""

    sides: Annotated[tuple[Side, ...], Field(min_length=2, max_length=2)]
    turn_order: TurnOrderName | None = None
    first: Literal["first", "second", "random"] | None = None  # which side leads each round
    rotation: Many[Id] = ()  # for the turn order of that name: the units on the field, in the order that they act
    round_limit: Annotated[Positive, Field(le=limits.MAX_ROUNDS)] | None = None
    field: Many[Id] = ()  # the traits that the field starts with
    story: Table[Number] = EMPTY_TABLE  # the values of the story's variables
    secrets: Many[Secret] = ()
    passives: bool | None = None
    backdrop: Text = ""

    @property
    def agents(self) -> tuple[str, ...]:
        """Who plays each seat, beginning with the first side's."""
        return (*self.sides[0].agents, *self.sides[1].agents)

    @property
    def is_random(self) -> bool:
        """Whether it has a random member, whose unit must be drawn before a battle can start."""
        return any(member.unit is None for member in (*self.sides[0].team, *self.sides[1].team))

    def has_first_mover(self, book: Rulebook) -> bool:
        """Whether one side goes first, as opposed to the fastest fighter or a fixed rotation."""
        turn_order = TURN_ORDERS[self.turn_order or book.ruleset.turn_order]
        return turn_order.has_first_side and not self.rotation

    def draw_units(self, book: Rulebook, dice: Dice) -> tuple[str, ...]:
        """Draw a unit for each random member, in order. No side gets a unit twice while there are others to draw."""
        drawn_units: list[str] = []
        for side in self.sides:
            in_team = {member.unit for member in side.team if member.unit is not None}
            for member in side.team:
                if member.unit is None:
                    unit = _draw_unit(book.units_by_tag[member.tag], dice, in_team=in_team, unwanted=member.but)
                    drawn_units.append(unit)
                    in_team.add(unit)
        return tuple(drawn_units)

    def with_units(self, units: Iterable[str]) -> Scenario:
        """A copy in which the random members have these units, in order."""
        remaining = iter(units)
        sides = []
        for side in self.sides:
            team = []
            for member in side.team:
                team.append(member if member.unit else member.model_copy(update={"unit": next(remaining)}))
            sides.append(side.model_copy(update={"team": tuple(team)}))
        return self.model_copy(update={"sides": tuple(sides)})

    def with_units_drawn(self, book: Rulebook, dice: Dice) -> Scenario:
        """A copy in which each random member has had a unit drawn for it."""
        return self.with_units(self.draw_units(book, dice))

    def with_team(self, units: Sequence[str], side: int = 0) -> Scenario:
        """A copy in which these units replace the first members of a side, and the other side avoids drawing them.

        Raise `DuelkitError` if the side's team has fewer members than that.
        """
        team = self.sides[side].team
        if len(units) > len(team):
            raise DuelkitError(f"that side of {self.id} has room for {len(team)}, not {len(units)}")
        replaced = team[: len(units)]
        substitutes = [_substitute(member, unit) for member, unit in zip(replaced, units, strict=True)]
        sides = list(self.sides)
        sides[side] = sides[side].replace(team=(*substitutes, *team[len(units) :]))
        sides[1 - side] = _avoiding_units(sides[1 - side], units)

        # Each substitute takes over the first turn in the rotation that was the replaced unit's.
        new_unit_for = {member.unit: unit for member, unit in zip(replaced, units, strict=True)}
        rotation = tuple(new_unit_for.pop(unit, unit) for unit in self.rotation)
        return self.replace(sides=tuple(sides), rotation=rotation)

    def check(self, checker: Checker) -> None:
        """Report each way in which the scenario does not fit the checker's rulebook."""
        for index, side in enumerate(self.sides):
            with checker.at("sides", index):
                _check_side(side, checker)
        checker.check_field_conditions(self.field, "field")
        checker.check_keys("variable", self.story, "story")
        starting_units = [member.unit or "" for member in (*self.sides[0].starters, *self.sides[1].starters)]
        if self.rotation and sorted(self.rotation) != sorted(starting_units):
            checker.report(f"list each fighter on the field once: {', '.join(starting_units)}", "rotation")


def _draw_unit(candidates: list[str], dice: Dice, *, in_team: set[str], unwanted: tuple[str, ...]) -> str:
    """Draw a candidate that is neither in the team nor unwanted. If there is none, allow the unwanted, and then any."""
    excluded = in_team.union(unwanted)
    if excluded.issuperset(candidates):
        excluded = set() if in_team.issuperset(candidates) else in_team
    # Drawing again, unlike filtering the candidates first, costs the same in a pack of any size.
    unit = dice.pick("team", candidates)
    while unit in excluded:
        unit = dice.pick("team", candidates)
    return unit


def _substitute(member: Member, unit: str) -> Member:
    """A member of this unit to stand in for another. It keeps the other's role in the team, but nothing of its unit."""
    if member.unit == unit:
        return member
    return Member(unit=unit, level=member.level, seat=member.seat, vital=member.vital, passives=member.passives)


def _avoiding_units(side: Side, units: Sequence[str]) -> Side:
    """A copy of a side whose random members avoid these units too."""
    team = []
    for member in side.team:
        team.append(member if member.unit else member.model_copy(update={"but": (*member.but, *units)}))
    return side.replace(team=tuple(team))


def _check_side(side: Side, checker: Checker) -> None:
    """Check a side's members, and all else that it names."""
    check_members(side.team, checker, "team", seat_count=len(side.agents), may_be_random=True)
    check_members(side.support, checker, "support", seat_count=len(side.agents))
    if all(member.hp == 0 for member in side.team):
        checker.report("nobody in this team can fight", "team")
    _check_reserves(side, checker)
    checker.check_level(side.level, "level")
    for pool in side.pools:
        if checker.check_name("pool", pool, "pools", pool) and checker.pools[pool].owner != "side":
            checker.report(f"{pool!r} belongs to each fighter, not to a side", "pools", pool)
    checker.check_deck(side.deck, "deck")
    checker.check_field_conditions(side.traits, "traits")
    if side.aim:
        checker.check_stat(side.aim, "aim")
    if side.rescue:
        checker.check_name("action", side.rescue, "rescue")


def _check_reserves(side: Side, checker: Checker) -> None:
    """Check that each reserve has no partners, and has a slot that it could come into."""
    # A reserve can replace only a fighter of its own seat, and a slot with partners is closed to anyone else.
    seats_with_open_slots = {member.seat for member in side.starters if not member.partners}
    for index in range(side.slot_count, len(side.team)):
        reserve = side.team[index]
        if reserve.partners:
            checker.report("only a member who starts on the field can share a slot", "team", index, "partners")
        if reserve.seat not in seats_with_open_slots:
            checker.report("this reserve's seat has no slot on the field for it to take", "team", index)


def check_members(
    members: tuple[Member, ...], checker: Checker, key: str, seat_count: int = 1, may_be_random: bool = False
) -> None:
    """Check the list of members that is written under `key`, for a side with this many seats."""
    ruleset = checker.book.ruleset
    max_members = ruleset.max_support if key == "support" else ruleset.max_team
    if len(members) > max_members:
        checker.report(f"there is room for {max_members}, not {len(members)}", key)
    for index, member in enumerate(members):
        with checker.at(key, index):
            _check_member(member, checker, seat_count, may_be_random=may_be_random)


def _check_member(member: Member, checker: Checker, seat_count: int, *, may_be_random: bool) -> None:
    """Check one member, and then its partners."""
    _check_unit_choice(member, checker, may_be_random=may_be_random)
    _check_starting_state(member, checker)
    if member.seat >= seat_count:
        checker.report(f"this side has {seat_count} in `agents`, and seats count from 0", "seat")
    for index, partner in enumerate(member.partners):
        with checker.at("partners", index):
            if partner.partners:
                checker.report("a partner cannot have partners of its own", "partners")
            _check_member(partner, checker, seat_count, may_be_random=False)


def _check_unit_choice(member: Member, checker: Checker, *, may_be_random: bool) -> None:
    """Check that a member's unit exists or, for a random member, that one can be drawn."""
    if member.unit is not None:
        checker.check_name("unit", member.unit, "unit")
    elif not may_be_random:
        checker.report("only a team's members can be random; name a unit", "unit")
    elif not checker.book.units_by_tag.get(member.tag):
        checker.report(f"no unit has the tag {member.tag!r}" if member.tag else "there is no unit to draw", "tag")
    checker.check_names("unit", member.but, "but")


def _check_starting_state(member: Member, checker: Checker) -> None:
    """Check the level, actions, traits, stats and pools that a member starts with."""
    checker.check_level(member.level, "level")
    checker.check_actions(member.actions or (), "actions")
    checker.check_gear(member.gear or (), "gear")
    checker.check_deck(member.deck or {}, "deck")
    checker.check_names("trait", member.traits, "traits")
    checker.check_keys("trait", member.stacks, "stacks")
    checker.check_keys("trait", member.durations, "durations")
    checker.check_keys("stat", member.stats, "stats")
    checker.check_keys("action", member.spent, "spent")
    for pool in member.pools:
        if checker.check_name("pool", pool, "pools", pool) and checker.pools[pool].owner != "fighter":
            checker.report(f"{pool!r} belongs to a side, not to each fighter", "pools", pool)
