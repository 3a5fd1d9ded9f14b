"""The `revive` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import health
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Revive(Effect):
    """Raises a fallen target, with this much health."""

    verb = "revive"
    revive: Amount

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        amount = compiler.formula(self.revive, "revive")
        return lambda context: health.revive(context.battle, context.target, amount(context))
