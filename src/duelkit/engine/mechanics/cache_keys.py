"""What a cache of an action's results is keyed on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import UNKNOWN, Reads, reader
from duelkit.engine.mechanics.defence import may_be_defended
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def reads_between(battle: Battle, action: ActionRule, user: Fighter, target: Fighter) -> Reads:
    if len(user.derived.reads) + len(target.derived.reads) + len(battle.rules.aura_reads) == 0:
        return action.reads
    return action.reads | user.derived.reads | target.derived.reads | battle.rules.aura_reads


def situation(battle: Battle, action: ActionRule, user: Fighter, target: Fighter, more: int = 0) -> object:
    """Equal wherever the action does the same to this one target, health aside unless it is read. None if unknown."""
    if may_be_defended(battle, action, user, target):
        return None
    return key_of(battle, reads_between(battle, action, user, target), action, user, target, more)


def key_of(battle: Battle, reads: Reads, action: ActionRule, user: Fighter, target: Fighter, more: int = 0) -> object:
    """For a rule with these reads."""
    values: object = None
    if len(reads) > 0:
        if UNKNOWN in reads:
            return None
        read = reader(reads)
        values = (read(Context(battle, user, target, action)), read(Context(battle, target, user, action)))
    relation = 2 if target is user else 1 if target.side == user.side else 0
    return (
        (action, user.derived, target.derived, relation + 3 * more, battle.roster.turn_order, values)
        if target.standing
        else None
    )


def roughly(action: ActionRule, user: Fighter, target: Fighter) -> object:
    """Where there is no exact key, the rollouts of one decision make do with this one, in the battle's `guesswork`."""
    return action, user.index, user.derived, target.index, target.derived, 2 * target.hp < target.max_hp
