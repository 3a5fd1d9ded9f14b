"""The names and functions that formulas may use, in each place where a pack can write one for a battle."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache

from duelkit.engine.base.formulas import FormulaFunction, Scope, Term, ValueType
from duelkit.engine.base.needs import Need
from duelkit.engine.base.reads import READS_ANYTHING
from duelkit.engine.compiler.attributes import (
    action_term,
    bystander_term,
    field_term,
    fighter_term,
    stable_term,
    story_term,
    trait_term,
)
from duelkit.engine.compiler.names import NameIndex
from duelkit.engine.mechanics.formula_functions import gave, givings, once, random_action, random_action_of, uses_left
from duelkit.engine.turn_orders import TURN_ORDERS

Terms = dict[str, Term]

_STAT_SCOPE = Scope({"base": Term("c.base"), "level": Term("c.level")})

_SPENT_USES_READS = frozenset(["tuple(c.user.spent.items())"])
_GIVER_READS = frozenset(
    ["c.user.index", "tuple([fighter.traits for fighter in c.battle.fighters if fighter.standing])"]
)

# How the latest attack went.
_HIT_RESULT: Terms = {
    "roll": stable_term("c.roll"),
    "natural": stable_term("c.natural"),
    "critical": stable_term("c.critical"),
    "effectiveness": stable_term("c.effectiveness"),
}
# The trait that the formula belongs to, as it is held.
_TRAIT_STATE: Terms = {
    "stacks": stable_term("c.trait_instance.stacks"),
    # A trait that is gained in its holder's own turn starts with one more turn left, so it matters whose turn it is.
    "turns_left": Term("c.trait_instance.turns_left", reads=frozenset(["c.battle.acting == c.user.index"])),
}


def battle_scopes(index: NameIndex) -> dict[str, Scope]:
    """Every scope that a battle's formulas are compiled in, by the name that `CompileContext.at` takes."""
    functions = _battle_functions(index)
    helpers = _battle_helpers(index)

    def with_dice(names: Terms) -> Scope:
        return Scope(names, functions, helpers, dice="c.battle.dice")

    def without_dice(names: Terms) -> Scope:
        return Scope(names, functions, helpers)

    user = fighter_term("c.user", index)
    target = fighter_term("c.target", index)
    # Derived stats are worked out from their own fighter's state, so the formulas behind them can name nobody else.
    user_alone = fighter_term("c.user", index, with_attacker=False)

    everywhere = _battle_terms(index)
    in_action = everywhere | {"user": user, "target": target, "action": action_term("c.action", index)}
    after_hit = in_action | _HIT_RESULT
    in_effect = after_hit | {"other": fighter_term("c.other", index), "amount": stable_term("c.amount")}
    in_attack = after_hit | {"power": stable_term("c.power"), "accuracy": stable_term("c.accuracy")}
    in_damage = after_hit | _damage_terms(index)
    own_trait = _TRAIT_STATE | _trait_source_terms(index)
    trait_concerned = {"trait": trait_term("(c.cause.trait or c.trait_instance.rule)", index)}
    at_moment = {"holder": user, "reaction": Term("c.reaction"), "actor": bystander_term("c.actor", index)}

    return {
        "stat": _STAT_SCOPE,  # a stat's `formula`
        "order": with_dice(everywhere | {"user": user}),  # the rules' `speed`, and a pool's `regen`
        "action": with_dice(in_effect),  # an action and its effects
        "trigger": with_dice(in_effect | own_trait | trait_concerned | at_moment),  # a trigger and its effects
        "answering": without_dice(in_effect | at_moment),  # the `if` of an action's `answers`
        "attack": with_dice(in_attack),  # the `[attack]` table
        "gaining": with_dice(everywhere | {"user": user, "holder": target}),  # a trait's `requires` and `duration`
        "holding": without_dice(everywhere | _TRAIT_STATE | {"holder": user_alone}),  # a modifier of a stat
        "lasting": without_dice(everywhere | own_trait | {"holder": user}),  # a trait's `while`
        "aura": without_dice(everywhere | {"holder": user, "target": target}),  # a trait's `reach`
        # The rest are for modifiers of other quantities. They differ in what is under way, and in who the holder is.
        "attacking": without_dice(in_attack | own_trait | {"holder": user}),
        "attacked": without_dice(in_attack | own_trait | {"holder": target}),
        "giving": without_dice(in_action | own_trait | {"holder": user}),
        "receiving": without_dice(in_action | own_trait | {"holder": target}),
        "wounded": without_dice(in_damage | own_trait | {"holder": target}),  # also a shield's `absorbs_if`
        "changed": without_dice(in_action | own_trait | trait_concerned | {"holder": target}),
    }


