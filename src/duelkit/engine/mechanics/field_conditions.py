"""Traits that the field and the sides hold. They go by rounds, whatever becomes of whoever put them there."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import FIELD, TraitInstance, TraitSource
from duelkit.engine.mechanics.derived_stats import covers
from duelkit.engine.mechanics.messages import unaffected
from duelkit.engine.mechanics.refreshing import refresh_all
from duelkit.engine.mechanics.state import Context
from duelkit.engine.mechanics.traits import has_lapsed, why_unchanged
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


def place_for(context: Context, word: str) -> int:
    return FIELD if word == "field" else context.user.side if word == "own_side" else 1 - context.user.side


def place_of(held: TraitInstance) -> int:
    return -1 if held.ties is None else held.ties.place


def shown_place(held: TraitInstance) -> events.PlaceState:
    place = place_of(held)
    return events.PlaceState(None if place == FIELD else place, held.rule.id, held.stacks, held.turns_left)


def _tell(battle: Battle, held: TraitInstance, quiet: bool = False) -> None:
    if battle.log is not None:
        now = shown_place(held)
        battle.log.append(events.PlaceChanged(now.side, now.trait, now.stacks, now.rounds, quiet))


def _announce(battle: Battle, moment: str, held: TraitInstance) -> None:
    for fighter in battle.fighters if battle.features.watches_traits else []:
        if fighter.standing and covers(held, fighter) and held.rule.id in fighter.derived.felt:
            announce(battle, moment, fighter, trait=held.rule)


def lift(battle: Battle, goes: Callable[[TraitInstance], bool]) -> bool:
    lost = [held for held in battle.shared if goes(held)]
    for held in lost:
        _announce(battle, "lost", held)
        _tell(battle, held._replace(stacks=0, turns_left=0))
    if lost:
        battle.shared = tuple([held for held in battle.shared if held not in lost])
        refresh_all(battle)
    return len(lost) > 0


def lay(context: Context, place: int, rule: TraitRule, change: float, duration: Formula | None, about: str) -> None:
    """Put a trait on a place, in place of whatever fills its slot there; or stack or renew it."""
    battle, trait = context.battle, rule.definition
    here = [held for held in battle.shared if place_of(held) == place]
    before = next((held.stacks for held in here if held.rule is rule), 0.0)
    stacks, duration = clamp(before + change, trait.min_stacks, trait.max_stacks), duration or rule.duration
    if rule.requires is not None and not rule.requires(context):
        return unaffected(context, "failed", rule.id)
    if stacks == before and (duration is None or trait.slot or not stacks):
        return unaffected(context, why_unchanged(rule, before, change), rule.id)
    rivals = [held for held in here if held.rule is not rule and trait.slot and held.rule.definition.slot == trait.slot]
    lift(battle, lambda held: held in rivals or (held in here and held.rule is rule and not stacks))
    if stacks:
        rounds = 0 if duration is None else max(1, int(duration(context)))
        new = TraitInstance(rule, stacks, rounds, TraitSource(context.user.index, about, place))
        battle.shared = (*[held for held in battle.shared if held.rule is not rule or place_of(held) != place], new)
        _tell(battle, new)
        refresh_all(battle)
        _announce(battle, "gained", new)


def lay_the_opening_ones(battle: Battle) -> None:
    scenario = battle.roster.scenario
    for place, names in enumerate([scenario.sides[0].traits, scenario.sides[1].traits, scenario.field]):
        for name in names:
            first = battle.fighters[battle.field[battle.roster.slot_sides.index(place % FIELD)]]
            lay(Context(battle, first, first, battle.rules.wait), place, battle.rules.traits[name], 1, None, "")


def count_down(battle: Battle) -> None:
    for held in battle.shared:
        if held.turns_left == 1:
            _announce(battle, "expired", held)
    lift(battle, lambda held: held.turns_left == 1)
    battle.shared = tuple([held._replace(turns_left=max(0, held.turns_left - 1)) for held in battle.shared])
    for held in battle.shared:
        if held.turns_left:
            _tell(battle, held, quiet=True)
    refresh_all(battle)


def lift_the_lapsed(battle: Battle) -> bool:
    """In its `while`, a place's trait has its giver for a holder."""
    return lift(
        battle, lambda held: held.ties is not None and has_lapsed(battle, battle.fighters[held.ties.giver], held)
    )
