"""Works out a fighter's stats, actions, modifiers and triggers from its base stats and its traits.

Nothing is changed when a trait comes and undone when it goes. Instead the whole result is looked up again, in a cache
that every battle under the same rules shares.

Besides its own traits, a fighter is affected by *external* ones: field conditions (see `field_conditions.py`), and
auras, which are traits with a `reach` that says whose numbers they change.
"""

from __future__ import annotations

from sys import intern
from types import SimpleNamespace
from typing import TYPE_CHECKING

from duelkit.engine.base.numbers import ROUNDINGS, clamp
from duelkit.engine.base.reads import READS_NOTHING, Reads, compile_reads
from duelkit.engine.base.requests import FIELD, NO_HOLDER, TraitInstance
from duelkit.engine.mechanics.modifiers import ActiveModifier, apply_modifiers
from duelkit.engine.mechanics.state import MAX_HP_INDEX, NO_SLOT, Context, Fighter, idle_context

if TYPE_CHECKING:
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.definitions.scenarios import Member
    from duelkit.engine.mechanics.triggers import TriggerRule
    from duelkit.engine.play.battle import Battle


class BaseStats:
    """A unit's stats and actions at one level, before any trait is counted.

    `pinned` fixes the final values of some stats, whatever the modifiers say.
    """

    def __init__(self, rules: CompiledRules, member: Member, level: int, pinned: dict[str, float]) -> None:
        assert member.unit is not None
        unit = rules.book.units[member.unit]
        self.unit = unit
        self.name = member.name or unit.name
        self.level = level
        self.pinned = pinned
        self.stat_names = rules.stat_names
        self.fields = rules.unit_fields[unit.id]  # the values of the keys that the pack itself adds to units

        self.values: list[float] = []  # by stat index
        for stat, level_formula in rules.stat_formulas:
            unit_value = unit.stats.get(stat.id, stat.default)
            base = member.stats.get(stat.id, unit_value)
            self.values.append(level_formula(SimpleNamespace(base=base, level=level)) if level_formula else base)

        known = unit.known_actions(level, rules.ruleset.max_actions) if member.actions is None else member.actions
        action_ids = dict.fromkeys(known + rules.ruleset.common_actions)
        self.actions = tuple([rules.actions[action_id] for action_id in action_ids])

        self.without_traits = DerivedStats(self, ())  # stands in until a fighter's own have been worked out


class DerivedStats:
    """Everything that follows from a fighter's base stats and the traits that affect it.

    `_derive` fills one in. After that it never changes, and every fighter with the same inputs shares it.
    """

    def __init__(self, base_stats: BaseStats, own_traits: tuple[TraitInstance, ...]) -> None:
        unit = base_stats.unit
        self.name = base_stats.name
        self.art = unit.art or unit.id
        self.level = base_stats.level
        self.types = unit.types
        self.tags = unit.tags
        self.stats = list(base_stats.values)  # by stat index

        self.traits = _stacks_by_id(own_traits)
        self.effective_traits = self.traits  # the same, together with the field conditions that affect it
        self.slots = {instance.rule.definition.slot for instance in own_traits}  # the trait slots that are taken
        # The moments at which one of its durations counts down.
        self.tick_moments = {instance.rule.definition.ticks for instance in own_traits if instance.turns_left}
        self.own_auras = auras_among(own_traits)
        self.received_auras: tuple[TraitInstance, ...] = ()

        self.actions = base_stats.actions
        self.action_ids: set[str] = set()
        self.blocking_traits: tuple[TraitInstance, ...] = ()  # those that forbid some of its actions
        self.menu_key = ""  # equal wherever the same actions are known and the same ones blocked

        self.modifiers: dict[str, list[ActiveModifier]] = {}  # by quantity; those of stats are already in `stats`
        self.reads: Reads = READS_NOTHING  # what all its modifiers read
        self.triggers: dict[str, list[tuple[TriggerRule, TraitInstance]]] = {}  # by moment
        self.shields: tuple[TraitInstance, ...] = ()
        self.resists: list[dict[str, float]] = []  # for each trait, its damage factors by type or tag
        self.immunities: frozenset[str] = frozenset()  # the ids, slots and tags of traits that it cannot be given
        self.taunts = False

    def add_abilities(self, instance: TraitInstance, rules: CompiledRules) -> None:
        """Add what a trait does apart from changing numbers: its actions, blocks, shield, triggers and form."""
        rule = instance.rule
        self._add_actions_and_blocks(instance, rules)
        if rule.definition.taunts:
            self.taunts = True
        if rule.definition.absorbs:
            self.shields += (instance,)
        for trigger in rule.triggers:
            self.triggers.setdefault(trigger.on, []).append((trigger, instance))
        if (form := rule.definition.form) is not None:
            self.name = form.name or self.name
            self.art = form.art or self.art
            self.types = self.types if form.types is None else form.types
            self.tags += form.tags

    def _add_actions_and_blocks(self, instance: TraitInstance, rules: CompiledRules) -> None:
        """Add the actions that a trait grants, and note the trait if it rules any out."""
        rule = instance.rule
        # A trait can be applied together with an action, which it then grants, blocks or forces.
        action_id = "" if instance.source is None else instance.source.action
        role = rule.definition.its_action if action_id else None
        if role == "granted" and rules.actions[action_id] not in self.actions:
            self.actions += (rules.actions[action_id],)
        self.actions += tuple([action for action in rule.grants if action not in self.actions])
        if rule.blocks or role in ("blocked", "forced"):
            self.blocking_traits += (instance,)


