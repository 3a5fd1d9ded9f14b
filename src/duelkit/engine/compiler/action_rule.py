"""An action, compiled."""

from __future__ import annotations

from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.numbers import Constant, total
from duelkit.engine.base.reads import ANYTHING, Reads
from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.features import EVERYTHING
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.content import Action, Occasion
from duelkit.engine.effects.attack import Attack
from duelkit.engine.effects.damage import Damage
from duelkit.engine.effects.effect import Effect, compile_effects, every_effect, users_code
from duelkit.engine.effects.summon import Summon
from duelkit.engine.mechanics.state import CompiledEffect
from duelkit.engine.mechanics.targeting import CompiledSelector


def _hurts(effect: Effect) -> bool:
    return effect.to is None if effect.deals_damage else any([_hurts(inner) for inner in effect.inner])


class OccasionRule:
    """When an action may be used out of turn."""

    def __init__(self, occasion: Occasion, link: CompileContext) -> None:
        link.needs |= {"answers", occasion.on}
        self.on, self.whose = occasion.on, occasion.whose
        with link.at("answers", scope="answering"):
            self.when = link.condition(occasion.when, "if")
            if occasion.on in ("gained", "lost", "expired"):
                link.report("only a trait's trigger can wait for this moment", "on")


class ActionRule:
    def __init__(self, action: Action, link: CompileContext) -> None:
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
        self.appeal: Formula | None = link.formula(action.appeal, "appeal", looking=True) if action.appeal else None
        with link.at("target"):
            self.finder = finder = CompiledSelector(action.target, link, may_be_a_place=True)
            if action.target.who in ("actor", "giver"):
                link.report(f"only a trigger has {action.target.who!r}; an answer is aimed at `other`")
        self.answers = None if action.answers is None else OccasionRule(action.answers, link)
        self.delay, self.as_card, self.recharge = action.delay, action.as_card, action.recharge or 0.0
        if self.recharge:
            link.needs.add("recharge")
        self.area = finder.pick == "all" and not finder.fixed
        self.power = 0.0 if isinstance(action.power, str) else action.power or 0.0
        effects = list(every_effect(action.effects))
        self.attacks = action.power is not None or any([effect.deals_damage for effect in effects])
        self.improvises = any([effect.improvises for effect in effects])
        self.summons = action.power is None and any([isinstance(effect, Summon) for effect in action.effects])
        if self.appeal is None and (worth := total([effect.worth for effect in action.effects])):
            self.appeal = Constant(worth)
        # Whether it can be offered depends on more than who stands where.
        self.restricted = bool(self.cost or self.requires or self.cooldown or self.quick or finder.filtered)
        self.restricted = self.restricted or self.recharge > 0 or self.summons or self.answers is not None
        self.gated = self.restricted or (finder.can_be_taunted and link.has_taunts)
        self.has_steady_aim = not (finder.filtered or action.item or (finder.can_be_taunted and link.has_taunts))
        self._options: dict[int, Option] = {}
        link.moment = "" if action.answers is None else action.answers.on
        link.place_aimed = finder.place
        with link.noting() as noted:
            self.effects = self._compile(link)
        link.moment = link.place_aimed = ""
        overridden = type(action).perform is not Action.perform
        self.perform: CompiledEffect = users_code(action.perform) if overridden else self.effects
        self.reads: Reads = ANYTHING if overridden else noted.reads
        # Whether a trial shows all that it is for. One that only speaks is there for its words, or for triggers.
        acts = action.power is not None or any([effect.verb not in ("say", "do") for effect in effects])
        self.is_legible = acts and not overridden and all([effect.is_built_in for effect in effects])
        if overridden:
            link.needs.add(EVERYTHING)
        self.is_attack = finder.hostile and (action.power is not None or any([_hurts(e) for e in action.effects]))
        # Whether damage is all that there is to it, so that a forecast judges it in full.
        only_hurts = all([isinstance(effect, Damage) and _hurts(effect) for effect in action.effects])
        has_more = overridden or action.priority or action.quick or action.on_miss or action.delay
        self.is_plain = self.is_attack and only_hurts and not has_more

    def option(self, target: int) -> Option:
        """With no target for -1. Each is made once, as that takes longer than the rest of offering it."""
        known = self._options.get(target)
        if known is None:
            known = self._options[target] = Option(self.id, None if target < 0 else target)
        return known

    def _compile(self, link: CompileContext) -> CompiledEffect:
        action = self.definition
        if action.power is None and action.accuracy is None:
            for key in {"times", "retargets", "immune_if", "on_miss"} & action.model_fields_set:
                link.report("this needs a `power` or an `accuracy`", key)
            return compile_effects(action.effects, link, "effects")
        if link.place_aimed:
            link.report("a blow needs a fighter for its `target`; give an effect its own `to`", "target")
        attack = Attack.model_construct(
            attack="none" if action.power is None else action.power,
            accuracy=100 if action.accuracy is None else action.accuracy,
            times=action.times,
            retargets=action.retargets,
            immune_if=action.immune_if,
            on_hit=action.effects,
            on_miss=action.on_miss,
        )
        return attack.compile(link, power_key="power", hit_key="effects")
