"""The `remove` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_ANYTHING, READS_NOTHING
from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.base.schema import Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import field_conditions, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Remove(Effect):
    """Takes traits from the target, or from the field or a side, with all their stacks."""

    verb = "remove"
    reads = READS_NOTHING
    can_target_field_or_side = True
    remove: Many[Text]  # the ids, slots or tags of the traits

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        labels = frozenset(compiler.check_names("trait, slot or tag", self.remove, "remove"))
        holder_word = compiler.holder_word

        def matches(instance: TraitInstance) -> bool:
            return not labels.isdisjoint(instance.rule.labels)

        def remove_from_fighter(context: Context) -> None:
            traits.remove_traits(context.battle, context.target, matches)

        def remove_from_field_or_side(context: Context) -> None:
            holder = field_conditions.holder_named(context, holder_word)
            field_conditions.remove_conditions(
                context.battle, lambda instance: field_conditions.holder_of(instance) == holder and matches(instance)
            )

        if not holder_word:
            return remove_from_fighter
        compiler.record_reads(READS_ANYTHING)
        return remove_from_field_or_side
