"""What a fighter's traits add up to. Stats are computed from traits, never changed and later undone."""

from __future__ import annotations

from sys import intern
from types import SimpleNamespace
from typing import TYPE_CHECKING

from duelkit.engine.base.numbers import ROUNDINGS, clamp
from duelkit.engine.base.reads import NOTHING, Reads, reader
from duelkit.engine.base.requests import FIELD, TraitInstance
from duelkit.engine.mechanics.modifiers import ModifierRule, apply_modifiers
from duelkit.engine.mechanics.state import Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.definitions.scenarios import Member
    from duelkit.engine.mechanics.triggers import TriggerRule
    from duelkit.engine.play.battle import Battle


class BaseStats:
    """A unit at a level, before any trait. `pinned` stats ignore modifiers."""

    def __init__(self, rules: CompiledRules, member: Member, level: int, pinned: dict[str, float]) -> None:
        assert member.unit is not None
        self.unit = unit = rules.book.units[member.unit]
        self.name, self.level, self.pinned = member.name or unit.name, level, pinned
        self.stat_names, self.fields = rules.stat_names, rules.unit_fields[unit.id]
        self.base: list[float] = []
        for stat, formula in rules.stat_formulas:
            base = member.stats.get(stat.id, unit.stats.get(stat.id, stat.default))
            self.base.append(formula(SimpleNamespace(base=base, level=level)) if formula else base)
        own = unit.known_actions(level, rules.ruleset.max_actions) if member.actions is None else member.actions
        self.actions = tuple(rules.actions[name] for name in dict.fromkeys(own + rules.ruleset.common_actions))
        self.bare = DerivedStats(self, ())  # stands in until a fighter's own is worked out


def auras_among(traits: tuple[TraitInstance, ...]) -> list[TraitInstance]:
    return [held for held in traits if held.rule.reach is not None]


class DerivedStats:
    """Shared by every fighter with the same baseline and traits, and never changed once filled."""

    def __init__(self, baseline: BaseStats, held_traits: tuple[TraitInstance, ...]) -> None:
        unit = baseline.unit
        self.name, self.art, self.level = baseline.name, unit.art or unit.id, baseline.level
        self.types, self.tags = unit.types, unit.tags
        self.stats = list(baseline.base)
        self.traits = {held.rule.id: held.stacks for held in held_traits}
        self.felt = self.traits  # with those of the field and of its side that reach it
        self.slots = {held.rule.definition.slot for held in held_traits}
        self.timers = {held.rule.definition.ticks for held in held_traits if held.turns_left}
        self.radiates = auras_among(held_traits)
        self.auras: tuple[TraitInstance, ...] = ()  # those that reach it
        self.actions = baseline.actions
        self.blocks: tuple[TraitInstance, ...] = ()
        self.shields: tuple[TraitInstance, ...] = ()
        self.modifiers: dict[str, list[tuple[ModifierRule, TraitInstance]]] = {}
        self.triggers: dict[str, list[tuple[TriggerRule, TraitInstance]]] = {}
        self.taunts = False
        self.immune: frozenset[str] = frozenset()
        self.resists: list[dict[str, float]] = []
        self.reads: Reads = NOTHING  # of all its modifiers
        self.action_ids: set[str] = set()
        self.menu_key = ""  # equal for sheets that offer the same actions

    def add(self, held: TraitInstance, rules: CompiledRules) -> None:
        rule, about = held.rule, "" if held.ties is None else held.ties.action
        if about and rule.definition.its_action == "granted" and rules.actions[about] not in self.actions:
            self.actions += (rules.actions[about],)
        self.taunts |= rule.definition.taunts
        self.actions += tuple(action for action in rule.grants if action not in self.actions)
        if rule.blocks or (about and rule.definition.its_action in ("blocked", "forced")):
            self.blocks += (held,)
        if rule.definition.absorbs:
            self.shields += (held,)
        for trigger in rule.triggers:
            self.triggers.setdefault(trigger.on, []).append((trigger, held))
        if form := rule.definition.form:
            self.name, self.art = form.name or self.name, form.art or self.art
            self.types = self.types if form.types is None else form.types
            self.tags += form.tags


