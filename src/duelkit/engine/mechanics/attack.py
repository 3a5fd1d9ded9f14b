"""One blow, step by step. Play, previews, `calc` and the agents all run this code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.numbers import tidy, value_of
from duelkit.engine.mechanics.defence import resistance
from duelkit.engine.mechanics.health import hurt
from duelkit.engine.mechanics.hit_check import HitCheck
from duelkit.engine.mechanics.messages import unaffected
from duelkit.engine.mechanics.modifiers import modified
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.mechanics.triggers import announce

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.rulebook import AttackRules

NO_SUMS: Final[dict[str, float]] = {}


class Pipeline:
    """The pack's `[attack]` table, compiled: what every blow shares."""

    def __init__(self, rules: AttackRules, link: CompileContext) -> None:
        with link.noting() as noted:
            self.check = HitCheck(rules, link)
            self.effectiveness = link.formula(rules.effectiveness, "effectiveness", looking=True)
            self.damage, self.damage_steps = link.steps(rules.damage, "damage")
        self.reads = noted.reads
        self.step_names = tuple(rules.damage)
        self.minimum = rules.minimum


class Strike:
    """One action's or effect's blow. With no power it is a hit check alone."""

    def __init__(
        self,
        pipeline: Pipeline,
        power: Formula | None,
        accuracy: Formula,
        immune: Formula | None,
        on_hit: CompiledEffect | None,
        on_miss: CompiledEffect,
        is_typed: bool,
    ) -> None:
        self.pipeline, self.power, self.accuracy, self.immune = pipeline, power, accuracy, immune
        self.on_hit, self.on_miss = on_hit, on_miss
        self.is_typed = is_typed  # in a trigger it is not: there, the action is the one that set it off

    def land(self, context: Context) -> None:
        self._size_up(context)
        if context.target.hp <= 0:
            return
        if not self.pipeline.check.lands(context):
            self._miss(context)
        elif self._is_immune(context):
            unaffected(context, "immune")
        else:
            if self.power is not None:
                self._roll_critical(context)
                self._wound(context)
                self._announce_hit(context)
            if self.on_hit is not None:
                self.on_hit(context)

    def _size_up(self, context: Context) -> None:
        if context.target.hp > 0:
            context.power = 0 if self.power is None else value_of(self.power, context)
            context.accuracy = value_of(self.accuracy, context)
            context.critical = False
            context.effectiveness = self.pipeline.effectiveness(context)
            context.damage_type = context.action.type if self.is_typed else ""
            if len(context.target.derived.modifiers) > 0:
                context.effectiveness = modified(context, context.target, "effectiveness", context.effectiveness)
        if self.power is not None:
            context.amount = 0.0  # a blow that does nothing must not pass off the last one's damage as its own

    def _miss(self, context: Context) -> None:
        announce(context.battle, "miss", context.user, context.target, context.action, 0, context)
        announce(context.battle, "dodged", context.target, context.user, context.action, 0, context)
        self.on_miss(context)

    def _is_immune(self, context: Context) -> bool:
        if self.power is not None and not context.effectiveness:
            return True
        if (
            self.power is not None
            and len(context.target.derived.resists) > 0
            and not resistance(context, context.target)
        ):
            return True
        return self.immune is not None and bool(self.immune(context))

    def _roll_critical(self, context: Context) -> None:
        user, chance = context.user, self.pipeline.check.crit_chance(context)
        if len(user.derived.modifiers) > 0:
            context.power = modified(context, user, "power", context.power)
            chance = modified(context, user, "crit_chance", chance)
        if len(context.target.derived.modifiers) > 0:
            chance = modified(context, context.target, "crit_chance_taken", chance)
        context.critical = context.battle.dice.chance("crit", chance)

    def _wound(self, context: Context) -> None:
        """The damage formula, the user's modifiers, the target's, rounding and the minimum; then shields and health."""
        pipeline, user, target = self.pipeline, context.user, context.target
        if context.battle.log is None or not context.battle.shows_sums:
            damage, sums = pipeline.damage(context), NO_SUMS
        else:
            steps = pipeline.damage_steps(context)
            damage, sums = steps[-1], dict(zip(pipeline.step_names, map(tidy, steps), strict=True))
        if len(user.derived.modifiers) > 0:
            damage = modified(context, user, "damage_dealt", damage)
        if len(target.derived.modifiers) > 0:
            damage = modified(context, target, "damage_taken", damage)
        damage = context.battle.rules.rounded(damage)
        hurt(context, damage if damage > pipeline.minimum else pipeline.minimum, sums)

    def _announce_hit(self, context: Context) -> None:
        announce(context.battle, "hit", context.user, context.target, context.action, context.amount, context)
        announce(context.battle, "struck", context.target, context.user, context.action, context.amount, context)
