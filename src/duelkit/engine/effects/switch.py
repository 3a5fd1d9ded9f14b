"""The `switch` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, messages, positions
from duelkit.engine.mechanics.state import ACTIVE, BENCH, CompiledEffect, Context
from duelkit.engine.mechanics.targeting import can_replace

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Switch(Effect):
    """Swaps a fighter on the field for a reserve.

    A target on the bench takes the user's place. A target on the field is replaced by a random reserve of its own.
    """

    verb = "switch"
    switch: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return _switch if self.switch else effect_steps.do_nothing


def _switch(context: Context) -> None:
    """Bring the target in or send it out, whichever its zone allows, or else report a failure."""
    battle = context.battle
    user = context.user
    target = context.target
    if target.hp <= 0:
        return
    if target.zone == BENCH and user.zone == ACTIVE and can_replace(target, user):
        positions.switch(battle, user, target)
        return
    reserves = positions.reserves_for(battle, target) if target.zone == ACTIVE else []
    if reserves:
        positions.switch(battle, target, battle.dice.pick("target", reserves))
    else:
        messages.log_unaffected(context, "failed")
