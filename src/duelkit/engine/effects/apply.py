"""The `apply` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import READS_ANYTHING, READS_NOTHING
from duelkit.engine.base.schema import Amount, Id
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, field_conditions, messages, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.compiler.trait_rule import TraitRule


class Apply(Effect):
    """Gives the target a trait, or stacks or renews the one that it has. It can also go to the field or a side."""

    verb = "apply"
    reads = READS_NOTHING
    can_target_field_or_side = True
    apply: Id  # the trait
    stacks: Amount = 1
    duration: Amount | None = None  # in place of the trait's own
    action: str | None = None  # the action that the trait is about, such as one that it blocks, by id or formula

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        if not compiler.check_name("trait", self.apply, "apply"):
            return effect_steps.do_nothing
        rule = compiler.trait_to_apply(self.apply)
        stacks = compiler.formula(self.stacks, "stacks")
        duration = compiler.optional_formula(self.duration, "duration", label="duration")
        action = self._compile_action(compiler, rule)
        quiet = self.chance is not None  # the failure of a mere side effect is not worth a message
        holder_word = compiler.holder_word
        if holder_word:
            compiler.needs.add(Need.FIELD_CONDITIONS)
            compiler.record_reads(READS_ANYTHING)
            compiler.check_field_conditions([rule.id], "apply")

        def apply_to_fighter(context: Context) -> None:
            traits.apply_trait(context, rule, stacks(context), duration, quiet)

        def apply_in_general(context: Context) -> None:
            action_id = "" if action is None else action(context).id
            if action_id == context.battle.rules.wait.id:  # which a formula gives when there is no such action
                messages.log_unaffected(context, "failed")
            elif holder_word:
                holder = field_conditions.holder_named(context, holder_word)
                field_conditions.apply_condition(context, holder, rule, stacks(context), duration, action_id)
            else:
                traits.apply_trait(context, rule, stacks(context), duration, quiet, action_id)

        # The common case has a function of its own, for speed.
        return apply_to_fighter if action is None and not holder_word else apply_in_general

    def _compile_action(self, compiler: CompileContext, rule: TraitRule) -> Formula | None:
        """Compile the `action` key, and report its absence if the trait cannot do without it."""
        if self.action is not None:
            return compiler.action_formula(self.action, "action")
        if rule.definition.its_action:
            compiler.report(f'{rule.id!r} is about an action; say which, as in action = "target.last_action"', "apply")
        return None
