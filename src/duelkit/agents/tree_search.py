"""Monte Carlo tree search, over battles that are sampled from an observation.

The search is *open-loop*: each iteration plays on a different sample, so a node stands for a sequence of choices and
not for one position.

At the root, the budget is divided by *sequential halving*. All the candidates get the same samples, the worse half of
the alternatives are dropped, and the rest get more. Below the root, choices follow an upper confidence bound that leans
towards the greedy option.
"""

from __future__ import annotations

import math
from typing import Final

from duelkit.agents.policies import greedy_option
from duelkit.agents.rollouts import (
    Candidate,
    Rollouts,
    alternatives_to,
    best_candidate,
    best_first,
    first_short_of,
    position_value,
)
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of

_MAX_DECISIONS_AHEAD: Final = 32  # after which a rollout is valued as it stands
_MIN_ITERATIONS_PER_ALTERNATIVE: Final = 10  # if the budget is too small for that, the least promising are left out
_MIN_LEAD: Final = 1e-9  # in position value; any lead that is more than a rounding error will do
_VISITS_BEFORE_EXPANDING: Final = 8  # a node gets children only after this many
_FOE_MISTAKE_PERCENT: Final = 3  # foes sometimes choose at random, so that nothing hangs on one exact reply

# The terms of the upper confidence bound.
_EXPLORATION_WEIGHT: Final = 0.7  # how much an option gains from having been tried only rarely
_GREEDY_PRIOR: Final = 0.8  # the share of the exploration that goes to the greedy option
_IMAGINARY_VISIT_PENALTY: Final = 0.1  # in position value; see `_select_option`


class Node:
    """The results of all the iterations that began with one sequence of choices."""

    def __init__(self) -> None:
        self.visits = 0
        self.total_value = 0.0  # for the side whose choice led to this node
        self.children: dict[tuple[int, Option], Node] = {}  # by the index of the next fighter to choose, and its choice


class TreeSearch:
    """The tree search for one decision. Call `step` until it returns False, and then `best`."""

    def __init__(self, observation: Observation, dice: Dice, iterations: int, banned_actions: frozenset[str]) -> None:
        battle = known_battle_of(observation)
        self._side = observation.side
        self._iterations_left = iterations
        self._rollouts = Rollouts(observation, dice, banned_actions)
        self._baseline = Candidate(greedy_option(battle))
        max_alternatives = max(1, iterations // _MIN_ITERATIONS_PER_ALTERNATIVE)
        options = alternatives_to(battle, self._baseline.option)[:max_alternatives]
        self._alternatives = [Candidate(option) for option in options]
        self._trees = {option: Node() for option in [self._baseline.option, *options]}
        self._rollouts_each = self._rollouts_for_next_stage()  # that every candidate has had when this stage ends

    def step(self) -> bool:
        """Run one iteration. Return False instead if there is none left to run."""
        while self._iterations_left > 0 and self._alternatives:
            candidate = first_short_of(self._rollouts_each, [self._baseline, *self._alternatives])
            if candidate is not None:
                self._iterations_left -= 1
                self._run_iteration(candidate)
                return True
            self._drop_worse_half()
        return False

    def best(self) -> Option:
        """The option that the iterations so far recommend."""
        return best_candidate(self._baseline, self._alternatives, _MIN_LEAD).option

    def _drop_worse_half(self) -> None:
        """Start the next stage, with the better half of the alternatives. The last one is never dropped."""
        kept_count = (len(self._alternatives) + 1) // 2
        self._alternatives = best_first(self._alternatives)[:kept_count]
        self._rollouts_each += self._rollouts_for_next_stage()

    def _rollouts_for_next_stage(self) -> int:
        """Each candidate's share, if the remaining iterations are divided evenly between the remaining stages."""
        stages_left = 1 + math.ceil(math.log2(max(1, len(self._alternatives))))
        candidate_count = len(self._alternatives) + 1
        return max(1, self._iterations_left // (stages_left * candidate_count))

    def _run_iteration(self, candidate: Candidate) -> None:
        """Play one rollout of a candidate, on the first sample that it has not had, and record the result."""
        sample_number = len(candidate.values)
        battle = self._rollouts.sample(sample_number)
        dice = Dice(self._rollouts.seed_of(sample_number))
        walk = _TreeWalk(self._trees[candidate.option], self._side, self._rollouts, dice)
        battle.choose(candidate.option)
        for _ in range(_MAX_DECISIONS_AHEAD):
            request = battle.request
            if request is None:
                break
            battle.choose(walk.next_option(battle, request))
        values_by_side = [position_value(battle, 0), position_value(battle, 1)]
        walk.backpropagate(values_by_side)
        candidate.values.append(values_by_side[self._side])


class _TreeWalk:
    """The choices of one iteration: down the tree for as long as its nodes are well visited, and greedy after that."""

    def __init__(self, root: Node, our_side: int, rollouts: Rollouts, dice: Dice) -> None:
        self._our_side = our_side
        self._rollouts = rollouts
        self._dice = dice  # for the players' random choices; the battle has its own
        self._node = root  # the deepest that it has reached
        self._path = [(root, our_side)]  # each node on the way, with the side whose choice led to it

    def next_option(self, battle: Battle, request: Request) -> Option:
        """Answer the battle's pending request, and move down the tree if the answer is one of its branches."""
        random_choice = self._rollouts.random_reply(battle, request, self._dice)
        if random_choice is not None:
            return random_choice
        greedy_choice = self._rollouts.greedy_reply(battle)
        request = battle.request or request  # read again, since any banned options have just been removed
        side = battle.roster.seat_sides[request.seat]
        is_foe = side != self._our_side
        # Drawn even when it is not used, so that the candidates' rollouts on one sample keep the same luck.
        makes_mistake = self._dice.chance("lapse", _FOE_MISTAKE_PERCENT)

        if self._node.visits < _VISITS_BEFORE_EXPANDING:
            if is_foe and makes_mistake:
                return self._dice.pick("lapse", request.options)
            return greedy_choice
        if is_foe and request.kind == PLAN:
            return greedy_choice  # a foe's sealed choice must not depend on ours, as a branch of the tree would
        option = _select_option(self._node, request, greedy_choice)
        self._node = self._node.children.setdefault((request.actor, option), Node())
        self._path.append((self._node, side))
        return option

    def backpropagate(self, values_by_side: list[float]) -> None:
        """Add the rollout's result to every node on the way."""
        for node, side in self._path:
            node.visits += 1
            node.total_value += values_by_side[side]


def _select_option(node: Node, request: Request, greedy_choice: Option) -> Option:
    """The option with the highest upper confidence bound at a node. The greedy one is always tried first.

    Every option starts with one imaginary visit, a little worse than the greedy option's mean, so that one lucky
    rollout proves little.
    """
    greedy_child = node.children.get((request.actor, greedy_choice))
    if greedy_child is None or greedy_child.visits == 0:
        return greedy_choice
    greedy_mean = greedy_child.total_value / greedy_child.visits
    best = greedy_choice
    best_bound = -1.0  # below any value
    for option in request.options:
        child = node.children.get((request.actor, option))
        visits = 0 if child is None else child.visits
        total_value = 0.0 if child is None else child.total_value
        mean = (total_value + greedy_mean - _IMAGINARY_VISIT_PENALTY) / (visits + 1)
        prior = _GREEDY_PRIOR if option == greedy_choice else (1 - _GREEDY_PRIOR) / len(request.options)
        bound = mean + _EXPLORATION_WEIGHT * prior * math.sqrt(node.visits) / (visits + 1)
        if bound > best_bound:
            best = option
            best_bound = bound
    return best
