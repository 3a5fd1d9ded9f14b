"""The mutable things that a campaign keeps, and that a battle is set up from."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeVar

from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue, unknown
from duelkit.engine.base.numbers import exact
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster

D = TypeVar("D", Action, Trait, Unit)


def _whole(what: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise BadValue(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return value


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or CONTROL_CHARACTERS.search(name) or "\n" in name:
        raise BadValue(f"a name must be one line of text, not {name!r}")
    return name


def _resolve(kind: type[D], shelf: dict[str, D], given: object) -> D:
    if isinstance(given, kind):
        return given
    if not isinstance(given, str) or given not in shelf:
        raise BadValue(unknown(kind.__name__.lower(), given, shelf))
    return shelf[given]


class Inventory:
    """Items, money and spare gear, counted by id."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._counts: Counter[str] = Counter()

    def __getitem__(self, thing: str) -> int:
        return self._counts[thing]

    def __setitem__(self, thing: str, count: int) -> None:
        known = self.world.rules.linker.names["item or gear"]
        if thing not in known:
            raise BadValue(unknown("item or gear", thing, known))
        self._counts[thing] = _whole(f"the number of {thing}", count, 0, 10**15 - 1)

    def __iter__(self) -> Iterator[str]:
        return iter(self.counts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inventory) and self.counts == other.counts

    def __repr__(self) -> str:
        return f"Inventory({self.counts})"

    @property
    def counts(self) -> dict[str, int]:
        """In the pack's order, so that menus do not shuffle."""
        order = self.world.rules.linker.names["item or gear"]
        return {thing: self._counts[thing] for thing in order if self._counts[thing]}

    @property
    def gear(self) -> list[Trait]:
        return [self.world.gear[thing] for thing in self.counts if thing in self.world.gear]

    @property
    def pools(self) -> dict[str, int]:
        pools = self.world.rules.book.pools.values()
        emptied = {pool.id: 0 for pool in pools if pool.start and pool.owner == "side"}  # or a battle would refill them
        return emptied | {thing: count for thing, count in self.counts.items() if thing not in self.world.gear}


