from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics.state import Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Do(Effect):
    """Several effects under one `to`, `if` or `chance`."""

    verb = "do"
    reads = NOTHING
    suits_a_place = True
    do: Effects

    def compile(self, link: Linker) -> Deed:
        return compile_effects(self.do, link, "do")
