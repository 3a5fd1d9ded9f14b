"""Turns a battle into plain data and back: for saves, for pickling, and for comparing two battles.

`StoredState` and `StoredFighter` list what is kept. Each of their fields is named after the attribute that it holds,
and has an alias where the key in the file differs. A key that was added after format 1 has a default, which gives the
behaviour from before it. Definitions are stored by id, so a save still opens after its pack's numbers have changed.
"""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, format_key_path, unknown_name_message
from duelkit.engine.base.extra_state import (
    NO_BATTLE_EXTRAS,
    NO_FIGHTER_EXTRAS,
    STORED_KEYS,
    BattleExtras,
    CardPiles,
    FighterExtras,
)
from duelkit.engine.base.numbers import int_if_whole
from duelkit.engine.base.requests import PLAN, TURN, Arrival, Option, TraitInstance, TraitSource
from duelkit.engine.base.schema import Definition, Number, Positive, Whole, explain_validation_error
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.pools import pool_limit
from duelkit.engine.mechanics.positions import insert_fighter, lineup_mask
from duelkit.engine.mechanics.refreshing import refresh_live_stats, update_all_derived_stats
from duelkit.engine.mechanics.state import ACTIVE, BENCH, NO_SLOT, NOBODY, SUPPORT, Fighter
from duelkit.engine.mechanics.turns import BATTLE_STEPS, FIGHTER_STEPS, SLOT_STEPS
from duelkit.engine.play.outcome import make_outcome
from duelkit.engine.turn_orders import TURN_ORDERS

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_TURN_ORDER_STEPS = [order.queue_turns for order in TURN_ORDERS.values() if order.queue_turns is not None]
_STEPS_BY_NAME = {step.__name__: step for step in (*BATTLE_STEPS, *SLOT_STEPS, *FIGHTER_STEPS, *_TURN_ORDER_STEPS)}

# Small records are stored as lists, whose items are named here.
StoredSide = Literal[0, 1]
StoredSource = tuple[int, str, Literal[-1, 0, 1, 2]]  # giver, action id, holder: as in `TraitSource`
StoredSourcedTrait = tuple[str, Number, Whole, StoredSource]  # trait id, stacks, turns left, source
StoredTrait = tuple[str, Number, Whole] | StoredSourcedTrait  # the same, where the source may be left out
StoredOption = tuple[str, Whole | None]  # action id, target
StoredStep = tuple[str, Whole]  # the function's name, its argument
StoredRequest = tuple[str, Whole]  # kind, actor; the options are worked out again
StoredOutcome = tuple[StoredSide | None, str, Whole, StoredSide | None]  # winner, reason, rounds, the side that fled
StoredArrival = tuple[str, Positive, Whole, bool]  # unit id, level, seat, whether it fights on


class StoredFighter(Definition):
    """The state of a `Fighter` that neither comes from the roster nor can be worked out again."""

    hp: Annotated[Number, Field(ge=0)]
    entry_round: Whole = Field(alias="entered")
    traits: list[StoredTrait]
    own_pools: dict[str, Number] = Field(alias="pools")
    spent: dict[str, Whole]
    ready: dict[str, Whole]
    plan: StoredOption | None
    counts_as_hurt: bool = Field(False, alias="scarred")
    last_turn_round: Whole = Field(0, alias="acted")
    extras: FighterExtras = Field(NO_FIGHTER_EXTRAS, alias="notes")


class StoredState(Definition):
    """The state of a `Battle` at a request or at its outcome, apart from its set-up."""

    seed: int
    dice: Annotated[int, Field(ge=0)]
    round: Whole
    decisions: Whole
    quick_actions: Whole
    last_actor: Whole
    first_side: StoredSide
    acting: int
    fled: StoredSide | None
    needs_judging: bool = Field(alias="unjudged")
    conceded: tuple[int, ...]
    field: tuple[Whole, ...]
    order: tuple[Whole, ...]
    pools: tuple[dict[str, Number], dict[str, Number]]
    agenda: list[StoredStep]
    request: StoredRequest | None
    outcome: StoredOutcome | None
    fighters: list[StoredFighter]
    arrivals: Annotated[tuple[StoredArrival, ...], Field(max_length=2 * limits.MAX_SUMMONS)] = ()
    field_conditions: tuple[StoredSourcedTrait, ...] = Field((), alias="shared")
    extras: BattleExtras | None = Field(None, alias="commons")


