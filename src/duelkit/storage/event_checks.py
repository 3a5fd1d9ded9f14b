"""Checks the events that a replay file holds, so that a screen can show them without meeting a bad index or id.

A *record* here is an event, or the state of a fighter or of the field or a side that an event describes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from duelkit.engine.base import events

_SIDES = (0, 1)
# The names of the fields, in any kind of record, that hold fighters' indexes and sides' indexes.
_FIGHTER_FIELDS = (
    "actor",
    "target",
    "targets",
    "fighter",
    "leaving",
    "entering",
    "plan_target",
    "spared",
    "order",
    "queue",
    "caught",
)
_SIDE_FIELDS = ("side", "winner")
# The names of the fields that hold ids, by the kind of id.
_ID_FIELDS = {
    "unit": ("unit",),
    "action": ("action", "plan", "cards"),
    "trait": ("trait", "traits"),
}


class UsedDefinition(NamedTuple):
    """A definition that an event refers to."""

    kind: str  # a key of `CompiledRules.names`
    id: str


def check_one_battle(recorded: Sequence[events.Event]) -> None:
    """Raise `ValueError` unless the events describe one battle of two sides, and mention only those who are in it."""
    began = recorded[0] if recorded else None
    if not isinstance(began, events.Began):
        raise ValueError("its events do not start with `began`")
    begins_again = any(isinstance(event, events.Began) for event in recorded[1:])
    if begins_again or not _has_two_sides(began):
        raise ValueError("its events do not describe one battle of two sides")

    fighter_count = len(began.fighters)
    for record in _records_in(recorded):
        # A summon takes the next new index, or else that of a fighter who has gone.
        if isinstance(record, events.Joined) and record.target == fighter_count:
            fighter_count += 1
        if not all(index in range(fighter_count) for index in _values_of(record, _FIGHTER_FIELDS)):
            raise ValueError("an event is about a fighter who is not in the battle")
        if not all(side in _SIDES for side in _values_of(record, _SIDE_FIELDS)):
            raise ValueError("an event is about a side that is not in the battle")


def _has_two_sides(began: events.Began) -> bool:
    """Whether the opening event has one entry a side in each of its lists. A battle without cards has no piles."""
    side_count = len(_SIDES)
    return len(began.sides) == side_count and len(began.pools) == side_count and len(began.piles) in (0, side_count)


def definitions_used(recorded: Sequence[events.Event]) -> Iterator[UsedDefinition]:
    """Yield each unit, action, trait and pool that the events refer to, as often as they do."""
    for record in _records_in(recorded):
        yield from (UsedDefinition("pool", pool) for pool in _starting_pools(record))
        for kind, field_names in _ID_FIELDS.items():
            yield from (UsedDefinition(kind, name) for name in _values_of(record, field_names))
        yield from (UsedDefinition("action", card) for card in _cards_in_piles(record))

        if isinstance(record, events.PoolChanged):
            yield UsedDefinition("pool", record.pool)
        elif isinstance(record, events.Damaged):
            yield UsedDefinition("trait" if record.by_trait else "action", record.cause)
        elif isinstance(record, events.Dropped) and record.by_trait:
            yield UsedDefinition("trait", record.reason)


def _starting_pools(record: object) -> Iterator[str]:
    if isinstance(record, events.Began):
        for side_pools in record.pools:
            yield from side_pools
    elif isinstance(record, events.FighterState):
        yield from record.pools


def _cards_in_piles(record: object) -> Iterator[str]:
    """Yield the cards in a record's piles. The opening event has a table of piles for each side."""
    tables = record.piles if isinstance(record, events.Began) else [getattr(record, "piles", {})]
    for piles in tables:
        for pile in piles.values():
            yield from pile


def _records_in(recorded: Sequence[events.Event]) -> Iterator[object]:
    """Yield each event, and after it any states that it describes."""
    for event in recorded:
        yield event
        if isinstance(event, events.Began):
            yield from event.fighters
            yield from event.places
        elif isinstance(event, events.Joined):
            yield event.state


def _values_of(record: Any, field_names: tuple[str, ...]) -> Iterator[Any]:
    """Yield what a record has in any of these fields, except None. A list gives its items, and a dict its keys."""
    for field in fields(record):
        if field.name in field_names:
            value = getattr(record, field.name)
            items = value if isinstance(value, list | dict) else [value]
            yield from (item for item in items if item is not None)
