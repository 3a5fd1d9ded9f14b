"""The public interface for a pack's `plugin.py`, where it defines effects and actions in Python.

A function that changes a fighter acts on `context.target`, unless it is given another `fighter`. For example:

    class Drain(Effect):
        verb = "drain"
        drain: Amount

        def perform(self, context, amount):
            damage(context, amount)
            heal(context, context.amount, context.user)
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from duelkit.engine.base.errors import RuleError, unknown_name_message
from duelkit.engine.base.schema import Amount
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects import Effect
from duelkit.engine.effects.use import use_action
from duelkit.engine.mechanics import health, messages, traits
from duelkit.engine.mechanics.state import Context, Fighter

__all__ = ["Action", "Amount", "Context", "Effect", "apply", "chance", "damage", "heal", "pick", "remove", "say", "use"]
T = TypeVar("T")


def damage(context: Context, amount: float, fighter: Fighter | None = None) -> None:
    """Take health from a fighter, with no hit check. What it really lost is then in `context.amount`."""
    with _targeting(context, fighter):
        health.damage(context, amount)


def heal(context: Context, amount: float, fighter: Fighter | None = None) -> None:
    """Give a standing fighter health, up to its maximum."""
    with _targeting(context, fighter):
        health.heal(context, amount)


def apply(context: Context, trait: str, stacks: float = 1, fighter: Fighter | None = None) -> None:
    """Give a fighter the trait with this id, or add stacks to it. An unknown id raises `RuleError`."""
    _require_defined(context, "trait", trait)
    with _targeting(context, fighter):
        traits.apply_trait(context, context.battle.rules.traits[trait], stacks)


def remove(context: Context, trait: str, fighter: Fighter | None = None) -> None:
    """Take the trait with this id from a fighter, with all its stacks. An unknown id raises `RuleError`."""
    _require_defined(context, "trait", trait)
    traits.remove_traits(context.battle, fighter or context.target, lambda instance: instance.rule.id == trait)


def use(context: Context, action: str, fighter: Fighter | None = None) -> None:
    """Do to a fighter what the action with this id does, at no cost. An unknown id raises `RuleError`."""
    with _targeting(context, fighter):
        _require_defined(context, "action", action)
        use_action(context, context.battle.rules.actions[action], _error_location(context))


def say(context: Context, text: str) -> None:
    """Show a line of text, in which `{user}` and `{target}` become the fighters' names."""
    messages.log_text(context, text)


def chance(context: Context, percent: float) -> bool:
    """Return True `percent` times in 100.

    It draws from the battle's own dice, so that seeds, previews and search stay correct.
    """
    return context.battle.dice.chance("chance", percent)


def pick(context: Context, items: Sequence[T]) -> T:
    """Return one of the items at random. Like `chance`, it draws from the battle's own dice."""
    return context.battle.dice.pick("target", items)


@contextmanager
def _targeting(context: Context, fighter: Fighter | None) -> Iterator[None]:
    """Make `fighter`, if there is one, the context's target inside the block."""
    previous_target = context.target
    context.target = fighter or previous_target
    yield
    context.target = previous_target


def _error_location(context: Context) -> str:
    """The key of the pack that an error is blamed on: that of the action being performed."""
    return f"actions.{context.action.id}"


def _require_defined(context: Context, kind: str, name: str) -> None:
    """Raise `RuleError` unless the pack has a definition of this kind with this id."""
    defined = context.battle.rules.names[kind]
    if name not in defined:
        raise RuleError.at(_error_location(context), unknown_name_message(kind, name, defined))
