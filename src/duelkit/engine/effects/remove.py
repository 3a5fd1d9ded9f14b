from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import ANYTHING, NOTHING
from duelkit.engine.base.schema import Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import field_conditions, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Remove(Effect):
    """Remove traits by id, slot or tag."""

    verb = "remove"
    reads = NOTHING
    suits_a_place = True
    remove: Many[Text]

    def compile(self, link: CompileContext) -> CompiledEffect:
        names = frozenset(link.checked("trait, slot or tag", self.remove, "remove"))
        if word := link.place_aimed:
            link.read(ANYTHING)

            def lift(context: Context) -> None:
                place = field_conditions.place_for(context, word)
                field_conditions.lift(
                    context.battle,
                    lambda held: field_conditions.place_of(held) == place and not names.isdisjoint(held.rule.labels),
                )

            return lift
        return lambda context: traits.remove_traits(
            context.battle, context.target, lambda held: not names.isdisjoint(held.rule.labels)
        )
