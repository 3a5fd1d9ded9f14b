"""What everyone can see of a battle, as events hold it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import ACTIVE, Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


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
        pools=dict(fighter.own_pools),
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
