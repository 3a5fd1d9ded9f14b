"""The `move` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from duelkit.engine.base.needs import Need
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages, positions
from duelkit.engine.mechanics.state import NO_SLOT, CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class ChangeRow(Effect):
    """Moves the target to the front row, to the back row, or `across` to the row that it is not in."""

    verb = "move"
    move: Literal["front", "back", "across"]

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        compiler.needs.add(Need.ROWS)
        return self._change_row

    def _change_row(self, context: Context) -> None:
        """Move the target, or report a failure if it is off the field or would end up where it is."""
        battle = context.battle
        target = context.target
        if target.hp <= 0:
            return
        is_at_back = target.extras.back
        goes_to_back = (not is_at_back) if self.move == "across" else (self.move == "back")
        is_on_field = target.slot != NO_SLOT
        # With `step_up`, a back row moves forward as soon as the front is empty.
        would_step_up_again = battle.rules.ruleset.step_up and positions.front_row_of(battle, target.side) == [target]
        if goes_to_back == is_at_back or would_step_up_again or not is_on_field:
            messages.log_unaffected(context, "failed")
        else:
            positions.change_row(battle, target, goes_to_back)
