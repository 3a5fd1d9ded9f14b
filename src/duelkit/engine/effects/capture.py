from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import positions, remarks
from duelkit.engine.mechanics.state import Context, Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Capture(Effect):
    """With this chance, in percent, a foe is taken out of the battle."""

    verb = "capture"
    capture: Amount

    def compile(self, link: Linker) -> Deed:
        chance = link.formula(self.capture, "capture", label="capture")

        def capture(context: Context) -> None:
            battle, target = context.battle, context.target
            if target.hp <= 0:
                return
            if target.side == context.user.side or target.place.summoned:
                remarks.unaffected(context, "failed")
            elif battle.dice.chance("capture", chance(context)):
                positions.leave(battle, target, "caught")
            else:
                remarks.unaffected(context, "broke_free")

        return capture
