from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Flee(Effect):
    """End the battle with no winner."""

    verb = "flee"
    reads = NOTHING
    flee: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        def flee(context: Context) -> None:
            context.battle.fled = context.user.side
            context.battle.unjudged = True

        return flee if self.flee else effect_steps.nothing
