"""A battle as plain data, by id: for saves, and for comparing two battles.

The two stored forms list what is kept. A key added after format 1 has a default, which is the old behaviour.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, ValidationError

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, dotted, unknown
from duelkit.engine.base.notes import NO_COMMONS, NO_NOTES, Commons, Notes
from duelkit.engine.base.requests import PLAN, TURN, Arrival, Option, TraitInstance, TraitSource
from duelkit.engine.base.schema import Definition, Number, Positive, Whole, explain
from duelkit.engine.mechanics import turns
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.pools import pool_limit
from duelkit.engine.mechanics.positions import lineup_of, make_room_for
from duelkit.engine.mechanics.refreshing import rebuild_sheets, refresh_live
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT, Fighter
from duelkit.engine.play.outcome import outcome_of
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_TAKES_SLOT = turns.STEPS | {order.queue: False for order in TURN_ORDERS.values() if order.queue}
_STEPS = {step.__name__: step for step in _TAKES_SLOT}


StoredTies = tuple[int, str, Literal[-1, 0, 1, 2]]
StoredHeld = tuple[str, Number, Whole] | tuple[str, Number, Whole, StoredTies]


class StoredFighter(Definition):
    hp: Annotated[Number, Field(ge=0)]
    entered: Whole
    traits: list[StoredHeld]
    own_pools: dict[str, Number] = Field(alias="pools")
    spent: dict[str, Whole]
    ready: dict[str, Whole]
    plan: tuple[str, Whole | None] | None
    scarred: bool = False
    acted: Whole = 0
    notes: Notes = NO_NOTES


class StoredState(Definition):
    seed: int
    dice: Annotated[int, Field(ge=0)]
    round: Whole
    decisions: Whole
    quick_actions: Whole
    last_actor: Whole
    first_side: Literal[0, 1]
    acting: int
    fled: Literal[0, 1] | None
    unjudged: bool
    conceded: tuple[int, ...]
    field: tuple[Whole, ...]
    order: tuple[Whole, ...]
    pools: tuple[dict[str, Number], dict[str, Number]]
    agenda: list[tuple[str, Whole]]
    request: tuple[str, Whole] | None
    outcome: tuple[Literal[0, 1] | None, str, Whole, Literal[0, 1] | None] | None
    fighters: list[StoredFighter]
    arrivals: Annotated[tuple[tuple[str, Positive, Whole, bool], ...], Field(max_length=2 * limits.SUMMONS)] = ()
    shared: tuple[tuple[str, Number, Whole, StoredTies], ...] = ()
    commons: Commons | None = None


def _plain(value: Any) -> Any:
    if isinstance(value, TraitInstance):
        return [value.rule.id, value.stacks, value.turns_left, *([list(value.ties)] if value.ties else [])]
    if isinstance(value, Notes | Commons):  # by name, so that a later release can add to them
        usual = type(value)._field_defaults
        return {name: _plain(part) for name, part in value._asdict().items() if part != usual[name]}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, dict) else value


def _held(battle: Battle, stored: Any) -> TraitInstance:
    return TraitInstance(
        battle.rules.traits[stored[0]], stored[1], stored[2], TraitSource(*stored[3]) if stored[3:] else None
    )


def _all_held(stored: StoredState) -> list[Any]:
    return [*stored.shared, *(held for fighter in stored.fighters for held in fighter.traits)]


def _actions_in(stored: StoredState) -> list[str]:
    commons, notes = stored.commons or NO_COMMONS, [fighter.notes for fighter in stored.fighters]
    decks = [*commons.piles, *(own.piles for own in notes)]
    names = [card for piles in decks for pile in piles or () for card in pile]
    names += [name for own in notes for name in (own.last_action, own.hit_by, *own.recharging)]
    names += [held[3][1] for held in _all_held(stored) if held[3:]]
    names += [waiting.action for waiting in (*commons.invitations, commons.declared) if waiting]
    return [name for name in names if name] + [fighter.plan[0] for fighter in stored.fighters if fighter.plan]


def _pointers_in(stored: StoredState) -> list[int]:
    """To fighters, where -1 is nobody."""
    commons = stored.commons or NO_COMMONS
    found = [commons.closing, stored.acting, *(pick.fighter for pick in commons.picks)]
    found += [index for i in commons.invitations for index in (i.fighter, i.subject, i.other)]
    found += [commons.declared.actor, *commons.declared.targets] if commons.declared else []
    found += [fighter.notes.attacker for fighter in stored.fighters]
    return found + [held[3][0] for held in _all_held(stored) if held[3:]]


def _dump(form: type[Definition], source: object, **converted: Any) -> dict[str, Any]:
    return {
        field.alias or name: converted[name] if name in converted else _plain(getattr(source, name))
        for name, field in form.model_fields.items()
    }


def _load(stored: Definition, target: object, **converted: Any) -> None:
    """A key that is converted to `...` is left to the caller."""
    for name, value in (dict(stored) | converted).items():
        if value is not ...:
            setattr(target, name, value)


def snapshot(battle: Battle) -> dict[str, Any]:
    """Everything that has changed since the set-up, ready for JSON."""
    return _dump(
        StoredState,
        battle,
        dice=battle.dice.state,
        agenda=[[step.__name__, argument] for step, argument in battle.agenda],
        request=battle.request and [battle.request.kind, battle.request.actor],
        fighters=[_dump(StoredFighter, fighter) for fighter in battle.fighters],
        arrivals=_plain(battle.roster.arrivals),
    )


def _check_names(battle: Battle, stored: StoredState) -> None:
    wanted = [("trait", held[0]) for held in _all_held(stored)] + [("action", name) for name in _actions_in(stored)]
    wanted += [("pool", name) for pools in stored.pools for name in pools]
    wanted += [("unit", arrival[0]) for arrival in stored.arrivals]
    for kind, name in wanted:
        if name not in battle.rules.names[kind]:
            raise DuelkitError(f"the stored battle has an {unknown(kind, name, battle.rules.names[kind])}")


def _fits(battle: Battle, stored: StoredState) -> bool:
    count, slots = len(battle.fighters), len(battle.field)
    indexes = [*stored.field, *stored.order, stored.last_actor, (stored.request or ("", 0))[1]]
    indexes += [fighter.plan[1] or 0 for fighter in stored.fighters if fighter.plan]
    return (
        (len(stored.fighters), len(set(stored.field)), len(stored.field)) == (count, slots, slots)
        and all(-1 <= index < count for index in (*indexes, *_pointers_in(stored)))
        and [battle.fighters[index].side for index in stored.field] == battle.roster.slot_sides
        and all(name in _STEPS and n < (slots if _TAKES_SLOT[_STEPS[name]] else count) for name, n in stored.agenda)
    )


def _read(battle: Battle, state: dict[str, Any]) -> StoredState:
    """Also makes room for whoever had joined."""
    try:
        stored = StoredState.model_validate(state)
    except ValidationError as error:
        path, message = explain(error)[0]
        raise DuelkitError(f"the stored battle is damaged at {dotted(path)}: {message}") from None
    _check_names(battle, stored)
    for arrival in map(Arrival._make, stored.arrivals):
        if arrival.seat < len(battle.roster.seat_sides):
            make_room_for(battle, arrival, len(battle.fighters))
    if not _fits(battle, stored):
        raise DuelkitError("the stored battle does not fit its own set-up")
    return stored


def _restore_fighter(battle: Battle, fighter: Fighter, kept: StoredFighter) -> None:
    rules = battle.rules
    _load(
        kept,
        fighter,
        traits=tuple(_held(battle, held) for held in kept.traits),
        notes=kept.notes if "notes" in kept.model_fields_set else ...,
        own_pools={name: count for name, count in kept.own_pools.items() if name in rules.pools},
        plan=kept.plan and Option(*kept.plan),
    )
    fighter.slot = battle.field.index(fighter.index) if fighter.index in battle.field else -1
    fighter.zone = ACTIVE if fighter.slot >= 0 else SUPPORT if fighter.zone == SUPPORT else BENCH
    fighter.standing, fighter.drained = kept.hp > 0, bool(kept.spent)


def _fit_to_current_numbers(battle: Battle) -> None:
    """The pack's maximums may have been lowered since the save."""
    rebuild_sheets(battle)
    for fighter in battle.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp)
        own = fighter.own_pools.items()
        fighter.own_pools = {name: max(0, min(count, pool_limit(battle, fighter, name))) for name, count in own}
    first, second = ({n: battle.rules.pools[n].bounded(count) for n, count in pools.items()} for pools in battle.pools)
    battle.pools = first, second
    refresh_live(battle)


def restore(battle: Battle, state: dict[str, Any]) -> None:
    """Move a freshly set battle to the stored position."""
    stored = _read(battle, state)
    battle.dice.state = stored.dice
    _load(
        stored,
        battle,
        agenda=[(_STEPS[name], argument) for name, argument in stored.agenda],
        shared=tuple(_held(battle, held) for held in stored.shared),
        commons=... if stored.commons is None else stored.commons,
        **dict.fromkeys(("dice", "request", "outcome", "fighters", "arrivals"), ...),
    )
    for fighter, kept in zip(battle.fighters, stored.fighters, strict=True):
        _restore_fighter(battle, fighter, kept)
    battle.lineup, battle.outcome = lineup_of(battle), stored.outcome and outcome_of(battle, *stored.outcome)
    _fit_to_current_numbers(battle)
    if stored.request and stored.request[0] in (TURN, PLAN):  # any other is asked again, as `unjudged` is set
        battle.request = request_for(battle, battle.fighters[stored.request[1]], stored.request[0])
