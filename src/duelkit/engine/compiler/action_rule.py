"""An action, compiled."""

from __future__ import annotations

from duelkit.engine.base.reads import ANYTHING, Reads
from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.linker import Linker
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.attack import Attack
from duelkit.engine.effects.effect import compile_effects, every_effect, users_code
from duelkit.engine.mechanics.state import Deed
from duelkit.engine.mechanics.targeting import Finder


class ActionRule:
    def __init__(self, action: Action, link: Linker) -> None:
        self.definition = action
        self.id, self.tags, self.priority = action.id, action.tags, action.priority
        self.uses, self.quick, self.cooldown = action.uses, action.quick, action.cooldown
        self.type = action.type if action.type and link.known("type", action.type, "type") else ""
        self.group = action.group or ("" if action.id in BUILT_IN_ACTIONS else next(iter(link.book.groups), ""))
        if action.group:
            link.known("group", action.group, "group")
        self.labels = frozenset(("all", self.id, self.group, *self.tags))
        self.fields = link.fields(action, link.book.ruleset.action_fields)
        self.cost = {pool: amount for pool, amount in action.cost.items() if link.known("pool", pool, "cost", pool)}
        self.is_item = action.item
        if action.item:
            self.cost.setdefault(self.id, 1)
        self.requires = link.condition(action.requires, "requires", looking=True)
        self.appeal = link.formula(action.appeal, "appeal", looking=True) if action.appeal else None
        with link.at("target"):
            self.finder = finder = Finder(action.target, link)
        # Whether it can be offered depends on more than who stands where.
        self.restricted = bool(self.cost or self.requires or self.cooldown or self.quick or finder.filtered)
        self.gated = self.restricted or (finder.can_be_taunted and link.has_taunts)
        self.has_steady_aim = not (finder.filtered or action.item or (finder.can_be_taunted and link.has_taunts))
        self._options: dict[int, Option] = {}
        with link.noting() as noted:
            self.effects = self._compile(link)
        overridden = type(action).perform is not Action.perform
        self.perform: Deed = users_code(action.perform) if overridden else self.effects
        self.reads: Reads = ANYTHING if overridden else noted.reads
        # Whether a trial shows all that it is for. One that only speaks is there for its words, or for triggers.
        effects = list(every_effect(action.effects))
        acts = action.power is not None or any([effect.verb not in ("say", "do") for effect in effects])
        self.is_legible = acts and not overridden and all([effect.is_built_in for effect in effects])

    def option(self, target: int) -> Option:
        """With no target for -1. Each is made once, as that takes longer than the rest of offering it."""
        known = self._options.get(target)
        if known is None:
            known = self._options[target] = Option(self.id, None if target < 0 else target)
        return known

    def _compile(self, link: Linker) -> Deed:
        action = self.definition
        if action.power is None and action.accuracy is None:
            for key in {"times", "immune_if", "on_miss"} & action.model_fields_set:
                link.report("this needs a `power` or an `accuracy`", key)
            return compile_effects(action.effects, link, "effects")
        attack = Attack.model_construct(
            attack="none" if action.power is None else action.power,
            accuracy=100 if action.accuracy is None else action.accuracy,
            times=action.times,
            immune_if=action.immune_if,
            on_hit=action.effects,
            on_miss=action.on_miss,
        )
        return attack.compile(link, power_key="power", hit_key="effects")
