from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


def _redirect(context: Context) -> None:
    if context.target.hp > 0:
        context.diverted = context.target


class Redirect(Effect):
    """While a fighter is `targeted`: the action goes to this effect's target instead."""

    verb = "redirect"
    reads = NOTHING
    redirect: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        if link.moment != "targeted":
            link.report("only a trigger or an answer for the moment `targeted` can redirect", "redirect")
        return _redirect if self.redirect else effect_steps.nothing
