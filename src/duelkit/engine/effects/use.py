"""The `use` effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import RuleError
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import effect_steps, messages
from duelkit.engine.mechanics.acting import apply_to_targets, resolve_targets
from duelkit.engine.mechanics.defence import resolve_defences
from duelkit.engine.mechanics.formula_functions import can_be_borrowed
from duelkit.engine.mechanics.state import CompiledEffect, Context

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.context import CompileContext


class Use(Effect):
    """Does what another action does, with that action's own type and fields, and at no cost."""

    verb = "use"
    use: str  # the action, by id or formula

    @property
    def uses_computed_action(self) -> bool:
        return not self.use.isidentifier()

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        action = compiler.action_formula(self.use, "use")
        location = compiler.location("use")
        is_given_by_id = self.use in compiler.names["action"]
        run = use_action if is_given_by_id else _borrow_action
        return lambda context: run(context, action(context), location)


def use_action(context: Context, action: ActionRule, location: str) -> None:
    """Perform an action on the context's target, unannounced. `location` names the pack's key in any error."""
    nested = _nested_context(context, action, location)
    # The target's `targeted` triggers may block or redirect it. They have run already if this is part of an action,
    # and are running now if this is one of them, so only another kind of trigger still has to consult them.
    if context.battle.features.has_targeted_reactions and context.cause.moment not in ("", "targeted"):
        target = resolve_defences(nested, nested.target)
        if target is None:
            return
        nested.move_to_target(target)
    action.perform(nested)
    _copy_results(nested, into=context)


def _borrow_action(context: Context, action: ActionRule, location: str) -> None:
    """Perform an action that a formula gave. It is announced, and finds its own targets: this effect's, if it can."""
    battle = context.battle
    nested = _nested_context(context, action, location)
    is_usable = action is not battle.rules.wait and can_be_borrowed(action)
    targets = resolve_targets(nested, context.target.index) if is_usable else []
    if not targets:
        messages.log_unaffected(context, "failed")
        return
    if battle.log is not None:
        battle.log.append(events.Used(context.user.index, action.id, [target.index for target in targets]))
    apply_to_targets(nested, targets)
    _copy_results(nested, into=context)


def _nested_context(context: Context, action: ActionRule, location: str) -> Context:
    """The context for an action that runs inside another. Raise `RuleError` if they nest or repeat too much."""
    if context.depth >= limits.MAX_EFFECT_DEPTH:
        raise RuleError.at(location, f"actions may use each other {limits.MAX_EFFECT_DEPTH} levels deep")
    effect_steps.count_repeats(context, 1, location)
    nested = Context(context.battle, context.user, context.target, action, context.trait_instance)
    nested.depth = context.depth + 1
    nested.repeats = context.repeats
    nested.cause = context.cause
    return nested


def _copy_results(nested: Context, *, into: Context) -> None:
    """Let the outer action see the inner one's `amount`, and count the inner one's repeats towards its own limit."""
    into.amount = nested.amount
    into.repeats = nested.repeats
