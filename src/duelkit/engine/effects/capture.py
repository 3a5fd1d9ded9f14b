"""The `capture` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Capture(Effect):
    """Tries to catch a foe, which takes it out of the battle. An ally or a summon cannot be caught."""

    verb = "capture"
    capture: Amount  # the chance, in percent

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        chance = compiler.formula(self.capture, "capture", label="capture")

        def capture(context: Context) -> None:
            battle = context.battle
            target = context.target
            if target.hp <= 0:
                return
            if target.side == context.user.side or target.spec.summoned:
                messages.log_unaffected(context, "failed")
            elif battle.dice.chance("capture", chance(context)):
                positions.leave_battle(battle, target, "caught")
            else:
                messages.log_unaffected(context, "broke_free")

        return capture
