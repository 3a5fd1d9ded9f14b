from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Cancel(Effect):
    """Stops the action that is about to happen: all of it, or for one fighter who is `targeted`."""

    verb = "cancel"
    reads = NOTHING
    cancel: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        if link.moment not in ("before_action", "targeted"):
            link.report("only a before_action or targeted trigger, or an answer to those moments, can cancel", "cancel")

        def cancel(context: Context) -> None:
            context.cancelled = self.cancel

        return cancel
