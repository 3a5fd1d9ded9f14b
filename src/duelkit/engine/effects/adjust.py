"""The `adjust` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import pools
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Adjust(Effect):
    """Changes a pool of the target, or of its side. The size of the change really made becomes `amount`."""

    verb = "adjust"
    adjust: Id  # the pool
    by: Amount

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        pool = self.adjust
        compiler.check_name("pool", pool, "adjust")
        requested_change = compiler.formula(self.by, "by")

        def adjust(context: Context) -> None:
            change = pools.adjust_pool(context.battle, context.target, pool, requested_change(context))
            context.amount = abs(change)

        return adjust
