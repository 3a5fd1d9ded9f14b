"""Facts about a battle, with the values that resulted. Fighters are indexes into `Began.fighters`, then `Joined`."""

from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field, TypeAdapter

from duelkit.engine.base import limits
from duelkit.engine.base.errors import unknown
from duelkit.engine.base.numbers import exact

KINDS: dict[str, type["Event"]] = {}


@dataclass(slots=True)
class Event:
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **_plain(asdict(self))}


def _plain(value: Any) -> Any:
    """Whole numbers lose their `.0`, which compiled and pure builds would not agree on."""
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


@dataclass(slots=True)
class Began(Event):
    kind = "began"
    sides: list[str]
    fighters: list[FighterState]
    pools: list[dict[str, Quantity]]
    round: int
    round_limit: int | None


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
    """`reason` is immune, occupied, highest, lowest or failed."""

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
    """A fighter who was not in the battle takes the field, with the next index."""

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
    """An action did not happen. `reason` is a trait's id if `by_trait`, else no_target or unavailable."""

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
