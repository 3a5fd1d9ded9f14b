"""Records what a fighter remembers: its last action, how often in a row it has used it, and the last wound it took.

Formulas read these as `last_action`, `streak`, `attacker`, `hit_by`, `wound` and `wounded_in`. Nothing is recorded in a
battle where no formula does.

The memory is the first fields of `FighterExtras`. It is written for every action, so the record is built by position
here, which is many times quicker than `_replace`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.extra_state import FighterExtras
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.state import NO_SLOT, NOBODY, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

# `FighterExtras` starts with the two fields about the last action, and the four about the last wound come next.
_WOUND_START: Final = 2
_WOUND_END: Final = 6


def remember_action(battle: Battle, actor: Fighter, action: ActionRule) -> None:
    """Record the action as the actor's last. Waiting, or acting from off the field, only ends its streak.

    Call it once the action is over, so that the action's own formulas still read the one before.
    """
    if action is battle.rules.wait or actor.slot == NO_SLOT:
        end_streak(battle, actor)
        return
    extras = actor.extras
    streak = extras.streak + 1 if extras.last_action == action.id else 1
    actor.extras = tuple.__new__(FighterExtras, (action.id, streak, *extras[_WOUND_START:]))
    refresh_live_stats(battle)


def end_streak(battle: Battle, actor: Fighter) -> None:
    """Reset the count of how often in a row the actor has used its last action."""
    actor.extras = actor.extras._replace(streak=0)
    refresh_live_stats(battle)


def remember_wound(context: Context) -> None:
    """Record the damage that the target has just taken, if an enemy's action dealt it."""
    user = context.user
    target = context.target
    if context.is_direct and user.side != target.side and context.amount > 0:
        extras = target.extras
        attacker = user.index
        hit_by = context.action.id
        wound = context.amount
        wounded_in = context.battle.round
        fields = (*extras[:_WOUND_START], attacker, hit_by, wound, wounded_in, *extras[_WOUND_END:])
        target.extras = tuple.__new__(FighterExtras, fields)


def clear_memory(fighter: Fighter) -> None:
    """Make a fighter forget its last action and its last wound, as it does when it is switched out."""
    fighter.extras = fighter.extras._replace(
        last_action="", streak=0, attacker=NOBODY, hit_by="", wound=0, wounded_in=0
    )
