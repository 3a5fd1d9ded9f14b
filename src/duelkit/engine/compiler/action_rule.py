"""Compiles an action into an `ActionRule`."""

from __future__ import annotations

from typing import Final

from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.needs import Need
from duelkit.engine.base.numbers import ConstantFormula, sum_in_order
from duelkit.engine.base.reads import READS_ANYTHING, Reads
from duelkit.engine.base.requests import Option
from duelkit.engine.base.selectors import TRIGGER_ONLY
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.features import TRAIT_MOMENTS
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.definitions.content import Action, Occasion
from duelkit.engine.effects.attack import DEFAULT_ACCURACY, NO_POWER, Attack
from duelkit.engine.effects.damage import Damage
from duelkit.engine.effects.effect import Effect, compile_effects, guard_user_code, walk_effects
from duelkit.engine.effects.summon import Summon
from duelkit.engine.mechanics.state import CompiledEffect
from duelkit.engine.mechanics.targeting import CompiledSelector

_ATTACK_ONLY_KEYS: Final = ("times", "retargets", "immune_if", "on_miss")
_VERBS_THAT_CHANGE_NOTHING: Final = ("say", "do")


class OccasionRule:
    """An action's `answers`, compiled: the moment at which it may be used out of turn."""

    def __init__(self, occasion: Occasion, compiler: CompileContext) -> None:
        self.on = occasion.on
        self.whose = occasion.whose
        compiler.needs.add(Need.ANSWERS)
        compiler.needs.add(occasion.on)
        with compiler.at("answers", scope="answering"):
            self.when = compiler.condition(occasion.when, "if")
            if occasion.on in TRAIT_MOMENTS:
                compiler.report("only a trait's trigger can wait for this moment", "on")


class ActionRule:
    """An action that is ready to run, with the facts about it that the battle loop and the agents ask for.

    Every attribute is set in `__init__` itself, so that compiled code need not check that it exists on each read.
    """

    def __init__(self, action: Action, compiler: CompileContext) -> None:
        # Copied, because a definition's own attributes are slow to read in the loop.
        self.definition = action
        self.id = action.id
        self.tags = action.tags
        self.priority = action.priority
        self.uses = action.uses
        self.quick = action.quick
        self.cooldown = action.cooldown
        self.delay = action.delay
        self.as_card = action.as_card
        self.is_item = action.item
        self.recharge = action.recharge or 0.0
        if self.recharge:
            compiler.needs.add(Need.RECHARGE)

        # Its other keys, checked and compiled.
        self.type = _checked_type(action, compiler)
        self.group = _checked_group(action, compiler)
        self.labels = frozenset(("all", self.id, self.group, *self.tags))  # the words by which rules can name it
        self.fields = compiler.custom_fields(action, compiler.book.ruleset.action_fields)
        self.cost = _checked_cost(action, compiler)
        self.requires = compiler.condition(action.requires, "requires", forbid_dice=True)
        self.appeal: Formula | None = _compile_appeal(action, compiler)
        selector = _compile_target(action, compiler)
        self.selector = selector
        self.answers = None if action.answers is None else OccasionRule(action.answers, compiler)

        # What it does to one target. `effects` is what its data says, and `perform` is what a battle calls.
        moment = "" if action.answers is None else action.answers.on
        with (
            compiler.waiting_for(moment),
            compiler.targeting_holder(selector.condition_holder),
            compiler.recording_dependencies() as dependencies,
        ):
            self.effects = _compile_behaviour(action, compiler)
        self.perform: CompiledEffect = self.effects
        self.reads: Reads = dependencies.reads
        if action.has_custom_perform:
            self.perform = guard_user_code(action.perform)
            self.reads = READS_ANYTHING
            compiler.needs.add(Need.EVERYTHING)

        # The attributes that formulas read by these names.
        all_effects = list(walk_effects(action.effects))
        self.area = selector.pick == "all" and not selector.is_fixed
        self.power = _constant_power(action)
        self.attacks = action.power is not None or any([effect.deals_damage for effect in all_effects])

        # What kind of action it is.
        self.is_attack = selector.is_hostile and _damages_target(action)
        self.is_pure_damage = self.is_attack and _does_only_damage(action)  # if so, a forecast judges it in full
        self.can_dry_run = _is_judged_by_dry_run(action, all_effects)
        self.uses_computed_action = any([effect.uses_computed_action for effect in all_effects])
        self.is_summon = action.power is None and any([isinstance(effect, Summon) for effect in action.effects])

        # How much of the work of offering it can be cached.
        obeys_taunts = selector.can_be_taunted and compiler.has_taunts
        # Whether one of its own keys, such as a cost, can keep it from being offered though nobody has moved.
        self.is_restricted = bool(self.cost) or self.is_summon or selector.is_filtered or _has_conditions_of_use(action)
        # Whether that or a taunt can, so that it must be checked afresh for every request.
        self.needs_legality_check = self.is_restricted or obeys_taunts
        # Whether its possible targets depend only on who stands where.
        self.has_cacheable_targets = not (selector.is_filtered or action.item or obeys_taunts)
        self._options: dict[int, Option] = {}

    def option(self, target: int) -> Option:
        """The option to use this action on the fighter with this index or, for -1, with no target to choose.

        Each one is made only once, since that takes longer than all the rest of offering it.
        """
        option = self._options.get(target)
        if option is None:
            option = Option(self.id, None if target < 0 else target)
            self._options[target] = option
        return option


