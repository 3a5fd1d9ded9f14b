"""Describes a battle and its fighters as the plain records that events carry to a screen.

The records hold secrets too. Those are marked, and it is the screen's job to hide them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.cards import piles_by_name
from duelkit.engine.mechanics.field_conditions import describe_condition
from duelkit.engine.mechanics.gauges import upcoming_turns
from duelkit.engine.mechanics.secrecy import is_unseen, secret_gear
from duelkit.engine.mechanics.state import ACTIVE, GONE, Fighter
from duelkit.support.language import tr_noop

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def describe_fighter(battle: Battle, fighter: Fighter) -> events.FighterState:
    """All that a screen shows of a fighter. Its plan is included only if its side announces plans."""
    plan = fighter.plan if battle.roster.telegraphs[fighter.side] else None
    return events.FighterState(
        unit=fighter.unit,
        name=fighter.name,
        art=fighter.derived.art,
        level=fighter.level,
        side=fighter.side,
        seat=fighter.seat,
        zone=GONE if fighter.extras.exit else fighter.zone,
        slot=fighter.slot if fighter.zone == ACTIVE else None,
        hp=fighter.hp,
        max_hp=fighter.max_hp,
        traits=dict(fighter.derived.traits),
        pools=dict(fighter.own_pools),
        plan=plan.action if plan else None,
        plan_target=plan.target if plan else None,
        back=fighter.extras.back,
        summoned=fighter.spec.summoned,
        unseen=is_unseen(battle, fighter),
        secret=[gear.id for gear in secret_gear(battle, fighter)],
        piles=piles_by_name(fighter.extras.piles),
    )


def describe_battle(battle: Battle) -> events.Began:
    """The whole battle as it stands, as the `began` event from which a screen builds its board."""
    side_decks = battle.extras.piles
    return events.Began(
        sides=[_side_name(battle, side) for side in range(2)],
        fighters=[describe_fighter(battle, fighter) for fighter in battle.fighters],
        pools=[dict(pools) for pools in battle.pools],
        round=battle.round,
        round_limit=battle.roster.scenario.round_limit,
        places=[describe_condition(condition) for condition in battle.field_conditions],
        piles=[piles_by_name(piles) for piles in side_decks] if any(side_decks) else [],
        queue=upcoming_turns(battle) if battle.round > 0 else [],
        secrets=list(battle.roster.secrets),
    )


def _side_name(battle: Battle, side: int) -> str:
    own_name = battle.roster.scenario.sides[side].name
    return own_name or battle.rules.book.localise(tr_noop("Side {index}"), index=side + 1)
