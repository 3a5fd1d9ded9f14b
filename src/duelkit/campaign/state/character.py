"""A unit between battles."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import Any, Self, TypeVar

from duelkit.campaign.state.inventory import Inventory, checked_whole
from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue, unknown
from duelkit.engine.base.numbers import exact
from duelkit.engine.base.schema import CONTROL_CHARACTERS, EMPTY
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.support.wording import dressed

D = TypeVar("D", Action, Trait, Unit)


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or CONTROL_CHARACTERS.search(name) or "\n" in name:
        raise BadValue(f"a name must be one line of text, not {name!r}")
    return name


def _resolve(kind: type[D], shelf: dict[str, D], given: object) -> D:
    if isinstance(given, kind):
        return given
    if not isinstance(given, str) or given not in shelf:
        raise BadValue(unknown(kind.__name__.lower(), given, shelf))
    return shelf[given]


class Character:
    """A unit between battles: its level, health, actions and gear can be read and set."""

    def __init__(self, world: World, unit: str | Unit, level: int | None = None, name: str | None = None) -> None:
        self.world = world
        self.unit = _resolve(Unit, world.rules.book.units, unit)
        self.name = self.unit.name if name is None else name
        self.inventory = Inventory(world)
        self.traits: tuple[str, ...] = ()  # those that outlast a battle
        self.stacks: dict[str, float] = {}  # of those and of its own, where they are not 1
        self.durations: dict[str, int] = {}
        self.spent: dict[str, int] = {}
        self.pools: dict[str, float] = {}  # its own lasting ones, where they are not as it would start
        self.deck = dict(self.unit.deck)
        self.row = self.unit.row
        self._gear: tuple[Trait, ...] = tuple(world.rules.book.traits[name] for name in self.unit.gear)
        self._hp: float | None = None  # while it is unhurt, its health follows the maximum
        self._measures: tuple[object, dict[str, float], dict[str, float]] = (None, {}, {})
        self.level = (self.unit.level or world.rules.ruleset.default_level) if level is None else level
        known = self.unit.known_actions(self.level, world.rules.ruleset.max_actions)
        self._actions = tuple(world.rules.book.actions[name] for name in known)

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = checked_name(name)

    @property
    def level(self) -> int:
        return self._level

    @level.setter
    def level(self, level: int) -> None:
        self._move_to(checked_whole("a level", level, 1, self.world.rules.ruleset.max_level))
        self._experience = self.world.experience_for(level) or 0

    def _move_to(self, level: int) -> None:
        """A wound stays the same size, so growing adds health."""
        wound = self.max_hp - self._hp if self._hp else 0
        self._level = level
        if self._hp:
            self._hp = max(self.max_hp - wound, min(1, self.max_hp))

    @property
    def experience(self) -> int:
        """The total so far. Setting it sets the level that it is worth."""
        return self._experience

    @experience.setter
    def experience(self, total: int) -> None:
        checked_whole("experience", total, 0, 10**15)
        if self.world.experience_for(1) is not None:
            level = 1 if total < self._experience else self._level
            while (needed := self.world.experience_for(level + 1)) is not None and total >= needed:
                level += 1
            self._move_to(level)
        self._experience = total

    @property
    def stats(self) -> dict[str, float]:
        """Final values with its gear and lasting traits, worked out by the engine."""
        return dict(self._measured()[0])

    def _measured(self) -> tuple[dict[str, float], dict[str, float]]:
        key = (self._level, self._gear, self.traits, dict(self.stacks))
        if self._measures[0] != key:
            world = self.world.including(new) if (new := self.definitions()) else self.world
            gear = tuple(trait.id for trait in self._gear)
            member = Member(unit=self.unit.id, level=self._level, gear=gear, traits=self.traits, stacks=self.stacks)
            fighter = line_up(world, [member]).fighters[0]
            self._measures = (key, fighter.stats, fighter.own_pools)
        return self._measures[1:]

    @property
    def max_hp(self) -> float:
        return self.stats["max_hp"]

    @property
    def hp(self) -> float:
        return exact(self.max_hp if self._hp is None else min(self._hp, self.max_hp))

    @hp.setter
    def hp(self, health: float) -> None:
        if isinstance(health, bool) or not isinstance(health, int | float) or not 0 <= health <= self.max_hp:
            raise BadValue(f"{self.name}'s health must be from 0 to {self.max_hp}, not {health!r}")
        self._hp = None if health == self.max_hp else health

    @property
    def standing(self) -> bool:
        return self._hp != 0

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
        forgotten = {action.id for action in self._actions} - {action.id for action in chosen}
        self._actions = chosen
        self.spent = {name: count for name, count in self.spent.items() if name not in forgotten}

    @property
    def gear(self) -> tuple[Trait, ...]:
        return self._gear

    @gear.setter
    def gear(self, gear: Iterable[str | Trait]) -> None:
        chosen = tuple(_resolve(Trait, self.world.gear, trait) for trait in gear)
        slots = [trait.slot for trait in chosen]
        if None in slots or len(set(slots)) < len(slots):
            raise BadValue(f"each piece of gear needs a slot of its own, and these need {slots}")
        from_others = max(0, self._hp - self.max_hp) if self._hp else 0  # a teammate's aura may have let it have more
        self._gear = chosen
        self._hp = self._hp and min(self._hp, self.max_hp + from_others)

    def worn(self, slot: str | None) -> Trait | None:
        return next((trait for trait in self._gear if trait.slot == slot), None)

    def equip(self, gear: str) -> None:
        """Wear a piece from the inventory, where the one that it replaces goes."""
        piece = _resolve(Trait, self.world.gear, gear)
        if not self.inventory[piece.id]:
            raise BadValue(f"there is no {piece.name} in the inventory")
        if old := self.worn(piece.slot):
            self.inventory.add(old.id, 1)
        self.inventory.add(piece.id, -1)
        self.gear = [*(trait for trait in self._gear if trait is not old), piece]

    def rest(self, percent: float = 100) -> None:
        """Regain a share of the greatest health, fallen or not, and of its pools, and all uses; lose statuses."""
        stacks = {name: count for name, count in self.stacks.items() if self._is_for_good(name)}
        self.traits, self.stacks, self.durations, self.spent = (
            tuple(filter(self._is_for_good, self.traits)),
            stacks,
            {},
            {},
        )
        self.heal(percent)
        if self.pools:
            rounded, meters = self.world.rules.rounded, self.meters
            filled = {name: now + max(1, rounded(full * percent / 100)) for name, (now, full) in meters.items()}
            self.pools = {name: now for name, now in filled.items() if now < meters[name][1]}

    def _is_for_good(self, trait: str) -> bool:
        return self.world.rules.book.traits[trait].lasts == "always"

    @property
    def meters(self) -> dict[str, tuple[float, float]]:
        """Each of its lasting pools, as it is and as it would be when rested."""
        lasting = [pool.id for pool in self.world.rules.own_pools if pool.lasts == "run"]
        full = self._measured()[1] if lasting else {}
        return {
            name: (self.pools.get(name, full[name]), full[name]) for name in lasting if full[name] or name in self.pools
        }

    @property
    def meters_text(self) -> str:
        return ", ".join(
            f"{self.world.rules.pools[name].name} {now:g}/{full:g}" for name, (now, full) in self.meters.items()
        )

    def heal(self, percent: float) -> None:
        if self._hp != self.max_hp or percent >= 100:
            self.hp = min(self.max_hp, self.hp + max(1, self.world.rules.rounded(self.max_hp * percent / 100)))

    def keep_experience(self, total: int) -> None:
        """Take a stored total, but not a lower level if levels have since become dearer."""
        level, hp, self.experience = self.level, self._hp, total
        if self.level < level:
            self.level = level
        self._hp = hp

    def understudy(self) -> Self:
        """A quick copy for a trial. It shares the inventory."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), spent=dict(self.spent), deck=dict(self.deck))
        return twin

    def definitions(self) -> list[Unit | Action | Trait]:
        """What it uses that the pack does not have."""
        book = self.world.rules.book
        used: list[tuple[Any, Any]] = [(self.unit, book.units), *((trait, book.traits) for trait in self._gear)]
        used += [(action, book.actions) for action in getattr(self, "_actions", ())]
        return [item for item, shelf in used if shelf.get(item.id) is not item and shelf.get(item.id) != item]

    @property
    def art(self) -> str:
        return dressed(self.unit.art or self.unit.id, (piece.id for piece in self.gear))

    def as_member(self) -> Member:
        return Member(
            unit=self.unit.id,
            name="" if self.name == self.unit.name else self.name,
            level=self.level,
            actions=tuple(action.id for action in self._actions),
            gear=tuple(trait.id for trait in self._gear),
            traits=self.traits,
            stacks=self.stacks,
            durations=self.durations,
            hp=self._hp,
            spent=self.spent,
            pools=self.pools,
            deck=None if self.deck == self.unit.deck else self.deck,
            row=None if self.row == self.unit.row else self.row,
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
        self.stacks, self.durations, self.spent = dict(member.stacks), dict(member.durations), dict(member.spent)
        self.pools, self.row = dict(member.pools), member.row or self.unit.row
        self.deck = dict(self.unit.deck if member.deck is None else member.deck)
        self._hp = member.hp
        return self

    def carry_over(self, fighter: Fighter) -> None:
        """Keep the wounds, spent uses and lasting traits of this character's fighter."""
        hp = min(fighter.notes.exit_hp, fighter.max_hp) if fighter.notes.exit else fighter.hp
        self._hp = None if hp == fighter.max_hp and not fighter.scarred else exact(hp)
        self.spent = dict(fighter.spent)
        held_now = {held.rule.id for held in fighter.traits}
        self._gear = tuple(piece for piece in self._gear if piece.id in held_now or not piece.consumed)
        own = {*self.unit.traits, *(trait.id for trait in self._gear)}
        lasting = [held for held in fighter.traits if held.rule.definition.lasts in ("run", "always")]
        self.traits = tuple(held.rule.id for held in lasting if held.rule.id not in own)
        self.stacks = {held.rule.id: exact(held.stacks) for held in lasting if held.stacks != 1}
        self.durations = {held.rule.id: held.turns_left for held in lasting if held.turns_left}
        self.pools = {}
        if pools := [pool.id for pool in self.world.rules.own_pools if pool.lasts == "run"]:
            full = self._measured()[1]
            self.pools = {
                name: exact(fighter.own_pools[name]) for name in pools if fighter.own_pools[name] != full[name]
            }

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


def line_up(
    world: World, first: Iterable[Member], second: Iterable[Member] = (), story: Any = EMPTY, **side: Any
) -> Battle:
    """Two teams placed on a field with nothing begun, to measure them with the real rules. The second may be nobody."""
    team = tuple(first)
    foes = tuple(second) or (Member(unit=team[0].unit, hp=0),)
    return Battle.unstarted(
        Roster(world.rules, Scenario(id="line_up", story=story, sides=(Side(team=team, **side), Side(team=foes))))
    )
