"""The `do` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Do(Effect):
    """Groups several effects under one `to`, `if` or `chance`."""

    verb = "do"
    reads = READS_NOTHING
    can_target_field_or_side = True
    do: Effects

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return compile_effects(self.do, compiler, "do")
