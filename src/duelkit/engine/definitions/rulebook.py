"""The rules that hold for a whole game, and the rulebook that gathers every definition.

`workshop/glossary.toml` explains every key in full.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.schema import (
    EMPTY_TABLE,
    Amount,
    Color,
    Definition,
    FrozenTable,
    Id,
    Many,
    Named,
    Number,
    Positive,
    Table,
    Text,
    Validator,
    Whole,
)
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario, Secret, TurnOrderName
from duelkit.support.language import tr
from duelkit.support.wording import fill_blanks

Rounding = Literal["down", "up", "nearest", "none"]

# How the ruleset declares a custom field: by its default value, or by the words allowed, the default first.
FieldDeclaration = str | float | tuple[str, ...]

_PLURAL_ENDING = r"(?<![sui])s$"  # a final s, but not that of a name such as Focus, Stress or Hubris


def _check_field(value: object) -> object:
    """Return the value as a `FieldDeclaration`, or raise `ValueError`. `workshop/schema.py` knows this by name."""
    if isinstance(value, list | tuple) and value and all(isinstance(word, str) for word in value):
        return tuple(value)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and abs(value) < limits.MAX_NUMBER:
        return value
    raise ValueError("give a default number, true or false, a text, or a list of the words allowed")


_CheckedFieldDeclaration = Annotated[Any, Validator("instead", _check_field)]


class Stat(Named):
    """A number that every fighter has, such as attack.

    A unit's base value goes through `formula`, then any modifiers, then `rounding`, and last `min` and `max`.
    """

    default: Number = 0  # the base value of a unit that gives none
    formula: str | None = None
    rounding: Rounding = "none"
    min: float = -math.inf
    max: float = math.inf
    hidden: bool = False  # whether it is left off the cards that describe a unit


class Pool(Named):
    """Something that is counted and spent, such as mana or gold."""

    owner: Literal["side", "fighter"] = "side"
    start: Number | None = None
    max: Amount | None = None  # a number or, for a fighter's own pool, the id of a stat
    regen: Amount | None = None  # added at the start of each turn
    lasts: Literal["battle", "run"] = "battle"
    singular: Text = ""  # its name for exactly one, if dropping a final s does not give that

    def clamp_amount(self, amount: float) -> float:
        """Limit an amount to what a side can hold of this pool. A `max` that names a stat is not applied."""
        capacity = self.max if isinstance(self.max, int | float) else limits.MAX_NUMBER - 1
        return max(0, min(amount, capacity))

    def name_for(self, amount: float) -> str:
        """The form of its name that follows this amount: "Ring" for 1, and "Rings" for any other."""
        if amount != 1:
            return self.name
        if self.singular:
            return self.singular
        is_plural = re.search(_PLURAL_ENDING, self.name)
        return self.name[:-1] if is_plural else self.name

    def format_amount(self, amount: float) -> str:
        """An amount with the pool's name after it, as in "1 Ring" or "2.5 Mana"."""
        number = f"{amount:,g}" if amount % 1 else f"{amount:.0f}"
        return f"{number} {self.name_for(amount)}"


class Variable(Named):
    """A number that the story keeps. `trust = 0` is short for `trust = { start = 0 }`."""

    short_key = "start"

    start: Number = 0
    lasts: Literal["run", "always"] = "run"
    announce: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Let `true` and `false` stand for a start of 1 and 0."""
        if isinstance(data, dict) and isinstance(data.get("start"), bool):
            data = {**data, "start": int(data["start"])}
        return super().expand(data)


class Type(Named):
    """An element or class of units and actions, such as fire. The chart says how types do against each other."""

    color: Color = ""
    style: Id | None = None  # the animation of its actions


class Group(Named):
    """A heading in the battle menu. Actions belong to the first unless they say otherwise."""


class AttackRules(Definition):
    """The `[attack]` table, by which every attack is worked out: hit check, critical hit, effectiveness and damage."""

    # The hit check goes by `hit_chance`, or else by `roll` plus `bonus` against one of the three keys after them.
    hit_chance: Amount = "accuracy"
    roll: Amount | None = None
    bonus: Amount = 0
    above: Amount | None = None
    at_least: Amount | None = None
    at_most: Amount | None = None

    crit_chance: Amount = 0
    effectiveness: Amount = "chart(action.type, target.types)"
    # Named steps, each of which may use the earlier ones. The last is the result.
    damage: Annotated[Table[Amount], Field(min_length=1)] = FrozenTable(damage="power * effectiveness")
    minimum: Annotated[float, Field(lt=limits.MAX_NUMBER)] = 0  # the least damage that a hit deals

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a `damage` that is a single formula or number into a table of one step."""
        if isinstance(data, dict) and isinstance(data.get("damage"), str | int | float):
            return {**data, "damage": {"damage": data["damage"]}}
        return data


