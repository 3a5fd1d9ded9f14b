"""Events: the facts that a battle reports, each with the values that resulted.

Screens and replays are drawn from events alone. Replays store each event's `kind` and field names, so neither may be
renamed. A fighter (`actor`, `target` and so on) is an index into `Began.fighters`, which `Joined` can extend.
"""

from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field, TypeAdapter

from duelkit.engine.base import limits
from duelkit.engine.base.errors import unknown_name_message
from duelkit.engine.base.numbers import int_if_whole

EVENT_CLASSES: dict[str, type["Event"]] = {}  # every class of event, by its `kind`
Quantity = Annotated[int | float, Field(gt=-limits.MAX_NUMBER, lt=limits.MAX_NUMBER)]  # checked when a replay is read

# The metadata of a field that few battles need, and that is left out of JSON while it is empty.
_OMIT_IF_EMPTY = {"omit_if_empty": True}


@dataclass(slots=True)
class Event:
    """Something that happened in a battle. Each subclass has a `kind`, which names it in JSON."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        EVENT_CLASSES[cls.kind] = cls

    def to_json(self) -> dict[str, Any]:
        """The event as plain data: its `kind`, and then its fields."""
        return {"kind": self.kind, **_to_plain_data(self)}


def _to_plain_data(value: Any) -> Any:
    """Turn an event, or any value inside one, into what JSON can hold."""
    if is_dataclass(value):
        data = {}
        for member in fields(value):
            item = getattr(value, member.name)
            if item or member.metadata != _OMIT_IF_EMPTY:
                data[member.name] = _to_plain_data(item)
        return data
    if isinstance(value, dict):
        return {key: _to_plain_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_to_plain_data(item) for item in value]
    if isinstance(value, float):
        return int_if_whole(value)  # the compiled engine has 3.0 where plain Python has 3, and their JSON must agree
    return value


@cache
def _validator_for(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(EVENT_CLASSES[kind])


def event_from_json(data: object) -> Event:
    """Rebuild an event from the result of `Event.to_json`. Raise `ValueError` if the data is not a valid event."""
    kind = data.get("kind") if isinstance(data, dict) else None
    if not isinstance(kind, str) or kind not in EVENT_CLASSES:
        raise ValueError(unknown_name_message("event", kind, EVENT_CLASSES))
    return _validator_for(kind).validate_python(data)


@dataclass(slots=True)
class FighterState:
    """All that a screen shows of a fighter."""

    unit: str
    name: str
    art: str
    level: int
    side: int
    seat: int
    zone: str
    slot: int | None  # None unless it is on the field
    hp: Quantity
    max_hp: Annotated[Quantity, Field(gt=0)]
    traits: dict[str, Quantity]  # the stacks of each
    pools: dict[str, Quantity]
    plan: str | None = None  # the action that it has announced
    plan_target: int | None = None
    back: bool = field(default=False, metadata=_OMIT_IF_EMPTY)  # whether it is in the back row
    summoned: bool = field(default=False, metadata=_OMIT_IF_EMPTY)
    unseen: bool = field(default=False, metadata=_OMIT_IF_EMPTY)  # whether the other side has yet to see it
    secret: list[str] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)  # the ids of its secret traits
    piles: dict[str, list[str]] = field(default_factory=dict, metadata=_OMIT_IF_EMPTY)  # its own deck, by pile


@dataclass(slots=True)
class PlaceState:
    """A field condition: a trait that a side holds or, if `side` is None, the field.

    `rounds` is 0 if it has no duration. Events and observations call the field or a side a *place*.
    """

    side: int | None
    trait: str
    stacks: Quantity
    rounds: int


@dataclass(slots=True)
class Began(Event):
    """The battle opened or was resumed. This holds its whole visible state, which later events change."""

    kind = "began"
    sides: list[str]  # their names
    fighters: list[FighterState]
    pools: list[dict[str, Quantity]]  # by side
    round: int
    round_limit: int | None
    places: list[PlaceState] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)
    piles: list[dict[str, list[str]]] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)  # shared decks, by side
    queue: list[int] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)  # as in `Queued`
    secrets: list[str] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)  # the kinds that are kept


@dataclass(slots=True)
class RoundBegan(Event):
    """A round began. The first is 1."""

    kind = "round_began"
    round: int


@dataclass(slots=True)
class InitiativeRolled(Event):
    """The order of turns was settled for the whole battle. `rolls` are the speeds of the fighters in `order`."""

    kind = "initiative_rolled"
    order: list[int]
    rolls: list[Quantity]


@dataclass(slots=True)
class Planned(Event):
    """A fighter announced its action ahead of its turn. A choice that is made in secret has no event."""

    kind = "planned"
    actor: int
    action: str
    target: int | None


@dataclass(slots=True)
class Used(Event):
    """A fighter used an action on these targets."""

    kind = "used"
    actor: int
    action: str
    targets: list[int]


@dataclass(slots=True)
class Resumed(Event):
    """An action that was used, and then waited for any answers to it, is landing."""

    kind = "resumed"
    actor: int
    action: str


@dataclass(slots=True)
class Checked(Event):
    """A hit check was made: either by a `chance` in percent, or by a `roll` against the number `needed`."""

    kind = "checked"
    actor: int
    target: int
    hit: bool
    chance: Quantity | None = None
    roll: Quantity | None = None
    needed: Quantity | None = None


@dataclass(slots=True)
class Saved(Event):
    """A saving throw was made. `roll` includes the bonus."""

    kind = "saved"
    target: int
    passed: bool
    roll: Quantity
    needed: Quantity


@dataclass(slots=True)
class Absorbed(Event):
    """The shield `trait` stopped `amount` damage. `cause` and `by_trait` are as in `Damaged`."""

    kind = "absorbed"
    actor: int
    target: int
    trait: str
    amount: Quantity
    cause: str
    by_trait: bool = False


@dataclass(slots=True)
class Damaged(Event):
    """A fighter took damage, and has `hp` health left."""

    kind = "damaged"
    actor: int
    target: int
    amount: Quantity  # it may be more than the health that was left
    hp: Quantity
    cause: str  # an action's id, or a trait's if `by_trait`
    by_trait: bool = False
    critical: bool = False
    effectiveness: Quantity = 1
    sums: dict[str, Quantity] = field(default_factory=dict)  # the value of each step of the damage formula


@dataclass(slots=True)
class Healed(Event):
    """A fighter regained `amount` health, out of the `offered`, and has `hp` as a result."""

    kind = "healed"
    target: int
    amount: Quantity
    offered: Quantity
    hp: Quantity


@dataclass(slots=True)
class TraitChanged(Event):
    """A fighter's trait was gained, stacked, renewed or, at 0 `stacks`, lost."""

    kind = "trait_changed"
    target: int
    trait: str
    stacks: Quantity
    change: Quantity
    removed: bool = False  # whether it ran out or was taken away whole
    quiet: bool = False  # whether to leave it out of the narration
    action: str | None = field(default=None, metadata=_OMIT_IF_EMPTY)  # the one that the trait is about


