"""The `delay` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import gauges
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Delay(Effect):
    """Sets the target's gauge back by this percent, or forward if it is below 0."""

    verb = "delay"
    delay: Amount

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        percent = compiler.formula(self.delay, "delay")
        return lambda context: gauges.delay_turn(context.battle, context.target, percent(context))
