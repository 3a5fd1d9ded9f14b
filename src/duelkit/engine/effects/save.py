from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import round_up, tidy
from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Amount, Id, Positive
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics import effect_steps, health
from duelkit.engine.mechanics.modifiers import modified
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Save(Effect):
    """A saving throw: the target rolls a `die`, adds this bonus, and passes if that reaches `against`."""

    verb = "save"
    reads = NOTHING
    save: Amount
    against: Amount
    die: Positive = 20
    halves: Amount | None = None
    type: Id | None = None
    on_fail: Effects = ()
    on_pass: Effects = ()

    @property
    def deals_damage(self) -> bool:
        return self.halves is not None

    def compile(self, link: CompileContext) -> CompiledEffect:
        bonus, against = link.formula(self.save, "save"), link.formula(self.against, "against")
        on_pass, on_fail = (
            compile_effects(self.on_pass, link, "on_pass"),
            compile_effects(self.on_fail, link, "on_fail"),
        )
        if kind := self.type:
            link.known("type", kind, "type")
        if self.halves is not None:
            amount = link.formula(self.halves, "halves", label="damage")
            on_pass = effect_steps.in_order(
                [lambda context: health.damage(context, amount(context) / 2, kind), on_pass]
            )
            on_fail = effect_steps.in_order([lambda context: health.damage(context, amount(context), kind), on_fail])

        def save(context: Context) -> None:
            if context.target.hp <= 0:
                return
            added, needed = modified(context, context.target, "save_bonus", bonus(context)), against(context)
            least = round_up(needed - added)
            roll = context.battle.dice.check("save", self.die, least)
            if edge := modified(context, context.target, "save_edge", 0):
                roll = (max if edge > 0 else min)(roll, context.battle.dice.check("save", self.die, least))
            if (log := context.battle.log) is not None:
                log.append(events.Saved(context.target.index, roll >= least, tidy(roll + added), tidy(needed)))
            (on_pass if roll >= least else on_fail)(context)

        return save
