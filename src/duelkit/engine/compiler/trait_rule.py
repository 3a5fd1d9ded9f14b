"""A trait, compiled."""

from __future__ import annotations

from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.reads import NOTHING, Reads
from duelkit.engine.base.requests import TraitSource
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.definitions.content import Trait
from duelkit.engine.effects.effect import compile_effects
from duelkit.engine.mechanics.modifiers import DEFENCES, ModifierRule
from duelkit.engine.mechanics.targeting import CompiledSelector
from duelkit.engine.mechanics.triggers import TriggerRule


class TraitRule:
    """Made in two steps, because traits and actions refer to each other."""

    def __init__(self, trait: Trait, link: CompileContext) -> None:
        self.definition = trait
        self.id, self.zones = trait.id, trait.zones
        # Read in the loop, where a definition's own attributes are slow.
        self.ticks, self.slot, self.ends_on_switch = trait.ticks, trait.slot, trait.lasts == "switch"
        self.min_stacks, self.max_stacks = trait.min_stacks, trait.max_stacks
        self.labels = frozenset((trait.id, trait.slot, *trait.tags))
        self.blocks = frozenset(link.checked("action, group or tag", trait.blocks, "blocks"))
        self.allows = frozenset(link.checked("action, group or tag", trait.allows, "allows"))
        with link.at(scope="gaining"), link.noting() as gaining:
            self.requires = link.condition(trait.requires, "requires")
            self.duration: Formula | None = None
            if trait.duration is not None:
                self.duration = link.formula(trait.duration, "duration", label="duration")
        with link.at(scope="lasting"):
            self.holds_while = link.condition(trait.holds_while, "while")
        self.may_lapse = self.holds_while is not None or trait.ends_with_giver
        if trait.ends_with_giver:
            link.needs.add("givers")
        self.immune = frozenset(link.checked("trait, slot or tag", trait.immune, "immune"))
        self.resists = {
            name: n for name, n in trait.resists.items() if link.known("type or tag", name, "resists", name)
        }
        with link.at(scope="wounded"), link.noting() as absorbing:
            self.absorbs_if = link.condition(trait.absorbs_if, "absorbs_if")
        if not trait.absorbs and (trait.absorbs_if or not trait.spills):
            link.report("this needs `absorbs = true`", "absorbs_if" if trait.absorbs_if else "spills")
        self.reach: CompiledSelector | None = None
        with link.at("reach", scope="aura"), link.noting() as reaching:
            if trait.reach is not None:
                self.reach = CompiledSelector(trait.reach, link)
                if self.reach.fixed or trait.reach.pick == "random":
                    link.report("a trait reaches everyone who fits, such as `all_allies`")
        self.reach_reads, self.reach_names = reaching.reads, reaching.parts
        self.modifiers: list[ModifierRule] = []
        for keys, modifier in trait.all_modifiers():
            with link.at(*keys):
                self.modifiers.append(ModifierRule(modifier, link, short_form=keys[0] != "modifiers"))
        self.stat_reads: Reads = NOTHING.union(*[rule.reads for rule in self.modifiers if rule.is_stat])
        self.modifier_reads: Reads = absorbing.reads.union(*[rule.reads for rule in self.modifiers])
        self.reads: Reads = gaining.reads | self.modifier_reads  # of an action that gives it
        if trait.form:
            link.checked("type", trait.form.types or (), "form", "types")
        self.grants: tuple[ActionRule, ...] = ()
        self.triggers: list[TriggerRule] = []

    def forbids(self, action: ActionRule, ties: TraitSource | None) -> bool:
        if not self.allows.isdisjoint(action.labels):
            return False
        if ties is not None and ties.action:
            if self.definition.its_action == "blocked" and action.id == ties.action:
                return True
            if self.definition.its_action == "forced":
                return action.id != ties.action and action.answers is None
        return not self.blocks.isdisjoint(action.labels)

    @property
    def defends(self) -> bool:
        """Whether it has a say in what is done to its holder, beyond stats and `damage_taken`."""
        sways = any([modifier.of in DEFENCES and not modifier.is_stat for modifier in self.modifiers])
        return sways or bool(self.resists or self.immune) or any([on.on == "targeted" for on in self.triggers])

    def finish(self, link: CompileContext, actions: dict[str, ActionRule]) -> None:
        self.grants = tuple(actions[name] for name in link.checked("action", self.definition.grants, "grants"))
        for index, trigger in enumerate(self.definition.triggers):
            link.moment = trigger.on
            link.needs.add(trigger.on)
            with link.at("triggers", index, scope="trigger"):
                when, run = link.condition(trigger.when, "if"), compile_effects(trigger.effects, link, "effects")
            self.triggers.append(TriggerRule(trigger.on, trigger.whose, when, run))
        link.moment = ""
        link.needs |= self._needs()

    def _needs(self) -> set[str]:
        trait, reach = self.definition, self.reach
        needs = {
            "auras": reach is not None,
            "conditional auras": reach is not None and reach.where is not None,
            "tagged auras": reach is not None and bool(reach.tags),
            "given tags": bool(trait.form and trait.form.tags),
            "watchers": any([trigger.whose != "own" for trigger in self.triggers]),
            "live stats": bool(self.stat_reads or self.reach_reads),
            "lapsing": self.may_lapse,
            "round_end": trait.ticks == "round_end",
            "shields": trait.absorbs,
            "zones": ("active" in self.zones) != ("bench" in self.zones),
        }
        return {need for need, has_it in needs.items() if has_it}
