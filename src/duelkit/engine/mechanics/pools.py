"""What a fighter or a side counts and spends. A pool is always from 0 to its `max`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.numbers import clamp
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def pool_value(battle: Battle, fighter: Fighter, pool: str) -> float:
    own = pool in battle.rules.own_pool_ids
    return (fighter.own_pools if own else battle.pools[fighter.side]).get(pool, 0)


def pool_limit(battle: Battle, fighter: Fighter, pool: str) -> float:
    limit = battle.rules.pools[pool].max
    return limits.NUMBER - 1 if limit is None else max(0, fighter.stats[limit] if isinstance(limit, str) else limit)


def fill_pools(battle: Battle, fighter: Fighter, brought: dict[str, float] | None = None) -> None:
    """Its own pools, as it starts: as it brought them, at their `start`, or else full if they have a `max`."""
    filled: dict[str, float] = {}
    for pool in battle.rules.own_pools:
        most = pool_limit(battle, fighter, pool.id)
        start = brought[pool.id] if brought and pool.id in brought else pool.start
        filled[pool.id] = most if start is None and pool.max else clamp(start or 0, 0, most)
    fighter.own_pools = filled


def adjust_pool(battle: Battle, fighter: Fighter, pool: str, change: float, quiet: bool = False) -> float:
    """Change the fighter's pool, or its side's, within its bounds. Gives the change really made."""
    before = pool_value(battle, fighter, pool)
    value = clamp(before + change, 0, pool_limit(battle, fighter, pool))
    if value == before:
        return 0
    own = pool in battle.rules.own_pool_ids
    if own:
        fighter.own_pools = {**fighter.own_pools, pool: value}
    else:
        first, second = battle.pools
        battle.pools = (first, {**second, pool: value}) if fighter.side else ({**first, pool: value}, second)
    if battle.log is not None:
        owner = fighter.index if own else None
        battle.log.append(events.PoolChanged(fighter.side, owner, pool, value - before, value, quiet))
    refresh_live(battle)
    return value - before