class CardRules(Definition):
    """The `[rules.cards]` table, which says how decks are played."""

    hand: Annotated[Whole, Field(le=limits.MAX_CARDS)] = 5  # the size that a hand is filled up to
    max_hand: Annotated[Positive, Field(le=limits.MAX_CARDS)] = 10
    # If this is given, then after the first round this many cards are drawn, instead of filling the hand up.
    draw: Annotated[Whole, Field(le=limits.MAX_CARDS)] | None = None
    plays: Annotated[Positive, Field(le=100)] = 1  # cards in a turn
    discards: bool = True  # whether what is left of a hand is discarded


class Ruleset(Definition):
    """The `[rules]` table: the settings that hold for every battle of a pack."""

    turn_order: TurnOrderName = "alternating"
    first: Literal["first", "second", "random"] = "first"  # which side leads each round
    speed: Amount | None = None  # by default, the stat of that name
    round_speed: Annotated[Number, Field(gt=0)] | None = None  # the speed that fills a gauge once in a round
    round_cap: Annotated[Positive, Field(le=limits.MAX_ROUNDS)] = 1000  # after this many rounds, a battle is a draw
    tie: Literal["draw", "attacker", "defender"] = "draw"  # who wins when both sides are beaten at once
    rounding: Rounding = "down"  # of damage and healing
    default_level: Positive = 1
    max_level: Annotated[Positive, Field(le=10_000)] = 100
    max_team: Annotated[Positive, Field(le=limits.MAX_TEAM_SIZE)] = limits.MAX_TEAM_SIZE
    max_support: Annotated[Whole, Field(le=limits.MAX_TEAM_SIZE)] = limits.MAX_TEAM_SIZE
    max_summons: Annotated[Positive, Field(le=limits.MAX_SUMMONS)] = 3
    max_actions: Positive | None = None
    quick_actions: Annotated[Whole, Field(le=100)] = 5  # the most in one turn
    cards: CardRules = Field(default_factory=CardRules)
    step_up: bool = True  # whether a back row moves forward when nobody is left in front
    secrets: Many[Secret] = ()
    passives: bool = True  # whether fighters have their units' `traits`
    common_actions: Many[Id] = ()  # those that every fighter has
    fallback: Id | None = None  # an action that is offered only when no other in its group can be used
    default_scenario: Id | None = None
    unit_fields: Table[_CheckedFieldDeclaration] = EMPTY_TABLE
    action_fields: Table[_CheckedFieldDeclaration] = EMPTY_TABLE


@dataclass(frozen=True)
class Rulebook:
    """Every definition that a battle can use, by table and id."""

    name: str
    ruleset: Ruleset = field(default_factory=Ruleset)
    attack: AttackRules = field(default_factory=AttackRules)
    stats: dict[str, Stat] = field(default_factory=dict)
    pools: dict[str, Pool] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    types: dict[str, Type] = field(default_factory=dict)
    chart: dict[str, dict[str, float]] = field(default_factory=dict)  # factors, by attacking and then defending type
    groups: dict[str, Group] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    is_translated: bool = False  # whether its texts have been put into the player's language

    def starting_side_pools(self) -> dict[str, float]:
        """What a side has of each of its pools unless it says otherwise. Pools that start at 0 are left out."""
        return {pool.id: pool.start for pool in self.pools.values() if pool.owner == "side" and pool.start}

    def localise(self, text: str, **values: object) -> str:
        """One of the engine's own texts with its blanks filled, translated only if the book's texts are."""
        return fill_blanks(tr(text) if self.is_translated else text, values)

    @cached_property
    def units_by_tag(self) -> dict[str | None, list[str]]:
        """The ids of the units that have each tag. Under the key None are the ids of all units."""
        unit_ids: dict[str | None, list[str]] = {None: list(self.units)}
        for unit in self.units.values():
            for tag in dict.fromkeys(unit.tags):  # a tag that is written twice counts once
                unit_ids.setdefault(tag, []).append(unit.id)
        return unit_ids

    def including(self, definitions: Iterable[Unit | Action | Trait | Scenario]) -> "Rulebook":
        """A copy of this book with more definitions, which take the place of any with the same id."""
        added = list(definitions)
        return replace(
            self,
            units=self.units | {unit.id: unit for unit in added if isinstance(unit, Unit)},
            actions=self.actions | {action.id: action for action in added if isinstance(action, Action)},
            traits=self.traits | {trait.id: trait for trait in added if isinstance(trait, Trait)},
            scenarios=self.scenarios | {scenario.id: scenario for scenario in added if isinstance(scenario, Scenario)},
        )
