"""The `flee` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Flee(Effect):
    """Makes the user's side flee, which ends the battle with no winner."""

    verb = "flee"
    reads = READS_NOTHING
    flee: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return _flee if self.flee else effect_steps.do_nothing


def _flee(context: Context) -> None:
    """Record who fled. The battle ends when its outcome is next judged, after the action."""
    context.battle.fled = context.user.side
    context.battle.needs_judging = True