def _work_out(
    context: Context, index: int, by_stat: dict[str, list[tuple[ModifierRule, TraitInstance]]], done: set[int]
) -> None:
    """One stat, after any others that its modifiers read. A stat that reads itself sees its value before them."""
    done.add(index)
    rules, sheet, pinned = context.battle.rules, context.user.derived, context.user.spec.baseline.pinned
    stat, value = rules.stat_formulas[index][0], sheet.stats[index]
    if stat.id in by_stat:
        for modifier, _ in by_stat[stat.id]:
            for needed in modifier.needs:
                if needed not in done:
                    _work_out(context, needed, by_stat, done)
        value = apply_modifiers(context, by_stat[stat.id], value)
    value = clamp(pinned.get(stat.id, ROUNDINGS[stat.rounding](value)), stat.min, stat.max)
    sheet.stats[index] = 1 if index == 0 and value <= 0 else value


def is_of_a_place(held: TraitInstance) -> bool:
    return held.ties is not None and held.ties.place >= 0


def covers(held: TraitInstance, fighter: Fighter) -> bool:
    """Whether the fighter stands where this trait of a place is."""
    return fighter.slot >= 0 and held.ties is not None and held.ties.place in (FIELD, fighter.side)


def _fill(battle: Battle, fighter: Fighter, auras: tuple[TraitInstance, ...]) -> DerivedStats:
    """A trait of a place works as if it were the fighter's own. Of an aura, only what changes numbers comes."""
    sheet = fighter.derived = DerivedStats(fighter.spec.baseline, fighter.traits)
    sheet.auras = tuple(auras_among(auras))
    working = [held for held in fighter.traits if fighter.zone in held.rule.zones]
    swaying = [held for held in working if held.rule.reach is None] + list(auras)
    for held in swaying:
        sheet.immune |= held.rule.immune
    swaying = [held for held in swaying if not is_of_a_place(held) or sheet.immune.isdisjoint(held.rule.labels)]
    if shared := [held for held in swaying if is_of_a_place(held)]:
        sheet.felt = {held.rule.id: held.stacks for held in shared + list(fighter.traits)}
    for held in working + shared:
        sheet.add(held, battle.rules)
        if held.rule.absorbs_if is not None:
            sheet.reads |= held.rule.modifier_reads
    by_stat: dict[str, list[tuple[ModifierRule, TraitInstance]]] = {}
    for held in swaying:
        sheet.reads |= held.rule.modifier_reads
        if held.rule.resists:
            sheet.resists.append(held.rule.resists)
        for modifier in held.rule.modifiers:
            (by_stat if modifier.is_stat else sheet.modifiers).setdefault(modifier.of, []).append((modifier, held))
    context, done = Context(battle, fighter, fighter, battle.rules.wait), set[int]()
    for index in range(len(sheet.stats)):
        if index not in done:
            _work_out(context, index, by_stat, done)
    blocks = [held.rule.id if held.ties is None else f"{held.rule.id}:{held.ties.action}" for held in sheet.blocks]
    sheet.action_ids = {action.id for action in sheet.actions}
    sheet.menu_key = intern(" ".join([action.id for action in sheet.actions] + blocks))
    return sheet


def _values_read(battle: Battle, fighter: Fighter, auras: tuple[TraitInstance, ...]) -> object:
    reads = NOTHING
    for held in fighter.traits + auras:
        if held.rule.stat_reads:
            reads |= held.rule.stat_reads
    return reader(reads)(Context(battle, fighter, fighter, battle.rules.wait)) if reads else None


def look_up_sheet(battle: Battle, fighter: Fighter, auras: tuple[TraitInstance, ...]) -> None:
    rules = battle.rules
    if len(battle.shared) > 0:
        auras += tuple([held for held in battle.shared if held.rule.reach is None and covers(held, fighter)])
    values = _values_read(battle, fighter, auras) if battle.features.has_live_stats else None
    key: object = (fighter.spec.baseline, fighter.traits, fighter.zone, auras, battle.roster.turn_order, values)
    sheet = rules.sheets.get(key)
    fighter.derived = rules.sheets.put(key, _fill(battle, fighter, auras)) if sheet is None else sheet
