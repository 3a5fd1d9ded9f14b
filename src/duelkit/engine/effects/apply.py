from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.reads import ANYTHING, NOTHING
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, field_conditions, messages, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class Apply(Effect):
    """Give the target a trait, or stack or renew the one that it has."""

    verb = "apply"
    reads = NOTHING
    suits_a_place = True
    apply: Id
    stacks: Amount = 1
    duration: Amount | None = None
    action: str | None = None

    def compile(self, link: CompileContext) -> CompiledEffect:
        if not link.known("trait", self.apply, "apply"):
            return effect_steps.nothing
        rule, stacks = link.traits[self.apply], link.formula(self.stacks, "stacks")
        duration = None if self.duration is None else link.formula(self.duration, "duration", label="duration")
        quiet = self.chance is not None  # a side effect that cannot take hold is not news
        link.read(rule.reads)
        link.applied.add(rule.id)
        place, action = link.place_aimed, None if self.action is None else link.action(self.action, "action")
        if rule.definition.its_action and action is None:
            link.report(f'{rule.id!r} is about an action; say which, as in action = "target.last_action"', "apply")
        if place:
            link.needs.add("places")
            link.read(ANYTHING)
            link.place_traits([rule.id], "apply")
        elif action is None:
            return lambda context: traits.apply_trait(context, rule, stacks(context), duration, quiet)

        def apply(context: Context) -> None:
            about = "" if action is None else action(context).id
            if about == context.battle.rules.wait.id:
                messages.unaffected(context, "failed")
            elif place:
                field_conditions.lay(
                    context, field_conditions.place_for(context, place), rule, stacks(context), duration, about
                )
            else:
                traits.apply_trait(context, rule, stacks(context), duration, quiet, about)

        return apply
