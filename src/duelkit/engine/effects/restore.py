"""The `restore` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.messages import log_unaffected
from duelkit.engine.mechanics.refreshing import refresh_live_stats
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.context import CompileContext


class Restore(Effect):
    """Gives the target back this many uses of each of its actions, or of one. Below 0, it takes uses of that one."""

    verb = "restore"
    restore: Amount
    action: str | None = None  # by id or formula

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        count = compiler.formula(self.restore, "restore")
        if self.action is None:
            return lambda context: _restore_every_action(context, int(count(context)))
        action = compiler.action_formula(self.action, "action")
        return lambda context: _restore_one_action(context, action(context), int(count(context)))


def _restore_every_action(context: Context, count: int) -> None:
    """Give the target back up to `count` uses of each action. A negative count is taken as 0."""
    target = context.target
    count = max(0, count)
    target.spent = {action: spent - count for action, spent in target.spent.items() if spent > count}
    refresh_live_stats(context.battle)


def _restore_one_action(context: Context, action: ActionRule, count: int) -> None:
    """Give the target back up to `count` uses of an action, or take them away if `count` is negative."""
    target = context.target
    spent_before = target.spent.get(action.id, 0)
    spent_after = min(max(0, spent_before - count), action.uses or 0)
    if spent_after == spent_before:
        log_unaffected(context, "failed")
        return
    target.spent = {**target.spent, action.id: spent_after}
    target.may_be_out_of_uses = True  # it only means that an action may have run out, which taking uses can cause
    refresh_live_stats(context.battle)
