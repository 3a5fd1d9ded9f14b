"""The rules that hold for a whole game, and the book that gathers every definition."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from duelkit.engine.base import limits
from duelkit.engine.base.schema import (
    EMPTY,
    Amount,
    Check,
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
    Whole,
)
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario, Secret, TurnOrderName
from duelkit.support.language import tr
from duelkit.support.wording import fill

Rounding = Literal["down", "up", "nearest", "none"]


def _check_field(value: object) -> object:
    if isinstance(value, list | tuple) and value and all(isinstance(word, str) for word in value):
        return tuple(value)
    if isinstance(value, str) or (isinstance(value, int | float) and abs(value) < limits.NUMBER):
        return value
    raise ValueError("give a default number, true or false, a text, or a list of the words allowed")


ExtraField = Annotated[Any, Check("instead", _check_field)]


class Stat(Named):
    """A unit's `base` becomes the stat by `formula`; then come modifiers, rounding and the caps."""

    default: Number = 0
    formula: str | None = None
    rounding: Rounding = "none"
    min: float = -math.inf
    max: float = math.inf
    hidden: bool = False


class Pool(Named):
    """Something counted and spent. `max` caps it; for a fighter's own pool it may name a stat."""

    owner: Literal["side", "fighter"] = "side"
    start: Number | None = None
    max: Amount | None = None
    regen: Amount | None = None
    lasts: Literal["battle", "run"] = "battle"
    singular: Text = ""

    def bounded(self, amount: float) -> float:
        """As much of it as a side can hold."""
        return max(0, min(amount, limits.NUMBER - 1 if self.max is None or isinstance(self.max, str) else self.max))

    def name_for(self, amount: float) -> str:
        """The name to put after this number."""
        if amount != 1:
            return self.name
        is_plural = re.search(r"(?<![sui])s$", self.name)  # unlike Focus, Stress or Hubris
        return self.singular or (self.name[:-1] if is_plural else self.name)

    def counted(self, amount: float) -> str:
        return f"{amount:,g} {self.name_for(amount)}" if amount % 1 else f"{amount:.0f} {self.name_for(amount)}"


class Variable(Named):
    """A number that the story keeps. `trust = 0` is short for `{ start = 0 }`."""

    short_key = "start"
    start: Number = 0
    lasts: Literal["run", "always"] = "run"
    announce: Text = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        is_switch = isinstance(data, dict) and isinstance(data.get("start"), bool)
        return super().expand({**data, "start": int(data["start"])} if is_switch else data)


class Type(Named):
    color: Color = ""
    style: Id | None = None


class Group(Named):
    """A heading in the battle menu. Actions belong to the first unless they say otherwise."""


class AttackRules(Definition):
    """The one attack pipeline: hit, critical, effectiveness, damage."""

    hit_chance: Amount = "accuracy"
    roll: Amount | None = None
    bonus: Amount = 0
    above: Amount | None = None
    at_least: Amount | None = None
    at_most: Amount | None = None
    crit_chance: Amount = 0
    effectiveness: Amount = "chart(action.type, target.types)"
    damage: Annotated[Table[Amount], Field(min_length=1)] = FrozenTable(damage="power * effectiveness")
    minimum: Annotated[float, Field(lt=limits.NUMBER)] = 0

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("damage"), str | int | float):
            return {**data, "damage": {"damage": data["damage"]}}
        return data


class CardRules(Definition):
    hand: Annotated[Whole, Field(le=limits.CARDS)] = 5
    max_hand: Annotated[Positive, Field(le=limits.CARDS)] = 10
    draw: Annotated[Whole, Field(le=limits.CARDS)] | None = None
    plays: Annotated[Positive, Field(le=100)] = 1
    discards: bool = True


class Ruleset(Definition):
    turn_order: TurnOrderName = "alternating"
    first: Literal["first", "second", "random"] = "first"
    speed: Amount | None = None  # by default, the stat of that name
    round_speed: Annotated[Number, Field(gt=0)] | None = None
    round_cap: Annotated[Positive, Field(le=limits.ROUNDS)] = 1000
    tie: Literal["draw", "attacker", "defender"] = "draw"
    rounding: Rounding = "down"
    default_level: Positive = 1
    max_level: Annotated[Positive, Field(le=10_000)] = 100
    max_team: Annotated[Positive, Field(le=limits.TEAM_SIZE)] = limits.TEAM_SIZE
    max_support: Annotated[Whole, Field(le=limits.TEAM_SIZE)] = limits.TEAM_SIZE
    max_summons: Annotated[Positive, Field(le=limits.SUMMONS)] = 3
    max_actions: Positive | None = None
    quick_actions: Annotated[Whole, Field(le=100)] = 5
    cards: CardRules = Field(default_factory=CardRules)
    step_up: bool = True
    secrets: Many[Secret] = ()
    passives: bool = True
    common_actions: Many[Id] = ()
    fallback: Id | None = None
    default_scenario: Id | None = None
    unit_fields: Table[ExtraField] = EMPTY
    action_fields: Table[ExtraField] = EMPTY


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
    chart: dict[str, dict[str, float]] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    is_translated: bool = False

    def say(self, text: str, **values: object) -> str:
        """One of the engine's own texts, in the language of the book's."""
        return fill(tr(text) if self.is_translated else text, values)

    @cached_property
    def tagged(self) -> dict[str | None, list[str]]:
        """The ids of the units with each tag, and under None of them all."""
        found: dict[str | None, list[str]] = {None: list(self.units)}
        for unit in self.units.values():
            for tag in dict.fromkeys(unit.tags):
                found.setdefault(tag, []).append(unit.id)
        return found

    def including(self, definitions: Iterable[Unit | Action | Trait | Scenario]) -> "Rulebook":
        """This book with more definitions, which take the place of any with the same id."""
        extra = list(definitions)
        return replace(
            self,
            units=self.units | {item.id: item for item in extra if isinstance(item, Unit)},
            actions=self.actions | {item.id: item for item in extra if isinstance(item, Action)},
            traits=self.traits | {item.id: item for item in extra if isinstance(item, Trait)},
            scenarios=self.scenarios | {item.id: item for item in extra if isinstance(item, Scenario)},
        )
