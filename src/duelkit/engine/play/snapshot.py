"""A battle as plain data, by id: for screens, for saves, and for comparing two battles."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, ValidationError

from duelkit.engine.base import events
from duelkit.engine.base.errors import DuelkitError, dotted, unknown
from duelkit.engine.base.requests import PLAN, TURN, Held, Option, Outcome
from duelkit.engine.base.schema import Definition, Number, Whole, explain
from duelkit.engine.mechanics import turns
from duelkit.engine.mechanics.changes import lineup_of
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.sheets import refresh_all
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT, Fighter
from duelkit.engine.play import turn_order

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

# These names are stored in saves. Each step has whether its number is a slot, and not a fighter.
_STEPS = {
    "open_battle": (turns.open_battle, False),
    "open_round": (turns.open_round, False),
    "close_round": (turns.close_round, False),
    "slot_turn": (turns.slot_turn, True),
    "fighter_turn": (turns.fighter_turn, False),
    "continue_turn": (turns.continue_turn, False),
    "ask_plan": (turns.ask_plan, True),
    "order_by_speed": (turn_order.order_by_speed, False),
    "order_by_initiative": (turn_order.order_by_initiative, False),
    "order_plans": (turn_order.order_plans, False),
}
_STEP_NAMES: dict[object, str] = {step: name for name, (step, _) in _STEPS.items()}
_PLAIN = ("seed", "round", "decisions", "quick_actions", "last_actor", "first_side", "acting", "fled", "unjudged")


class _StoredFighter(Definition):
    hp: Annotated[Number, Field(ge=0)]
    entered: Whole
    traits: list[tuple[str, Number, Whole]]
    pools: dict[str, Number]
    spent: dict[str, Whole]
    ready: dict[str, Whole]
    plan: tuple[str, Whole | None] | None


class _Stored(Definition):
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
    fighters: list[_StoredFighter]


def describe_fighter(battle: Battle, fighter: Fighter) -> events.FighterState:
    plan = fighter.plan if battle.roster.telegraphs[fighter.side] else None
    return events.FighterState(
        unit=fighter.unit,
        name=fighter.name,
        art=fighter.sheet.art,
        level=fighter.level,
        side=fighter.side,
        seat=fighter.seat,
        zone=fighter.zone,
        slot=fighter.slot if fighter.zone == ACTIVE else None,
        hp=fighter.hp,
        max_hp=fighter.max_hp,
        traits=dict(fighter.sheet.traits),
        pools=dict(fighter.pools),
        plan=plan.action if plan else None,
        plan_target=plan.target if plan else None,
    )


def describe(battle: Battle) -> events.Began:
    """What everyone can see of the battle now."""
    scenario = battle.roster.scenario
    return events.Began(
        sides=[side.name or f"Side {index + 1}" for index, side in enumerate(scenario.sides)],
        fighters=[describe_fighter(battle, fighter) for fighter in battle.fighters],
        pools=[dict(pools) for pools in battle.pools],
        round=battle.round,
        round_limit=scenario.round_limit,
    )


def snapshot(battle: Battle) -> dict[str, Any]:
    """Everything that has changed since the set-up, ready for JSON."""
    return {
        **{name: getattr(battle, name) for name in _PLAIN},
        "dice": battle.dice.state,
        "conceded": list(battle.conceded),
        "field": list(battle.field),
        "order": list(battle.order),
        "pools": [dict(pools) for pools in battle.pools],
        "agenda": [[_STEP_NAMES[step], argument] for step, argument in battle.agenda],
        "request": battle.request and [battle.request.kind, battle.request.actor],
        "outcome": battle.outcome and list(battle.outcome),
        "fighters": [
            {
                "hp": fighter.hp,
                "entered": fighter.entered,
                "traits": [[held.rule.id, held.stacks, held.turns_left] for held in fighter.traits],
                "pools": dict(fighter.pools),
                "spent": dict(fighter.spent),
                "ready": dict(fighter.ready),
                "plan": fighter.plan and list(fighter.plan),
            }
            for fighter in battle.fighters
        ],
    }


def _read(battle: Battle, state: dict[str, Any]) -> _Stored:
    try:
        stored = _Stored.model_validate(state)
    except ValidationError as error:
        path, message = explain(error)[0]
        raise DuelkitError(f"the stored battle is damaged at {dotted(path)}: {message}") from None
    rules, count, slots = battle.rules, len(battle.fighters), len(battle.field)
    plans = [fighter.plan for fighter in stored.fighters if fighter.plan]
    indexes = [*stored.field, *stored.order, stored.last_actor, (stored.request or ("", 0))[1]]
    indexes += [target or 0 for _, target in plans]
    if (
        (len(stored.fighters), len(set(stored.field)), len(stored.field)) != (count, slots, slots)
        or any(index >= count for index in indexes)
        or any(battle.fighters[i].side != side for i, side in zip(stored.field, battle.roster.slot_sides, strict=True))
        or any(name not in _STEPS or number >= (slots if _STEPS[name][1] else count) for name, number in stored.agenda)
    ):
        raise DuelkitError("the stored battle does not fit its own set-up")
    wanted = [("trait", name) for fighter in stored.fighters for name, _, _ in fighter.traits]
    wanted += [("action", name) for name, _ in plans] + [("pool", name) for pools in stored.pools for name in pools]
    for kind, name in wanted:
        if name not in rules.linker.names[kind]:
            raise DuelkitError(f"the stored battle has an {unknown(kind, name, rules.linker.names[kind])}")
    return stored


def restore(battle: Battle, state: dict[str, Any]) -> None:
    """Move a freshly set battle to the stored position."""
    stored = _read(battle, state)
    for name in (*_PLAIN, "conceded", "field", "order", "pools"):
        setattr(battle, name, getattr(stored, name))
    battle.dice.state = stored.dice
    battle.agenda = [(_STEPS[name][0], argument) for name, argument in stored.agenda]
    battle.outcome = Outcome(*stored.outcome) if stored.outcome else None
    for fighter, kept in zip(battle.fighters, stored.fighters, strict=True):
        fighter.slot = stored.field.index(fighter.index) if fighter.index in stored.field else -1
        fighter.zone = ACTIVE if fighter.slot >= 0 else SUPPORT if fighter.zone == SUPPORT else BENCH
        fighter.hp, fighter.standing, fighter.entered = kept.hp, kept.hp > 0, kept.entered
        fighter.traits = tuple(Held(battle.rules.traits[name], stacks, left) for name, stacks, left in kept.traits)
        fighter.pools, fighter.spent, fighter.ready = kept.pools, kept.spent, kept.ready
        fighter.drained = bool(kept.spent)
        fighter.plan = Option(*kept.plan) if kept.plan else None
    battle.lineup = lineup_of(battle)
    for _ in range(2):  # auras are found by tags, which the first pass brings up to date
        for fighter, kept in zip(battle.fighters, stored.fighters, strict=True):
            fighter.hp = kept.hp
        refresh_all(battle)
    if stored.request and stored.request[0] in (TURN, PLAN):  # any other is asked again, as `unjudged` is set
        battle.request = request_for(battle, battle.fighters[stored.request[1]], stored.request[0])
