"""The `damage` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import health
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Damage(Effect):
    """Takes this much health from the target, with no hit check or damage formula."""

    verb = "damage"
    reads = READS_NOTHING
    damage: Amount
    type: Id | None = None  # for resistances, in place of the action's

    @property
    def deals_damage(self) -> bool:
        return True

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        amount = compiler.formula(self.damage, "damage", label="damage")
        damage_type = self.type
        if damage_type:
            compiler.check_name("type", damage_type, "type")
        return lambda context: health.damage(context, amount(context), damage_type)
