"""What the agents that look ahead share: sampled battles, everyone's replies, and the value of a position.

A *rollout* tries an option on a *sample*, which is a battle that fits what the agent knows, and plays on for a while.
The greedy option is the *baseline*, and an agent leaves it only for an *alternative* whose rollouts end better.

In a rollout, every seat plays greedily, except one that the scenario gives to a random agent. That is part of the
rules, which every player knows.
"""

from __future__ import annotations

import math
from typing import Final

from duelkit.agents.orders import remove_banned_options
from duelkit.agents.policies import greedy_option, health_bucket, is_switch, random_option
from duelkit.agents.scoring import has_just_switched_in, score_option
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.base.requests import CARD, PLAN, Option, Request
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.state import SUPPORT, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation

# How much a fighter counts towards its side's strength, where an ordinary one counts for 1.
_VITAL_WEIGHT: Final = 3.0  # the side loses if it falls
_SUMMON_WEIGHT: Final = 0.5
_STANDING_SHARE: Final = 0.25  # of a fighter's weight comes from standing at all, and the rest from its health

_NO_WINNER_VALUE: Final = 0.25  # less than an even fight's 0.5, or the agent would flee from every risk
_MARGIN_SHARE: Final = 0.2  # of a position's value comes from health and items kept, and the rest from winning
_EPSILON: Final = 1e-9  # keeps a divisor above 0

_STANDARD_ERRORS_OF_DOUBT: Final = 1.0  # by which an alternative must beat the baseline
_RANDOM_PLAN_PERIOD: Final = 4  # in one sample out of this many, a foe's sealed choice is random and not greedy
_MAX_SEED: Final = 10**9


def position_value(battle: Battle, side: int) -> float:
    """How good a position is for a side, from about 0 for a heavy loss to 1 for a win without a scratch."""
    our_strength = _side_strength(battle, side)
    their_strength = _side_strength(battle, 1 - side)
    outcome = battle.outcome
    if outcome is None:
        # Strength counts twice over, since more fighters both deal more damage and last longer.
        ours_squared = our_strength * our_strength
        win_value = ours_squared / (ours_squared + their_strength * their_strength + _EPSILON)
    elif outcome.winner is None:
        win_value = _NO_WINNER_VALUE
    else:
        win_value = 1.0 if outcome.winner == side else 0.0
    margin = (1 + our_strength - their_strength) / 2 - _share_of_items_used(battle, side)
    return (1 - _MARGIN_SHARE) * win_value + _MARGIN_SHARE * margin


def _side_strength(battle: Battle, side: int) -> float:
    """How much of a side is left, from 0 if all have fallen to 1 if all are unhurt."""
    strength = 0.0
    full_strength = 0.0
    for fighter in battle.fighters:
        if fighter.side != side or fighter.zone == SUPPORT:
            continue
        weight = _fighter_weight(fighter)
        if fighter.standing:
            strength += weight * (_STANDING_SHARE + (1 - _STANDING_SHARE) * fighter.hp / fighter.max_hp)
        if fighter.standing or not fighter.spec.summoned:  # a fallen summon is no loss
            full_strength += weight
    return strength / full_strength


def _fighter_weight(fighter: Fighter) -> float:
    """How much a fighter's health counts towards the value of a position, where an ordinary one's counts as 1."""
    if fighter.spec.vital:
        return _VITAL_WEIGHT
    if fighter.spec.summoned:
        return _SUMMON_WEIGHT
    return 1.0


def _share_of_items_used(battle: Battle, side: int) -> float:
    """The number of items that a side has used, divided by one more than the number that it began with."""
    at_start = 0.0
    remaining = 0.0
    for pool, count in battle.roster.pools[side].items():
        if pool in battle.rules.items:
            at_start += count
            remaining += battle.pools[side].get(pool, 0.0)
    return max(0.0, at_start - remaining) / (at_start + 1)


class Candidate:
    """An option that is being considered, with the value that each of its rollouts ended at.

    Every candidate is tried on the same samples in the same order, so that luck cancels out between them.
    """

    def __init__(self, option: Option) -> None:
        self.option = option
        self.values: list[float] = []  # by the sample's number

    def total_value(self) -> float:
        """The sum of its values, by which candidates with equally many rollouts can be ranked."""
        return sum_in_order(self.values)

    def confident_lead_over(self, baseline: Candidate) -> float:
        """The mean by which it beat the baseline on the same samples, less a margin for the doubt in that mean."""
        gains = [value - baseline_value for value, baseline_value in zip(self.values, baseline.values, strict=False)]
        if len(gains) < 2:
            return 0.0  # too few to estimate the doubt
        mean = sum_in_order(gains) / len(gains)
        variance = sum_in_order([(gain - mean) * (gain - mean) for gain in gains]) / (len(gains) - 1)
        standard_error = math.sqrt(variance / len(gains))
        return mean - _STANDARD_ERRORS_OF_DOUBT * standard_error


