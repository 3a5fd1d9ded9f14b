"""Baselines: how the player fares in a matchup with no orders, which every other way of playing is compared with."""

from dataclasses import dataclass

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.lab.audit.budget import cost_factor, games_within
from duelkit.lab.audit.matchups import Matchup
from duelkit.lab.audit.samples import Sample, SampleCount
from duelkit.lab.measures.outcomes import FIRST_SIDE
from duelkit.lab.running.experiments import Experiment

UNUSED_SHARE = 0.02  # an action that is chosen in a smaller share of the turns that offer it counts as unused

_BUDGET = 150  # for measuring one baseline
_MIN_GAMES = 4
_MAX_GAMES = 24
_BATTLE_OVERHEAD = 0.1  # the cost of a battle apart from its decisions
_MICROSECONDS_PER_COST_UNIT = 1000


@dataclass(frozen=True, eq=False)
class Baseline:
    """A matchup, with a small sample of how the player fares there with no orders."""

    matchup: Matchup
    player: str
    sample: Sample  # it has a census
    actions: tuple[str, ...] = ()  # those that the first side has
    new_actions: tuple[str, ...] = ()  # those of them that no earlier baseline of the survey has

    def battle_cost(self, *agents: str) -> float:
        """The cost of one battle here, if these agents play it. With none named, the player does."""
        decisions = self.sample.tally.per_game(SampleCount.DECISION_MICROSECONDS) / _MICROSECONDS_PER_COST_UNIT
        playing = agents or (self.player,)
        return (_BATTLE_OVERHEAD + decisions) * cost_factor(*playing, self.matchup.opponent)

    def is_used(self, action: str) -> bool:
        """Whether the player chooses an action by itself, in more than a trace of the turns that offer it."""
        return self.sample.times_chosen[action] > UNUSED_SHARE * self.sample.times_offered[action]


def measure_baseline(matchup: Matchup, player: str) -> Experiment[Baseline]:
    """Play a few battles to see what they cost, and then as many as a small budget pays for."""
    pilot = yield from matchup.play(player, _MIN_GAMES, census=True)
    battle_cost = Baseline(matchup, player, pilot).battle_cost()
    games = games_within(_BUDGET, battle_cost, at_least=_MIN_GAMES, at_most=_MAX_GAMES)
    sample = yield from matchup.play(player, games, census=True)
    return Baseline(matchup, player, sample, _player_actions(matchup, sample))


def _player_actions(matchup: Matchup, sample: Sample) -> tuple[str, ...]:
    """The first side's actions, apart from the built-in ones and those that aim at its reserve."""
    pack = matchup.pack
    known = list(sample.times_offered)
    # Some actions are offered only once they have been set up, so the fighters' own lists are read too.
    active_units = sample.units_offered(FIRST_SIDE)
    for fighter in pack.battle(matchup.scenarios[0], events=False).fighters:
        if fighter.side == FIRST_SIDE and fighter.unit in active_units:
            known += [action.id for action in fighter.derived.actions]
    own = [action for action in dict.fromkeys(known) if action not in BUILT_IN_ACTIONS]
    return tuple(action for action in own if not pack.rules.actions[action].selector.reserves_only)
