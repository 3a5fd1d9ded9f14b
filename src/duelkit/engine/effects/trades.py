"""Traits as values: one family, since each is the same few steps in another order."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from duelkit.engine.base.requests import TraitInstance
from duelkit.engine.base.schema import Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import messages, pools, traits
from duelkit.engine.mechanics.state import CompiledEffect, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


def _matching(fighter: Fighter, names: frozenset[str]) -> list[TraitInstance]:
    return [held for held in fighter.traits if not names.isdisjoint(held.rule.labels)]


def _strip(context: Context, fighter: Fighter, gone: list[TraitInstance]) -> None:
    traits.remove_traits(context.battle, fighter, lambda held: held in gone, quiet=True)


def _fitting(context: Context, taker: Fighter, offered: list[TraitInstance], makes_room: bool) -> list[TraitInstance]:
    """Those that the taker is not immune to and, unless it `makes_room`, has a slot free for."""
    trial = Context(context.battle, context.user, taker, context.action)
    full = set() if makes_room else taker.derived.slots - {None}
    return [held for held in offered if not (held.rule.definition.slot in full or traits.is_immune(trial, held.rule))]


def _dress(context: Context, fighter: Fighter, gained: list[TraitInstance]) -> None:
    for held in gained:
        slot = held.rule.definition.slot
        _strip(context, fighter, [old for old in fighter.traits if slot and old.rule.definition.slot == slot])
        traits.hold(context.battle, fighter, held, context.user)


class _Trade(Effect):
    """Traits pass between the user and the target, with their stacks and what is left of their durations."""

    names: ClassVar[str] = "trait, slot or tag"

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        """Gives whether anything changed hands."""
        raise NotImplementedError

    def compile(self, link: CompileContext) -> CompiledEffect:
        written = next(value for key, value in self if (type(self).model_fields[key].alias or key) == self.verb)
        names = frozenset(link.checked(self.names, written, self.verb))

        def run(context: Context) -> None:
            if not self.trade(context, names) and context.is_direct and not context.action.attacks:
                messages.unaffected(context, "failed")

        return run


def _replace(context: Context, fighter: Fighter, names: frozenset[str], offered: list[TraitInstance]) -> bool:
    had, gained = _matching(fighter, names), _fitting(context, fighter, offered, makes_room=True)
    if had == gained or fighter.hp <= 0:
        return False
    _strip(context, fighter, had)
    _dress(context, fighter, gained)
    return True


def _pass(context: Context, giver: Fighter, taker: Fighter, names: frozenset[str]) -> bool:
    moving = (
        [] if taker.hp <= 0 or giver is taker else _fitting(context, taker, _matching(giver, names), makes_room=False)
    )
    _strip(context, giver, moving)
    _dress(context, taker, moving)
    return bool(moving)


class CopyTraits(_Trade):
    """The user's traits of these kinds become those that the target has."""

    verb = "copy"
    copied: Many[Text] = Field(alias="copy")

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        return _replace(context, context.user, names, _matching(context.target, names))


class Swap(_Trade):
    verb = "swap"
    swap: Many[Text]

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        ours, theirs = _matching(context.user, names), _matching(context.target, names)
        if context.user.hp <= 0 or context.target.hp <= 0:
            return False
        return any([_replace(context, context.user, names, theirs), _replace(context, context.target, names, ours)])


class Give(_Trade):
    verb = "give"
    give: Many[Text]

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        return _pass(context, context.user, context.target, names)


class Steal(_Trade):
    """Also takes one from the first pool named that has any: to the user's own, or to its side's."""

    verb = "steal"
    names = "pool, trait, slot or tag"
    steal: Many[Text]

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        battle, user, target = context.battle, context.user, context.target
        took = _pass(context, target, user, names)
        for pool in (name for name in self.steal if name in battle.rules.pools and user.side != target.side):
            room = pools.pool_limit(battle, user, pool) - pools.pool_value(battle, user, pool)
            if taken := -pools.adjust_pool(battle, target, pool, -min(1, room), quiet=True):
                pools.adjust_pool(battle, user, pool, taken)
                return True
        return took


class Revert(_Trade):
    """The target's traits of these kinds become those that it began with."""

    verb = "revert"
    revert: Many[Text]

    def trade(self, context: Context, names: frozenset[str]) -> bool:
        own = [TraitInstance(rule) for rule in context.target.spec.own_traits if not names.isdisjoint(rule.labels)]
        return _replace(context, context.target, names, own)
