from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Capture(Effect):
    """With this chance, in percent, a foe is taken out of the battle."""

    verb = "capture"
    capture: Amount

    def compile(self, link: CompileContext) -> CompiledEffect:
        chance = link.formula(self.capture, "capture", label="capture")

        def capture(context: Context) -> None:
            battle, target = context.battle, context.target
            if target.hp <= 0:
                return
            if target.side == context.user.side or target.spec.summoned:
                messages.unaffected(context, "failed")
            elif battle.dice.chance("capture", chance(context)):
                positions.leave(battle, target, "caught")
            else:
                messages.unaffected(context, "broke_free")

        return capture
