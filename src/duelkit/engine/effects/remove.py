from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import ANYTHING, NOTHING
from duelkit.engine.base.schema import Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import places, traits
from duelkit.engine.mechanics.state import Context, Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Remove(Effect):
    """Remove traits by id, slot or tag."""

    verb = "remove"
    reads = NOTHING
    suits_a_place = True
    remove: Many[Text]

    def compile(self, link: Linker) -> Deed:
        names = frozenset(link.checked("trait, slot or tag", self.remove, "remove"))
        if word := link.place_aimed:
            link.read(ANYTHING)

            def lift(context: Context) -> None:
                place = places.place_for(context, word)
                places.lift(
                    context.battle,
                    lambda held: places.place_of(held) == place and not names.isdisjoint(held.rule.labels),
                )

            return lift
        return lambda context: traits.remove_traits(
            context.battle, context.target, lambda held: not names.isdisjoint(held.rule.labels)
        )