# The stored fields that `restore` converts. It copies every other one to the attribute of the same name.
_CONVERTED_BATTLE_FIELDS = {
    "dice",
    "agenda",
    "request",
    "outcome",
    "fighters",
    "arrivals",
    "field_conditions",
    "extras",
}
_CONVERTED_FIGHTER_FIELDS = {"traits", "own_pools", "plan", "extras"}


def snapshot(battle: Battle) -> dict[str, Any]:
    """Everything about a battle that may have changed since its set-up, ready for JSON."""
    request = battle.request
    outcome = battle.outcome
    return _dump(
        StoredState,
        battle,
        dice=battle.dice.state,
        agenda=[[step.__name__, argument] for step, argument in battle.agenda],
        request=None if request is None else [request.kind, request.actor],
        outcome=None if outcome is None else [outcome.winner, outcome.reason, outcome.rounds, outcome.side],
        fighters=[_dump(StoredFighter, fighter) for fighter in battle.fighters],
        arrivals=_to_json(battle.roster.arrivals),
    )


def _dump(form: type[Definition], source: object, **converted: object) -> dict[str, Any]:
    """A value for each field of a stored form: from `converted` if it is there, or else from `source`'s attribute."""
    data = {}
    for name, field in form.model_fields.items():
        key = field.alias or name
        data[key] = converted[name] if name in converted else _to_json(getattr(source, name))
    return data


def _to_json(value: object) -> object:
    """A value as new lists and dicts, with each trait as its id."""
    if isinstance(value, TraitInstance):
        without_source = [value.rule.id, value.stacks, value.turns_left]
        return without_source if value.source is None else [*without_source, list(value.source)]
    if isinstance(value, FighterExtras | BattleExtras):
        # These go by name, and without their defaults, so that a later release can add fields to them.
        defaults = type(value)._field_defaults
        changed = {name: item for name, item in value._asdict().items() if item != defaults[name]}
        return {STORED_KEYS.get(name, name): _to_json(item) for name, item in changed.items()}
    if isinstance(value, list | tuple):
        return [_to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: _to_json(item) for key, item in value.items()}
    if isinstance(value, float):
        return int_if_whole(value)  # compiled and plain Python disagree on whether 4 is 4.0
    return value


def restore(battle: Battle, state: dict[str, Any]) -> None:
    """Move an unstarted battle to the position in a snapshot. Raise `DuelkitError` if that cannot be done."""
    stored = _parse(state)
    _check_ids(battle, stored)
    _insert_summons(battle, stored)
    if not _fits_set_up(battle, stored):
        raise DuelkitError("the stored battle does not fit its own set-up")

    _copy_fields(stored, battle, leave_out=_CONVERTED_BATTLE_FIELDS)
    battle.dice.state = stored.dice
    battle.agenda = [(_STEPS_BY_NAME[name], argument) for name, argument in stored.agenda]
    battle.field_conditions = tuple(_restore_trait(battle, condition) for condition in stored.field_conditions)
    if stored.extras is not None:
        battle.extras = stored.extras
    for fighter, stored_fighter in zip(battle.fighters, stored.fighters, strict=True):
        _restore_fighter(battle, fighter, stored_fighter)
    battle.lineup = lineup_mask(battle)
    if stored.outcome is not None:
        battle.outcome = make_outcome(battle, *stored.outcome)
    _fit_to_current_rules(battle)

    if stored.request is not None:
        kind, actor = stored.request
        if kind in (TURN, PLAN):  # any other kind is asked again when the battle is next judged
            battle.request = request_for(battle, battle.fighters[actor], kind)


