from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Transform(Effect):
    """Apply a trait in place of whatever fills its slot."""

    verb = "transform"
    reads = NOTHING
    transform: Id

    def compile(self, link: CompileContext) -> CompiledEffect:
        if not link.known("trait", self.transform, "transform"):
            return effect_steps.nothing
        rule = link.traits[self.transform]
        link.read(rule.reads)
        link.applied.add(rule.id)

        def transform(context: Context) -> None:
            is_in_that_form = (rule, 1, 0) in [held[:3] for held in context.target.traits]
            if not is_in_that_form and (slot := rule.definition.slot):
                traits.remove_traits(
                    context.battle, context.target, lambda held: held.rule.definition.slot == slot, quiet=True
                )
            traits.apply_trait(context, rule)

        return transform
