"""Characters who fight together, and the battles that are set up from them."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import Any, Self

from duelkit.campaign.state.character import Character, checked_name
from duelkit.campaign.state.inventory import Inventory
from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario, Side
from duelkit.engine.play.battle import Battle


class Party:
    """Characters who fight together and share an inventory."""

    def __init__(self, world: World, name: str, team: Iterable[Character] = (), agent: str = "human") -> None:
        self.world, self.name, self.agent = world, checked_name(name), agent
        self.art = ""
        self.inventory = Inventory(world)
        self.deck: dict[str, int] = {}  # shared by them all
        self.store: list[Character] = []  # those who wait for a place in the team
        self._team: tuple[Character, ...] = ()
        if team := tuple(team):
            self.team = team

    @property
    def team(self) -> tuple[Character, ...]:
        return self._team

    @team.setter
    def team(self, team: Iterable[Character]) -> None:
        members, most = tuple(team), self.world.rules.ruleset.max_team
        if not 1 <= len(members) <= most:
            raise BadValue(f"{self.name}'s team must have 1 to {most} members, not {len(members)}")
        if strays := [member for member in members if not isinstance(member, Character)]:
            raise BadValue(f"{strays[0]!r} cannot join a team")
        if len(set(map(id, members))) < len(members):
            raise BadValue("the same character cannot be in a team twice; use a copy")
        for member in members:
            member.inventory = self.inventory
        self._team = members

    def add(self, character: Character) -> None:
        self.team = (*self._team, character)

    @property
    def decks(self) -> dict[int, dict[str, int]]:
        """By the place of their holders, where -1 is the whole party."""
        return {who: deck for who, deck in enumerate([self.deck, *(m.deck for m in self._team)], start=-1) if deck}

    def count(self, thing: str) -> float:
        """Carried, worn or in a deck."""
        worn = sum(piece.id == thing for member in self._team for piece in member.gear)
        return self.inventory[thing] + worn + sum(deck.get(thing, 0) for deck in self.decks.values())

    def headcount(self, unit: str) -> int:
        return sum(member.unit.id == unit for member in self._team)

    def definitions(self) -> list[Unit | Action | Trait]:
        return [definition for member in self._team for definition in member.definitions()]

    def fighting_order(self) -> list[Character]:
        """The fallen go last, so that they never start a battle."""
        return sorted(self._team, key=lambda member: not member.standing)

    def carry_over(self, battle: Battle, order: Iterable[Character]) -> None:
        """Keep what lasts of a battle whose first fighters are these members."""
        for member, fighter in zip(order, battle.fighters, strict=False):
            member.carry_over(fighter)
        for pool, count in battle.pools[0].items():
            self.inventory.keep(pool, count)

    def as_side(self) -> Side:
        return Side(
            name=self.name,
            art=self.art,
            agents=(self.agent,),
            team=tuple(member.as_member() for member in self.fighting_order()),
            slots=self.world.campaign.slots,
            pools=dict(self.inventory.pools),
            deck=self.deck,
            traits=tuple(relic.id for relic in self.inventory.relics),
        )

    @classmethod
    def create(cls, world: World, name: str) -> Self:
        """Build any subclass, still empty, in a given world."""
        party = cls.__new__(cls)
        Party.__init__(party, world, name)
        return party

    @staticmethod
    def of_one(character: Character, agent: str = "human") -> Party:
        """A party that takes over the character's own inventory."""
        party = Party(character.world, character.name, agent=agent)
        party.inventory = character.inventory
        party.add(character)
        return party

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Party) and (self.name, self._team) == (other.name, other._team)

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(map(str, self._team))}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {list(self._team)})"


class Classes:
    """The classes that a game keeps its party in."""

    party_class: type[Party] = Party

    def character_class(self, unit: str) -> type[Character]:
        return Character


def face_off(first: Party, second: Party, /, **settings: Any) -> Scenario:
    """A set-up for two parties. `settings` are a scenario's other keys, such as `turn_order`."""
    seen: dict[tuple[type, str], object] = {}
    for item in (*first.definitions(), *second.definitions()):
        if seen.setdefault((type(item), item.id), item) != item:
            raise BadValue(f"two different definitions have the id {item.id!r}; give each its own")
    return Scenario(**{"id": "match", **settings}, sides=(first.as_side(), second.as_side()))
