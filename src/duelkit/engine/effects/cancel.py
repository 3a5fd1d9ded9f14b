from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.state import Context, Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Cancel(Effect):
    """In a `before_action` trigger: the action is lost, and costs nothing."""

    verb = "cancel"
    reads = NOTHING
    cancel: bool

    def compile(self, link: Linker) -> Deed:
        if link.moment != "before_action":
            link.report("only a before_action trigger can cancel", "cancel")

        def cancel(context: Context) -> None:
            context.cancelled = self.cancel

        return cancel