def _battle_terms(index: NameIndex) -> Terms:
    """The names that describe the battle as a whole."""
    return {
        "round": Term("c.battle.round"),
        "turn_order": stable_term("c.turn_order", ValueType.TEXT, TURN_ORDERS),
        "field": field_term(index),
        "story": story_term(index),
    }


def _damage_terms(index: NameIndex) -> Terms:
    """The names that describe damage that is about to be taken."""
    return {
        "amount": stable_term("c.amount"),
        "damage_type": stable_term("c.damage_type", ValueType.TEXT, index.names["type"]),
        "direct": stable_term("c.is_direct"),
    }


def _trait_source_terms(index: NameIndex) -> Terms:
    """The names that say who gave the formula's own trait, and which action it is about."""
    return {
        "giver": bystander_term("c.giver", index, needs=Need.GIVERS),
        "its_action": action_term("c.its_action", index, reads=READS_ANYTHING),
    }


def _battle_functions(index: NameIndex) -> dict[str, FormulaFunction]:
    """The functions that a battle's formulas may call, besides those that every formula has."""
    number = (ValueType.NUMBER,)
    word = (ValueType.TEXT,)
    word_or_list = (ValueType.TEXT, ValueType.LIST)
    fighter = (ValueType.FIGHTER,)
    action = (ValueType.ACTION,)
    traits = index.names["trait"]
    return {
        "chart": FormulaFunction("chart({all})", (word, word_or_list), choices=index.names["chart entry"]),
        "stacks_of": FormulaFunction("{0}.derived.effective_traits.get({1}, 0)", (fighter, word), choices=traits),
        "uses_left": FormulaFunction("uses_left({0}, {1})", (fighter, action), reads=_SPENT_USES_READS),
        "gave": FormulaFunction(
            "gave({all})", (fighter, word, fighter), choices=traits, reads=_GIVER_READS, needs=Need.GIVERS
        ),
        "givings": FormulaFunction(
            "givings(c, {all})", (fighter, word), choices=traits, reads=_GIVER_READS, needs=Need.GIVERS
        ),
        # The argument's own source is the key that its value is remembered under.
        "once": FormulaFunction("once(c, {0!r}, lambda: {0})", (number,), uses_dice=True),
        "random_action": FormulaFunction(
            "random_action(c, {0})",
            (word,),
            uses_dice=True,
            choices=index.names["action, group or tag"],
            result_type=ValueType.ACTION,
            needs=Need.EVERYTHING,
        ),
        "random_action_of": FormulaFunction(
            "random_action_of(c, {0})", (fighter,), uses_dice=True, result_type=ValueType.ACTION
        ),
    }


def _battle_helpers(index: NameIndex) -> dict[str, object]:
    """The Python functions that the source of a battle's names and functions calls."""
    return {
        "chart": _chart_lookup(index.book.chart),
        "sum": sum,
        "once": once,
        "uses_left": uses_left,
        "gave": gave,
        "givings": givings,
        "random_action": random_action,
        "random_action_of": random_action_of,
    }


def _chart_lookup(chart: Mapping[str, Mapping[str, float]]) -> Callable[..., float]:
    """Build the formulas' `chart`: the factor for one attacking word against a defending word, or against several."""

    @lru_cache(maxsize=4096)
    def look_up(attacking: str, defending: str | Collection[str]) -> float:
        row = chart.get(attacking, {})
        defending_words = (defending,) if isinstance(defending, str) else defending
        factor = 1.0
        for word in defending_words:
            factor *= row.get(word, 1)
        return factor

    return look_up