def _stacks_by_id(traits: tuple[TraitInstance, ...]) -> dict[str, float]:
    return {instance.rule.id: instance.stacks for instance in traits}


def auras_among(traits: tuple[TraitInstance, ...]) -> list[TraitInstance]:
    """Those of the traits that have a `reach`."""
    return [instance for instance in traits if instance.rule.reach is not None]


def is_field_condition(instance: TraitInstance) -> bool:
    """Whether the field or a side holds this trait, and not a fighter."""
    return instance.source is not None and instance.source.holder != NO_HOLDER


def condition_covers(condition: TraitInstance, fighter: Fighter) -> bool:
    """Whether the fighter is active, and the field condition is on the whole field or on the fighter's own side."""
    return fighter.slot != NO_SLOT and condition.source is not None and condition.source.holder in (FIELD, fighter.side)


def update_derived_stats(battle: Battle, fighter: Fighter, auras: tuple[TraitInstance, ...]) -> None:
    """Set `fighter.derived`, from the cache if possible, given the auras that reach the fighter."""
    external = auras
    if len(battle.field_conditions) > 0:
        external += _plain_conditions_on(battle, fighter)
    values_read = _values_read_by_stats(battle, fighter, external) if battle.features.has_live_stats else None
    key: object = (
        fighter.spec.base_stats,
        fighter.traits,
        fighter.zone,
        external,
        battle.roster.turn_order,
        values_read,
    )
    derived = battle.rules.derived_stats_cache.get(key)
    if derived is None:
        derived = battle.rules.derived_stats_cache.put(key, _derive(battle, fighter, external))
    fighter.derived = derived


def _plain_conditions_on(battle: Battle, fighter: Fighter) -> tuple[TraitInstance, ...]:
    """The field conditions that cover the fighter, apart from those with a `reach`, which spread as auras."""
    found: list[TraitInstance] = []
    for condition in battle.field_conditions:
        if condition.rule.reach is None and condition_covers(condition, fighter):
            found.append(condition)
    return tuple(found)


def _values_read_by_stats(battle: Battle, fighter: Fighter, external: tuple[TraitInstance, ...]) -> object:
    """The present values, such as health or the round, that the fighter's stat modifiers read, if any."""
    reads = READS_NOTHING
    for instance in fighter.traits + external:
        if instance.rule.stat_reads:
            reads |= instance.rule.stat_reads
    if not reads:
        return None
    return compile_reads(reads)(idle_context(battle, fighter))


