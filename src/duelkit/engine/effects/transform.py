"""The `transform` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.base.schema import Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.compiler.trait_rule import TraitRule


class Transform(Effect):
    """Gives the target a trait, such as a form, in place of whatever fills that trait's slot."""

    verb = "transform"
    reads = READS_NOTHING
    transform: Id  # the trait

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        if not compiler.check_name("trait", self.transform, "transform"):
            return effect_steps.do_nothing
        rule = compiler.trait_to_apply(self.transform)

        def fills_the_slot(instance: TraitInstance) -> bool:
            return instance.rule.slot == rule.slot

        def transform(context: Context) -> None:
            if rule.slot and not _is_already_in_form(context.target, rule):
                traits.remove_traits(context.battle, context.target, fills_the_slot, quiet=True)
            traits.apply_trait(context, rule)

        return transform


def _is_already_in_form(fighter: Fighter, rule: TraitRule) -> bool:
    """Whether the fighter has this trait with one stack and no duration, so that there is nothing to renew."""
    for instance in fighter.traits:
        if instance.rule is rule:
            return instance.stacks == 1 and instance.turns_left == 0
    return False
