"""What a fighter's traits add up to. Stats are computed from traits, never changed and later undone."""

from __future__ import annotations

from sys import intern
from types import SimpleNamespace
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import ROUNDINGS, clamp
from duelkit.engine.base.requests import Held
from duelkit.engine.mechanics.modifiers import ModifierRule, apply_modifiers
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.definitions.scenarios import Member
    from duelkit.engine.mechanics.triggers import TriggerRule
    from duelkit.engine.play.battle import Battle


class Baseline:
    """A unit at a level, before any trait. `pinned` stats ignore modifiers."""

    def __init__(self, rules: CompiledRules, member: Member, level: int, pinned: dict[str, float]) -> None:
        assert member.unit is not None
        self.unit = unit = rules.book.units[member.unit]
        self.name, self.level, self.pinned = member.name or unit.name, level, pinned
        self.stat_names, self.fields = rules.stat_names, rules.unit_fields[unit.id]
        self.base: list[float] = []
        for stat, formula in rules.stats:
            base = member.stats.get(stat.id, unit.stats.get(stat.id, stat.default))
            self.base.append(formula(SimpleNamespace(base=base, level=level)) if formula else base)
        own = unit.known_actions(level, rules.ruleset.max_actions) if member.actions is None else member.actions
        self.actions = tuple(rules.actions[name] for name in dict.fromkeys(own + rules.ruleset.common_actions))


class Sheet:
    """Shared by every fighter with the same baseline and traits, and never changed once filled."""

    __slots__ = (
        "actions",
        "art",
        "blocks",
        "level",
        "menu_key",
        "modifiers",
        "name",
        "shields",
        "slots",
        "stats",
        "tags",
        "taunts",
        "timers",
        "traits",
        "triggers",
        "types",
        "volatile",
    )

    def __init__(self, baseline: Baseline, held_traits: tuple[Held, ...]) -> None:
        unit = baseline.unit
        self.name, self.art, self.level = baseline.name, unit.art or unit.id, baseline.level
        self.types, self.tags = unit.types, unit.tags
        self.stats = list(baseline.base)
        self.traits = {held.rule.id: held.stacks for held in held_traits}
        self.slots = {held.rule.definition.slot for held in held_traits}
        self.timers = {held.rule.definition.ticks for held in held_traits if held.turns_left}
        self.actions = baseline.actions
        self.blocks: tuple[Held, ...] = ()
        self.shields: tuple[Held, ...] = ()
        self.modifiers: dict[str, list[tuple[ModifierRule, Held]]] = {}
        self.triggers: dict[str, list[tuple[TriggerRule, Held]]] = {}
        self.volatile = self.taunts = False
        self.menu_key = ""  # equal for sheets that offer the same actions

    def add(self, held: Held) -> None:
        rule = held.rule
        self.volatile |= rule.volatile
        self.taunts |= rule.definition.taunts
        self.actions += tuple(action for action in rule.grants if action not in self.actions)
        if rule.blocks:
            self.blocks += (held,)
        if rule.definition.absorbs:
            self.shields += (held,)
        for trigger in rule.triggers:
            self.triggers.setdefault(trigger.on, []).append((trigger, held))
        if form := rule.definition.form:
            self.name, self.art = form.name or self.name, form.art or self.art
            self.types = self.types if form.types is None else form.types
            self.tags += form.tags


def _fill(battle: Battle, fighter: Fighter, auras: tuple[Held, ...]) -> Sheet:
    baseline = fighter.place.baseline
    sheet = fighter.sheet = Sheet(baseline, fighter.traits)
    working = [held for held in fighter.traits if fighter.zone in held.rule.zones]
    for held in working:
        sheet.add(held)
    by_stat: dict[str, list[tuple[ModifierRule, Held]]] = {}
    for held in [held for held in working if held.rule.reach is None] + list(auras):
        sheet.volatile |= held.rule.volatile
        for modifier in held.rule.modifiers:
            (by_stat if modifier.is_stat else sheet.modifiers).setdefault(modifier.of, []).append((modifier, held))
    context = Context(battle, fighter, fighter, battle.rules.wait)
    for index, (stat, _) in enumerate(battle.rules.stats):
        value = sheet.stats[index]
        if stat.id in by_stat:
            value = apply_modifiers(context, by_stat[stat.id], value)
        value = clamp(baseline.pinned.get(stat.id, ROUNDINGS[stat.rounding](value)), stat.min, stat.max)
        sheet.stats[index] = value
    if sheet.stats[0] <= 0:
        sheet.stats[0] = 1
    sheet.menu_key = intern(" ".join([action.id for action in sheet.actions] + [held.rule.id for held in sheet.blocks]))
    return sheet


def _auras_on(battle: Battle, fighter: Fighter) -> tuple[Held, ...]:
    return tuple(
        held
        for holder in battle.fighters
        if holder.standing
        for held in holder.traits
        if held.rule.reach is not None
        and holder.zone in held.rule.zones
        and held.rule.reach.allows(Context(battle, holder, fighter, battle.rules.wait), fighter)
    )


def look_up_sheet(battle: Battle, fighter: Fighter, auras: tuple[Held, ...] = ()) -> None:
    key = (fighter.place.baseline, fighter.traits, fighter.zone, auras)
    sheets = battle.rules.sheets
    if sheet := sheets.get(key):
        fighter.sheet = sheet
        return
    sheet = _fill(battle, fighter, auras)
    if not any(held.rule.live_stats for held in (*fighter.traits, *auras)):
        sheets.keep(key, sheet)


def refresh(battle: Battle, changed: Fighter) -> None:
    """Bring sheets up to date after `changed` gained or lost a trait, moved or fell."""
    if battle.rules.has_auras:
        _refresh(battle, changed, _auras_on(battle, changed))  # first, as its new tags decide what reaches it
        refresh_all(battle)
    else:
        _refresh(battle, changed, ())


def refresh_all(battle: Battle) -> None:
    for fighter in battle.fighters:
        _refresh(battle, fighter, _auras_on(battle, fighter) if battle.rules.has_auras else ())


def _refresh(battle: Battle, fighter: Fighter, auras: tuple[Held, ...]) -> None:
    old = fighter.sheet
    look_up_sheet(battle, fighter, auras)
    new = fighter.sheet
    if fighter.hp > new.stats[0] or fighter.hp == old.stats[0]:  # the unhurt stay unhurt
        fighter.hp = new.stats[0]
    if battle.log is not None and (new.name, new.art, new.stats[0]) != (old.name, old.art, old.stats[0]):
        battle.log.append(events.Reshaped(fighter.index, new.name, new.art, fighter.hp, new.stats[0]))
