"""Units, actions and traits as a designer writes them: frozen, and shared by every battle."""

# No `from __future__ import annotations`: pydantic would evaluate each annotation again for every subclass.
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from duelkit.engine.base import limits
from duelkit.engine.base.schema import (
    EMPTY,
    Amount,
    Color,
    Definition,
    Id,
    Many,
    Named,
    Number,
    Positive,
    Table,
    Text,
    Whole,
)
from duelkit.engine.base.selectors import Row, Selector
from duelkit.engine.effects import Effects
from duelkit.support.wording import fill

if TYPE_CHECKING:
    from duelkit.engine.mechanics.state import Context

Moment = Literal[
    "battle_start",
    "round_start",
    "round_end",
    "turn_start",
    "turn_end",
    "before_action",
    "after_action",
    "hit",
    "miss",
    "struck",
    "dodged",
    "damaged",
    "healed",
    "fainted",
    "entered",
    "left",
    "targeted",
    "gained",
    "lost",
    "expired",
]
TraitLine = Literal[
    "gained", "lost", "rose", "fell", "highest", "lowest", "damage", "absorbed", "cancel", "blocked", "redirected"
]
Whose = Literal["own", "ally", "enemy", "anyone"]
Deck = Table[Annotated[Positive, Field(le=limits.CARDS)]]


class WithFields(Named):
    """A pack may declare keys of its own for it. One that it declares wins over a key that came after format 1."""

    model_config = ConfigDict(extra="allow")
    later_keys: ClassVar[tuple[str, ...]]
    declared_in: ClassVar[str]


class Evolution(Definition):
    """When all that it states holds, the unit becomes another, between battles."""

    into: Id
    level: Positive | None = None
    item: Id | None = None
    when: str | None = Field(None, alias="if")


class Unit(WithFields):
    """A kind of fighter. Other keys are the ruleset's `unit_fields`."""

    later_keys, declared_in = ("deck", "row", "perks", "evolves", "pattern"), "unit_fields"
    level: Positive | None = None
    stats: Table[Number] = EMPTY
    types: Many[Id] = ()
    tags: Many[Text] = ()
    actions: Many[Id] = ()
    learns: Table[Positive] = EMPTY
    perks: Table[Positive] = EMPTY
    evolves: Many[Evolution] = ()
    traits: Many[Id] = ()
    gear: Many[Id] = ()
    deck: Deck = EMPTY
    row: Row = "front"
    habits: Table[Amount] = EMPTY
    pattern: Annotated[Many[Id], Field(max_length=40)] = ()
    art: Text = ""
    size: Annotated[Number, Field(gt=0, le=3)] = 1

    def known_actions(self, level: int, most: int | None) -> tuple[str, ...]:
        """Its own actions and the latest it has learned by `level`, in the order that they are listed."""
        learned = sorted((name for name, at in self.learns.items() if at <= level), key=self.learns.__getitem__)
        if most is not None:
            learned = learned[max(0, len(learned) + len(self.actions) - most) :]
        return (*self.actions, *(name for name in self.learns if name in learned))


class Occasion(Definition):
    """A moment to wait for. `"struck"` is short for `{ on = "struck" }`."""

    on: Moment
    whose: Whose = "own"
    when: str | None = Field(None, alias="if")

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"on": data} if isinstance(data, str) and cls is Occasion else data


