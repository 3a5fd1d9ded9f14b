from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.schema import Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.state import Context, Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


def use_action(context: Context, action: str, place: str) -> None:
    if context.depth >= limits.EFFECT_DEPTH:
        raise RuleError.at(place, f"actions may use each other {limits.EFFECT_DEPTH} levels deep")
    effect_steps.count_repeats(context, 1, place)
    rule = context.battle.rules.actions[action]
    inner = Context(context.battle, context.user, context.target, rule, context.held)
    inner.depth, inner.repeats = context.depth + 1, context.repeats
    rule.perform(inner)
    context.amount, context.repeats = inner.amount, inner.repeats


class Use(Effect):
    """Do to the target what this action does, with its own type and fields, and at no cost."""

    verb = "use"
    use: Id

    def compile(self, link: Linker) -> Deed:
        link.known("action", self.use, "use")
        place = link.place("use")
        return lambda context: use_action(context, self.use, place)
