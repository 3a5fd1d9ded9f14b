"""The say that a target, or anyone who watches over it, has before a foe's action reaches it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.triggers import react, reactions_to

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def may_be_defended(battle: Battle, action: ActionRule, user: Fighter, target: Fighter) -> bool:
    """False only if no trigger would have a say, as things stand."""
    if not battle.features.has_defenders or target.side == user.side:
        return False
    dice, explorer = battle.dice, Explorer(rough=False)
    battle.dice = explorer
    try:
        waiting = reactions_to(battle, "targeted", target, user, action)
        return any([trigger.when is None or bool(trigger.when(say)) for trigger, say in waiting]) or explorer.depth > 0
    except TooMany:
        return True
    finally:
        battle.dice = dice


def reached(context: Context, target: Fighter) -> Fighter | None:
    """Whom the action reaches in the end, if anyone. Each trigger has one say, so that passing it on always ends."""
    battle, user = context.battle, context.user
    heard: list[object] = []
    while target.side != user.side and target.hp > 0:
        for trigger, say in reactions_to(battle, "targeted", target, user, context.action):
            if (trigger, say.user) in heard or say.held is None:
                continue
            heard.append((trigger, say.user))
            say.depth, say.repeats = context.depth + 1, context.repeats
            react(trigger, say)
            if say.cancelled:
                if battle.log is not None:
                    battle.log.append(events.Unaffected(target.index, "blocked", say.held.rule.id))
                return None
            if say.diverted is not None and say.diverted is not target:
                if battle.log is not None:
                    battle.log.append(events.Redirected(user.index, target.index, say.diverted.index, say.held.rule.id))
                target = say.diverted
                break
        else:
            break
    return target


def resistance(context: Context, holder: Fighter) -> float:
    """The product of its factors for the damage's type and, unless a trigger deals it, for the action's tags."""
    factor = 1.0
    for resists in holder.derived.resists:
        factor *= resists.get(context.damage_type, 1.0)
        for tag in context.action.tags if context.is_direct else ():
            factor *= 1.0 if tag == context.damage_type else resists.get(tag, 1.0)
    return factor