@dataclass(slots=True)
class PlaceChanged(Event):
    """A side or, if `side` is None, the field gained, stacked or lost a trait, which has `rounds` left."""

    kind = "place_changed"
    side: int | None
    trait: str
    stacks: Quantity
    rounds: int
    quiet: bool = False  # whether it only counted down


@dataclass(slots=True)
class CardsMoved(Event):
    """Cards went from one pile of a fighter's deck to another."""

    kind = "cards_moved"
    target: int
    cards: list[str]
    source: str  # empty for new cards
    into: str
    piles: dict[str, list[str]]  # the whole deck afterwards
    shared: bool = False  # whether the deck is the side's
    quiet: bool = False  # whether to leave it out of the narration


@dataclass(slots=True)
class Queued(Event):
    """In the `gauge` turn order, a turn began. `order` lists who has it, and who has the next few."""

    kind = "queued"
    order: list[int]


@dataclass(slots=True)
class Delayed(Event):
    """A fighter's gauge was set back by `amount` percent, or forward if that is below 0."""

    kind = "delayed"
    target: int
    amount: Quantity


@dataclass(slots=True)
class TurnGranted(Event):
    """A fighter was given an extra turn."""

    kind = "turn_granted"
    target: int


@dataclass(slots=True)
class Redirected(Event):
    """What `actor` aimed at `spared` went to `target`, because of `trait` or, if that is None, of an answer."""

    kind = "redirected"
    actor: int
    spared: int
    target: int
    trait: str | None = None


