"""The effects that trade traits between fighters: `copy`, `swap`, `give`, `steal` and `revert`.

A trait that passes from one fighter to another keeps its stacks, and what is left of its duration.
"""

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


class _Trade(Effect):
    """Moves or copies traits. The verb's own key lists their *labels*: ids, slots or tags."""

    label_kind: ClassVar[str] = "trait, slot or tag"  # the kind of name that each label is checked against

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        """Trade the traits that have any of these labels. Return whether anything changed."""
        raise NotImplementedError

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        labels = frozenset(compiler.check_names(self.label_kind, self.verb_value, self.verb))

        def run(context: Context) -> None:
            changed = self.trade(context, labels)
            # A failure is not worth a message if the trade is a trigger's, or only the side effect of an attack.
            if not changed and context.is_direct and not context.action.attacks:
                messages.log_unaffected(context, "failed")

        return run


class CopyTraits(_Trade):
    """Replaces the user's matching traits with copies of the target's."""

    verb = "copy"
    copied: Many[Text] = Field(alias="copy")  # pydantic's models have a method called `copy`

    @property
    def verb_value(self) -> tuple[str, ...]:
        return self.copied

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        return _replace_traits(context, context.user, labels, _matching_traits(context.target, labels))


class Swap(_Trade):
    """Exchanges the user's matching traits with the target's."""

    verb = "swap"
    swap: Many[Text]

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        user = context.user
        target = context.target
        if user.hp <= 0 or target.hp <= 0:
            return False
        user_traits = _matching_traits(user, labels)
        target_traits = _matching_traits(target, labels)
        user_changed = _replace_traits(context, user, labels, target_traits)
        target_changed = _replace_traits(context, target, labels, user_traits)
        return user_changed or target_changed


class Give(_Trade):
    """Moves the user's matching traits to the target."""

    verb = "give"
    give: Many[Text]

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        return _move_traits(context, labels, giver=context.user, receiver=context.target)


class Steal(_Trade):
    """Moves the target's matching traits to the user. From a foe, it can also take one point of a pool."""

    verb = "steal"
    label_kind = "pool, trait, slot or tag"
    steal: Many[Text]

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        took_traits = _move_traits(context, labels, giver=context.target, receiver=context.user)
        took_from_pool = self._steal_from_pool(context)
        return took_traits or took_from_pool

    def _steal_from_pool(self, context: Context) -> bool:
        """Take one from the first pool named that has any and room for it, into the user's own or its side's."""
        battle = context.battle
        user = context.user
        if user.side == context.target.side:
            return False
        for pool in self.steal:
            if pool not in battle.rules.pools:
                continue
            room = pools.pool_limit(battle, user, pool) - pools.pool_value(battle, user, pool)
            taken = -pools.adjust_pool(battle, context.target, pool, -min(1, room), quiet=True)
            if taken:
                pools.adjust_pool(battle, user, pool, taken)
                return True
        return False


class Revert(_Trade):
    """Replaces the target's matching traits with those that it has from its unit and its gear."""

    verb = "revert"
    revert: Many[Text]

    def trade(self, context: Context, labels: frozenset[str]) -> bool:
        target = context.target
        original = [TraitInstance(rule) for rule in target.spec.own_traits if not labels.isdisjoint(rule.labels)]
        return _replace_traits(context, target, labels, original)


def _replace_traits(context: Context, fighter: Fighter, labels: frozenset[str], offered: list[TraitInstance]) -> bool:
    """Replace a fighter's matching traits with those offered that it is not immune to. Return whether any changed."""
    old = _matching_traits(fighter, labels)
    new = _without_immunities(context, fighter, offered)
    if old == new or fighter.hp <= 0:
        return False
    _remove_quietly(context, fighter, old)
    _add_traits(context, fighter, new)
    return True


def _move_traits(context: Context, labels: frozenset[str], *, giver: Fighter, receiver: Fighter) -> bool:
    """Move the giver's matching traits that the receiver can take. Return whether there were any."""
    if receiver.hp <= 0 or giver is receiver:
        return False
    filled_slots = receiver.derived.slots - {None}
    with_room = [instance for instance in _matching_traits(giver, labels) if instance.rule.slot not in filled_slots]
    moving = _without_immunities(context, receiver, with_room)
    _remove_quietly(context, giver, moving)
    _add_traits(context, receiver, moving)
    return bool(moving)


def _matching_traits(fighter: Fighter, labels: frozenset[str]) -> list[TraitInstance]:
    """The fighter's traits that have any of these labels."""
    return [instance for instance in fighter.traits if not labels.isdisjoint(instance.rule.labels)]


def _without_immunities(context: Context, receiver: Fighter, offered: list[TraitInstance]) -> list[TraitInstance]:
    """The offered traits, less those that the receiver is immune to."""
    aimed_at_receiver = Context(context.battle, context.user, receiver, context.action)
    return [instance for instance in offered if not traits.is_immune(aimed_at_receiver, instance.rule)]


def _remove_quietly(context: Context, fighter: Fighter, instances: list[TraitInstance]) -> None:
    """Take these traits from a fighter, with events that are not narrated."""
    traits.remove_traits(context.battle, fighter, lambda instance: instance in instances, quiet=True)


def _add_traits(context: Context, fighter: Fighter, instances: list[TraitInstance]) -> None:
    """Give a fighter these traits as they are, each in place of whatever fills its slot."""
    for instance in instances:
        slot = instance.rule.slot
        if slot:
            _remove_quietly(context, fighter, [old for old in fighter.traits if old.rule.slot == slot])
        traits.set_trait(context.battle, fighter, instance, context.user)
