"""The planner's search: a few short rollouts of each option that a greedy score cannot judge.

A rollout shows what a status, a buff, a summon or a switch goes on to do, whatever rules the pack has. The dice keep
close to their averages, so a handful of rollouts tell what would take hundreds with ordinary dice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from duelkit.agents.policies import greedy_option, is_switch
from duelkit.agents.rollouts import (
    Candidate,
    Rollouts,
    alternatives_to,
    best_candidate,
    best_first,
    first_short_of,
    position_value,
)
from duelkit.agents.weights import LONG_BATTLE_ROUNDS
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.requests import CARD, Option
from duelkit.engine.mechanics.dry_run import could_have_effect
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of

# How many options are tried, and how often.
_MAX_ALTERNATIVES: Final = 8
_SCREENING_ROLLOUTS: Final = 2  # for every candidate
_MAX_FINALISTS: Final = 2
_FINAL_ROLLOUTS: Final = 4  # for a finalist, counting those of the screening
_MIN_LEAD: Final = 0.004  # in position value; a smaller gain is no reason to leave the greedy option

# How far a rollout goes.
_MIN_ROUNDS_AHEAD: Final = 2
_MAX_ROUNDS_AHEAD: Final = 6
_TURNS_AHEAD: Final = 24  # which makes for fewer rounds on a crowded field
_MAX_DECISIONS_AHEAD: Final = 80

# Adding this again and again, modulo 1, gives numbers that are spread as evenly as possible.
_GOLDEN_RATIO_STEP: Final = 0.6180339887498949
# Arbitrary offsets, so that different fighters, and different kinds of draw, are not lucky all at once.
_OFFSET_PER_FIGHTER: Final = 0.29
_OFFSET_PER_LABEL_LETTER: Final = 0.17


class LowDiscrepancyDice(Dice):
    """Dice that have no runs of luck: each fighter's draws with one label are spread evenly over their range.

    So an attack with an accuracy of 70 hits about 7 times in any 10 in a row. `start` shifts all the sequences.
    """

    __slots__ = ("_battle", "_label", "_last_draws", "_start")

    def __init__(self, battle: Battle, start: float) -> None:
        super().__init__(None)
        self._battle = battle
        self._start = start
        self._label = ""  # of the draw under way, since `fraction` is not told it
        self._last_draws: dict[str, dict[int, float]] = {}  # by label, and then by the acting fighter's index

    def fraction(self) -> float:
        actor = self._battle.last_actor
        last_draws = self._last_draws.setdefault(self._label, {})
        if actor in last_draws:
            draw = last_draws[actor] + _GOLDEN_RATIO_STEP
        else:
            draw = self._start + _OFFSET_PER_FIGHTER * actor + _OFFSET_PER_LABEL_LETTER * len(self._label)
        draw %= 1
        last_draws[actor] = draw
        return draw

    def chance(self, label: str, percent: float) -> bool:
        self._label = label
        return super().chance(label, percent)

    def roll(self, label: str, low: int, high: int) -> int:
        self._label = label
        return super().roll(label, low, high)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        self._label = label
        return super().weighted(label, weights)


class Planner:
    """The planner's search for one decision. Call `step` until it returns False, and then `best`.

    It has two stages. The screening gives every candidate a couple of rollouts. The best few of the alternatives that
    beat the baseline there go on to the final, which gives them and the baseline some more.
    """

    def __init__(self, observation: Observation, dice: Dice, banned_actions: frozenset[str]) -> None:
        battle = known_battle_of(observation)
        self._side = observation.side
        self._dice_start = dice.fraction()
        self._rollouts = Rollouts(observation, dice, banned_actions)
        self._baseline = Candidate(greedy_option(battle))
        self._alternatives = [Candidate(option) for option in _options_to_try(battle, self._baseline.option)]
        self._rollouts_each = _SCREENING_ROLLOUTS
        rounds_ahead = max(_MIN_ROUNDS_AHEAD, min(_MAX_ROUNDS_AHEAD, _TURNS_AHEAD // len(battle.field)))
        self._stop_round = battle.round + rounds_ahead

    def step(self) -> bool:
        """Play one rollout. Return False instead if there is none left to play."""
        while self._alternatives:
            candidate = first_short_of(self._rollouts_each, [self._baseline, *self._alternatives])
            if candidate is not None:
                sample_number = len(candidate.values)
                candidate.values.append(self._play_rollout(candidate.option, sample_number))
                return True
            if self._rollouts_each == _FINAL_ROLLOUTS:
                break
            self._start_final()
        return False

    def best(self) -> Option:
        """The option that the rollouts so far recommend."""
        return best_candidate(self._baseline, self._alternatives, _MIN_LEAD).option

    def _start_final(self) -> None:
        """End the screening, and keep only the finalists."""
        leaders = best_first(self._alternatives)[:_MAX_FINALISTS]
        value_to_beat = self._baseline.total_value()
        self._alternatives = [leader for leader in leaders if leader.total_value() > value_to_beat]
        self._rollouts_each = _FINAL_ROLLOUTS

    def _play_rollout(self, option: Option, sample_number: int) -> float:
        """Choose the option in a sample, play on for a few rounds, and return the value of the position."""
        battle = self._rollouts.sample(sample_number)
        # The shifts are 0, 1/2, 1/4 and 3/4, in that order, so that the screening's two are evenly spread as well.
        halves = sample_number % 2
        quarters = sample_number // 2
        dice = LowDiscrepancyDice(battle, self._dice_start + halves / 2 + quarters / 4)
        battle.dice = dice
        battle.choose(option)
        for _ in range(_MAX_DECISIONS_AHEAD):
            request = battle.request
            if request is None or battle.round >= self._stop_round:
                break
            reply = self._rollouts.random_reply(battle, request, dice)
            if reply is None:
                reply = self._rollouts.greedy_reply(battle)
            battle.choose(reply)
        return position_value(battle, self._side)


def _options_to_try(battle: Battle, baseline: Option) -> list[Option]:
    """The few alternatives that are most worth their rollouts."""
    if battle.round > LONG_BATTLE_ROUNDS:
        return []  # a battle that has dragged on is finished greedily
    assert battle.request is not None
    options = alternatives_to(battle, baseline)
    if battle.request.kind != CARD:
        options = _without_pointless_options(battle, baseline, options)
    return _best_targets_first(battle, options)[:_MAX_ALTERNATIVES]


def _without_pointless_options(battle: Battle, baseline: Option, options: list[Option]) -> list[Option]:
    """Leave out the options that would change nothing, and the plain attacks that are known to be second best.

    A plain attack only deals damage, so its greedy score judges it in full, and only the best one is worth trying.
    That is not so beside a baseline that has a cost or the like, where any free attack may pay off by saving it.
    """
    assert battle.request is not None
    actor = battle.fighters[battle.request.actor]
    baseline_action = battle.rules.actions[baseline.action]
    has_plain_attack = baseline_action.is_pure_damage
    kept: list[Option] = []
    for option in options:
        action = battle.rules.actions[option.action]
        if action.is_pure_damage and not action.is_restricted:
            if baseline_action.is_restricted or not has_plain_attack:
                kept.append(option)
                has_plain_attack = True
        elif not actor.standing or could_have_effect(battle, actor, action, option.target):
            kept.append(option)
    return kept


def _best_targets_first(battle: Battle, options: list[Option]) -> list[Option]:
    """Reorder options that are sorted by score, so that every action's best target comes before any's second best.

    Each switch counts as a best target, since each brings in a different fighter.
    """
    target_counts: dict[str, int] = {}
    options_by_rank: dict[int, list[Option]] = {}
    for option in options:
        target_counts[option.action] = target_counts.get(option.action, 0) + 1
        rank = 1 if is_switch(battle, option) else target_counts[option.action]
        options_by_rank.setdefault(rank, []).append(option)
    reordered: list[Option] = []
    for rank in sorted(options_by_rank):
        reordered += options_by_rank[rank]
    return reordered