@dataclass(slots=True)
class Moved(Event):
    """A fighter went to the back row or, unless `back`, to the front row."""

    kind = "moved"
    target: int
    back: bool


@dataclass(slots=True)
class Left(Event):
    """A fighter left the battle. `how` is caught, fled or vanished."""

    kind = "left"
    target: int
    how: str


@dataclass(slots=True)
class Exposed(Event):
    """A fighter's secret piece of gear was seen by the other side."""

    kind = "exposed"
    target: int
    trait: str


@dataclass(slots=True)
class Reshaped(Event):
    """A fighter's name, picture or greatest health changed."""

    kind = "reshaped"
    target: int
    name: str
    art: str
    hp: Quantity
    max_hp: Annotated[Quantity, Field(gt=0)]


@dataclass(slots=True)
class Unaffected(Event):
    """Something did nothing to a fighter.

    `reason` is immune, occupied, highest, lowest, blocked, broke_free or failed. `trait` is the one concerned, if any.
    """

    kind = "unaffected"
    target: int
    reason: str
    trait: str | None = None


@dataclass(slots=True)
class PoolChanged(Event):
    """A pool, such as mana, moved by `change` to `value`."""

    kind = "pool_changed"
    side: int
    fighter: int | None  # None for a side's pool
    pool: str
    change: Quantity
    value: Quantity
    quiet: bool = False  # whether to leave it out of the narration, as for an action's cost


@dataclass(slots=True)
class Switched(Event):
    """The fighter `entering` took the slot of the one `leaving`."""

    kind = "switched"
    leaving: int
    entering: int
    slot: int


@dataclass(slots=True)
class Joined(Event):
    """A summon took the field. `target` is its index: the next one, or that of a summon that has gone."""

    kind = "joined"
    target: int
    state: FighterState


@dataclass(slots=True)
class Fainted(Event):
    """A fighter fell."""

    kind = "fainted"
    target: int


@dataclass(slots=True)
class Revived(Event):
    """A fallen fighter came back, with `hp` health."""

    kind = "revived"
    target: int
    hp: Quantity


@dataclass(slots=True)
class Dropped(Event):
    """An action did not happen.

    If `by_trait`, `reason` is the id of the trait that cancelled it. If not, it is no_target, unavailable or countered.
    """

    kind = "dropped"
    actor: int
    action: str
    reason: str
    by_trait: bool = False


@dataclass(slots=True)
class Said(Event):
    """A line from the pack was spoken. Its blanks, such as `{user}` and `{target}`, are still to be filled in."""

    kind = "said"
    actor: int
    target: int
    text: str


@dataclass(slots=True)
class ChainStopped(Event):
    """Triggers kept setting each other off, and were stopped. `traits` are those in the loop."""

    kind = "chain_stopped"
    traits: list[str]


@dataclass(slots=True)
class Ended(Event):
    """The battle ended. The fields are those of its `Outcome`."""

    kind = "ended"
    winner: int | None
    reason: str
    rounds: int
    side: int | None = None
    caught: list[int] = field(default_factory=list, metadata=_OMIT_IF_EMPTY)


_ABOUT_THE_ACTOR = (Planned, Used, Resumed, Dropped, Said)
_ABOUT_THE_TARGET = (
    Checked,
    Saved,
    Absorbed,
    Damaged,
    Healed,
    TraitChanged,
    Delayed,
    TurnGranted,
    Moved,
    Exposed,
    Reshaped,
    Unaffected,
)


def private_to(event: Event) -> int | None:
    """The fighter whom the other side must have seen before it is told of this event, or None if anyone may be told.

    Who has fallen, left or been revived is always known, so those events are private to nobody.
    """
    if isinstance(event, _ABOUT_THE_ACTOR):
        return event.actor
    if isinstance(event, _ABOUT_THE_TARGET):
        return event.target
    if isinstance(event, CardsMoved) and not event.shared:
        return event.target
    if isinstance(event, PoolChanged):
        return event.fighter
    return None
