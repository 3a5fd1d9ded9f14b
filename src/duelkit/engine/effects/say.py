from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import remarks
from duelkit.engine.mechanics.state import Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Say(Effect):
    """Show a line."""

    verb = "say"
    reads = NOTHING
    suits_a_place = True
    say: Text

    def compile(self, link: Linker) -> Deed:
        return lambda context: remarks.say(context, self.say)