def _derive(battle: Battle, fighter: Fighter, external: tuple[TraitInstance, ...]) -> DerivedStats:
    """Work out a fighter's derived stats from scratch.

    A field condition works as if it were the fighter's own trait. An aura is split in two: its modifiers, resistances
    and immunities go to those that it reaches, and its other abilities stay with its holder.
    """
    derived = DerivedStats(fighter.spec.base_stats, fighter.traits)
    fighter.derived = derived  # the formulas of modifiers read it while it is being filled in
    derived.received_auras = tuple(auras_among(external))

    working = [instance for instance in fighter.traits if fighter.zone in instance.rule.zones]
    modifying = [instance for instance in working if instance.rule.reach is None] + list(external)
    for instance in modifying:
        derived.immunities |= instance.rule.immune
    modifying = [instance for instance in modifying if not _is_resisted_condition(derived, instance)]

    conditions = [instance for instance in modifying if is_field_condition(instance)]
    if conditions:
        derived.effective_traits = _stacks_by_id((*conditions, *fighter.traits))
    for instance in working + conditions:
        derived.add_abilities(instance, battle.rules)
        if instance.rule.absorbs_if is not None:  # a shield's condition counts among its modifiers' reads
            derived.reads |= instance.rule.modifier_reads

    stat_modifiers = _add_modifiers(derived, modifying)
    _compute_stats(idle_context(battle, fighter), stat_modifiers)
    derived.action_ids = {action.id for action in derived.actions}
    derived.menu_key = _menu_key(derived)
    return derived


def _is_resisted_condition(derived: DerivedStats, instance: TraitInstance) -> bool:
    """Whether the trait is a field condition that the fighter is immune to."""
    return is_field_condition(instance) and not derived.immunities.isdisjoint(instance.rule.labels)


def _add_modifiers(derived: DerivedStats, traits: list[TraitInstance]) -> dict[str, list[ActiveModifier]]:
    """Add the traits' resistances and modifiers to `derived`, except for those of stats, which are returned by stat."""
    stat_modifiers: dict[str, list[ActiveModifier]] = {}
    for instance in traits:
        rule = instance.rule
        derived.reads |= rule.modifier_reads
        if rule.resists:
            derived.resists.append(rule.resists)
        for modifier in rule.modifiers:
            table = stat_modifiers if modifier.is_stat else derived.modifiers
            table.setdefault(modifier.of, []).append((modifier, instance))
    return stat_modifiers


def _compute_stats(context: Context, stat_modifiers: dict[str, list[ActiveModifier]]) -> None:
    """Replace each base value among the user's derived stats with its final value."""
    visited: set[int] = set()
    for index in range(len(context.user.derived.stats)):
        _compute_stat(context, index, stat_modifiers, visited)


def _compute_stat(
    context: Context, index: int, stat_modifiers: dict[str, list[ActiveModifier]], visited: set[int]
) -> None:
    """Finish one stat, after any others that its modifiers read. A stat that reads itself sees its base value."""
    if index in visited:
        return
    visited.add(index)
    fighter = context.user
    stat, _ = context.battle.rules.stat_formulas[index]
    value = fighter.derived.stats[index]
    if (modifiers := stat_modifiers.get(stat.id)) is not None:
        for modifier, _instance in modifiers:
            for other_index in modifier.stats_read:
                _compute_stat(context, other_index, stat_modifiers, visited)
        value = apply_modifiers(context, modifiers, value)

    value = ROUNDINGS[stat.rounding](value)
    value = fighter.spec.base_stats.pinned.get(stat.id, value)
    value = clamp(value, stat.min, stat.max)
    has_no_max_hp = index == MAX_HP_INDEX and value <= 0  # a modifier must not be able to knock a fighter out
    fighter.derived.stats[index] = 1 if has_no_max_hp else value


def _menu_key(derived: DerivedStats) -> str:
    """The known actions and the blocking traits as one string, which is interned so that it is quick to compare."""
    words = [action.id for action in derived.actions]
    for instance in derived.blocking_traits:
        source = instance.source
        words.append(instance.rule.id if source is None else f"{instance.rule.id}:{source.action}")
    return intern(" ".join(words))
