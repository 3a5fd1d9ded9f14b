from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, messages
from duelkit.engine.mechanics.acting import aim, reach_each
from duelkit.engine.mechanics.defence import reached
from duelkit.engine.mechanics.memory import can_be_borrowed
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.context import CompileContext


def _within(context: Context, action: ActionRule, place: str) -> Context:
    if context.depth >= limits.EFFECT_DEPTH:
        raise RuleError.at(place, f"actions may use each other {limits.EFFECT_DEPTH} levels deep")
    effect_steps.count_repeats(context, 1, place)
    inner = Context(context.battle, context.user, context.target, action, context.held)
    inner.depth, inner.repeats, inner.cue = context.depth + 1, context.repeats, context.cue
    return inner


def use_action(context: Context, action: ActionRule, place: str) -> None:
    inner = _within(context, action, place)
    # An action's own target has had its say already; a trigger's has not.
    if context.battle.features.has_defenders and context.cue.moment not in ("", "targeted"):
        if (target := reached(inner, inner.target)) is None:
            return
        inner.turn_to(target)
    action.perform(inner)
    context.amount, context.repeats = inner.amount, inner.repeats


def _borrow(context: Context, action: ActionRule, place: str) -> None:
    """It is named, and finds its own targets: this effect's, if that will do."""
    battle, inner = context.battle, _within(context, action, place)
    if action is battle.rules.wait or not can_be_borrowed(action) or not (targets := aim(inner, context.target.index)):
        return messages.unaffected(context, "failed")
    if battle.log is not None:
        battle.log.append(events.Used(context.user.index, action.id, [target.index for target in targets]))
    reach_each(inner, targets)
    context.amount, context.repeats = inner.amount, inner.repeats


class Use(Effect):
    """Do to the target what this action does, with its own type and fields, and at no cost."""

    verb = "use"
    use: str

    @property
    def improvises(self) -> bool:
        return not self.use.isidentifier()

    def compile(self, link: CompileContext) -> CompiledEffect:
        action, place = link.action(self.use, "use"), link.place("use")
        run = use_action if self.use in link.names["action"] else _borrow
        return lambda context: run(context, action(context), place)
