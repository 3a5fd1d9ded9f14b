"""Compiles a trait into a `TraitRule`."""

from __future__ import annotations

from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import READS_NOTHING, Reads
from duelkit.engine.base.requests import TraitSource
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.definitions.content import Trait, Trigger
from duelkit.engine.effects.effect import compile_effects
from duelkit.engine.mechanics.modifiers import DEFENSIVE_QUANTITIES, ModifierRule
from duelkit.engine.mechanics.targeting import CompiledSelector
from duelkit.engine.mechanics.triggers import TriggerRule


class TraitRule:
    """A trait that is ready to run, shared by everyone who holds it.

    Traits and actions refer to each other, so it is made in two steps. `__init__` does what depends on no other rule,
    and `finish` does the rest, once every trait and action has a rule.
    """

    def __init__(self, trait: Trait, compiler: CompileContext) -> None:
        # Copied, because a definition's own attributes are slow to read in the loop.
        self.definition = trait
        self.id = trait.id
        self.zones = trait.zones
        self.ticks = trait.ticks
        self.slot = trait.slot
        self.min_stacks = trait.min_stacks
        self.max_stacks = trait.max_stacks
        self.ends_on_switch = trait.lasts == "switch"
        self.labels = frozenset((trait.id, trait.slot, *trait.tags))  # the words by which rules can name it

        # The actions that it keeps its holder from using, and the exceptions, by their labels.
        self.blocks = frozenset(compiler.check_names("action, group or tag", trait.blocks, "blocks"))
        self.allows = frozenset(compiler.check_names("action, group or tag", trait.allows, "allows"))

        # When it can be gained, and when it ends.
        with compiler.at(scope="gaining"), compiler.recording_dependencies() as gaining:
            self.requires = compiler.condition(trait.requires, "requires")
            self.duration: Formula | None = compiler.optional_formula(trait.duration, "duration", label="duration")
        with compiler.at(scope="lasting"):
            self.holds_while = compiler.condition(trait.holds_while, "while")
        self.may_lapse = self.holds_while is not None or trait.ends_with_giver  # if so, it is checked after each action

        # How it protects its holder.
        self.immune = frozenset(compiler.check_names("trait, slot or tag", trait.immune, "immune"))
        resisted = compiler.check_keys("type or tag", trait.resists, "resists")
        self.resists = {name: trait.resists[name] for name in resisted}
        with compiler.recording_dependencies() as absorbing:
            self.absorbs_if = _compile_shield_condition(trait, compiler)

        # Whom it reaches, if it is an aura, and what it changes for them.
        with compiler.recording_dependencies() as reaching:
            self.reach: CompiledSelector | None = _compile_reach(trait, compiler)
        self.modifiers = _compile_modifiers(trait, compiler)
        if trait.form:
            compiler.check_names("type", trait.form.types or (), "form", "types")

        # What its formulas depend on.
        self.reach_reads = reaching.reads
        self.reach_attributes = reaching.attributes  # the fighters' attributes that its reach names
        self.stat_reads = _combined_reads([modifier for modifier in self.modifiers if modifier.is_stat])
        self.modifier_reads: Reads = absorbing.reads | _combined_reads(self.modifiers)  # all that matter while held
        self.reads: Reads = gaining.reads | self.modifier_reads  # all that matter to an action that gives it

        # Filled in by `finish`.
        self.grants: tuple[ActionRule, ...] = ()
        self.triggers: list[TriggerRule] = []

    def finish(self, compiler: CompileContext, actions: dict[str, ActionRule]) -> None:
        """Look up the actions that it grants, compile its triggers, and record what battles with it need."""
        granted = compiler.check_names("action", self.definition.grants, "grants")
        self.grants = tuple([actions[name] for name in granted])
        for index, trigger in enumerate(self.definition.triggers):
            with compiler.at("triggers", index, scope="trigger"):
                self.triggers.append(_compile_trigger(trigger, compiler))
        compiler.needs |= self._aura_needs() | self._other_needs()

    def forbids(self, action: ActionRule, source: TraitSource | None) -> bool:
        """Whether it keeps its holder from using an action. `source` says which action it is about, if any."""
        if not self.allows.isdisjoint(action.labels):
            return False
        if source is not None and source.action:
            if self.definition.its_action == "blocked" and action.id == source.action:
                return True
            if self.definition.its_action == "forced":
                # Being forced to use one action on its turn does not stop a fighter from acting out of turn.
                return action.id != source.action and action.answers is None
        return not self.blocks.isdisjoint(action.labels)

    @property
    def is_defensive(self) -> bool:
        """Whether it can change what an action does to its holder, other than through stats and `damage_taken`."""
        if self.resists or self.immune:
            return True
        if any([modifier.of in DEFENSIVE_QUANTITIES and not modifier.is_stat for modifier in self.modifiers]):
            return True
        return any([trigger.on == "targeted" for trigger in self.triggers])

    def _aura_needs(self) -> set[str]:
        """The mechanics that its reach needs, if it has one."""
        if self.reach is None:
            return set()
        needs: set[str] = {Need.AURAS}
        if self.reach.where is not None:
            needs.add(Need.CONDITIONAL_AURAS)
        if self.reach.tags:
            needs.add(Need.TAGGED_AURAS)
        return needs

    def _other_needs(self) -> set[str]:
        """The mechanics and moments that its other keys need, leaving aside its formulas and effects."""
        trait = self.definition
        is_needed: dict[str, bool] = {
            Need.GIVEN_TAGS: bool(trait.form and trait.form.tags),
            Need.GIVERS: trait.ends_with_giver,
            Need.LAPSING: self.may_lapse,
            Need.LIVE_STATS: bool(self.stat_reads or self.reach_reads),
            Need.SHIELDS: trait.absorbs,
            Need.WATCHERS: any([trigger.whose != "own" for trigger in self.triggers]),
            Need.ZONES: ("active" in self.zones) != ("bench" in self.zones),
            "round_end": trait.ticks == "round_end",
        }
        return {need for need in is_needed if is_needed[need]}


