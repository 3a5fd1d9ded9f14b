"""Whether a blow lands: by a chance in percent, or by a roll against a number."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.base.numbers import clamp, tidy, value_of
from duelkit.engine.mechanics.cache_keys import key_of
from duelkit.engine.mechanics.modifiers import modified

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.context import CompileContext
    from duelkit.engine.definitions.rulebook import AttackRules
    from duelkit.engine.mechanics.state import Context

Roll = tuple[bool, float, float, float]  # whether it hits, the natural roll, the whole, and what was needed
_MOST_ROLLS = 2_000
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "above": operator.gt,
    "at_least": operator.ge,
    "at_most": operator.le,
}


def _edge(context: Context) -> float:
    return modified(context, context.target, "hit_edge_taken", modified(context, context.user, "hit_edge", 0.0))


class HitCheck:
    def __init__(self, rules: AttackRules, link: CompileContext) -> None:
        with link.noting() as noted:
            self._compile(rules, link)
        self.reads = noted.reads
        self._typical: BoundedCache[tuple[list[Roll], list[float]]] = BoundedCache(4_000)

    def _compile(self, rules: AttackRules, link: CompileContext) -> None:
        self.hit_chance = link.formula(rules.hit_chance, "hit_chance", label="hit")
        self.roll = None if rules.roll is None else link.formula(rules.roll, "roll", label="hit")
        self.bonus = link.formula(rules.bonus, "bonus", label="hit")
        if rules.bonus and rules.roll is None:
            link.report("a `bonus` is added to a `roll`, and there is none", "bonus")
        bounds = [key for key in _COMPARISONS if getattr(rules, key) is not None]
        if len(bounds) != (rules.roll is not None):
            link.report("a `roll` goes with exactly one of `above`, `at_least` and `at_most`", "roll")
        self.comparison = bounds[0] if bounds else "above"
        self.needed = link.formula(getattr(rules, self.comparison) or 0, self.comparison, label="hit")
        self.crit_chance = link.formula(rules.crit_chance, "crit_chance", label="crit")

    def lands(self, context: Context) -> bool:
        battle, user, target = context.battle, context.user, context.target
        if self.roll is None:
            chance = self.hit_chance(context)
            if len(user.derived.modifiers) > 0:
                chance = modified(context, user, "hit_chance", chance)
            if len(target.derived.modifiers) > 0:
                chance = modified(context, target, "hit_chance_taken", chance)
            hit = battle.dice.chance("hit", chance)
            if battle.log is not None:
                battle.log.append(events.Checked(user.index, target.index, hit, tidy(clamp(chance, 0, 100))))
            return hit
        dice = battle.dice
        if isinstance(dice, Explorer) and dice.rough:
            hit, natural, roll, needed = self._typical_roll(context, self.roll, dice)
        else:
            hit, natural, roll, needed = self._roll(context, self.roll)
        context.natural, context.roll = natural, roll
        if battle.log is not None:
            battle.log.append(events.Checked(user.index, target.index, hit, None, tidy(roll), tidy(needed)))
        return hit

    def _roll(self, context: Context, formula: Formula) -> Roll:
        natural, edge = formula(context), _edge(context)
        return self._total(context, self._kept(natural, formula(context), edge) if edge else natural)

    def _kept(self, first: float, second: float, edge: float) -> float:
        return max(first, second) if (edge > 0) == (self.comparison != "at_most") else min(first, second)

    def _total(self, context: Context, natural: float) -> Roll:
        context.natural = natural
        context.roll = roll = modified(context, context.user, "hit_roll", natural + value_of(self.bonus, context))
        needed = self.needed(context)
        return _COMPARISONS[self.comparison](roll, needed), natural, roll, needed

    def _typical_roll(self, context: Context, formula: Formula, explorer: Explorer) -> Roll:
        """For estimates, rolls that hit and crit alike are one branch: a d20 then costs two runs, and not twenty."""
        user, target, key = context.user, context.target, None
        reads = self.reads | user.derived.reads | target.derived.reads
        if context.is_direct and (where := key_of(context.battle, reads, context.action, user, target)) is not None:
            key = (where, context.accuracy, context.power, context.effectiveness, context.amount)
        known = None if key is None else self._typical.get(key)
        if known is None:
            known = self._kinds_of_roll(context, formula)
            context.battle.dice = explorer
            if key is not None:
                self._typical.put(key, known)
        return known[0][explorer.weighted("hit", known[1])]

    def _naturals(self, context: Context, formula: Formula) -> dict[float, float]:
        """The odds of each natural roll, with any edge."""
        once: dict[float, float] = {}
        context.battle.dice = inner = Explorer(rough=True)
        for _ in range(_MOST_ROLLS):
            natural = formula(context)
            once[natural] = once.get(natural, 0.0) + inner.weight
            if not inner.next_path():
                break
        else:
            raise TooMany
        if not (edge := _edge(context)):
            return once
        kept = dict.fromkeys(once, 0.0)
        for first, odds in once.items():
            for second, more in once.items():
                kept[self._kept(first, second, edge)] += odds * more
        return kept

    def _kinds_of_roll(self, context: Context, formula: Formula) -> tuple[list[Roll], list[float]]:
        """The middle roll of each kind, and the kind's odds."""
        rolls: dict[float, list[Roll]] = {}
        odds: dict[float, float] = {}
        left = _MOST_ROLLS
        for natural, share in self._naturals(context, formula).items():
            context.battle.dice = inner = Explorer(rough=True)
            while True:
                rolled = self._total(context, natural)
                kind: float = self.crit_chance(context) if rolled[0] else -1
                rolls.setdefault(kind, []).append(rolled)
                odds[kind] = odds.get(kind, 0.0) + share * inner.weight
                if (left := left - 1) < 0:
                    raise TooMany
                if not inner.next_path():
                    break
        return [alike[len(alike) // 2] for alike in rolls.values()], list(odds.values())
