"""Pools: resources, such as mana or potions, that a fighter or its whole side counts and spends.

A pool's value always lies between 0 and its `max`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.numbers import clamp
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.state import Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def pool_value(battle: Battle, fighter: Fighter, pool: str) -> float:
    """How much the fighter has in a pool, be it the fighter's own or its side's."""
    if pool in battle.rules.own_pool_ids:
        return fighter.own_pools.get(pool, 0)
    return battle.pools[fighter.side].get(pool, 0)


def pool_limit(battle: Battle, fighter: Fighter, pool: str) -> float:
    """The most that the fighter can have in a pool. The pool's `max` is a number, the name of a stat, or absent."""
    limit = battle.rules.pools[pool].max
    if limit is None:
        return limits.MAX_NUMBER - 1
    if isinstance(limit, str):
        return max(0, fighter.stats[limit])
    return max(0, limit)


def set_starting_pools(battle: Battle, fighter: Fighter, brought: dict[str, float] | None = None) -> None:
    """Give a fighter its own pools: each as it `brought` it, or else at its `start`, or else full if it has a `max`."""
    values: dict[str, float] = {}
    for pool in battle.rules.own_pools:
        limit = pool_limit(battle, fighter, pool.id)
        start = brought[pool.id] if brought and pool.id in brought else pool.start
        if start is None and pool.max:
            values[pool.id] = limit
        else:
            values[pool.id] = clamp(start or 0, 0, limit)
    fighter.own_pools = values


def adjust_pool(battle: Battle, fighter: Fighter, pool: str, change: float, quiet: bool = False) -> float:
    """Add to the fighter's pool, or its side's, within the pool's bounds, and return the change that was really made.

    A `quiet` change, such as an action's cost, is logged but not narrated.
    """
    old_value = pool_value(battle, fighter, pool)
    new_value = clamp(old_value + change, 0, pool_limit(battle, fighter, pool))
    if new_value == old_value:
        return 0
    is_own_pool = pool in battle.rules.own_pool_ids
    if is_own_pool:
        fighter.own_pools = {**fighter.own_pools, pool: new_value}
    else:
        _set_side_pool(battle, fighter.side, pool, new_value)
    real_change = new_value - old_value
    if battle.log is not None:
        owner = fighter.index if is_own_pool else None
        battle.log.append(events.PoolChanged(fighter.side, owner, pool, real_change, new_value, quiet))
    refresh_live_stats(battle)
    return real_change


def _set_side_pool(battle: Battle, side: int, pool: str, value: float) -> None:
    """Store the value in a new dict, because copies of the battle share the old one."""
    first_side, second_side = battle.pools
    if side == 0:
        battle.pools = ({**first_side, pool: value}, second_side)
    else:
        battle.pools = (first_side, {**second_side, pool: value})
