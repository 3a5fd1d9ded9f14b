"""The `summon` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.needs import Need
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
    """Brings new fighters onto the user's side, as far as it has room for them."""

    verb = "summon"
    default_appeal = 0.4
    summon: Id  # the unit
    count: Amount = 1
    level: Amount | None = None  # by default the unit's own, or else the user's
    rounds: Amount | None = None  # how long each stays; by default, until it falls
    row: Row | None = None  # by default, the unit's own
    fights_on: bool = False  # whether it keeps its side in the fight once everyone else has fallen

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        compiler.needs.add(Need.SUMMONS)
        if self.row:
            compiler.needs.add(Need.ROWS)
        if not compiler.check_name("unit", self.summon, "summon"):
            return effect_steps.do_nothing
        ruleset = compiler.book.ruleset
        default_level = compiler.book.units[self.summon].level or "user.level"
        count = compiler.formula(self.count, "count")
        level = compiler.formula(default_level if self.level is None else self.level, "level")
        rounds = compiler.optional_formula(self.rounds, "rounds", label="duration")
        in_back_row = None if self.row is None else self.row == "back"

        def summon_one(context: Context) -> None:
            valid_level = int(clamp(level(context), 1, ruleset.max_level))
            arrival = Arrival(unit=self.summon, level=valid_level, seat=context.user.seat, fights_on=self.fights_on)
            round_limit = 0 if rounds is None else max(1, int(rounds(context)))  # 0 means none
            positions.summon_fighter(context.battle, context.user, arrival, round_limit, in_back_row)

        def summon(context: Context) -> None:
            for summoned_so_far in range(min(int(count(context)), ruleset.max_summons)):
                if not positions.has_room_for_summon(context.battle, context.user.side):
                    if summoned_so_far == 0:
                        messages.log_unaffected(context, "failed")
                    return
                summon_one(context)

        return summon
