"""The `leave` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Depart(Effect):
    """Takes the target out of the battle, while the rest of its side fights on."""

    verb = "leave"
    leave: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return _leave if self.leave else effect_steps.do_nothing


def _leave(context: Context) -> None:
    """Take the target out. A summon is said to vanish, and anyone else to flee."""
    target = context.target
    positions.leave_battle(context.battle, target, "vanished" if target.spec.summoned else "fled")
