"""The `redirect` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Redirect(Effect):
    """At the moment `targeted`, sends the incoming action to this effect's target instead."""

    verb = "redirect"
    reads = READS_NOTHING
    redirect: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        if compiler.moment != "targeted":
            compiler.report("only a trigger or an answer for the moment `targeted` can redirect", "redirect")
        return _redirect if self.redirect else effect_steps.do_nothing


def _redirect(context: Context) -> None:
    """Record the action's new target, unless it has no health left."""
    if context.target.hp > 0:
        context.redirected_to = context.target
