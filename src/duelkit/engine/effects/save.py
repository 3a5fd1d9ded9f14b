"""The `save` effect: a saving throw."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.numbers import drop_float_noise, round_up
from duelkit.engine.base.reads import READS_NOTHING
from duelkit.engine.base.schema import Amount, Id, Positive
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics import health
from duelkit.engine.mechanics.modifiers import modified_value
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Save(Effect):
    """A saving throw: the target rolls a die and adds a bonus, and passes if the total reaches `against`."""

    verb = "save"
    reads = READS_NOTHING
    save: Amount  # the bonus
    against: Amount
    die: Positive = 20  # how many sides it has
    halves: Amount | None = None  # damage that is dealt in full on a failure, and halved on a pass
    type: Id | None = None  # of that damage
    on_fail: Effects = ()
    on_pass: Effects = ()

    @property
    def deals_damage(self) -> bool:
        return self.halves is not None

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        bonus = compiler.formula(self.save, "save")
        against = compiler.formula(self.against, "against")
        on_pass = compile_effects(self.on_pass, compiler, "on_pass")
        on_fail = compile_effects(self.on_fail, compiler, "on_fail")
        if self.type:
            compiler.check_name("type", self.type, "type")
        full_damage = compiler.optional_formula(self.halves, "halves", label="damage")

        def save(context: Context) -> None:
            if context.target.hp <= 0:
                return
            modified_bonus = modified_value(context, context.target, "save_bonus", bonus(context))
            passed = _roll_save(context, sides=self.die, bonus=modified_bonus, against=against(context))
            if full_damage is not None:
                damage = full_damage(context)
                health.damage(context, damage / 2 if passed else damage, self.type)
            if passed:
                on_pass(context)
            else:
                on_fail(context)

        return save


def _roll_save(context: Context, *, sides: int, bonus: float, against: float) -> bool:
    """Roll the target's saving throw and log it. Return whether it passed."""
    battle = context.battle
    lowest_passing_roll = round_up(against - bonus)
    roll = battle.dice.check("save", sides, lowest_passing_roll)
    # An edge is advantage if it is above 0, and disadvantage if below: the better or the worse of two rolls counts.
    edge = modified_value(context, context.target, "save_edge", 0)
    if edge:
        second_roll = battle.dice.check("save", sides, lowest_passing_roll)
        roll = max(roll, second_roll) if edge > 0 else min(roll, second_roll)
    passed = roll >= lowest_passing_roll
    if battle.log is not None:
        battle.log.append(
            events.Saved(
                context.target.index, passed, roll=drop_float_noise(roll + bonus), needed=drop_float_noise(against)
            )
        )
    return passed