def best_candidate(baseline: Candidate, alternatives: list[Candidate], min_lead: float) -> Candidate:
    """The alternative with the greatest confident lead, or the baseline if none leads by more than `min_lead`."""
    best = baseline
    best_lead = min_lead
    for alternative in alternatives:
        lead = alternative.confident_lead_over(baseline)
        if lead > best_lead:
            best = alternative
            best_lead = lead
    return best


def first_short_of(rollout_count: int, candidates: list[Candidate]) -> Candidate | None:
    """The first candidate that has had fewer than this many rollouts, or None if all have had enough."""
    for candidate in candidates:
        if len(candidate.values) < rollout_count:
            return candidate
    return None


def best_first(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates in order of their total value, highest first."""
    return sorted(candidates, key=lambda candidate: -candidate.total_value())


def alternatives_to(battle: Battle, baseline: Option) -> list[Option]:
    """The pending request's other options, with the highest greedy score first."""
    request = battle.request
    assert request is not None
    actor = battle.fighters[request.actor]
    alternatives = [option for option in request.options if option != baseline]
    if actor.standing and has_just_switched_in(battle, actor):
        # Rollouts expect the foe to stand and fight, so two agents that look ahead would dodge each other for ever.
        alternatives = [option for option in alternatives if not is_switch(battle, option)]
    if request.kind != CARD:
        alternatives.sort(key=lambda option: -score_option(battle, actor, option))
    return alternatives


class Rollouts:
    """The samples, and the players' replies, that all the rollouts for one decision share.

    `banned_actions` are those that the deciding seat has orders not to use.
    """

    def __init__(self, observation: Observation, dice: Dice, banned_actions: frozenset[str]) -> None:
        self._observation = observation
        self._first_seed = dice.roll("samples", 0, _MAX_SEED)
        self._banned_actions = banned_actions
        self._samples: list[Battle] = []
        self._greedy_replies: dict[object, Option] = {}  # by `_position_key`
        self._estimates: dict[object, object] = {}  # rough forecasts and scores, which the samples cache here

    def seed_of(self, number: int) -> int:
        """The seed of the sample with this number."""
        return self._first_seed + number

    def sample(self, number: int) -> Battle:
        """A new copy of the sample with this number, to play a rollout on."""
        while len(self._samples) <= number:
            self._samples.append(self._make_sample(len(self._samples)))
        return self._samples[number].copy()

    def _make_sample(self, number: int) -> Battle:
        """Sample a battle. That guesses sealed choices at random, so in most samples the greedy ones replace them."""
        battle = self._observation.sample(self.seed_of(number))
        battle.rollout_cache = self._estimates
        keeps_random_plans = (number + 1) % _RANDOM_PLAN_PERIOD == 0
        for index in self._observation.sealed:
            foe = battle.fighters[index]
            plan = self._greedy_plan(battle, foe)
            is_quick = battle.rules.actions[plan.action].quick  # such an action is used at once, and never sealed
            if not keeps_random_plans and not is_quick:
                foe.plan = plan
        return battle

    def _greedy_plan(self, battle: Battle, fighter: Fighter) -> Option:
        """What a fighter would choose, greedily, if it were asked for its plan now."""
        pending_request = battle.request
        battle.request = request_for(battle, fighter, PLAN)
        plan = self.greedy_reply(battle)
        battle.request = pending_request
        return plan

    def random_reply(self, battle: Battle, request: Request, dice: Dice) -> Option | None:
        """A random answer if the request is for another seat that the scenario leaves to chance, or else None."""
        if request.seat == self._observation.seat:
            return None
        agent_name = battle.roster.agents[request.seat]
        if agent_name == "random":
            return random_option(battle, dice, by_habit=False)
        if agent_name == "habit":
            return random_option(battle, dice, by_habit=True)
        return None

    def greedy_reply(self, battle: Battle) -> Option:
        """The greedy answer to the pending request, reused between positions that differ only a little in health.

        If the request is for the deciding seat, its banned actions are first removed from `battle.request`.
        """
        assert battle.request is not None
        if len(self._banned_actions) > 0 and battle.request.seat == self._observation.seat:
            remove_banned_options(battle, self._banned_actions)
        options = battle.request.options
        if len(options) == 1:
            return options[0]
        key = _position_key(battle)
        reply = self._greedy_replies.get(key)
        if reply is None:
            reply = greedy_option(battle)
            self._greedy_replies[key] = reply
        return reply


def _position_key(battle: Battle) -> object:
    """A key made of what is pending, and of the traits and rough health of everyone on the field."""
    parts: list[object] = [battle.request, battle.field_conditions, battle.extras.declared, battle.extras.card_prompts]
    for index in battle.field:
        fighter = battle.fighters[index]
        parts += (index, fighter.derived, health_bucket(fighter))
    return tuple(parts)
