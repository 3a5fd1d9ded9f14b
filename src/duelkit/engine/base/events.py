"""Facts about a battle, with the values that resulted. Fighters are indexes into `Began.fighters`, then `Joined`."""

from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field, TypeAdapter

from duelkit.engine.base import limits
from duelkit.engine.base.errors import unknown
from duelkit.engine.base.numbers import exact

KINDS: dict[str, type["Event"]] = {}
_RARE = {"rare": True}  # left out of JSON while it is empty


@dataclass(slots=True)
class Event:
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **_plain(self)}


def _plain(value: Any) -> Any:
    """Whole numbers lose their `.0`, which compiled and pure builds would not agree on."""
    if is_dataclass(value):
        parts = ((part, getattr(value, part.name)) for part in fields(value))
        return {part.name: _plain(item) for part, item in parts if item or not part.metadata}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return exact(value) if isinstance(value, float) else value


@cache
def _reader(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(KINDS[kind])


def event_from_json(data: object) -> Event:
    kind = data.get("kind") if isinstance(data, dict) else None
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(unknown("event", kind, KINDS))
    return _reader(kind).validate_python(data)


Quantity = Annotated[int | float, Field(gt=-limits.NUMBER, lt=limits.NUMBER)]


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
    slot: int | None
    hp: Quantity
    max_hp: Annotated[Quantity, Field(gt=0)]
    traits: dict[str, Quantity]
    pools: dict[str, Quantity]
    plan: str | None = None
    plan_target: int | None = None
    back: bool = field(default=False, metadata=_RARE)
    summoned: bool = field(default=False, metadata=_RARE)
    unseen: bool = field(default=False, metadata=_RARE)  # by the other side
    secret: list[str] = field(default_factory=list, metadata=_RARE)  # those of its traits that are
    piles: dict[str, list[str]] = field(default_factory=dict, metadata=_RARE)


@dataclass(slots=True)
class PlaceState:
    """A trait that a side holds, or with no `side` the field. With no duration, `rounds` is 0."""

    side: int | None
    trait: str
    stacks: Quantity
    rounds: int


@dataclass(slots=True)
class Began(Event):
    kind = "began"
    sides: list[str]
    fighters: list[FighterState]
    pools: list[dict[str, Quantity]]
    round: int
    round_limit: int | None
    places: list[PlaceState] = field(default_factory=list, metadata=_RARE)
    piles: list[dict[str, list[str]]] = field(default_factory=list, metadata=_RARE)
    queue: list[int] = field(default_factory=list, metadata=_RARE)
    secrets: list[str] = field(default_factory=list, metadata=_RARE)


@dataclass(slots=True)
class RoundBegan(Event):
    kind = "round_began"
    round: int


@dataclass(slots=True)
class InitiativeRolled(Event):
    """The order of turns for the whole battle, and what each fighter in it rolled."""

    kind = "initiative_rolled"
    order: list[int]
    rolls: list[Quantity]


@dataclass(slots=True)
class Planned(Event):
    """A move announced ahead of its turn. Sealed choices have no event."""

    kind = "planned"
    actor: int
    action: str
    target: int | None


@dataclass(slots=True)
class Used(Event):
    kind = "used"
    actor: int
    action: str
    targets: list[int]


@dataclass(slots=True)
class Resumed(Event):
    """An action that was `used`, and waited for any answers to it, now lands."""

    kind = "resumed"
    actor: int
    action: str


@dataclass(slots=True)
class Checked(Event):
    """A hit check: a chance in percent, or a roll against a number."""

    kind = "checked"
    actor: int
    target: int
    hit: bool
    chance: Quantity | None = None
    roll: Quantity | None = None
    needed: Quantity | None = None


@dataclass(slots=True)
class Saved(Event):
    """A saving throw. `roll` includes the bonus."""

    kind = "saved"
    target: int
    passed: bool
    roll: Quantity
    needed: Quantity


@dataclass(slots=True)
class Absorbed(Event):
    """The shield `trait` stopped `amount` of the damage from `cause`, which is as in `Damaged`."""

    kind = "absorbed"
    actor: int
    target: int
    trait: str
    amount: Quantity
    cause: str
    by_trait: bool = False


@dataclass(slots=True)
class Damaged(Event):
    """`amount` is not capped by the health left. `cause` is an action's id, or a trait's if `by_trait`."""

    kind = "damaged"
    actor: int
    target: int
    amount: Quantity
    hp: Quantity
    cause: str
    by_trait: bool = False
    critical: bool = False
    effectiveness: Quantity = 1
    sums: dict[str, Quantity] = field(default_factory=dict)


@dataclass(slots=True)
class Healed(Event):
    """`amount` is what was really restored, out of `offered`."""

    kind = "healed"
    target: int
    amount: Quantity
    offered: Quantity
    hp: Quantity


@dataclass(slots=True)
class TraitChanged(Event):
    """A trait was gained, stacked or, at 0 `stacks`, lost. A `quiet` change needs no words."""

    kind = "trait_changed"
    target: int
    trait: str
    stacks: Quantity
    change: Quantity
    removed: bool = False
    quiet: bool = False
    action: str | None = field(default=None, metadata=_RARE)


@dataclass(slots=True)
class PlaceChanged(Event):
    """A side, or with no `side` the field, gained, stacked or lost a trait. A `quiet` one only counted down."""

    kind = "place_changed"
    side: int | None
    trait: str
    stacks: Quantity
    rounds: int
    quiet: bool = False


@dataclass(slots=True)
class CardsMoved(Event):
    """`piles` is the deck afterwards. `source` is empty for new cards. With `shared`, the deck is the side's."""

    kind = "cards_moved"
    target: int
    cards: list[str]
    source: str
    into: str
    piles: dict[str, list[str]]
    shared: bool = False
    quiet: bool = False


@dataclass(slots=True)
class Queued(Event):
    """With gauges, who has the next few turns."""

    kind = "queued"
    order: list[int]


@dataclass(slots=True)
class Delayed(Event):
    """By this percent of its gauge; below 0, it was hurried."""

    kind = "delayed"
    target: int
    amount: Quantity


@dataclass(slots=True)
class TurnGranted(Event):
    kind = "turn_granted"
    target: int


@dataclass(slots=True)
class Redirected(Event):
    """What was aimed at `spared` goes to `target`, because of a trait or, with none, an answer."""

    kind = "redirected"
    actor: int
    spared: int
    target: int
    trait: str | None = None


@dataclass(slots=True)
class Moved(Event):
    kind = "moved"
    target: int
    back: bool


@dataclass(slots=True)
class Left(Event):
    """A fighter is out of the battle. `how` is caught, fled or vanished."""

    kind = "left"
    target: int
    how: str


@dataclass(slots=True)
class Exposed(Event):
    """A secret piece of gear was seen."""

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
    """`reason` is immune, occupied, highest, lowest, blocked, broke_free or failed."""

    kind = "unaffected"
    target: int
    reason: str
    trait: str | None = None


@dataclass(slots=True)
class PoolChanged(Event):
    """`fighter` is None for a side's pool. A `quiet` change, such as an action's cost, needs no words."""

    kind = "pool_changed"
    side: int
    fighter: int | None
    pool: str
    change: Quantity
    value: Quantity
    quiet: bool = False


@dataclass(slots=True)
class Switched(Event):
    kind = "switched"
    leaving: int
    entering: int
    slot: int


@dataclass(slots=True)
class Joined(Event):
    """A fighter who was not in the battle takes the field, with the next index or that of a summon that has gone."""

    kind = "joined"
    target: int
    state: FighterState


@dataclass(slots=True)
class Fainted(Event):
    kind = "fainted"
    target: int


@dataclass(slots=True)
class Revived(Event):
    kind = "revived"
    target: int
    hp: Quantity


@dataclass(slots=True)
class Dropped(Event):
    """An action did not happen. `reason` is a trait's id if `by_trait`, else no_target, unavailable or countered."""

    kind = "dropped"
    actor: int
    action: str
    reason: str
    by_trait: bool = False


@dataclass(slots=True)
class Said(Event):
    """A line from the pack, whose `{user}` and `{target}` are still to be filled in."""

    kind = "said"
    actor: int
    target: int
    text: str


@dataclass(slots=True)
class ChainStopped(Event):
    kind = "chain_stopped"
    traits: list[str]


@dataclass(slots=True)
class Ended(Event):
    kind = "ended"
    winner: int | None
    reason: str
    rounds: int
    side: int | None = None
    caught: list[int] = field(default_factory=list, metadata=_RARE)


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
    """The fighter that an event is about, if it must stay untold for as long as that fighter is unseen.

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
