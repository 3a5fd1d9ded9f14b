"""Monte Carlo tree search over battles sampled from an observation.

Each iteration draws a new sample, so a node stands for a line of choices and not for one position. The root divides
its budget by sequential halving, and gives every option the same samples, so that luck cancels between them. Below it,
choices follow an upper confidence bound that leans towards greedy's.
"""

from __future__ import annotations

import math
from typing import Final

from duelkit.agents.policies import best_option
from duelkit.agents.rollouts import Rollouts, rivals_of, sure_lead, worth
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.play.observation import Observation, world_of

HORIZON: Final = 32  # decisions, after which a rollout is scored as it stands
SAMPLES_PER_CANDIDATE: Final = 10  # with a smaller share of the budget, the least promising options are left out
EXPAND_AFTER: Final = 8
EXPLORATION: Final = 0.7
GREEDY_PRIOR: Final = 0.8
LAPSE_PERCENT: Final = 3  # rollouts stray now and then, so that nothing hangs on one exact reply


class Node:
    def __init__(self) -> None:
        self.visits = 0
        self.total = 0.0  # for the side whose choice leads here
        self.children: dict[tuple[int, Option], Node] = {}


class Candidate:
    def __init__(self, option: Option) -> None:
        self.option, self.node = option, Node()
        self.values: list[float] = []  # by sample


class Search:
    """Call `step` until it gives False, then read `best`."""

    def __init__(self, observation: Observation, dice: Dice, iterations: int, shunned: frozenset[str]) -> None:
        self.observation, self.left = observation, iterations
        self.rollouts = Rollouts(observation, dice.roll("samples", 0, 10**9), shunned)
        self.usual = Candidate(best_option(world_of(observation)))
        others = rivals_of(world_of(observation), self.usual.option)
        self.rivals = [Candidate(option) for option in others[: max(1, iterations // SAMPLES_PER_CANDIDATE)]]
        self.samples = 0  # what each candidate gets before the next halving
        self._widen()

    def _widen(self) -> None:
        halvings = 1 + math.ceil(math.log2(max(1, len(self.rivals))))
        self.samples += max(1, self.left // (halvings * (len(self.rivals) + 1)))

    def step(self) -> bool:
        """One iteration, if any is left."""
        while self.left > 0 and self.rivals:
            for candidate in [self.usual, *self.rivals]:
                if len(candidate.values) < self.samples:
                    self.left -= 1
                    self._iterate(candidate)
                    return True
            self.rivals.sort(key=lambda rival: -total(rival.values))
            self.rivals = self.rivals[: (len(self.rivals) + 1) // 2]
            self._widen()
        return False

    def best(self) -> Option:
        best, best_lead = self.usual.option, 1e-9
        for rival in self.rivals:
            if (lead := sure_lead(rival.values, self.usual.values)) > best_lead:
                best, best_lead = rival.option, lead
        return best

    def _iterate(self, candidate: Candidate) -> None:
        number, side = len(candidate.values), self.observation.side
        battle, lapses = self.rollouts.sample(number), Dice(self.rollouts.first_seed + number)
        battle.choose(candidate.option)
        node: Node | None = candidate.node
        path = [(candidate.node, side)]
        for _ in range(HORIZON):
            request = battle.request
            if request is None:
                break
            if (option := self.rollouts.by_chance(battle, request, lapses)) is not None:
                battle.choose(option)
                continue
            option, mover = self.rollouts.reply(battle), battle.roster.seat_sides[request.seat]
            request = battle.request or request  # without what it shuns
            lapse = lapses.chance("lapse", LAPSE_PERCENT)
            if node is None or node.visits < EXPAND_AFTER:
                node = None
                if lapse and mover != side:
                    option = lapses.pick("lapse", request.options)
            elif mover == side or request.kind != PLAN:  # a foe's sealed choice must not depend on ours
                option = _select(node, request, option)
                node = node.children.setdefault((request.actor, option), Node())
                path.append((node, mover))
            battle.choose(option)
        worths = [worth(battle, 0), worth(battle, 1)]
        for visited, mover in path:
            visited.visits += 1
            visited.total += worths[mover]
        candidate.values.append(worths[side])


def _select(node: Node, request: Request, usual: Option) -> Option:
    known = node.children.get((request.actor, usual))
    if known is None or known.visits == 0:
        return usual
    best, best_bound = usual, -1.0
    for option in request.options:
        child = node.children.get((request.actor, option))
        visits = 0 if child is None else child.visits
        # Each starts with one made-up visit a little below greedy's choice, so that one lucky rollout proves little.
        mean = ((0.0 if child is None else child.total) + known.total / known.visits - 0.1) / (visits + 1)
        prior = GREEDY_PRIOR if option == usual else (1 - GREEDY_PRIOR) / len(request.options)
        bound = mean + EXPLORATION * prior * math.sqrt(node.visits) / (1 + visits)
        if bound > best_bound:
            best, best_bound = option, bound
    return best
