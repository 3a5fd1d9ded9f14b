"""Monte Carlo tree search over battles sampled from an observation.

Each iteration draws a new sample, so a node stands for a line of choices and not for one position. The root divides
its budget by sequential halving, and gives every option the same samples, so that luck cancels between them. Below it,
choices follow an upper confidence bound that leans towards greedy's. Greedy also plays the rollouts, except
for the other seats that the scenario itself leaves to chance: that is part of the rules, which every player knows.
"""

from __future__ import annotations

import math
from typing import Final

from duelkit.agents.policies import best_option, chance_option, has_just_come_in, score
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import CARD, PLAN, Option, Request
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, world_of

HORIZON: Final = 32  # decisions, after which a rollout is scored as it stands
SAMPLES_PER_CANDIDATE: Final = 10  # with a smaller share of the budget, the least promising options are left out
EXPAND_AFTER: Final = 8
EXPLORATION: Final = 0.7
GREEDY_PRIOR: Final = 0.8
LAPSE_PERCENT: Final = 3  # rollouts stray now and then, so that nothing hangs on one exact reply
HEALTH_STEPS: Final = 8
DOUBT: Final = 1.0  # standard errors by which an option must beat greedy's
NO_WINNER: Final = 0.25  # below a fair fight, or it would flee from every risk
MARGIN_WORTH: Final = 0.2  # of health and items kept, beside the win itself


class Node:
    def __init__(self) -> None:
        self.visits = 0
        self.total = 0.0  # for the side whose choice leads here
        self.children: dict[tuple[int, Option], Node] = {}


class Candidate:
    def __init__(self, option: Option) -> None:
        self.option, self.node = option, Node()
        self.values: list[float] = []  # by sample


def _strength(battle: Battle, side: int) -> float:
    """From 0 to 1. Standing counts beside health, and a vital fighter counts for three."""
    strength = weights = 0.0
    for fighter in battle.fighters:
        if fighter.side == side and fighter.zone != SUPPORT:
            weight = 3.0 if fighter.place.vital else 0.5 if fighter.place.summoned else 1.0
            weights += 0.0 if fighter.place.summoned and not fighter.standing else weight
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


def _worth(battle: Battle, side: int) -> float:
    ours, theirs, outcome = _strength(battle, side), _strength(battle, 1 - side), battle.outcome
    if outcome is None:
        chance = ours * ours / (ours * ours + theirs * theirs + 1e-9)
    else:
        chance = NO_WINNER if outcome.winner is None else 1.0 if outcome.winner == side else 0.0
    return (1 - MARGIN_WORTH) * chance + MARGIN_WORTH * ((1 + ours - theirs) / 2 - _items_used(battle, side))


class Search:
    """Call `step` until it gives False, then read `best`."""

    def __init__(self, observation: Observation, dice: Dice, iterations: int) -> None:
        request = observation.request
        assert request is not None
        self.observation, self.dice, self.left = observation, dice, iterations
        self.first_seed = dice.roll("samples", 0, 10**9)
        world = world_of(observation)
        actor, usual = world.fighters[request.actor], best_option(world)
        others = [option for option in request.options if option != usual]
        if actor.standing and actor.entered and has_just_come_in(world, actor):
            # Rollouts expect the foe to stand and fight, so two searches would dodge each other for ever.
            others = [option for option in others if not world.rules.actions[option.action].finder.reserve]
        if request.kind != CARD:
            others.sort(key=lambda option: -score(world, actor, option))
        self.usual = Candidate(usual)
        self.rivals = [Candidate(option) for option in others[: max(1, iterations // SAMPLES_PER_CANDIDATE)]]
        self.samples = 0  # what each candidate gets before the next halving
        self.replies: dict[object, Option] = {}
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
            gains = [ours - usual for ours, usual in zip(rival.values, self.usual.values, strict=False)]
            if len(gains) > 1:
                mean = total(gains) / len(gains)
                variance = total([(gain - mean) * (gain - mean) for gain in gains]) / (len(gains) - 1)
                if (lead := mean - DOUBT * math.sqrt(variance / len(gains))) > best_lead:
                    best, best_lead = rival.option, lead
        return best

    def _sample(self, number: int) -> Battle:
        battle = self.observation.sample(self.first_seed + number)
        for index in self.observation.sealed:  # mostly, a foe has chosen as greedy would
            fighter, pending = battle.fighters[index], battle.request
            battle.request = request = request_for(battle, fighter, PLAN)
            reply = self._reply(battle, request)
            if number % 4 and not battle.rules.actions[reply.action].quick:
                fighter.plan = reply
            battle.request = pending
        return battle

    def _iterate(self, candidate: Candidate) -> None:
        number, side = len(candidate.values), self.observation.side
        battle, lapses = self._sample(number), Dice(self.first_seed + number)
        battle.choose(candidate.option)
        node: Node | None = candidate.node
        path, agents = [(candidate.node, side)], battle.roster.agents
        for _ in range(HORIZON):
            request = battle.request
            if request is None:
                break
            agent = agents[request.seat]
            if request.seat != self.observation.seat and (agent == "random" or agent == "habit"):
                battle.choose(chance_option(battle, lapses, agent == "habit"))
                continue
            option, mover = self._reply(battle, request), battle.roster.seat_sides[request.seat]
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
        worths = [_worth(battle, 0), _worth(battle, 1)]
        for visited, mover in path:
            visited.visits += 1
            visited.total += worths[mover]
        candidate.values.append(worths[side])

    def _reply(self, battle: Battle, request: Request) -> Option:
        """Greedy's choice, shared within this search between positions that differ only a little in health."""
        if len(request.options) == 1:
            return request.options[0]
        key: list[object] = [request, battle.shared, battle.commons.declared, battle.commons.picks]
        for index in battle.field:
            fighter = battle.fighters[index]
            key += (index, fighter.traits, fighter.standing and int(1 + HEALTH_STEPS * fighter.hp / fighter.max_hp))
        position = tuple(key)
        reply = self.replies.get(position)
        if reply is None:
            reply = self.replies[position] = best_option(battle)
        return reply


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
