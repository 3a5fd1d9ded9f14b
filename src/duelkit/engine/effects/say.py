"""The `say` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.base.schema import Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Say(Effect):
    """Shows a line of text, whose blanks, such as `{user}`, the narrator fills in."""

    verb = "say"
    reads = READS_NOTHING
    can_target_field_or_side = True
    say: Text

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return lambda context: messages.log_text(context, self.say)
