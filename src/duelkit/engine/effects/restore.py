from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics.refreshing import refresh_live
from duelkit.engine.mechanics.state import Context, Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Restore(Effect):
    """Give back this many uses of each of the target's actions."""

    verb = "restore"
    restore: Amount

    def compile(self, link: Linker) -> Deed:
        uses = link.formula(self.restore, "restore")

        def restore(context: Context) -> None:
            count, target = max(0, int(uses(context))), context.target
            target.spent = {action: spent - count for action, spent in target.spent.items() if spent > count}
            refresh_live(context.battle)

        return restore
