"""Keeps the fighters' derived stats up to date, and their health and pools within the new maximums.

Derived stats follow from the battle's state alone, never from their own earlier values, so a resumed battle has the
same ones. After a change, call the function that names it; each does as little as this battle's features allow.

*Live* stats are those whose modifiers read something besides traits, such as health, a pool or the round.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.mechanics.derived_stats import (
    DerivedStats,
    auras_among,
    condition_covers,
    is_field_condition,
    update_derived_stats,
)
from duelkit.engine.mechanics.state import MAX_HP_INDEX, Context, Fighter, idle_context

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

# How often to go over rules that read each other's results. `duelkit check` reports any that would never settle.
MAX_PASSES: Final = 3


def refresh_all(battle: Battle) -> None:
    """Update every fighter's derived stats, health and pools, after a change of any kind."""
    for _ in range(MAX_PASSES):
        old_stats = [fighter.derived for fighter in battle.fighters]
        update_all_derived_stats(battle)
        has_anything_changed = False
        for index, fighter in enumerate(battle.fighters):
            if _fit_to_new_stats(battle, fighter, old_stats[index]):
                has_anything_changed = True
        # Only a live stat can depend on the health or the pool that has just changed.
        if not (has_anything_changed and battle.features.has_live_stats):
            return


def refresh_fighter(battle: Battle, changed: Fighter) -> None:
    """Update what depends on one fighter, after it has changed zone, fallen, risen or had a shield worn down."""
    if battle.features.has_auras or battle.features.has_live_stats:
        refresh_all(battle)
    else:
        _refresh_only(battle, changed, auras=())


def refresh_after_trait_change(battle: Battle, changed: Fighter) -> None:
    """Update what depends on one fighter's traits, when nothing else has changed.

    Unless one of those traits is an aura, or can alter whom an aura reaches, the same auras still reach everyone.
    """
    features = battle.features
    if (
        features.has_variable_reach_auras
        or features.has_live_stats
        or (features.has_auras and _own_auras_changed(changed))
    ):
        refresh_all(battle)
    else:
        _refresh_only(battle, changed, auras=changed.derived.received_auras)


def refresh_live_stats(battle: Battle) -> None:
    """Update any live stats, after a change to health, a pool, a use, the line-up or the round."""
    if battle.features.has_live_stats:
        refresh_all(battle)


def _own_auras_changed(fighter: Fighter) -> bool:
    return auras_among(fighter.traits) != fighter.derived.own_auras


def _refresh_only(battle: Battle, fighter: Fighter, *, auras: tuple[TraitInstance, ...]) -> None:
    """Work out one fighter's derived stats again, and leave everyone else's alone."""
    old_derived = fighter.derived
    update_derived_stats(battle, fighter, auras)
    _fit_to_new_stats(battle, fighter, old_derived)


def update_all_derived_stats(battle: Battle) -> None:
    """Update every fighter's derived stats and nothing else, so that health may be left above its maximum."""
    features = battle.features
    # Where an aura's reach depends on derived stats, it is first judged on the stats that there are without any auras.
    if features.has_variable_reach_auras or not features.has_auras:
        for fighter in battle.fighters:
            update_derived_stats(battle, fighter, ())
    if features.has_auras:
        passes = MAX_PASSES if features.has_conditional_auras else 1
        for _ in range(passes):
            _spread_auras(battle)


def _spread_auras(battle: Battle) -> None:
    """Update every fighter's derived stats with the auras that reach it."""
    sources = _aura_sources(battle)
    for fighter in battle.fighters:
        auras: list[TraitInstance] = []
        for source in sources:
            aura = source.trait_instance
            if aura is not None and _aura_reaches(aura, source, fighter):
                auras.append(aura)
        update_derived_stats(battle, fighter, tuple(auras))


def _aura_sources(battle: Battle) -> list[Context]:
    """A context for each aura that is working. Its user is the aura's holder or, for a field condition, its giver."""
    sources: list[Context] = []
    for holder in battle.fighters:
        for instance in holder.traits:
            if instance.rule.reach is not None and holder.standing and holder.zone in instance.rule.zones:
                sources.append(idle_context(battle, holder, instance))
    for condition in battle.field_conditions:
        if condition.rule.reach is not None and condition.source is not None:
            giver = battle.fighters[condition.source.giver]
            sources.append(idle_context(battle, giver, condition))
    return sources


def _aura_reaches(aura: TraitInstance, source: Context, fighter: Fighter) -> bool:
    """Whether an aura, which is a trait that affects others than its holder, affects this fighter.

    `source` is a context whose user is the fighter that the aura comes from.
    """
    if is_field_condition(aura) and not condition_covers(aura, fighter):
        return False
    reach = aura.rule.reach
    return reach is not None and reach.allows(source, fighter)


def _fit_to_new_stats(battle: Battle, fighter: Fighter, old: DerivedStats) -> bool:
    """Fit health and pools to the fighter's new derived stats, and return whether any of them changed."""
    new = fighter.derived
    if new is old:
        return False
    hp_before = fighter.hp
    old_max_hp = old.stats[MAX_HP_INDEX]
    new_max_hp = new.stats[MAX_HP_INDEX]
    if new_max_hp != old_max_hp:
        _fit_health(fighter, old_max_hp=old_max_hp, new_max_hp=new_max_hp)
    if battle.log is not None and (new.name != old.name or new.art != old.art or new_max_hp != old_max_hp):
        battle.log.append(events.Reshaped(fighter.index, new.name, new.art, fighter.hp, new_max_hp))
    has_pool_changed = _cap_pools(battle, fighter)
    return has_pool_changed or fighter.hp != hp_before


def _fit_health(fighter: Fighter, *, old_max_hp: float, new_max_hp: float) -> None:
    """Keep health within a new maximum, and keep an unhurt fighter at full health.

    A falling maximum can leave a hurt fighter looking unhurt, as when 60/100 becomes 50/50. It is marked as hurt, or
    else the maximum's return to 100 would heal it.
    """
    if fighter.hp < old_max_hp and new_max_hp < old_max_hp:
        fighter.counts_as_hurt = True
    was_unhurt = fighter.hp == old_max_hp and not fighter.counts_as_hurt
    if was_unhurt or fighter.hp > new_max_hp:
        fighter.hp = new_max_hp


def _cap_pools(battle: Battle, fighter: Fighter) -> bool:
    """Lower each of the fighter's pools that is above the stat which caps it, and return whether any was."""
    has_changed = False
    for pool, stat_index in battle.rules.stat_caps.items():
        value = fighter.own_pools.get(pool, 0.0)
        limit = max(0.0, fighter.derived.stats[stat_index])
        if value > limit:
            has_changed = True
            fighter.own_pools = {**fighter.own_pools, pool: limit}
            if battle.log is not None:
                battle.log.append(
                    events.PoolChanged(fighter.side, fighter.index, pool, limit - value, limit, quiet=True)
                )
    return has_changed
