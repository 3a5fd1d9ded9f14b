from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import pools
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Adjust(Effect):
    """Change a pool of the target, or of its side."""

    verb = "adjust"
    adjust: Id
    by: Amount

    def compile(self, link: CompileContext) -> CompiledEffect:
        link.known("pool", self.adjust, "adjust")
        pool, by = self.adjust, link.formula(self.by, "by")

        def adjust(context: Context) -> None:
            context.amount = abs(pools.adjust_pool(context.battle, context.target, pool, by(context)))

        return adjust
