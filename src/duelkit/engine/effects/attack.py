from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import ANYTHING, NOTHING
from duelkit.engine.base.schema import Amount
from duelkit.engine.effects.effect import Effect, Effects, compile_effects
from duelkit.engine.mechanics import effect_steps
from duelkit.engine.mechanics.attack import Strike
from duelkit.engine.mechanics.state import CompiledEffect

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Attack(Effect):
    """A blow of this power through the attack pipeline. With `attack = "none"` it is only a hit check."""

    verb = "attack"
    reads = NOTHING
    attack: Amount
    accuracy: Amount = 100
    times: Amount = 1
    retargets: bool = False
    immune_if: str | None = None
    on_hit: Effects = ()
    on_miss: Effects = ()

    @property
    def deals_damage(self) -> bool:
        return self.attack != "none"

    def compile(self, link: CompileContext, power_key: str = "attack", hit_key: str = "on_hit") -> CompiledEffect:
        link.read(link.attack.reads)
        strike = Strike(
            link.attack,
            power=None if self.attack == "none" else link.formula(self.attack, power_key),
            accuracy=link.formula(self.accuracy, "accuracy"),
            immune=link.condition(self.immune_if, "immune_if"),
            on_hit=compile_effects(self.on_hit, link, hit_key) if self.on_hit else None,
            on_miss=compile_effects(self.on_miss, link, "on_miss"),
            is_typed=link.scope != "trigger",
        )
        if self.times == 1:
            return strike.land
        link.read(ANYTHING if self.retargets else NOTHING)
        times = link.formula(self.times, "times", label="times")
        return effect_steps.repeated(strike.land, times, link.place("times"), self.retargets)
