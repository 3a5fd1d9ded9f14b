"""A battle's set-up: who fights, who decides, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import EMPTY, Definition, Id, Many, Named, Number, Positive, Table, Text, Whole
from duelkit.engine.base.selectors import Row
from duelkit.engine.definitions.content import Deck
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.base.dice import Dice
    from duelkit.engine.compiler.checker import Checker
    from duelkit.engine.definitions.rulebook import Rulebook

    TurnOrderName = str
else:
    TurnOrderName = Literal[tuple(TURN_ORDERS)]
Secret = Literal["bench", "actions", "gear", "hand"]
_OF_THE_PLACE = ("level", "seat", "vital", "passives")  # what a member keeps when another unit takes its place


class Member(Definition):
    """A unit in a team. `"id"` is short for `{ unit = "id" }`, and with no unit one is drawn by its `tag`."""

    unit: Id | None = None
    tag: Text | None = None
    but: Many[Id] = ()
    name: Text = ""
    level: Positive | None = None
    actions: Many[Id] | None = None
    gear: Many[Id] | None = None
    traits: Many[Id] = ()
    stacks: Table[Number] = EMPTY
    durations: Table[Positive] = EMPTY
    stats: Table[Number] = EMPTY
    hp: Annotated[Number, Field(ge=0)] | None = None
    spent: Table[Whole] = EMPTY
    pools: Table[Annotated[Number, Field(ge=0)]] = EMPTY
    deck: Deck | None = None
    row: Row | None = None
    seat: Whole = 0
    vital: bool = False
    passives: bool = True
    partners: Many[Member] = ()

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {} if data == "random" else {"unit": data}
        return data


class Side(Definition):
    name: Text = ""
    art: Text = ""
    agents: Annotated[Many[Text], Field(min_length=1, max_length=limits.TEAM_SIZE)] = ("greedy",)
    team: Annotated[Many[Member], Field(min_length=1)]
    support: Many[Member] = ()
    level: Positive | None = None
    slots: Positive | None = None
    pools: Table[Annotated[Number, Field(ge=0)]] = EMPTY
    deck: Deck = EMPTY
    traits: Many[Id] = ()
    aim: Id | None = None
    telegraph: bool = False
    rescue: Id | None = None

    @property
    def slot_count(self) -> int:
        return min(self.slots or len(self.team), len(self.team))


class Scenario(Named):
    sides: Annotated[tuple[Side, ...], Field(min_length=2, max_length=2)]
    turn_order: TurnOrderName | None = None
    first: Literal["first", "second", "random"] | None = None
    rotation: Many[Id] = ()
    round_limit: Annotated[Positive, Field(le=limits.ROUNDS)] | None = None
    field: Many[Id] = ()
    story: Table[Number] = EMPTY
    secrets: Many[Secret] = ()
    passives: bool | None = None
    backdrop: Text = ""

    @property
    def agents(self) -> tuple[str, ...]:
        """Who plays each seat."""
        return tuple(agent for side in self.sides for agent in side.agents)

    @property
    def is_random(self) -> bool:
        return any(member.unit is None for side in self.sides for member in side.team)

    def has_first_mover(self, book: Rulebook) -> bool:
        """Whether one side goes first, as opposed to the fastest fighter or a fixed rotation."""
        return TURN_ORDERS[self.turn_order or book.ruleset.turn_order].has_first_side and not self.rotation

    def draw(self, book: Rulebook, dice: Dice) -> tuple[str, ...]:
        """A unit for each random member, none twice on a side while others are left."""
        drawn: list[str] = []
        for side in self.sides:
            taken = {member.unit for member in side.team}
            for member in side.team:
                if member.unit is None:
                    units = book.tagged[member.tag]
                    shunned = taken if taken.union(member.but).issuperset(units) else taken.union(member.but)
                    while (unit := dice.pick("team", units)) in shunned and not shunned.issuperset(units):
                        pass  # drawing again costs the same in a pack of any size
                    drawn.append(unit)
                    taken.add(unit)
        return tuple(drawn)

    def cast(self, units: Iterable[str]) -> Scenario:
        """With these in the places of its random members."""
        left, sides = iter(units), []
        for side in self.sides:
            team = [member if member.unit else member.model_copy(update={"unit": next(left)}) for member in side.team]
            sides.append(side.model_copy(update={"team": tuple(team)}))
        return self.model_copy(update={"sides": tuple(sides)})

    def drawn(self, book: Rulebook, dice: Dice) -> Scenario:
        return self.cast(self.draw(book, dice))

    def fielding(self, units: Sequence[str], side: int = 0) -> Scenario:
        """With these units in the side's first places. The other side then draws none of them."""
        ours, theirs = self.sides[side], self.sides[1 - side]
        if len(units) > len(ours.team):
            raise DuelkitError(f"that side of {self.id} has room for {len(ours.team)}, not {len(units)}")
        team = [
            old if old.unit == unit else Member(unit=unit, **{key: getattr(old, key) for key in _OF_THE_PLACE})
            for old, unit in zip(ours.team, units, strict=False)
        ]
        swaps = dict(zip((member.unit for member in ours.team), units, strict=False))
        rivals = tuple(m if m.unit else m.model_copy(update={"but": (*m.but, *units)}) for m in theirs.team)
        sides = (ours.replace(team=(*team, *ours.team[len(units) :])), theirs.replace(team=rivals))
        rotation = tuple(swaps.pop(unit, unit) for unit in self.rotation)
        return self.replace(sides=sides[::-1] if side else sides, rotation=rotation)

    def check(self, check: Checker) -> None:
        for index, side in enumerate(self.sides):
            with check.at("sides", index):
                _check_side(side, check)
        check.place_traits(self.field, "field")
        for name in self.story:
            check.known("variable", name, "story", name)
        fielded = [member.unit or "" for side in self.sides for member in side.team[: side.slot_count]]
        if self.rotation and sorted(self.rotation) != sorted(fielded):
            check.report(f"list each fighter on the field once: {', '.join(fielded)}", "rotation")


