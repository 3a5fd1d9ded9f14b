"""Units, actions and traits as a designer writes them. They are frozen, and shared by every battle.

`workshop/glossary.toml` explains every key in full.
"""

# No `from __future__ import annotations`: pydantic would evaluate each annotation again for every subclass.
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from duelkit.engine.base import limits
from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.schema import (
    EMPTY_TABLE,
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
from duelkit.support.wording import fill_blanks

if TYPE_CHECKING:
    from duelkit.engine.mechanics.state import Context

# A point in a battle that a trigger or an answer can wait for.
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
# The narrator's lines that a trait may word for itself.
TraitLine = Literal[
    "gained", "lost", "rose", "fell", "highest", "lowest", "damage", "absorbed", "cancel", "blocked", "redirected"
]
Whose = Literal["own", "ally", "enemy", "anyone"]  # whose moment it must be, as the waiting fighter sees it
Deck = Table[Annotated[Positive, Field(le=limits.MAX_CARDS)]]  # the number of copies, by action


class WithCustomFields(Named):
    """A definition that may have *custom fields*: further keys, which the pack declares in its ruleset."""

    model_config = ConfigDict(extra="allow")

    # The key of the ruleset that declares them.
    declared_in: ClassVar[str]
    # The built-in keys that came after format 1. A custom field may take the place of one, so that older packs work.
    overridable_keys: ClassVar[tuple[str, ...]]


class Evolution(Definition):
    """A way for a unit to become another between battles, once every condition that it states holds."""

    into: Id
    level: Positive | None = None
    item: Id | None = None
    when: str | None = Field(None, alias="if")


class Unit(WithCustomFields):
    """A kind of fighter, such as a goblin. Any other keys are the ruleset's `unit_fields`."""

    declared_in = "unit_fields"
    overridable_keys = ("deck", "row", "perks", "evolves", "pattern")

    level: Positive | None = None
    stats: Table[Number] = EMPTY_TABLE
    types: Many[Id] = ()
    tags: Many[Text] = ()
    actions: Many[Id] = ()
    learns: Table[Positive] = EMPTY_TABLE  # further actions, each with the level at which it is learned
    perks: Table[Positive] = EMPTY_TABLE  # traits, each with the level at which a player may pick it
    evolves: Many[Evolution] = ()
    traits: Many[Id] = ()
    gear: Many[Id] = ()  # traits that are worn, each in a slot
    deck: Deck = EMPTY_TABLE
    row: Row = "front"
    habits: Table[Amount] = EMPTY_TABLE  # the weights by which the `habit` agent picks its actions
    pattern: Annotated[Many[Id], Field(max_length=40)] = ()  # actions that the `habit` agent uses in turn
    art: Text = ""
    size: Annotated[Number, Field(gt=0, le=3)] = 1  # how large it is drawn, as a factor

    def known_actions(self, level: int, max_actions: int | None) -> tuple[str, ...]:
        """Its own actions, and then those that it has learned by `level`, in the order that they are listed.

        If that is more than `max_actions`, the ones that it learned earliest are left out.
        """
        learned = [name for name, learned_at in self.learns.items() if learned_at <= level]
        if max_actions is not None:
            excess = max(0, len(self.actions) + len(learned) - max_actions)
            forgotten = sorted(learned, key=self.learns.__getitem__)[:excess]
            learned = [name for name in learned if name not in forgotten]
        return (*self.actions, *learned)


class Occasion(Definition):
    """A moment to wait for, and on what condition. `"struck"` is short for `{ on = "struck" }`."""

    on: Moment
    whose: Whose = "own"
    when: str | None = Field(None, alias="if")

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a bare moment into a table. A `Trigger` has no such short form, since it needs effects."""
        if isinstance(data, str) and cls is Occasion:
            return {"on": data}
        return data


class Action(WithCustomFields):
    """Something that a fighter can do with its turn. Any other keys are the ruleset's `action_fields`.

    With a `power` or an `accuracy` it is an attack, and its `effects` follow each hit. With neither, they just happen.
    """

    declared_in = "action_fields"
    overridable_keys = ("retargets", "delay", "answers", "as_card", "recharge", "upgrade")

    type: Id | None = None
    group: Id | None = None  # its heading in the battle menu
    tags: Many[Text] = ()
    target: Selector = Field(default_factory=Selector)
    power: Amount | None = None
    accuracy: Amount | None = None
    times: Amount = 1  # how many times it strikes each target
    retargets: bool = False  # whether strikes that are left when the target falls move on to another
    immune_if: str | None = None
    effects: Effects = ()
    on_miss: Effects = ()
    uses: Positive | None = None
    cost: Table[Annotated[Number, Field(ge=0)]] = EMPTY_TABLE  # by pool
    cooldown: Whole = 0  # in rounds
    recharge: Annotated[Number, Field(gt=0, le=100)] | None = None  # the percent chance a turn that it comes back
    item: bool = False
    requires: str | None = None
    refusal: Text = ""  # the reason that the menu gives when it cannot be used
    hidden: bool = False  # whether it stays out of the menu while it cannot be used
    priority: Number = 0
    quick: bool = False  # whether the user keeps its turn
    delay: Annotated[Number, Field(gt=-100)] = 0  # the percent by which it sets the user's gauge back
    answers: Occasion | None = None  # if given, it is used only out of turn, on this occasion
    as_card: Literal["exhaust", "keep"] | None = None
    upgrade: Id | None = None  # the action that this card becomes when it is upgraded
    appeal: Amount = 0  # added to the greedy agent's score for it
    text: Text | None = None  # the line that announces it
    style: Id | None = None  # its animation and sound

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Fill the blanks of a description such as "Deal {power}.", so that it stays in step with the numbers."""
        description = data.get("description") if isinstance(data, dict) else None
        if isinstance(description, str) and "{" in description:
            data = {**data, "description": fill_blanks(description, _numbers_by_key(data))}
        return super().expand(data)

    @property
    def has_custom_perform(self) -> bool:
        """Whether its class overrides `perform`, so that its data does not tell all that it does."""
        return type(self).perform is not Action.perform

    @property
    def does_nothing(self) -> bool:
        """Whether using it could make no difference. An item of this sort, such as a key, is only carried."""
        if self.has_custom_perform or self.power is not None or self.text is not None:
            return False
        # A trigger might react to a tag or to a custom field.
        return not (self.effects or self.tags or self.model_extra)

    def perform(self, context: "Context") -> None:
        """Act on one target. A subclass may override this; the default does what the data says."""
        context.action.effects(context)


def _numbers_by_key(action: dict[str, Any]) -> dict[str, str]:
    """The numbers in an action's raw table and in those of its effects, as text. The first under each key wins."""
    effects = action.get("effects")
    if not isinstance(effects, list):
        effects = [effects]
    numbers: dict[str, str] = {}
    for table in [action, *effects]:
        if not isinstance(table, dict):
            continue
        for key, value in table.items():
            if type(value) in (int, float):  # `isinstance` would let true and false through
                numbers.setdefault(key, f"{value:g}")
    return numbers


class Modifier(Definition):
    """A change that a trait makes, while it is held, to a stat or to a step of an attack.

    All the modifiers of one quantity apply together: every `set`, then every `add`, then `multiply`, `min` and `max`.
    """

    of: Id  # the quantity that it changes
    when: str | None = Field(None, alias="if")
    set: Amount | None = None
    add: Amount | None = None
    multiply: Amount | None = None
    min: Amount | None = None
    max: Amount | None = None


class Trigger(Occasion):
    """Effects that a trait sets off whenever an occasion comes."""

    effects: Effects


class Form(Definition):
    """How a trait changes who its holder is."""

    name: Text = ""
    art: Text = ""
    types: Many[Id] | None = None  # in place of the holder's own
    tags: Many[Text] = ()  # added to the holder's own


class Trait(Named):
    """Anything that a fighter has or is under: a status, a stat stage, a passive ability, a piece of gear or a form.

    The fighter that has it is its *holder*. The field and the sides can hold traits too.
    """

    # Short forms of `modifiers`, by quantity.
    set: Table[Amount] = EMPTY_TABLE
    add: Table[Amount] = EMPTY_TABLE
    multiply: Table[Amount] = EMPTY_TABLE

    modifiers: Many[Modifier] = ()
    triggers: Many[Trigger] = ()
    resists: Table[Number] = EMPTY_TABLE  # factors for damage, by its type or by its action's tag
    immune: Many[Text] = ()  # the ids, slots or tags of traits that the holder cannot gain
    absorbs: bool = False  # whether it is a shield, each stack of which stops a point of damage
    absorbs_if: str | None = None
    spills: bool = True  # whether the damage that breaks the shield goes on to the holder
    grants: Many[Id] = ()  # actions
    blocks: Many[Text] = ()  # the ids, groups or tags of actions that the holder cannot use
    allows: Many[Text] = ()  # exceptions to `blocks`
    its_action: Literal["blocked", "forced", "granted"] | None = None  # what it does with the action given to `apply`
    taunts: bool = False  # whether enemies must aim at the holder
    form: Form | None = None
    reach: Selector | None = None  # makes it an aura, whose modifiers go to everyone who fits
    zones: Many[Literal["active", "bench", "support"]] = ("active", "bench")  # where the holder must be for it to work
    slot: Id | None = None  # a fighter holds at most one trait of each slot
    consumed: bool = False  # whether, as gear, it is gone for good once it is removed
    relic: bool = False  # whether a party can carry it, for its side to hold in every battle
    tags: Many[Text] = ()
    requires: str | None = None
    holds_while: str | None = Field(None, alias="while")
    ends_with_giver: bool = False
    duration: Amount | None = None
    ticks: Literal["turn_start", "turn_end", "round_end"] = "turn_end"  # when the duration counts down
    lasts: Literal["switch", "battle", "run", "always"] = "battle"  # how long it can stay at most
    min_stacks: Annotated[Number, Field(le=0)] = 0
    max_stacks: Annotated[Number, Field(ge=1)] = 1
    badge: Text | None = None  # the short label shown on its holder
    color: Color = ""
    style: Id | None = None
    text: dict[TraitLine, Text] = EMPTY_TABLE  # type: ignore[assignment]

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Let a shield stack without limit, unless it gives its own `max_stacks`."""
        if isinstance(data, dict) and data.get("absorbs") is True:
            data = {"max_stacks": limits.MAX_NUMBER - 1, **data}
        return super().expand(data)

    def __hash__(self) -> int:
        return hash(self.id)  # pydantic would hash every field, and `text` may be a plain dict

    def short_form_modifiers(self) -> list[tuple[KeyPath, Modifier]]:
        """The entries of `set`, `add` and `multiply` as full modifiers, each with the keys where it is written."""
        tables: dict[str, dict[str, Any]] = {"set": self.set, "add": self.add, "multiply": self.multiply}
        modifiers: list[tuple[KeyPath, Modifier]] = []
        for operation, table in tables.items():
            for quantity, value in table.items():
                modifier = Modifier.model_construct(of=quantity, **{operation: value})
                modifiers.append(((operation, quantity), modifier))
        return modifiers
