from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class ChangeRow(Effect):
    """Put the target in a row."""

    verb = "move"
    move: Literal["front", "back", "across"]

    def compile(self, link: CompileContext) -> CompiledEffect:
        link.needs.add("rows")

        def move(context: Context) -> None:
            battle, target = context.battle, context.target
            if target.hp <= 0:
                return
            back = not target.notes.back if self.move == "across" else self.move == "back"
            is_the_whole_front = battle.rules.ruleset.step_up and positions.front_of(battle, target.side) == [target]
            if back == target.notes.back or is_the_whole_front or target.slot < 0:
                messages.unaffected(context, "failed")
            else:
                positions.change_row(battle, target, back)

        return move