class Character:
    """A unit between battles: its level, health, actions and gear can be read and set."""

    def __init__(self, world: World, unit: str | Unit, level: int | None = None, name: str | None = None) -> None:
        self.world = world
        self.unit = _resolve(Unit, world.rules.book.units, unit)
        self.name = self.unit.name if name is None else name
        self.inventory = Inventory(world)
        self.traits: tuple[str, ...] = ()  # those that outlast a battle
        self.spent: dict[str, int] = {}
        self._gear: tuple[Trait, ...] = tuple(world.rules.book.traits[name] for name in self.unit.gear)
        self._lost: float = 0  # health is kept as a wound, so it follows the maximum when that changes
        self._fallen = False
        self._stats: tuple[object, dict[str, float]] = (None, {})
        self.level = (self.unit.level or world.rules.ruleset.default_level) if level is None else level
        known = self.unit.known_actions(self.level, world.rules.ruleset.max_actions)
        self._actions = tuple(world.rules.book.actions[name] for name in known)

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = _checked_name(name)

    @property
    def level(self) -> int:
        return self._level

    @level.setter
    def level(self, level: int) -> None:
        self._level = _whole("a level", level, 1, self.world.rules.ruleset.max_level)
        self._experience = self.world.experience_for(level) or 0

    @property
    def experience(self) -> int:
        """The total so far. Setting it sets the level that it is worth."""
        return self._experience

    @experience.setter
    def experience(self, total: int) -> None:
        _whole("experience", total, 0, 10**15)
        if self.world.experience_for(1) is not None:
            if total < self._experience:
                self._level = 1
            while (needed := self.world.experience_for(self._level + 1)) is not None and total >= needed:
                self._level += 1
        self._experience = total

    @property
    def stats(self) -> dict[str, float]:
        """Final values with its gear, worked out by the engine."""
        key = (self._level, self._gear)
        if self._stats[0] != key:
            world = self.world.including(new) if (new := self.definitions()) else self.world
            member = Member(unit=self.unit.id, level=self._level, gear=tuple(trait.id for trait in self._gear))
            self._stats = (key, line_up(world, [member], [member]).fighters[0].stats)
        return dict(self._stats[1])

    @property
    def max_hp(self) -> float:
        return self.stats["max_hp"]

    @property
    def hp(self) -> float:
        if self._fallen:
            return 0
        left = exact(self.max_hp - self._lost)
        return left if left > 0 else min(1, self.max_hp)

    @hp.setter
    def hp(self, health: float) -> None:
        if isinstance(health, bool) or not isinstance(health, int | float) or not 0 <= health <= self.max_hp:
            raise BadValue(f"{self.name}'s health must be from 0 to {self.max_hp}, not {health!r}")
        self._fallen, self._lost = health == 0, self.max_hp - health

    @property
    def standing(self) -> bool:
        return not self._fallen

    @property
    def actions(self) -> tuple[Action, ...]:
        return self._actions

    @actions.setter
    def actions(self, actions: Iterable[str | Action]) -> None:
        chosen = tuple(_resolve(Action, self.world.rules.book.actions, action) for action in actions)
        most = self.world.rules.ruleset.max_actions
        if most is not None and not 1 <= len(chosen) <= most:
            raise BadValue(f"{self.name} must know 1 to {most} moves, not {len(chosen)}")
        if len({action.id for action in chosen}) < len(chosen):
            raise BadValue(f"{self.name} cannot know the same move twice")
        self._actions = chosen
        self.spent = {action.id: self.spent[action.id] for action in chosen if action.id in self.spent}

    @property
    def gear(self) -> tuple[Trait, ...]:
        return self._gear

    @gear.setter
    def gear(self, gear: Iterable[str | Trait]) -> None:
        chosen = tuple(_resolve(Trait, self.world.gear, trait) for trait in gear)
        slots = [trait.slot for trait in chosen]
        if None in slots or len(set(slots)) < len(slots):
            raise BadValue(f"each piece of gear needs a slot of its own, and these need {slots}")
        self._gear = chosen

    def worn(self, slot: str | None) -> Trait | None:
        return next((trait for trait in self._gear if trait.slot == slot), None)

    def equip(self, gear: str) -> None:
        """Wear a piece from the inventory, where the one that it replaces goes."""
        piece = _resolve(Trait, self.world.gear, gear)
        if not self.inventory[piece.id]:
            raise BadValue(f"there is no {piece.name} in the inventory")
        if old := self.worn(piece.slot):
            self.inventory[old.id] += 1
        self.inventory[piece.id] -= 1
        self.gear = [*(trait for trait in self._gear if trait is not old), piece]

    def rest(self, percent: float = 100) -> None:
        """Regain a share of the greatest health, fallen or not, and all uses; lose lasting statuses."""
        self.heal(percent)
        self.traits, self.spent = (), {}

    def heal(self, percent: float) -> None:
        self.hp = min(self.max_hp, self.hp + max(1, self.world.rules.rounded(self.max_hp * percent / 100)))

    def keep_experience(self, total: int) -> None:
        """Take a stored total, but not a lower level if levels have since become dearer."""
        level, self.experience = self.level, total
        if self.level < level:
            self.level = level

    def understudy(self) -> Self:
        """A quick copy for a trial. It shares the inventory."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), spent=dict(self.spent))
        return twin

    def definitions(self) -> list[Unit | Action | Trait]:
        """What it uses that the pack does not have."""
        book = self.world.rules.book
        used: list[tuple[Any, Any]] = [(self.unit, book.units), *((trait, book.traits) for trait in self._gear)]
        used += [(action, book.actions) for action in getattr(self, "_actions", ())]
        return [item for item, shelf in used if shelf.get(item.id) is not item and shelf.get(item.id) != item]

    def as_member(self) -> Member:
        return Member(
            unit=self.unit.id,
            name="" if self.name == self.unit.name else self.name,
            level=self.level,
            actions=tuple(action.id for action in self._actions),
            gear=tuple(trait.id for trait in self._gear),
            traits=self.traits,
            hp=self.hp if self._lost or self._fallen else None,
            spent=self.spent,
        )

    def become(self, member: Member) -> Self:
        """Take on whatever a team member's definition states."""
        self.level = member.level or self.level
        self.name = member.name or self.name
        if member.actions:
            self.actions = member.actions
        if member.gear is not None:
            self.gear = member.gear
        self.traits = tuple(_resolve(Trait, self.world.rules.book.traits, name).id for name in member.traits)
        self.spent = dict(member.spent)
        if member.hp is not None:
            self.hp = min(member.hp, self.max_hp)
        return self

    def carry_over(self, fighter: Fighter) -> None:
        """Keep the wounds, spent uses and lasting traits of this character's fighter."""
        self.hp = min(fighter.hp, self.max_hp)
        self.spent = dict(fighter.spent)
        own = {*self.unit.traits, *(trait.id for trait in self._gear)}
        lasting = (held.rule for held in fighter.traits if held.rule.definition.lasts == "run")
        self.traits = tuple(rule.id for rule in lasting if rule.id not in own)

    @classmethod
    def create(cls, world: World, unit: str, level: int | None = None) -> Self:
        """Build any subclass in a given world, whatever its own constructor takes."""
        character = cls.__new__(cls)
        Character.__init__(character, world, unit, level)
        return character

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.understudy()
        twin.inventory = copy.deepcopy(self.inventory, memo)
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Character) and self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        return self.unit, self.as_member(), self._actions, self._gear, self.experience, self.inventory

    def __str__(self) -> str:
        return f"{self.name} (level {self.level}, {self.hp:g}/{self.max_hp:g} health)"

    def __repr__(self) -> str:
        gear = f", gear={[trait.id for trait in self._gear]}" if self._gear else ""
        moves = [action.id for action in self._actions]
        return f"<{type(self).__name__} {self.name!r}, level={self.level}, hp={self.hp:g}, actions={moves}{gear}>"


class Party:
    """Characters who fight together and share an inventory."""

    def __init__(self, world: World, name: str, team: Iterable[Character] = (), agent: str = "human") -> None:
        self.world, self.name, self.agent = world, _checked_name(name), agent
        self.art = ""
        self.inventory = Inventory(world)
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

    def definitions(self) -> list[Unit | Action | Trait]:
        return [definition for member in self._team for definition in member.definitions()]

    def fighting_order(self) -> list[Character]:
        """The fallen go last, so that they never start a battle."""
        return sorted(self._team, key=lambda member: not member.standing)

    def as_side(self) -> Side:
        return Side(
            name=self.name,
            art=self.art,
            agents=(self.agent,),
            team=tuple(member.as_member() for member in self.fighting_order()),
            slots=self.world.campaign.slots,
            pools=dict(self.inventory.pools),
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


def line_up(world: World, first: Iterable[Member], second: Iterable[Member], **side: Any) -> Battle:
    """Two teams placed on a field with nothing begun, to measure them with the real rules."""
    scenario = Scenario(id="line_up", sides=(Side(team=tuple(first), **side), Side(team=tuple(second))))
    return Battle.unstarted(Roster(world.rules, scenario))
