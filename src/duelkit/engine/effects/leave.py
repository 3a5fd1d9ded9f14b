from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


def _leave(context: Context) -> None:
    positions.leave(context.battle, context.target, "vanished" if context.target.spec.summoned else "fled")


class Depart(Effect):
    """The target alone flees."""

    verb = "leave"
    leave: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        return _leave if self.leave else effect_steps.nothing
