"""Builds the keys under which forecasts and dry runs of an action are cached.

A key holds both fighters' derived stats and the present value of everything else that the rules concerned read (see
`base/reads.py`). So equal keys mean equal results, and a cache never has to be invalidated.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import UNKNOWN_READ, Reads, compile_reads
from duelkit.engine.mechanics.defence import may_be_defended
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle


def combined_reads(battle: Battle, action: ActionRule, user: Fighter, target: Fighter) -> Reads:
    """Everything that is read by the action, by the two fighters' modifiers, and by auras."""
    if len(user.derived.reads) + len(target.derived.reads) + len(battle.rules.aura_reads) == 0:
        return action.reads  # the usual case, which needs no new set
    return action.reads | user.derived.reads | target.derived.reads | battle.rules.aura_reads


def exact_key(
    battle: Battle, action: ActionRule, user: Fighter, target: Fighter, *, is_target_hurt: bool = False
) -> object:
    """A key that is equal wherever the action does the same to this one target, or None if there is no such key.

    Health is left out of it unless a formula reads health. A caller whose result depends on whether there is anything
    to heal adds that with `is_target_hurt`.
    """
    if may_be_defended(battle, action, user, target):
        return None
    reads = combined_reads(battle, action, user, target)
    return key_for_reads(battle, reads, action, user, target, is_target_hurt=is_target_hurt)


def key_for_reads(
    battle: Battle, reads: Reads, action: ActionRule, user: Fighter, target: Fighter, *, is_target_hurt: bool = False
) -> object:
    """The cache key for a rule that depends on `reads`, or None if its result cannot be cached."""
    if not target.standing:
        return None
    values_read: object = None
    if len(reads) > 0:
        if UNKNOWN_READ in reads:
            return None
        # A read is written in terms of the user, so it is taken once from each fighter's point of view.
        read = compile_reads(reads)
        values_read = (read(Context(battle, user, target, action)), read(Context(battle, target, user, action)))
    relation = _relation(user, target)
    return (action, user.derived, target.derived, relation, is_target_hurt, battle.roster.turn_order, values_read)


def _relation(user: Fighter, target: Fighter) -> str:
    if target is user:
        return "self"
    return "ally" if target.side == user.side else "enemy"


def approximate_key(action: ActionRule, user: Fighter, target: Fighter) -> object:
    """A key that is equal for positions that are much alike, for use where there is no exact key.

    Only the rollouts of a single decision share results under it, in `Battle.rollout_cache`.
    """
    is_below_half_health = 2 * target.hp < target.max_hp
    return (action, user.index, user.derived, target.index, target.derived, is_below_half_health)
