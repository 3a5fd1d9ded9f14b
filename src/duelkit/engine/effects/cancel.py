"""The `cancel` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

_CANCELLABLE_MOMENTS = ("before_action", "targeted")


class Cancel(Effect):
    """Stops the action that is about to happen: all of it or, at the moment `targeted`, for that one fighter."""

    verb = "cancel"
    reads = READS_NOTHING
    cancel: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        if compiler.moment not in _CANCELLABLE_MOMENTS:
            message = "only a before_action or targeted trigger, or an answer to those moments, can cancel"
            compiler.report(message, "cancel")

        def cancel(context: Context) -> None:
            context.cancelled = self.cancel

        return cancel