def _parse(state: dict[str, Any]) -> StoredState:
    try:
        return StoredState.model_validate(state)
    except ValidationError as error:
        path, message = explain_validation_error(error)[0]
        raise DuelkitError(f"the stored battle is damaged at {format_key_path(path)}: {message}") from None


def _insert_summons(battle: Battle, stored: StoredState) -> None:
    """Add the fighters who had joined. One with a bad seat is skipped, so that the snapshot is found not to fit."""
    for arrival in map(Arrival._make, stored.arrivals):
        if arrival.seat < len(battle.roster.seat_sides):
            insert_fighter(battle, arrival, len(battle.fighters))


def _copy_fields(stored: Definition, target: object, *, leave_out: set[str]) -> None:
    for name, value in stored:
        if name not in leave_out:
            setattr(target, name, value)


def _restore_fighter(battle: Battle, fighter: Fighter, stored: StoredFighter) -> None:
    """Put stored state into the fighter that the roster made. The battle's `field` must be restored first."""
    _copy_fields(stored, fighter, leave_out=_CONVERTED_FIGHTER_FIELDS)
    fighter.traits = tuple(_restore_trait(battle, trait) for trait in stored.traits)
    fighter.own_pools = {pool: value for pool, value in stored.own_pools.items() if pool in battle.rules.pools}
    fighter.plan = None if stored.plan is None else Option(*stored.plan)
    if "extras" in stored.model_fields_set:  # an older save has none, and keeps the roster's row and deck
        fighter.extras = stored.extras

    fighter.standing = stored.hp > 0
    fighter.may_be_out_of_uses = bool(stored.spent)
    if fighter.index in battle.field:
        fighter.slot = battle.field.index(fighter.index)
        fighter.zone = ACTIVE
    else:
        fighter.slot = NO_SLOT
        fighter.zone = SUPPORT if fighter.zone == SUPPORT else BENCH


class _TraitRecord(NamedTuple):
    """A stored trait with its items named."""

    id: str
    stacks: float
    turns_left: int
    source: TraitSource | None


def _read_trait(stored: StoredTrait) -> _TraitRecord:
    if len(stored) == 3:
        return _TraitRecord(*stored, source=None)
    trait_id, stacks, turns_left, source = stored
    return _TraitRecord(trait_id, stacks, turns_left, TraitSource(*source))


def _restore_trait(battle: Battle, stored: StoredTrait) -> TraitInstance:
    trait = _read_trait(stored)
    return TraitInstance(battle.rules.traits[trait.id], trait.stacks, trait.turns_left, trait.source)


def _fit_to_current_rules(battle: Battle) -> None:
    """Work out the derived stats, and lower any health or pool whose maximum has been lowered since the save."""
    update_all_derived_stats(battle)
    for fighter in battle.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp)
        fighter.own_pools = {
            pool: max(0, min(value, pool_limit(battle, fighter, pool))) for pool, value in fighter.own_pools.items()
        }
    first_side, second_side = battle.pools
    battle.pools = (_bounded_side_pools(battle, first_side), _bounded_side_pools(battle, second_side))
    refresh_live_stats(battle)


def _bounded_side_pools(battle: Battle, values: dict[str, float]) -> dict[str, float]:
    return {pool: battle.rules.pools[pool].clamp_amount(value) for pool, value in values.items()}


def _check_ids(battle: Battle, stored: StoredState) -> None:
    """Raise `DuelkitError` if the snapshot names a definition that the pack does not have."""
    first_side_pools, second_side_pools = stored.pools
    ids_by_kind = {
        "trait": [trait.id for trait in _all_traits(stored)],
        "action": _all_action_ids(stored),
        "pool": [*first_side_pools, *second_side_pools],
        "unit": [arrival.unit for arrival in map(Arrival._make, stored.arrivals)],
    }
    for kind, ids in ids_by_kind.items():
        known_ids = battle.rules.names[kind]
        for stored_id in ids:
            if stored_id not in known_ids:
                raise DuelkitError(f"the stored battle has an {unknown_name_message(kind, stored_id, known_ids)}")