def _checked_type(action: Action, compiler: CompileContext) -> str:
    """The action's type, or an empty one if it has none or an unknown one."""
    if action.type and compiler.check_name("type", action.type, "type"):
        return action.type
    return ""


def _checked_group(action: Action, compiler: CompileContext) -> str:
    """The action's group in the menu. By default it is the first, though a built-in action is in none."""
    if action.group:
        compiler.check_name("group", action.group, "group")
        return action.group
    if action.id in BUILT_IN_ACTIONS:
        return ""
    return next(iter(compiler.book.groups), "")


def _checked_cost(action: Action, compiler: CompileContext) -> dict[str, float]:
    """What a use costs, by pool. Unless it says otherwise, an item costs one from the pool that counts it."""
    cost = {pool: action.cost[pool] for pool in compiler.check_keys("pool", action.cost, "cost")}
    if action.item:
        cost.setdefault(action.id, 1)
    return cost


def _compile_appeal(action: Action, compiler: CompileContext) -> Formula | None:
    """What the greedy agent adds to the action's score: its `appeal`, or else its effects' defaults. None for 0."""
    if action.appeal:
        return compiler.formula(action.appeal, "appeal", forbid_dice=True)
    default_appeal = sum_in_order([effect.default_appeal for effect in action.effects])
    return ConstantFormula(default_appeal) if default_appeal else None


def _compile_target(action: Action, compiler: CompileContext) -> CompiledSelector:
    """Compile the selector for whom the action is used on."""
    with compiler.at("target"):
        selector = CompiledSelector(action.target, compiler, allow_field_or_side=True)
        if action.target.who in TRIGGER_ONLY:
            compiler.report(f"only a trigger has {action.target.who!r}; an answer is aimed at `other`")
    return selector


def _compile_behaviour(action: Action, compiler: CompileContext) -> CompiledEffect:
    """Compile what the action does to one target: an attack if it has a power or an accuracy, or else its effects."""
    if action.power is None and action.accuracy is None:
        for key in _ATTACK_ONLY_KEYS:
            if key in action.model_fields_set:
                compiler.report("this needs a `power` or an `accuracy`", key)
        return compile_effects(action.effects, compiler, "effects")

    if compiler.holder_word:
        compiler.report("a blow needs a fighter for its `target`; give an effect its own `to`", "target")
    attack = Attack.model_construct(
        attack=NO_POWER if action.power is None else action.power,
        accuracy=DEFAULT_ACCURACY if action.accuracy is None else action.accuracy,
        times=action.times,
        retargets=action.retargets,
        immune_if=action.immune_if,
        on_hit=action.effects,
        on_miss=action.on_miss,
    )
    return attack.compile(compiler, power_key="power", hit_key="effects")


def _constant_power(action: Action) -> float:
    """The action's power if it is a number, and 0 if it is a formula or is left out."""
    if isinstance(action.power, str):
        return 0.0
    return action.power or 0.0


def _has_conditions_of_use(action: Action) -> bool:
    """Whether it has a key, other than a cost or a number of uses, that can keep it from being offered."""
    return (
        action.requires is not None
        or action.cooldown > 0
        or action.quick
        or action.recharge is not None
        or action.answers is not None
    )


def _damages_target(action: Action) -> bool:
    """Whether the action can damage the fighter that it is used on."""
    return action.power is not None or any([_effect_damages_target(effect) for effect in action.effects])


def _effect_damages_target(effect: Effect) -> bool:
    """Whether an effect, or one inside it, deals damage that has no `to` of its own."""
    if effect.deals_damage:
        return effect.to is None
    return any([_effect_damages_target(nested) for nested in effect.nested_effects])


def _does_only_damage(action: Action) -> bool:
    """Whether there is nothing more to the action than damage to its target."""
    if action.has_custom_perform or action.priority or action.quick or action.on_miss or action.delay:
        return False
    return all([isinstance(effect, Damage) and effect.to is None for effect in action.effects])


def _is_judged_by_dry_run(action: Action, all_effects: list[Effect]) -> bool:
    """Whether trying the action on a copy of the battle shows all that it is for.

    That is not so if it runs a pack's own Python. Nor is it so if the action changes nothing by design, since such a
    one is there for its words, or to set off triggers.
    """
    if action.has_custom_perform or not all([effect.is_built_in for effect in all_effects]):
        return False
    return action.power is not None or any([effect.verb not in _VERBS_THAT_CHANGE_NOTHING for effect in all_effects])