def check_members(
    members: tuple[Member, ...], check: Checker, key: str, seats: int = 1, may_be_random: bool = False
) -> None:
    most = check.book.ruleset.max_support if key == "support" else check.book.ruleset.max_team
    if len(members) > most:
        check.report(f"there is room for {most}, not {len(members)}", key)
    for index, member in enumerate(members):
        with check.at(key, index):
            _check_member(member, seats, check, may_be_random)


def _check_side(side: Side, check: Checker) -> None:
    check_members(side.team, check, "team", len(side.agents), may_be_random=True)
    check_members(side.support, check, "support", len(side.agents))
    if all(member.hp == 0 for member in side.team):
        check.report("nobody in this team can fight", "team")
    for index, member in enumerate(side.team[side.slot_count :], start=side.slot_count):
        if member.partners:
            check.report("only a member who starts on the field can share a slot", "team", index, "partners")
        if not any(first.seat == member.seat and not first.partners for first in side.team[: side.slot_count]):
            check.report("this reserve's seat has no slot on the field for it to take", "team", index)
    check.level(side.level, "level")
    for pool in side.pools:
        if check.known("pool", pool, "pools", pool) and check.pools[pool].owner != "side":
            check.report(f"{pool!r} belongs to each fighter, not to a side", "pools", pool)
    check.deck(side.deck, "deck")
    check.place_traits(side.traits, "traits")
    if side.aim:
        check.stat(side.aim, "aim")
    if side.rescue:
        check.known("action", side.rescue, "rescue")


def _check_member(member: Member, seats: int, check: Checker, may_be_random: bool = False) -> None:
    if member.unit is not None:
        check.known("unit", member.unit, "unit")
    elif not may_be_random:
        check.report("only a team's members can be random; name a unit", "unit")
    elif not check.book.tagged.get(member.tag):
        check.report(f"no unit has the tag {member.tag!r}" if member.tag else "there is no unit to draw", "tag")
    check.checked("unit", member.but, "but")
    check.level(member.level, "level")
    check.actions(member.actions or (), "actions")
    check.gear(member.gear or (), "gear")
    check.deck(member.deck or {}, "deck")
    check.checked("trait", member.traits, "traits")
    for key, traits in (("stacks", member.stacks), ("durations", member.durations)):
        for trait in traits:
            check.known("trait", trait, key, trait)
    for stat in member.stats:
        check.known("stat", stat, "stats", stat)
    for action in member.spent:
        check.known("action", action, "spent", action)
    for pool in member.pools:
        if check.known("pool", pool, "pools", pool) and check.pools[pool].owner != "fighter":
            check.report(f"{pool!r} belongs to a side, not to each fighter", "pools", pool)
    if member.seat >= seats:
        check.report(f"this side has {seats} in `agents`, and seats count from 0", "seat")
    for index, partner in enumerate(member.partners):
        with check.at("partners", index):
            if partner.partners:
                check.report("a partner cannot have partners of its own", "partners")
            _check_member(partner, seats, check)
