"""The `heal` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import health
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Heal(Effect):
    """Gives the target this much health, unless it has fallen."""

    verb = "heal"
    reads = READS_NOTHING
    heal: Amount

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        amount = compiler.formula(self.heal, "heal", label="heal")
        return lambda context: health.heal(context, amount(context))
