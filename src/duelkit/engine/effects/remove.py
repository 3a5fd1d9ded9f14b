from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import traits
from duelkit.engine.mechanics.state import Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Remove(Effect):
    """Remove traits by id, slot or tag."""

    verb = "remove"
    reads = NOTHING
    remove: Many[Text]

    def compile(self, link: Linker) -> Deed:
        names = frozenset(link.checked("trait, slot or tag", self.remove, "remove"))
        return lambda context: traits.remove_traits(
            context.battle, context.target, lambda held: not names.isdisjoint(held.rule.labels)
        )
