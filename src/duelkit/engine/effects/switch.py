from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, messages, positions
from duelkit.engine.mechanics.state import ACTIVE, BENCH, CompiledEffect, Context
from duelkit.engine.mechanics.targeting import can_replace

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


def _switch(context: Context) -> None:
    battle, user, target = context.battle, context.user, context.target
    if target.hp <= 0:
        return
    if target.zone == BENCH and user.zone == ACTIVE and can_replace(target, user):
        positions.switch(battle, user, target)
    elif target.zone == ACTIVE and (reserves := positions.reserves_for(battle, target)):
        positions.switch(battle, target, battle.dice.pick("target", reserves))
    else:
        messages.unaffected(context, "failed")


class Switch(Effect):
    """A target on the bench takes the user's place. One on the field is sent out for a random reserve."""

    verb = "switch"
    switch: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        return _switch if self.switch else effect_steps.nothing
