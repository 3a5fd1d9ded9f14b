"""Decides whether a strike hits: by a chance in percent or, if the pack has a `roll`, by dice against a number.

The *natural* roll is what the dice show, and the *total* adds the bonus and modifiers. An *edge* above 0 is advantage,
where the better of two natural rolls is kept, and one below 0 is disadvantage.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.base.numbers import clamp, drop_float_noise, evaluate_formula
from duelkit.engine.mechanics.cache_keys import key_for_reads
from duelkit.engine.mechanics.modifiers import modified_value

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.rulebook import AttackRules
    from duelkit.engine.mechanics.state import Context

# (is_hit, natural, total, needed). It is a plain tuple because compiled code returns one without allocating anything.
RollResult = tuple[bool, float, float, float]

_MAX_ROLLS: Final = 2_000  # how many ways the dice may fall before an estimate gives up listing them
_CACHE_SIZE: Final = 4_000
_MISS: Final = -1.0  # groups the misses, where hits are grouped by their chance of being critical
# The keys of `[attack]` that can give the number needed, and how the total is compared with each.
_COMPARISONS: Final[dict[str, Callable[[float, float], bool]]] = {
    "above": operator.gt,
    "at_least": operator.ge,
    "at_most": operator.le,
}


class TypicalRolls:
    """A few results that stand for every way a roll can fall, each with the odds of all those that it stands for."""

    def __init__(self, results: list[RollResult], odds: list[float]) -> None:
        self.results = results
        self.odds = odds


class HitCheck:
    """The keys of the pack's `[attack]` table that decide hits and critical hits, compiled."""

    def __init__(self, rules: AttackRules, compiler: CompileContext) -> None:
        with compiler.recording_dependencies() as noted:
            self.hit_chance = compiler.formula(rules.hit_chance, "hit_chance", label="hit")
            self.roll = None if rules.roll is None else compiler.formula(rules.roll, "roll", label="hit")
            self.bonus = compiler.formula(rules.bonus, "bonus", label="hit")
            if rules.bonus and rules.roll is None:
                compiler.report("a `bonus` is added to a `roll`, and there is none", "bonus")
            self.comparison = _comparison_key(rules, compiler)
            self.needed = compiler.formula(getattr(rules, self.comparison) or 0, self.comparison, label="hit")
            self.crit_chance = compiler.formula(rules.crit_chance, "crit_chance", label="crit")
        self.reads = noted.reads
        self._typical_rolls: BoundedCache[TypicalRolls] = BoundedCache(_CACHE_SIZE)

    def passes(self, context: Context) -> bool:
        """Make the check for the context's strike, log it, and return whether the strike hits."""
        if self.roll is None:
            return self._check_by_chance(context)
        return self._check_by_roll(context, self.roll)

    def _check_by_chance(self, context: Context) -> bool:
        """Whether an attack hits, under rules that give it a percent chance."""
        battle = context.battle
        user = context.user
        target = context.target
        chance = self.hit_chance(context)
        if len(user.derived.modifiers) > 0:
            chance = modified_value(context, user, "hit_chance", chance)
        if len(target.derived.modifiers) > 0:
            chance = modified_value(context, target, "hit_chance_taken", chance)
        is_hit = battle.dice.chance("hit", chance)
        if battle.log is not None:
            battle.log.append(
                events.Checked(user.index, target.index, is_hit, chance=drop_float_noise(clamp(chance, 0, 100)))
            )
        return is_hit

    def _check_by_roll(self, context: Context, roll: Formula) -> bool:
        """Whether an attack hits, under rules that roll dice against a number. The roll is left in the context."""
        battle = context.battle
        dice = battle.dice
        if isinstance(dice, ExploringDice) and dice.approximate:
            is_hit, natural, total, needed = self._estimate_roll(context, roll, dice)
        else:
            is_hit, natural, total, needed = self._score(context, self._roll_natural(context, roll))
        context.natural = natural
        context.roll = total
        if battle.log is not None:
            battle.log.append(
                events.Checked(
                    context.user.index,
                    context.target.index,
                    is_hit,
                    roll=drop_float_noise(total),
                    needed=drop_float_noise(needed),
                )
            )
        return is_hit

    def _roll_natural(self, context: Context, roll: Formula) -> float:
        """Roll the dice, before any bonus. With advantage or disadvantage, roll twice and keep one."""
        natural: float = roll(context)
        edge = _advantage(context)
        if edge == 0:
            return natural
        return self._keep_one(natural, roll(context), edge)

    def _keep_one(self, first: float, second: float, edge: float) -> float:
        """The better of two natural rolls with advantage, or the worse with disadvantage."""
        has_advantage = edge > 0
        is_higher_better = self.comparison != "at_most"
        return max(first, second) if has_advantage == is_higher_better else min(first, second)

    def _score(self, context: Context, natural: float) -> RollResult:
        """Add the bonus and modifiers to a natural roll, and compare the total with the number needed."""
        context.natural = natural  # the formulas below may read both this and `context.roll`
        total = modified_value(context, context.user, "hit_roll", natural + evaluate_formula(self.bonus, context))
        context.roll = total
        needed = self.needed(context)
        is_hit = _COMPARISONS[self.comparison](total, needed)
        return is_hit, natural, total, needed

    def _estimate_roll(self, context: Context, roll: Formula, explorer: ExploringDice) -> RollResult:
        """Stand in for a roll in a rough forecast, where the action is run once for each branch of the dice.

        Rolls that hit and crit alike are merged into one branch, so that a d20 costs two runs instead of twenty.
        """
        key = self._cache_key(context)
        typical = None if key is None else self._typical_rolls.get(key)
        if typical is None:
            typical = self._find_typical_rolls(context, roll)
            context.battle.dice = explorer  # finding them used explorers of its own
            if key is not None:
                self._typical_rolls.put(key, typical)
        return typical.results[explorer.weighted("hit", typical.odds)]

    def _cache_key(self, context: Context) -> object:
        """A key that is equal wherever the roll has the same odds, or None if there is no such key."""
        if not context.is_direct:
            return None
        user = context.user
        target = context.target
        reads = self.reads | user.derived.reads | target.derived.reads
        situation = key_for_reads(context.battle, reads, context.action, user, target)
        if situation is None:
            return None
        return (situation, context.accuracy, context.power, context.effectiveness, context.amount)

    def _find_typical_rolls(self, context: Context, roll: Formula) -> TypicalRolls:
        """Group all possible results into the misses and the hits of each critical chance. Take the middle of each."""
        results_by_group: dict[float, list[RollResult]] = {}
        odds_by_group: dict[float, float] = {}
        count = 0
        for natural, natural_odds in self._natural_odds(context, roll).items():
            explorer = ExploringDice(approximate=True)  # the bonus and the number needed may roll dice too
            context.battle.dice = explorer
            while True:
                is_hit, _, total, needed = self._score(context, natural)
                group: float = self.crit_chance(context) if is_hit else _MISS
                results_by_group.setdefault(group, []).append((is_hit, natural, total, needed))
                odds_by_group[group] = odds_by_group.get(group, 0.0) + natural_odds * explorer.path_probability
                count += 1
                if count > _MAX_ROLLS:
                    raise TooManyOutcomes
                if not explorer.next_path():
                    break
        middles = [results[len(results) // 2] for results in results_by_group.values()]
        return TypicalRolls(middles, list(odds_by_group.values()))

    def _natural_odds(self, context: Context, roll: Formula) -> dict[float, float]:
        """The odds of each natural roll, with any advantage or disadvantage counted."""
        single_odds = _odds_of_each_value(context, roll)
        edge = _advantage(context)
        if edge == 0:
            return single_odds
        kept_odds = dict.fromkeys(single_odds, 0.0)
        for first, first_odds in single_odds.items():
            for second, second_odds in single_odds.items():
                kept_odds[self._keep_one(first, second, edge)] += first_odds * second_odds
        return kept_odds


def _comparison_key(rules: AttackRules, compiler: CompileContext) -> str:
    """Which key of `[attack]` gives the number needed. Report a mistake unless a `roll` has one and a chance none."""
    keys_given = [key for key in _COMPARISONS if getattr(rules, key) is not None]
    expected_count = 0 if rules.roll is None else 1
    if len(keys_given) != expected_count:
        compiler.report("a `roll` goes with exactly one of `above`, `at_least` and `at_most`", "roll")
    return keys_given[0] if keys_given else "above"


def _advantage(context: Context) -> float:
    """The user's advantage on the roll, with the target's modifiers counted. Below 0 it is a disadvantage."""
    edge = modified_value(context, context.user, "hit_edge", 0.0)
    return modified_value(context, context.target, "hit_edge_taken", edge)


def _odds_of_each_value(context: Context, formula: Formula) -> dict[float, float]:
    """Evaluate a formula for every way that its dice can fall. It leaves an explorer in place of the battle's dice."""
    odds: dict[float, float] = {}
    explorer = ExploringDice(approximate=True)
    context.battle.dice = explorer
    for _ in range(_MAX_ROLLS):
        value = formula(context)
        odds[value] = odds.get(value, 0.0) + explorer.path_probability
        if not explorer.next_path():
            return odds
    raise TooManyOutcomes
