"""Keeps sheets up to date, and health and pools within what the new sheets allow.

A sheet follows from the battle's state alone, never from the sheet before it. So a resumed battle has the same ones.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.mechanics.derived_stats import DerivedStats, auras_among, covers, is_of_a_place, look_up_sheet
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_PASSES: Final = 3  # for rules that read each other's results; `check` reports any that would never settle


def _spread_auras(battle: Battle) -> None:
    sources: list[Context] = []
    for holder in battle.fighters:
        for held in holder.traits:
            if held.rule.reach is not None and holder.standing and holder.zone in held.rule.zones:
                sources.append(Context(battle, holder, holder, battle.rules.wait, held))
    for held in battle.shared:
        if held.rule.reach is not None and held.ties is not None:
            giver = battle.fighters[held.ties.giver]
            sources.append(Context(battle, giver, giver, battle.rules.wait, held))
    for fighter in battle.fighters:
        auras: list[TraitInstance] = []
        for source in sources:
            aura = source.held
            if aura is None or (is_of_a_place(aura) and not covers(aura, fighter)):
                continue
            if aura.rule.reach is not None and aura.rule.reach.allows(source, fighter):
                auras.append(aura)
        look_up_sheet(battle, fighter, tuple(auras))


def rebuild_sheets(battle: Battle) -> None:
    """Everyone's, and nothing else: health may be left above the maximum."""
    if (
        battle.features.has_steered_auras or not battle.features.has_auras
    ):  # whom such an aura reaches is first judged without any
        for fighter in battle.fighters:
            look_up_sheet(battle, fighter, ())
    if battle.features.has_auras:
        for _ in range(_PASSES if battle.features.has_conditional_auras else 1):
            _spread_auras(battle)


def _fit_health(fighter: Fighter, was: float, now: float) -> None:
    """The unhurt stay unhurt. One that a falling maximum has left looking so does not: that would heal it."""
    if fighter.hp < was and now < was:
        fighter.scarred = True
    if fighter.hp > now or (fighter.hp == was and not fighter.scarred):
        fighter.hp = now


def _fit(battle: Battle, fighter: Fighter, old: DerivedStats) -> bool:
    """Whether its health or a pool changed."""
    new, hp, pools = fighter.derived, fighter.hp, fighter.own_pools
    if new is old:
        return False
    if new.stats[0] != old.stats[0]:
        _fit_health(fighter, old.stats[0], new.stats[0])
    if battle.log is not None and (new.name, new.art, new.stats[0]) != (old.name, old.art, old.stats[0]):
        battle.log.append(events.Reshaped(fighter.index, new.name, new.art, fighter.hp, new.stats[0]))
    for pool, stat in battle.rules.stat_caps.items():
        had, most = fighter.own_pools.get(pool, 0.0), max(0.0, new.stats[stat])
        if had > most:
            fighter.own_pools = {**fighter.own_pools, pool: most}
            if battle.log is not None:
                battle.log.append(events.PoolChanged(fighter.side, fighter.index, pool, most - had, most, True))
    return fighter.hp != hp or fighter.own_pools is not pools


def refresh_all(battle: Battle) -> None:
    for _ in range(_PASSES):
        before, moved = [fighter.derived for fighter in battle.fighters], False
        rebuild_sheets(battle)
        for index, fighter in enumerate(battle.fighters):
            moved = _fit(battle, fighter, before[index]) or moved
        if not (moved and battle.features.has_live_stats):
            return


def refresh(battle: Battle, changed: Fighter) -> None:
    """After `changed` moved, fell or rose."""
    if battle.features.has_auras or battle.features.has_live_stats:
        refresh_all(battle)
    else:
        old = changed.derived
        look_up_sheet(battle, changed, ())
        _fit(battle, changed, old)


def refresh_traits(battle: Battle, changed: Fighter) -> None:
    """After a change to its traits alone. Unless one is an aura, the same auras still reach everyone."""
    old, features = changed.derived, battle.features
    if (
        features.has_steered_auras
        or features.has_live_stats
        or (features.has_auras and auras_among(changed.traits) != old.radiates)
    ):
        refresh_all(battle)
    else:
        look_up_sheet(battle, changed, old.auras)
        _fit(battle, changed, old)


def refresh_live(battle: Battle) -> None:
    """After any other change that a formula can read: health, a pool, a use, the line-up or the round."""
    if battle.features.has_live_stats:
        refresh_all(battle)
