"""Characters who fight together, and the battles that are set up from them."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import Any, Self

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.inventory import Inventory
from duelkit.campaign.state.validation import checked_name
from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario, Side
from duelkit.engine.play.battle import Battle

# The sides of a campaign's battles.
PARTY_SIDE = 0
FOE_SIDE = 1
# In place of a member's index, this names the deck that the whole party shares.
SHARED_DECK = -1


class Party:
    """Characters who fight together and share an inventory. `agent` says who plays them in battle."""

    def __init__(self, world: World, name: str, team: Iterable[Character] = (), agent: str = "human") -> None:
        self.world = world
        self.name = checked_name(name)
        self.agent = agent
        self.art = ""
        self.inventory = Inventory(world)
        self.deck: dict[str, int] = {}  # the cards that they all share
        self.store: list[Character] = []  # those who wait for a place in the team
        self._team: tuple[Character, ...] = ()
        members = tuple(team)
        if members:
            self.team = members

    @classmethod
    def create(cls, world: World, name: str) -> Self:
        """Build an empty instance of any subclass in a given world, whatever the subclass's own constructor takes."""
        party = cls.__new__(cls)
        Party.__init__(party, world, name)
        return party

    @staticmethod
    def of_one(character: Character, agent: str = "human") -> Party:
        """Make a party of one character, which takes over that character's inventory."""
        party = Party(character.world, character.name, agent=agent)
        party.inventory = character.inventory
        party.add(character)
        return party

    @property
    def team(self) -> tuple[Character, ...]:
        """The members, with the leader first. Setting this makes each of them use the party's inventory."""
        return self._team

    @team.setter
    def team(self, team: Iterable[Character]) -> None:
        members = tuple(team)
        max_team = self.world.rules.ruleset.max_team
        if not 1 <= len(members) <= max_team:
            raise BadValue(f"{self.name}'s team must have 1 to {max_team} members, not {len(members)}")
        for member in members:
            if not isinstance(member, Character):
                raise BadValue(f"{member!r} cannot join a team")
        if len({id(member) for member in members}) < len(members):
            raise BadValue("the same character cannot be in a team twice; use a copy")
        for member in members:
            member.inventory = self.inventory
        self._team = members

    def add(self, character: Character) -> None:
        """Add a member at the end of the team."""
        self.team = (*self._team, character)

    def replace_member(self, index: int, character: Character) -> None:
        """Put a character in the position of one of the members."""
        team = list(self._team)
        team[index] = character
        self.team = team

    def move_member(self, index: int, to: int) -> None:
        """Move a member to another position in the team. The others keep their order."""
        team = list(self._team)
        team.insert(to, team.pop(index))
        self.team = team

    @property
    def is_anyone_standing(self) -> bool:
        """Whether any member of the team has health left."""
        return any(member.standing for member in self._team)

    @property
    def decks(self) -> dict[int, dict[str, int]]:
        """The decks that are not empty, by the index of the member who holds each, or by `SHARED_DECK`."""
        decks = {SHARED_DECK: self.deck}
        for index, member in enumerate(self._team):
            decks[index] = member.deck
        return {holder: deck for holder, deck in decks.items() if deck}

    def count(self, thing: str) -> float:
        """Return how many of a thing the party has, whether carried, worn or in a deck."""
        worn = sum(member.gear_ids.count(thing) for member in self._team)
        in_decks = sum(deck.get(thing, 0) for deck in self.decks.values())
        return self.inventory[thing] + worn + in_decks

    def headcount(self, unit: str) -> int:
        """Return how many members of the team are of this unit."""
        return [member.unit.id for member in self._team].count(unit)

    def definitions(self) -> list[Unit | Action | Trait]:
        """Return the definitions that its members use and the pack does not have."""
        definitions = []
        for member in self._team:
            definitions += member.definitions()
        return definitions

    def fighting_order(self) -> list[Character]:
        """Return the team with the fallen last, so that they never start a battle."""
        return sorted(self._team, key=lambda member: not member.standing)

    def as_side(self) -> Side:
        """Describe the party as one side of a battle."""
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

    def carry_over(self, battle: Battle, members: Iterable[Character]) -> None:
        """Keep what lasts of a battle. `members` are those who took part, in the order of its first fighters."""
        for member, fighter in zip(members, battle.fighters, strict=False):
            member.carry_over(fighter)
        for pool, count in battle.pools[PARTY_SIDE].items():
            self.inventory.set_within_limits(pool, count)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Party) and self.name == other.name and self._team == other._team

    def __str__(self) -> str:
        members = ", ".join(str(member) for member in self._team)
        return f"{self.name}: {members}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {list(self._team)})"


class PartyClasses:
    """The classes that a run builds its party from. A game overrides them to use its own, such as `Trainer`."""

    party_class: type[Party] = Party

    def character_class(self, unit: str) -> type[Character]:
        """Return the class for characters of this unit."""
        return Character


def match_scenario(first: Party, second: Party, /, **settings: Any) -> Scenario:
    """Set up a battle between two parties. `settings` are the scenario's other keys, such as `turn_order`."""
    seen: dict[tuple[type, str], Unit | Action | Trait] = {}
    for definition in (*first.definitions(), *second.definitions()):
        earlier = seen.setdefault((type(definition), definition.id), definition)
        if earlier != definition:
            raise BadValue(f"two different definitions have the id {definition.id!r}; give each its own")
    settings.setdefault("id", "match")
    return Scenario(**settings, sides=(first.as_side(), second.as_side()))
