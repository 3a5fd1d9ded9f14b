from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import NOTHING
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, traits
from duelkit.engine.mechanics.state import Deed

if TYPE_CHECKING:
    from duelkit.engine.compiler.linker import Linker


class Apply(Effect):
    """Give the target a trait, or stack or renew the one that it has."""

    verb = "apply"
    reads = NOTHING
    apply: Id
    stacks: Amount = 1
    duration: Amount | None = None

    def compile(self, link: Linker) -> Deed:
        if not link.known("trait", self.apply, "apply"):
            return effect_steps.nothing
        rule, stacks = link.traits[self.apply], link.formula(self.stacks, "stacks")
        duration = None if self.duration is None else link.formula(self.duration, "duration", label="duration")
        quiet = self.chance is not None  # a side effect that cannot take hold is not news
        link.read(rule.reads)
        return lambda context: traits.apply_trait(context, rule, stacks(context), duration, quiet)
