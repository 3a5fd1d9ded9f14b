"""A battle as events hold it. Secrets are marked, and it is for a screen to keep them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.cards import shown_piles
from duelkit.engine.mechanics.field_conditions import shown_place
from duelkit.engine.mechanics.gauges import queue_of
from duelkit.engine.mechanics.secrecy import is_unseen, secret_gear
from duelkit.engine.mechanics.state import ACTIVE, GONE, Fighter
from duelkit.support.language import later

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def describe_fighter(battle: Battle, fighter: Fighter) -> events.FighterState:
    plan = fighter.plan if battle.roster.telegraphs[fighter.side] else None
    return events.FighterState(
        unit=fighter.unit,
        name=fighter.name,
        art=fighter.derived.art,
        level=fighter.level,
        side=fighter.side,
        seat=fighter.seat,
        zone=GONE if fighter.notes.exit else fighter.zone,
        slot=fighter.slot if fighter.zone == ACTIVE else None,
        hp=fighter.hp,
        max_hp=fighter.max_hp,
        traits=dict(fighter.derived.traits),
        pools=dict(fighter.own_pools),
        plan=plan.action if plan else None,
        plan_target=plan.target if plan else None,
        back=fighter.notes.back,
        summoned=fighter.spec.summoned,
        unseen=is_unseen(battle, fighter),
        secret=[rule.id for rule in secret_gear(battle, fighter)],
        piles=shown_piles(fighter.notes.piles),
    )


def describe(battle: Battle) -> events.Began:
    scenario = battle.roster.scenario
    return events.Began(
        sides=[
            side.name or battle.rules.book.say(later("Side {index}"), index=index + 1)
            for index, side in enumerate(scenario.sides)
        ],
        fighters=[describe_fighter(battle, fighter) for fighter in battle.fighters],
        pools=[dict(pools) for pools in battle.pools],
        round=battle.round,
        round_limit=scenario.round_limit,
        places=[shown_place(held) for held in battle.shared],
        piles=[shown_piles(piles) for piles in battle.commons.piles] if any(battle.commons.piles) else [],
        queue=queue_of(battle) if battle.round else [],
        secrets=list(battle.roster.secrets),
    )
