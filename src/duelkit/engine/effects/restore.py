from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.messages import unaffected
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.context import CompileContext


def _restore_one(context: Context, action: ActionRule, count: int) -> None:
    target = context.target
    before = target.spent.get(action.id, 0)
    if (spent := min(max(0, before - count), action.uses or 0)) == before:
        return unaffected(context, "failed")
    target.spent, target.drained = {**target.spent, action.id: spent}, True
    refresh_live(context.battle)


class Restore(Effect):
    """Give back this many uses of each of the target's actions, or of one. Below 0, it takes uses of that one."""

    verb = "restore"
    restore: Amount
    action: str | None = None

    def compile(self, link: CompileContext) -> CompiledEffect:
        uses = link.formula(self.restore, "restore")

        if self.action is not None:
            action = link.action(self.action, "action")
            return lambda context: _restore_one(context, action(context), int(uses(context)))

        def restore(context: Context) -> None:
            count, target = max(0, int(uses(context))), context.target
            target.spent = {action: spent - count for action, spent in target.spent.items() if spent > count}
            refresh_live(context.battle)

        return restore
