from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import health
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Damage(Effect):
    """Exactly this much damage, outside the attack pipeline."""

    verb = "damage"
    reads = NOTHING
    damage: Amount
    type: Id | None = None

    @property
    def deals_damage(self) -> bool:
        return True

    def compile(self, link: CompileContext) -> CompiledEffect:
        amount = link.formula(self.damage, "damage", label="damage")
        if kind := self.type:
            link.known("type", kind, "type")
        return lambda context: health.damage(context, amount(context), kind)
