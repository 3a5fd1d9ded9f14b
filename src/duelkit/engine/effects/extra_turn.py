"""The `extra_turn` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, gauges, messages, turns
from duelkit.engine.mechanics.state import NO_SLOT, CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class ExtraTurn(Effect):
    """Gives the target one more turn, straight after the one that is under way."""

    verb = "extra_turn"
    extra_turn: bool

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        return _grant_turn if self.extra_turn else effect_steps.do_nothing


def _grant_turn(context: Context) -> None:
    """Put a turn for the target on the agenda, unless it is out of the fight or has reached the limit for a round."""
    battle = context.battle
    target = context.target
    step = (turns.extra_turn, target.index)
    turns_this_round = gauges.turns_taken_this_round(battle, target) + battle.agenda.count(step)
    is_on_field = target.slot != NO_SLOT
    if target.hp <= 0 or not is_on_field or turns_this_round >= limits.MAX_TURNS_PER_ROUND:
        messages.log_unaffected(context, "failed")
        return
    battle.agenda.insert(_position_after_current_turn(battle.agenda), step)
    if battle.log is not None:
        battle.log.append(events.TurnGranted(target.index))


def _position_after_current_turn(agenda: list[turns.Step]) -> int:
    """Where to insert a step so that it follows the turn under way, whose remaining steps are on top of the stack."""
    position = len(agenda)
    for step_function, _ in reversed(agenda):
        if step_function not in (turns.continue_turn, turns.ask_plan_again):
            break
        position -= 1
    return position
