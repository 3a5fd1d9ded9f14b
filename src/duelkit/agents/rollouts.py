"""What the agents that look ahead share: sampled battles, everyone's usual replies, and the worth of a position.

Greedy plays every seat, except those that the scenario leaves to chance: that is part of the rules, which every player
knows.
"""

from __future__ import annotations

import math
from typing import Any, Final

from duelkit.agents.orders import shun
from duelkit.agents.policies import best_option, chance_option, has_just_come_in, health_step, score
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import CARD, PLAN, Option, Request
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation

DOUBT: Final = 1.0  # standard errors by which an option must beat greedy's
NO_WINNER: Final = 0.25  # below a fair fight, or it would flee from every risk
MARGIN_WORTH: Final = 0.2  # of health and items kept, beside the win itself


def strength_of(battle: Battle, side: int) -> float:
    """From 0 to 1. Standing counts beside health, and a vital fighter counts for three."""
    strength = weights = 0.0
    for fighter in battle.fighters:
        if fighter.side == side and fighter.zone != SUPPORT:
            weight = 3.0 if fighter.spec.vital else 0.5 if fighter.spec.summoned else 1.0
            weights += 0.0 if fighter.spec.summoned and not fighter.standing else weight
            if fighter.standing:
                strength += weight * (0.25 + 0.75 * fighter.hp / fighter.max_hp)
    return strength / weights


def _items_used(battle: Battle, side: int) -> float:
    """As a share of those that the side began with, and one more."""
    had = left = 0.0
    for name, count in battle.roster.pools[side].items():
        if name in battle.rules.items:
            had, left = had + count, left + battle.pools[side].get(name, 0.0)
    return max(0.0, had - left) / (had + 1)


def worth(battle: Battle, side: int) -> float:
    ours, theirs, outcome = strength_of(battle, side), strength_of(battle, 1 - side), battle.outcome
    if outcome is None:
        chance = ours * ours / (ours * ours + theirs * theirs + 1e-9)
    else:
        chance = NO_WINNER if outcome.winner is None else 1.0 if outcome.winner == side else 0.0
    return (1 - MARGIN_WORTH) * chance + MARGIN_WORTH * ((1 + ours - theirs) / 2 - _items_used(battle, side))


def sure_lead(values: list[float], usual: list[float]) -> float:
    """By how much an option beats greedy's on the same samples, less the doubt."""
    gains = [ours - theirs for ours, theirs in zip(values, usual, strict=False)]
    if len(gains) < 2:
        return 0.0
    mean = total(gains) / len(gains)
    variance = total([(gain - mean) * (gain - mean) for gain in gains]) / (len(gains) - 1)
    return mean - DOUBT * math.sqrt(variance / len(gains))


def rivals_of(world: Battle, usual: Option) -> list[Option]:
    """The request's other options, the most promising first."""
    request = world.request
    assert request is not None
    actor, others = world.fighters[request.actor], [option for option in request.options if option != usual]
    if actor.standing and actor.entered and has_just_come_in(world, actor):
        # Rollouts expect the foe to stand and fight, so two such agents would dodge each other for ever.
        others = [option for option in others if not world.rules.actions[option.action].finder.reserve]
    if request.kind != CARD:
        others.sort(key=lambda option: -score(world, actor, option))
    return others


class Rollouts:
    """For one decision. `shunned` are the actions that its own seat has been told not to use."""

    def __init__(self, observation: Observation, first_seed: int, shunned: frozenset[str]) -> None:
        self.observation, self.first_seed, self.shunned = observation, first_seed, shunned
        self.replies: dict[object, Option] = {}
        self.guesswork: dict[object, Any] = {}
        self.samples: list[Battle] = []

    def sample(self, number: int) -> Battle:
        """A copy of the same battle for the same number."""
        while len(self.samples) <= number:
            self.samples.append(self._sampled(len(self.samples)))
        return self.samples[number].copy()

    def _sampled(self, number: int) -> Battle:
        battle = self.observation.sample(self.first_seed + number)
        battle.guesswork = self.guesswork
        for index in self.observation.sealed:  # mostly, a foe has chosen as greedy would
            fighter, pending = battle.fighters[index], battle.request
            battle.request = request_for(battle, fighter, PLAN)
            reply = self.reply(battle)
            if number % 4 != 3 and not battle.rules.actions[reply.action].quick:
                fighter.plan = reply
            battle.request = pending
        return battle

    def by_chance(self, battle: Battle, request: Request, dice: Dice) -> Option | None:
        agent = battle.roster.agents[request.seat]
        if request.seat != self.observation.seat and (agent == "random" or agent == "habit"):
            return chance_option(battle, dice, agent == "habit")
        return None

    def reply(self, battle: Battle) -> Option:
        """Greedy's choice, shared between positions that differ only a little in health."""
        if len(self.shunned) > 0 and battle.request is not None and battle.request.seat == self.observation.seat:
            shun(battle, self.shunned)
        request = battle.request
        assert request is not None
        if len(request.options) == 1:
            return request.options[0]
        key: list[object] = [request, battle.shared, battle.commons.declared, battle.commons.picks]
        for index in battle.field:
            fighter = battle.fighters[index]
            key += (index, fighter.derived, health_step(fighter))
        position = tuple(key)
        reply = self.replies.get(position)
        if reply is None:
            reply = self.replies[position] = best_option(battle)
        return reply
