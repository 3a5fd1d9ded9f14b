from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.numbers import clamp
from duelkit.engine.base.requests import Arrival
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.base.selectors import Row
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, messages, positions
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Summon(Effect):
    """New fighters join the user's side, as far as it has room."""

    verb = "summon"
    worth = 0.4
    summon: Id
    count: Amount = 1
    level: Amount | None = None
    rounds: Amount | None = None
    row: Row | None = None
    fights_on: bool = False

    def compile(self, link: CompileContext) -> CompiledEffect:
        link.needs |= {"summons", "rows"} if self.row else {"summons"}
        if not link.known("unit", self.summon, "summon"):
            return effect_steps.nothing
        ruleset, own_level = link.book.ruleset, link.book.units[self.summon].level
        count = link.formula(self.count, "count")
        level = link.formula((own_level or "user.level") if self.level is None else self.level, "level")
        rounds = None if self.rounds is None else link.formula(self.rounds, "rounds", label="duration")
        back = None if self.row is None else self.row == "back"

        def summon(context: Context) -> None:
            battle, user = context.battle, context.user
            for number in range(min(int(count(context)), ruleset.max_summons)):
                if not positions.has_room(battle, user.side):
                    return None if number else messages.unaffected(context, "failed")
                arrival = Arrival(
                    self.summon, int(clamp(level(context), 1, ruleset.max_level)), user.seat, self.fights_on
                )
                positions.arrive(battle, user, arrival, 0 if rounds is None else max(1, int(rounds(context))), back)

        return summon
