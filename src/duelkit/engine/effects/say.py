from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Say(Effect):
    """Show a line."""

    verb = "say"
    reads = NOTHING
    suits_a_place = True
    say: Text

    def compile(self, link: CompileContext) -> CompiledEffect:
        return lambda context: messages.say(context, self.say)
