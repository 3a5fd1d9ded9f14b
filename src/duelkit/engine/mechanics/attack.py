"""Resolves one strike: the hit check, immunity, the critical roll and the damage.

Play, previews, `calc` and the agents all run this same code.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.numbers import drop_float_noise, evaluate_formula
from duelkit.engine.mechanics.defence import resistance_factor
from duelkit.engine.mechanics.health import take_damage
from duelkit.engine.mechanics.hit_check import HitCheck
from duelkit.engine.mechanics.messages import log_unaffected
from duelkit.engine.mechanics.modifiers import modified_value
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.mechanics.triggers import queue_triggers

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.rulebook import AttackRules

# The `sums` of a strike's `Damaged` event when the steps of the damage formula are not logged. Forecasts tell a
# strike from other damage by this very object.
NO_DAMAGE_STEPS: Final[dict[str, float]] = {}


class AttackPipeline:
    """The pack's `[attack]` table, compiled: the formulas that every strike shares."""

    def __init__(self, rules: AttackRules, compiler: CompileContext) -> None:
        with compiler.recording_dependencies() as noted:
            self.hit_check = HitCheck(rules, compiler)
            self.effectiveness = compiler.formula(rules.effectiveness, "effectiveness", forbid_dice=True)
            # The damage formula is a series of named steps. The first build gives the last value, the second them all.
            self.damage, self.damage_steps = compiler.formula_steps(rules.damage, "damage")
        self.reads = noted.reads
        self.step_names = tuple(rules.damage)
        self.min_damage = rules.minimum


class Strike:
    """One attack on one target, as an action or an `attack` effect defines it.

    With no `power` it deals no damage, and is only a hit check that decides between `on_hit` and `on_miss`.
    """

    def __init__(
        self,
        pipeline: AttackPipeline,
        power: Formula | None,
        accuracy: Formula,
        immune: Formula | None,
        on_hit: CompiledEffect | None,
        on_miss: CompiledEffect,
        is_typed: bool,
    ) -> None:
        self.pipeline = pipeline
        self.power = power
        self.accuracy = accuracy
        self.immune = immune  # the strike's own `immune_if` condition
        self.on_hit = on_hit
        self.on_miss = on_miss
        # Whether the damage has the action's type. In a trigger it has none: there, the context's action is merely
        # the one that set the trigger off.
        self.is_typed = is_typed

    def resolve(self, context: Context) -> None:
        """Make the strike against `context.target`, and leave the damage dealt in `context.amount`."""
        if context.target.hp > 0:
            self._evaluate_inputs(context)
        if self.power is not None:
            context.amount = 0.0  # so that a strike which does nothing does not report the previous one's damage
        if context.target.hp <= 0:
            return

        if not self.pipeline.hit_check.passes(context):
            _queue_miss_triggers(context)
            self.on_miss(context)
            return
        if self._is_target_immune(context):
            log_unaffected(context, "immune")
            return
        if self.power is not None:
            self._apply_power_modifiers_and_roll_critical(context)
            self._deal_damage(context)
            _queue_hit_triggers(context)
        if self.on_hit is not None:
            self.on_hit(context)

    def _evaluate_inputs(self, context: Context) -> None:
        """Put into the context the values that the hit check and the damage formula read."""
        context.power = 0 if self.power is None else evaluate_formula(self.power, context)
        context.accuracy = evaluate_formula(self.accuracy, context)
        context.critical = False
        context.effectiveness = self.pipeline.effectiveness(context)
        context.damage_type = context.action.type if self.is_typed else ""
        if len(context.target.derived.modifiers) > 0:
            context.effectiveness = modified_value(context, context.target, "effectiveness", context.effectiveness)

    def _is_target_immune(self, context: Context) -> bool:
        """Whether the type chart, a resistance or the strike's own condition makes it do nothing at all."""
        if self.power is not None:
            if context.effectiveness == 0:
                return True
            target = context.target
            if len(target.derived.resists) > 0 and resistance_factor(context, target) == 0:
                return True
        return self.immune is not None and bool(self.immune(context))

    def _apply_power_modifiers_and_roll_critical(self, context: Context) -> None:
        user = context.user
        target = context.target
        chance = self.pipeline.hit_check.crit_chance(context)  # it reads the power from before the modifiers
        if len(user.derived.modifiers) > 0:
            context.power = modified_value(context, user, "power", context.power)
            chance = modified_value(context, user, "crit_chance", chance)
        if len(target.derived.modifiers) > 0:
            chance = modified_value(context, target, "crit_chance_taken", chance)
        context.critical = context.battle.dice.chance("crit", chance)

    def _deal_damage(self, context: Context) -> None:
        """Apply the damage formula, the user's modifiers, the target's, rounding and the minimum, in that order."""
        pipeline = self.pipeline
        battle = context.battle
        if battle.log is not None and battle.logs_damage_steps:
            values = pipeline.damage_steps(context)
            damage = values[-1]
            steps: dict[str, float] = dict(zip(pipeline.step_names, map(drop_float_noise, values), strict=True))
        else:
            damage = pipeline.damage(context)
            steps = NO_DAMAGE_STEPS

        if len(context.user.derived.modifiers) > 0:
            damage = modified_value(context, context.user, "damage_dealt", damage)
        if len(context.target.derived.modifiers) > 0:
            damage = modified_value(context, context.target, "damage_taken", damage)
        damage = battle.rules.round_amount(damage)
        if damage <= pipeline.min_damage:
            damage = pipeline.min_damage
        take_damage(context, damage, steps)


def _queue_miss_triggers(context: Context) -> None:
    queue_triggers(context.battle, "miss", context.user, context.target, context.action, strike=context)
    queue_triggers(context.battle, "dodged", context.target, context.user, context.action, strike=context)


def _queue_hit_triggers(context: Context) -> None:
    queue_triggers(context.battle, "hit", context.user, context.target, context.action, context.amount, strike=context)
    queue_triggers(
        context.battle, "struck", context.target, context.user, context.action, context.amount, strike=context
    )
