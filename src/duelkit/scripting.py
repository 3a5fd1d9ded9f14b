"""What a pack's `plugin.py` builds on. docs/python.md shows it in use."""

from duelkit.engine import changes
from duelkit.engine.changes import damage, heal, say
from duelkit.engine.definitions import Action
from duelkit.engine.effects import Effect
from duelkit.engine.errors import RuleError, unknown
from duelkit.engine.schema import Amount
from duelkit.engine.state import Context

__all__ = ["Action", "Amount", "Context", "Effect", "apply", "damage", "heal", "remove", "say"]


def apply(context: Context, trait: str, stacks: float = 1) -> None:
    """Give `context.target` a trait, or more stacks of it."""
    traits = context.battle.rules.traits
    if trait not in traits:
        raise RuleError(f"actions.{context.action.id}: {unknown('trait', trait, traits)}")
    changes.apply_trait(context, traits[trait], stacks)


def remove(context: Context, trait: str) -> None:
    """Take a trait from `context.target`, if it has it."""
    changes.remove_traits(context.battle, context.target, lambda held: held.rule.id == trait)
