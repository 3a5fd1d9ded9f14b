"""What a pack's `plugin.py` builds on. Each function acts on `context.target`, unless it is given a fighter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from duelkit.engine.base.errors import RuleError, unknown
from duelkit.engine.base.schema import Amount
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects import Effect
from duelkit.engine.effects.use import use_action
from duelkit.engine.mechanics import health, messages, traits
from duelkit.engine.mechanics.state import Context, Fighter

__all__ = ["Action", "Amount", "Context", "Effect", "apply", "chance", "damage", "heal", "pick", "remove", "say", "use"]
T = TypeVar("T")


@contextmanager
def _aimed_at(context: Context, fighter: Fighter | None) -> Iterator[None]:
    target, context.target = context.target, fighter or context.target
    yield
    context.target = target


def _require(context: Context, kind: str, name: str) -> str:
    """Gives the place to name in errors."""
    place, names = f"actions.{context.action.id}", context.battle.rules.names[kind]
    if name not in names:
        raise RuleError.at(place, f"{unknown(kind, name, names)}")
    return place


def damage(context: Context, amount: float, fighter: Fighter | None = None) -> None:
    """What the fighter really lost is then in `context.amount`."""
    with _aimed_at(context, fighter):
        health.damage(context, amount)


def heal(context: Context, amount: float, fighter: Fighter | None = None) -> None:
    with _aimed_at(context, fighter):
        health.heal(context, amount)


def apply(context: Context, trait: str, stacks: float = 1, fighter: Fighter | None = None) -> None:
    _require(context, "trait", trait)
    with _aimed_at(context, fighter):
        traits.apply_trait(context, context.battle.rules.traits[trait], stacks)


def remove(context: Context, trait: str, fighter: Fighter | None = None) -> None:
    _require(context, "trait", trait)
    traits.remove_traits(context.battle, fighter or context.target, lambda held: held.rule.id == trait)


def use(context: Context, action: str, fighter: Fighter | None = None) -> None:
    """Do what another action does, at no cost."""
    with _aimed_at(context, fighter):
        place = _require(context, "action", action)
        use_action(context, context.battle.rules.actions[action], place)


def say(context: Context, text: str) -> None:
    """Show a line, in which `{user}` and `{target}` become names."""
    messages.say(context, text)


def chance(context: Context, percent: float) -> bool:
    """Draws from the battle's own dice, as does `pick`, so that seeds, previews and search stay true."""
    return context.battle.dice.chance("chance", percent)


def pick(context: Context, items: Sequence[T]) -> T:
    return context.battle.dice.pick("target", items)
