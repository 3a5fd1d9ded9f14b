"""A few short trials of each option that greedy cannot judge, on dice that keep close to their averages.

A trial shows what a status, a buff, a summon or a switch goes on to do, whatever rules the pack has. With steady dice,
a handful tell what would take ordinary dice hundreds.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from duelkit.agents.policies import LONG_BATTLE, best_option
from duelkit.agents.rollouts import Rollouts, rivals_of, sure_lead, worth
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import CARD, Option
from duelkit.engine.mechanics.dry_run import could_change
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, world_of

TRIALS: Final = 4
FIRST_LOOK: Final = 2  # trials, after which only the best few go on
FINALISTS: Final = 2
MOST_RIVALS: Final = 8
ROUNDS_AHEAD: Final = 6
TURNS_AHEAD: Final = 24  # so fewer rounds, on a crowded field
MOST_DECISIONS: Final = 80
WORTH_A_CHANGE: Final = 0.004
_GOLDEN: Final = 0.6180339887498949


class SteadyDice(Dice):
    """Each fighter's draws of one kind spread evenly over their range, within a trial and between trials."""

    __slots__ = ("battle", "label", "last", "start")

    def __init__(self, battle: Battle, start: float) -> None:
        super().__init__(None)
        self.battle, self.start, self.label = battle, start, ""
        self.last: dict[str, dict[int, float]] = {}

    def fraction(self) -> float:
        actor, last = self.battle.last_actor, self.last.setdefault(self.label, {})
        value = last[actor] + _GOLDEN if actor in last else self.start + 0.29 * actor + 0.17 * len(self.label)
        last[actor] = value = value % 1
        return value

    def chance(self, label: str, percent: float) -> bool:
        self.label = label
        return super().chance(label, percent)

    def roll(self, label: str, low: int, high: int) -> int:
        self.label = label
        return super().roll(label, low, high)

    def weighted(self, label: str, weights: Sequence[float]) -> int:
        self.label = label
        return super().weighted(label, weights)


def _worth_trying(world: Battle, usual: Option) -> list[Option]:
    """Greedy has already ranked the plain blows. Of the rest, each action's best target comes before any's second."""
    request, actions = world.request, world.rules.actions
    assert request is not None
    actor, has_plain = world.fighters[request.actor], actions[usual.action].is_plain
    ranked: list[tuple[int, int, Option]] = []
    aims: dict[str, int] = {}
    for option in rivals_of(world, usual):
        action = actions[option.action]
        if request.kind != CARD:
            if action.is_plain and not action.restricted:
                if has_plain and not actions[usual.action].restricted:
                    continue
                has_plain = True
            elif actor.standing and not could_change(world, actor, action, option.target):
                continue
        aims[action.id] = aims.get(action.id, 0) + 1
        ranked.append((1 if action.finder.reserve else aims[action.id], len(ranked), option))
    return [option for _, _, option in sorted(ranked)[:MOST_RIVALS]]


class Plan:
    """Call `step` until it gives False, then read `best`."""

    def __init__(self, observation: Observation, dice: Dice, shunned: frozenset[str]) -> None:
        world = world_of(observation)
        self.side, self.usual, self.start = observation.side, best_option(world), dice.fraction()
        self.rollouts = Rollouts(observation, dice.roll("samples", 0, 10**9), shunned)
        self.rivals = [] if world.round > LONG_BATTLE else _worth_trying(world, self.usual)
        self.values: dict[Option, list[float]] = {option: [] for option in [self.usual, *self.rivals]}
        self.last_round = world.round + max(2, min(ROUNDS_AHEAD, TURNS_AHEAD // len(world.field)))
        self.wanted = FIRST_LOOK

    def step(self) -> bool:
        """One trial, if any is left."""
        while self.rivals:
            for option in [self.usual, *self.rivals]:
                if len(values := self.values[option]) < self.wanted:
                    values.append(self._try(option, len(values)))
                    return True
            if self.wanted == TRIALS:
                break
            to_beat, self.wanted = total(self.values[self.usual]), TRIALS
            self.rivals.sort(key=lambda option: -total(self.values[option]))
            self.rivals = [option for option in self.rivals[:FINALISTS] if total(self.values[option]) > to_beat]
        return False

    def best(self) -> Option:
        best, best_lead = self.usual, WORTH_A_CHANGE
        for option in self.rivals:
            if (lead := sure_lead(self.values[option], self.values[self.usual])) > best_lead:
                best, best_lead = option, lead
        return best

    def _try(self, option: Option, number: int) -> float:
        battle = self.rollouts.sample(number)
        halves, quarters = number % 2, number // 2  # so that the first look is spread out too
        battle.dice = dice = SteadyDice(battle, self.start + halves / 2 + quarters / TRIALS)
        battle.choose(option)
        for _ in range(MOST_DECISIONS):
            request = battle.request
            if request is None or battle.round >= self.last_round:
                break
            battle.choose(self.rollouts.by_chance(battle, request, dice) or self.rollouts.reply(battle))
        return worth(battle, self.side)