def _compile_shield_condition(trait: Trait, compiler: CompileContext) -> Formula | None:
    """Compile `absorbs_if`, and report any key for shields on a trait that is not one."""
    with compiler.at(scope="wounded"):
        condition = compiler.condition(trait.absorbs_if, "absorbs_if")
    if not trait.absorbs and (trait.absorbs_if or not trait.spills):
        compiler.report("this needs `absorbs = true`", "absorbs_if" if trait.absorbs_if else "spills")
    return condition


def _compile_reach(trait: Trait, compiler: CompileContext) -> CompiledSelector | None:
    """Compile the selector for whom an aura reaches. Return None for a trait that is not an aura."""
    if trait.reach is None:
        return None
    with compiler.at("reach", scope="aura"):
        selector = CompiledSelector(trait.reach, compiler)
        if selector.is_fixed or trait.reach.pick == "random":
            compiler.report("a trait reaches everyone who fits, such as `all_allies`")
    return selector


def _compile_modifiers(trait: Trait, compiler: CompileContext) -> list[ModifierRule]:
    """Compile a trait's modifiers: first those in its `set`, `add` and `multiply`, and then those written in full."""
    rules = []
    for keys, modifier in trait.short_form_modifiers():
        with compiler.at(*keys):
            rules.append(ModifierRule(modifier, compiler, short_form=True))
    for index, modifier in enumerate(trait.modifiers):
        with compiler.at("modifiers", index):
            rules.append(ModifierRule(modifier, compiler, short_form=False))
    return rules


def _combined_reads(modifiers: list[ModifierRule]) -> Reads:
    """All the state of a battle that any of these modifiers' formulas read."""
    return READS_NOTHING.union(*[modifier.reads for modifier in modifiers])


def _compile_trigger(trigger: Trigger, compiler: CompileContext) -> TriggerRule:
    """Compile a trigger's condition and effects, and record that battles must announce its moment."""
    compiler.needs.add(trigger.on)
    with compiler.waiting_for(trigger.on):
        condition = compiler.condition(trigger.when, "if")
        effects = compile_effects(trigger.effects, compiler, "effects")
    return TriggerRule(trigger.on, trigger.whose, condition, effects)