class Action(WithFields):
    """Something to do with a turn. Other keys are the ruleset's `action_fields`."""

    later_keys, declared_in = ("retargets", "delay", "answers", "as_card", "recharge", "upgrade"), "action_fields"
    type: Id | None = None
    group: Id | None = None
    tags: Many[Text] = ()
    target: Selector = Field(default_factory=Selector)
    power: Amount | None = None
    accuracy: Amount | None = None
    times: Amount = 1
    retargets: bool = False
    immune_if: str | None = None
    effects: Effects = ()
    on_miss: Effects = ()
    uses: Positive | None = None
    cost: Table[Annotated[Number, Field(ge=0)]] = EMPTY
    cooldown: Whole = 0
    recharge: Annotated[Number, Field(gt=0, le=100)] | None = None
    item: bool = False
    requires: str | None = None
    refusal: Text = ""
    hidden: bool = False
    priority: Number = 0
    quick: bool = False
    delay: Annotated[Number, Field(gt=-100)] = 0
    answers: Occasion | None = None
    as_card: Literal["exhaust", "keep"] | None = None
    upgrade: Id | None = None
    appeal: Amount = 0
    text: Text | None = None
    style: Id | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        """A description may name its numbers, as in "Deal {power}.", and then follows them."""
        if isinstance(data, dict) and isinstance(text := data.get("description"), str) and "{" in text:
            effects = given if isinstance(given := data.get("effects"), list) else [given]
            tables = [table for table in (data, *effects) if isinstance(table, dict)][::-1]
            numbers = {key: f"{n:g}" for table in tables for key, n in table.items() if type(n) in (int, float)}
            data = {**data, "description": fill(text, numbers)}
        return super().expand(data)

    @property
    def does_nothing(self) -> bool:
        """Such an item, as a key is, stays out of the battle menu."""
        is_plain = type(self).perform is Action.perform and self.power is None and self.text is None
        return is_plain and not (self.effects or self.tags or self.model_extra)

    def perform(self, context: "Context") -> None:
        """Act on one target. A subclass may override this; the default does what the data says."""
        context.action.effects(context)


class Modifier(Definition):
    """A pure change to a stat or to a step of an attack: set, then add, multiply and clamp."""

    of: Id
    when: str | None = Field(None, alias="if")
    set: Amount | None = None
    add: Amount | None = None
    multiply: Amount | None = None
    min: Amount | None = None
    max: Amount | None = None


class Trigger(Occasion):
    effects: Effects


class Form(Definition):
    """How a trait changes who its holder is."""

    name: Text = ""
    art: Text = ""
    types: Many[Id] | None = None
    tags: Many[Text] = ()


class Trait(Named):
    """A status, a stage, a passive, a piece of gear or a form."""

    set: Table[Amount] = EMPTY
    add: Table[Amount] = EMPTY
    multiply: Table[Amount] = EMPTY
    modifiers: Many[Modifier] = ()
    triggers: Many[Trigger] = ()
    resists: Table[Number] = EMPTY
    immune: Many[Text] = ()
    absorbs: bool = False
    absorbs_if: str | None = None
    spills: bool = True
    grants: Many[Id] = ()
    blocks: Many[Text] = ()
    allows: Many[Text] = ()
    its_action: Literal["blocked", "forced", "granted"] | None = None
    taunts: bool = False
    form: Form | None = None
    reach: Selector | None = None
    zones: Many[Literal["active", "bench", "support"]] = ("active", "bench")
    slot: Id | None = None
    consumed: bool = False
    relic: bool = False
    tags: Many[Text] = ()
    requires: str | None = None
    holds_while: str | None = Field(None, alias="while")
    ends_with_giver: bool = False
    duration: Amount | None = None
    ticks: Literal["turn_start", "turn_end", "round_end"] = "turn_end"
    lasts: Literal["switch", "battle", "run", "always"] = "battle"
    min_stacks: Annotated[Number, Field(le=0)] = 0
    max_stacks: Annotated[Number, Field(ge=1)] = 1
    badge: Text | None = None
    color: Color = ""
    style: Id | None = None
    text: dict[TraitLine, Text] = EMPTY  # type: ignore[assignment]

    @classmethod
    def expand(cls, data: Any) -> Any:
        is_shield = isinstance(data, dict) and data.get("absorbs") is True
        return super().expand({"max_stacks": limits.NUMBER - 1, **data} if is_shield else data)

    def __hash__(self) -> int:
        return hash(self.id)

    def all_modifiers(self) -> list[tuple[tuple[str | int, ...], Modifier]]:
        """The short forms and the full ones, each with the key where it was written."""
        found: list[tuple[tuple[str | int, ...], Modifier]] = []
        for verb in ("set", "add", "multiply"):
            table: dict[str, Any] = getattr(self, verb)
            found += [((verb, of), Modifier.model_construct(of=of, **{verb: value})) for of, value in table.items()]
        return found + [(("modifiers", index), modifier) for index, modifier in enumerate(self.modifiers)]
