"""A unit between battles."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

from duelkit.campaign.state.inventory import Inventory
from duelkit.campaign.state.validation import DefinitionT, checked_definition, checked_name, checked_whole_number
from duelkit.campaign.world import World
from duelkit.engine.base.errors import BadValue
from duelkit.engine.base.numbers import int_if_whole
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.base.schema import EMPTY_TABLE
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.support.wording import art_with_gear

_MAX_EXPERIENCE = 10**15


class PoolLevel(NamedTuple):
    """How much of a lasting pool a character has, and how much it has when rested."""

    current: float
    full: float


class _Measurement(NamedTuple):
    """What the engine worked out for a character. It is good for as long as `inputs` stay the same."""

    inputs: object
    stats: dict[str, float]
    full_pools: dict[str, float]


class Character:
    """A unit between battles, whose level, health, actions and gear can be read and set.

    A battle gets it as a team member, from `as_member`, and `carry_over` brings back what lasts.
    """

    def __init__(self, world: World, unit: str | Unit, level: int | None = None, name: str | None = None) -> None:
        book = world.rules.book
        ruleset = world.rules.ruleset
        self.world = world
        self.unit = checked_definition(Unit, book.units, unit)
        self.name = self.unit.name if name is None else name
        self.inventory = Inventory(world)
        self.traits: tuple[str, ...] = ()  # those that it has gained, and that outlast a battle
        self.stacks: dict[str, float] = {}  # of any lasting trait, its unit's and its gear's too, where not 1
        self.durations: dict[str, int] = {}  # the turns left of any lasting trait that runs out
        self.spent: dict[str, int] = {}  # the uses spent, by action
        self.pools: dict[str, float] = {}  # its own lasting pools, where they are not as it would start
        self.deck = dict(self.unit.deck)
        self.row = self.unit.row
        self._gear: tuple[Trait, ...] = tuple(book.traits[piece] for piece in self.unit.gear)
        self._actions: tuple[Action, ...] = ()
        self._hp: float | None = None  # None while it is unhurt, so that its health follows the maximum
        self._measurement: _Measurement | None = None
        if level is None:
            level = self.unit.level or ruleset.default_level
        self.level = level
        self._actions = tuple(book.actions[action] for action in self.unit.known_actions(level, ruleset.max_actions))

    @classmethod
    def create(cls, world: World, unit: str, level: int | None = None) -> Self:
        """Build an instance of any subclass in a given world, whatever the subclass's own constructor takes."""
        character = cls.__new__(cls)
        Character.__init__(character, world, unit, level)
        return character

    @property
    def name(self) -> str:
        """What the character is called: its unit's name, unless it has been given another."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = checked_name(name)

    @property
    def art(self) -> str:
        """The name of its picture, with the gear that it wears."""
        return art_with_gear(self.unit.art or self.unit.id, self.gear_ids)

    @property
    def level(self) -> int:
        """Its level. Setting this sets its experience to the least that the level needs."""
        return self._level

    @level.setter
    def level(self, level: int) -> None:
        self._change_level(checked_whole_number("a level", level, low=1, high=self.world.rules.ruleset.max_level))
        self._experience = self.world.experience_for(level) or 0

    def _change_level(self, level: int) -> None:
        """Change the level and keep any wound the same size, so that growing adds health. The fallen stay down."""
        if not self._hp:
            self._level = level
            return
        wound = self.max_hp - self._hp
        self._level = level
        self._hp = self.health_with_wound(wound)

    @property
    def experience(self) -> int:
        """Its total experience. Setting this sets the level that the total is worth."""
        return self._experience

    @experience.setter
    def experience(self, total: int) -> None:
        checked_whole_number("experience", total, low=0, high=_MAX_EXPERIENCE)
        has_levels = self.world.experience_for(1) is not None
        if has_levels:
            self._change_level(self._level_for(total))
        self._experience = total

    def _level_for(self, experience: int) -> int:
        """Return the level that a total of experience reaches, counting up from the present level unless it is less."""
        level = 1 if experience < self._experience else self._level
        while True:
            needed = self.world.experience_for(level + 1)
            if needed is None or experience < needed:
                return level
            level += 1

    def restore_experience(self, total: int) -> None:
        """Set a stored total of experience. Health is left alone, and no level is lost if levels now cost more."""
        level = self.level
        hp = self._hp
        self.experience = total
        if self.level < level:
            self.level = level
        self._hp = hp

    @property
    def stats(self) -> dict[str, float]:
        """The final values of its stats, with its gear and its lasting traits."""
        return dict(self._measure().stats)

    def _measure(self) -> _Measurement:
        """Have the engine work out its stats and full pools, by putting it on a field alone."""
        inputs = (self._level, self._gear, self.traits, dict(self.stacks))
        if self._measurement is None or self._measurement.inputs != inputs:
            own_definitions = self.definitions()
            world = self.world.including(own_definitions) if own_definitions else self.world
            member = Member(
                unit=self.unit.id, level=self._level, gear=self.gear_ids, traits=self.traits, stacks=self.stacks
            )
            fighter = unstarted_battle(world, [member]).fighters[0]
            self._measurement = _Measurement(inputs, fighter.stats, fighter.own_pools)
        return self._measurement

    @property
    def max_hp(self) -> float:
        """Its health when it is unhurt."""
        return self.stats["max_hp"]

    @property
    def hp(self) -> float:
        """Its current health, from 0 to `max_hp`."""
        return int_if_whole(self.max_hp if self._hp is None else min(self._hp, self.max_hp))

    @hp.setter
    def hp(self, health: float) -> None:
        if isinstance(health, bool) or not isinstance(health, int | float) or not 0 <= health <= self.max_hp:
            raise BadValue(f"{self.name}'s health must be from 0 to {self.max_hp}, not {health!r}")
        self._hp = None if health == self.max_hp else health

    @property
    def standing(self) -> bool:
        """Whether it has any health left."""
        return self._hp != 0

    @property
    def min_standing_hp(self) -> float:
        """The health that it gets up with: 1, unless its maximum is less."""
        return min(1, self.max_hp)

    def health_with_wound(self, wound: float) -> float:
        """Return its maximum health less a wound, but always enough to stand."""
        return max(self.max_hp - wound, self.min_standing_hp)

    def heal(self, percent: float) -> None:
        """Regain a share of its maximum health, and at least 1."""
        if self._hp != self.max_hp or percent >= 100:
            self.hp = min(self.max_hp, self.hp + self._share_of(self.max_hp, percent))

    def rest(self, percent: float = 100) -> None:
        """Regain a share of its health and pools, fallen or not, and all its uses. Only permanent traits stay."""
        self.traits = tuple(trait for trait in self.traits if self._is_permanent(trait))
        self.stacks = {trait: count for trait, count in self.stacks.items() if self._is_permanent(trait)}
        self.durations = {}
        self.spent = {}
        self.heal(percent)
        if self.pools:
            self._refill_pools(percent)

    def _is_permanent(self, trait: str) -> bool:
        return self.world.rules.book.traits[trait].lasts == "always"

    def _refill_pools(self, percent: float) -> None:
        still_low = {}
        for pool, (current, full) in self.pool_levels.items():
            refilled = current + self._share_of(full, percent)
            if refilled < full:
                still_low[pool] = refilled
        self.pools = still_low

    def _share_of(self, whole: float, percent: float) -> float:
        """Return a percentage of an amount, rounded as the rules round, and at least 1."""
        return max(1, self.world.rules.round_amount(whole * percent / 100))

    @property
    def pool_levels(self) -> dict[str, PoolLevel]:
        """The level of each pool of its own that lasts between battles, such as mana."""
        levels = {}
        for pool in self.world.lasting_pools:
            full = self._measure().full_pools[pool]
            if full or pool in self.pools:
                levels[pool] = PoolLevel(self.pools.get(pool, full), full)
        return levels

    def describe_pools(self) -> str:
        """Put its lasting pools into words, such as "Mana 3/10"."""
        pools = self.world.rules.pools
        return ", ".join(
            f"{pools[pool].name} {current:g}/{full:g}" for pool, (current, full) in self.pool_levels.items()
        )

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that it knows. They can be set by id or as definitions."""
        return self._actions

    @actions.setter
    def actions(self, actions: Iterable[str | Action]) -> None:
        chosen = tuple(checked_definition(Action, self.world.rules.book.actions, action) for action in actions)
        chosen_ids = {action.id for action in chosen}
        max_actions = self.world.rules.ruleset.max_actions
        if max_actions is not None and not 1 <= len(chosen) <= max_actions:
            raise BadValue(f"{self.name} must know 1 to {max_actions} moves, not {len(chosen)}")
        if len(chosen_ids) < len(chosen):
            raise BadValue(f"{self.name} cannot know the same move twice")
        forgotten = set(self.action_ids) - chosen_ids
        self._actions = chosen
        self.spent = {action: uses for action, uses in self.spent.items() if action not in forgotten}

    @property
    def action_ids(self) -> tuple[str, ...]:
        """The ids of the actions that it knows."""
        return tuple(action.id for action in self._actions)

    @property
    def gear(self) -> tuple[Trait, ...]:
        """The gear that it wears, one piece a slot. It can be set by id or as definitions, and that never heals."""
        return self._gear

    @gear.setter
    def gear(self, gear: Iterable[str | Trait]) -> None:
        chosen = tuple(checked_definition(Trait, self.world.gear, piece) for piece in gear)
        slots = [piece.slot for piece in chosen]
        if None in slots or len(set(slots)) < len(slots):
            raise BadValue(f"each piece of gear needs a slot of its own, and these need {slots}")
        if not self._hp:
            self._gear = chosen
            return
        # A teammate's aura may have let it have more than its own maximum, and it keeps that surplus.
        surplus = max(0, self._hp - self.max_hp)
        self._gear = chosen
        self._hp = min(self._hp, self.max_hp + surplus)

    @property
    def gear_ids(self) -> tuple[str, ...]:
        """The ids of the gear that it wears."""
        return tuple(piece.id for piece in self._gear)

    def worn(self, slot: str | None) -> Trait | None:
        """Return the piece of gear in a slot, if there is one."""
        return next((piece for piece in self._gear if piece.slot == slot), None)

    def equip(self, gear: str) -> None:
        """Put on a piece from the inventory. The piece that it replaces goes into the inventory."""
        new_piece = checked_definition(Trait, self.world.gear, gear)
        if not self.inventory[new_piece.id]:
            raise BadValue(f"there is no {new_piece.name} in the inventory")
        old_piece = self.worn(new_piece.slot)
        if old_piece:
            self.inventory.add(old_piece.id, 1)
        self.inventory.add(new_piece.id, -1)
        self.gear = [*(piece for piece in self._gear if piece is not old_piece), new_piece]

    def definitions(self) -> list[Unit | Action | Trait]:
        """Return the definitions that it uses and the pack does not have: those that a program made in Python."""
        book = self.world.rules.book
        return [
            *_missing_from(book.units, [self.unit]),
            *_missing_from(book.traits, self._gear),
            *_missing_from(book.actions, self._actions),
        ]

    def as_member(self) -> Member:
        """Describe it as a member of a team, for a battle or a save."""
        return Member(
            unit=self.unit.id,
            name="" if self.name == self.unit.name else self.name,
            level=self.level,
            actions=self.action_ids,
            gear=self.gear_ids,
            traits=self.traits,
            stacks=self.stacks,
            durations=self.durations,
            hp=self._hp,
            spent=self.spent,
            pools=self.pools,
            deck=None if self.deck == self.unit.deck else self.deck,
            row=None if self.row == self.unit.row else self.row,
        )

    def load_member(self, member: Member) -> None:
        """Take on whatever a team member's definition states. This is the reverse of `as_member`."""
        self.level = member.level or self.level
        self.name = member.name or self.name
        if member.actions:
            self.actions = member.actions
        if member.gear is not None:
            self.gear = member.gear
        known_traits = self.world.rules.book.traits
        self.traits = tuple(checked_definition(Trait, known_traits, trait).id for trait in member.traits)
        self.stacks = dict(member.stacks)
        self.durations = dict(member.durations)
        self.spent = dict(member.spent)
        self.pools = dict(member.pools)
        self.row = member.row or self.unit.row
        self.deck = dict(self.unit.deck if member.deck is None else member.deck)
        self._hp = member.hp

    def carry_over(self, fighter: Fighter) -> None:
        """Keep what lasts of this character's fighter: its wounds, spent uses, lasting traits and lasting pools."""
        # One that left the battle early, as by being caught, keeps the health that it left with.
        hp = min(fighter.extras.exit_hp, fighter.max_hp) if fighter.extras.exit else fighter.hp
        is_unhurt = hp == fighter.max_hp and not fighter.counts_as_hurt
        self._hp = None if is_unhurt else int_if_whole(hp)
        self.spent = dict(fighter.spent)
        self._carry_over_traits(fighter)
        self.pools = {}
        for pool in self.world.lasting_pools:
            if fighter.own_pools[pool] != self._measure().full_pools[pool]:
                self.pools[pool] = int_if_whole(fighter.own_pools[pool])

    def _carry_over_traits(self, fighter: Fighter) -> None:
        """Lose the consumable gear that the fighter has used up, and keep its lasting traits."""
        remaining = {instance.rule.id for instance in fighter.traits}
        self._gear = tuple(piece for piece in self._gear if piece.id in remaining or not piece.consumed)
        innate_or_worn = {*self.unit.traits, *self.gear_ids}
        lasting = lasting_traits(fighter)
        self.traits = tuple(instance.rule.id for instance in lasting if instance.rule.id not in innate_or_worn)
        self.stacks = {instance.rule.id: int_if_whole(instance.stacks) for instance in lasting if instance.stacks != 1}
        self.durations = {instance.rule.id: instance.turns_left for instance in lasting if instance.turns_left}

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        duplicate.spent = dict(self.spent)
        duplicate.deck = dict(self.deck)
        duplicate.inventory = copy.deepcopy(self.inventory, memo)
        return duplicate

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Character) and self._compared_values() == other._compared_values()

    def _compared_values(self) -> tuple[object, ...]:
        """Return the values that must all be equal for two characters to be equal."""
        return self.unit, self.as_member(), self._actions, self._gear, self.experience, self.inventory

    def __str__(self) -> str:
        return f"{self.name} (level {self.level}, {self.hp:g}/{self.max_hp:g} health)"

    def __repr__(self) -> str:
        gear = f", gear={list(self.gear_ids)}" if self._gear else ""
        actions = list(self.action_ids)
        return f"<{type(self).__name__} {self.name!r}, level={self.level}, hp={self.hp:g}, actions={actions}{gear}>"


def _missing_from(table: Mapping[str, DefinitionT], definitions: Iterable[DefinitionT]) -> Iterator[DefinitionT]:
    """Yield the definitions that the table lacks, or has another version of."""
    for definition in definitions:
        listed = table.get(definition.id)
        if listed is not definition and listed != definition:  # identity first, as comparing fields is slow
            yield definition


def lasting_traits(fighter: Fighter) -> list[TraitInstance]:
    """Return those of a fighter's traits that outlast the battle."""
    return [instance for instance in fighter.traits if instance.rule.definition.lasts in ("run", "always")]


def unstarted_battle(
    world: World,
    team: Iterable[Member],
    foes: Iterable[Member] = (),
    story: dict[str, float] = EMPTY_TABLE,
    **side_keys: Any,
) -> Battle:
    """Put two teams on a field without starting the battle, to measure them with the real rules.

    `side_keys` are more keys of the first side, such as `pools`. With no foes, a fallen one fills the second side.
    """
    members = tuple(team)
    opponents = tuple(foes) or (Member(unit=members[0].unit, hp=0),)
    sides = (Side(team=members, **side_keys), Side(team=opponents))
    return Battle.unstarted(Roster(world.rules, Scenario(id="line_up", story=story, sides=sides)))
