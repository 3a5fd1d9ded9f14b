from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, gauges, messages, turns
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


def _grant(context: Context) -> None:
    battle, target = context.battle, context.target
    waiting = battle.agenda.count((turns.extra_turn, target.index))
    if target.hp <= 0 or target.slot < 0 or gauges.turns_had(battle, target) + waiting >= limits.TURNS_A_ROUND:
        return messages.unaffected(context, "failed")
    # Below whatever is left of the turn under way.
    at = len(battle.agenda)
    while at and battle.agenda[at - 1][0] in (turns.continue_turn, turns.ask_plan_again):
        at -= 1
    battle.agenda.insert(at, (turns.extra_turn, target.index))
    if battle.log is not None:
        battle.log.append(events.TurnGranted(target.index))


class ExtraTurn(Effect):
    """The target has one more turn, straight after this one."""

    verb = "extra_turn"
    extra_turn: bool

    def compile(self, link: CompileContext) -> CompiledEffect:
        return _grant if self.extra_turn else effect_steps.nothing