def _all_traits(stored: StoredState) -> list[_TraitRecord]:
    """The field conditions and every fighter's traits."""
    traits = [_read_trait(condition) for condition in stored.field_conditions]
    for fighter in stored.fighters:
        traits += map(_read_trait, fighter.traits)
    return traits


def _all_sources(stored: StoredState) -> list[TraitSource]:
    return [trait.source for trait in _all_traits(stored) if trait.source is not None]


def _all_plans(stored: StoredState) -> list[Option]:
    return [Option(*fighter.plan) for fighter in stored.fighters if fighter.plan is not None]


def _all_action_ids(stored: StoredState) -> list[str]:
    """Every action that the snapshot names: in decks, memories, traits, prompts and plans."""
    battle_extras = stored.extras or NO_BATTLE_EXTRAS
    fighters_extras = [fighter.extras for fighter in stored.fighters]
    ids: list[str] = []
    for deck in [*battle_extras.piles, *(extras.piles for extras in fighters_extras)]:
        ids += _cards_in_deck(deck)
    for extras in fighters_extras:
        ids += [extras.last_action, extras.hit_by, *extras.recharging]
    ids += [source.action for source in _all_sources(stored)]
    ids += [prompt.action for prompt in battle_extras.reaction_prompts]
    if battle_extras.declared is not None:
        ids.append(battle_extras.declared.action)
    ids = [action_id for action_id in ids if action_id]  # in those, an empty id means that there is no action
    return ids + [plan.action for plan in _all_plans(stored)]


def _cards_in_deck(deck: CardPiles | None) -> list[str]:
    return [] if deck is None else list(chain.from_iterable(deck))


def _fits_set_up(battle: Battle, stored: StoredState) -> bool:
    """Whether the snapshot has this battle's fighters and slots, and points at no others."""
    fighter_count = len(battle.fighters)
    if len(stored.fighters) != fighter_count or len(stored.field) != len(battle.field):
        return False
    if len(set(stored.field)) != len(stored.field):  # a fighter is in two slots
        return False
    if not all(NOBODY <= index < fighter_count for index in _all_fighter_indexes(stored)):
        return False
    if [battle.fighters[index].side for index in stored.field] != battle.roster.slot_sides:
        return False
    return all(_is_valid_step(battle, name, argument) for name, argument in stored.agenda)


def _is_valid_step(battle: Battle, name: str, argument: int) -> bool:
    """Whether a stored step of the agenda names a real function, and a slot or a fighter that exists."""
    step = _STEPS_BY_NAME.get(name)
    if step is None:
        return False
    limit = len(battle.field) if step in SLOT_STEPS else len(battle.fighters)
    return argument < limit


def _all_fighter_indexes(stored: StoredState) -> list[int]:
    """Every index of a fighter that the snapshot holds, including any that are `NOBODY`."""
    indexes = [*stored.field, *stored.order, stored.last_actor, stored.acting]
    if stored.request is not None:
        _, actor = stored.request
        indexes.append(actor)
    indexes += [plan.target for plan in _all_plans(stored) if plan.target is not None]
    indexes += [fighter.extras.attacker for fighter in stored.fighters]
    indexes += [source.giver for source in _all_sources(stored)]

    extras = stored.extras or NO_BATTLE_EXTRAS
    indexes.append(extras.closing)
    indexes += [prompt.fighter for prompt in extras.card_prompts]
    for prompt in extras.reaction_prompts:
        indexes += [prompt.fighter, prompt.subject, prompt.other]
    if extras.declared is not None:
        indexes += [extras.declared.actor, *extras.declared.targets]
    return indexes
