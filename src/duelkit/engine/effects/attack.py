"""The `attack` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import READS_ANYTHING, READS_NOTHING
from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.attack import Strike
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext

NO_POWER = "none"  # in place of a power, it makes the attack a hit check alone
DEFAULT_ACCURACY = 100


class Attack(Effect):
    """Makes an attack of this power by the pack's `[attack]` rules: a hit check, and then damage."""

    verb = "attack"
    reads = READS_NOTHING
    attack: Amount  # the power, or `NO_POWER`
    accuracy: Amount = DEFAULT_ACCURACY
    times: Amount = 1
    retargets: bool = False  # whether strikes that are left when the target falls move on to another
    immune_if: str | None = None
    on_hit: Effects = ()
    on_miss: Effects = ()

    @property
    def deals_damage(self) -> bool:
        return self.attack != NO_POWER

    def compile(self, compiler: CompileContext, power_key: str = "attack", hit_key: str = "on_hit") -> CompiledEffect:
        """Build the function that makes the attack.

        An action with a `power` is compiled as one of these. `power_key` and `hit_key` then give the keys under which
        it wrote `attack` and `on_hit`, so that mistakes are reported in the right place.
        """
        compiler.record_reads(compiler.attack.reads)
        strike = Strike(
            compiler.attack,
            power=compiler.formula(self.attack, power_key) if self.deals_damage else None,
            accuracy=compiler.formula(self.accuracy, "accuracy"),
            immune=compiler.condition(self.immune_if, "immune_if"),
            on_hit=compile_effects(self.on_hit, compiler, hit_key) if self.on_hit else None,
            on_miss=compile_effects(self.on_miss, compiler, "on_miss"),
            is_typed=not compiler.is_in_trigger,
        )
        if self.times == 1:
            return strike.resolve
        if self.retargets:
            compiler.record_reads(READS_ANYTHING)
        times = compiler.formula(self.times, "times", label="times")
        return effect_steps.repeated(strike.resolve, times, compiler.location("times"), self.retargets)
