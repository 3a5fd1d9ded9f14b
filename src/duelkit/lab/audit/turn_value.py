"""What one use of an action is worth, found by playing on from the same moment of a battle in three ways.

The player takes the action, passes, or makes its usual choice, and each copy of the battle is then played to its end.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from duelkit.agents import Agent, decide, seat_agents
from duelkit.agents.orders import Order, ordered_option
from duelkit.engine.base.requests import PLAN, TURN, Option
from duelkit.engine.play.battle import Battle
from duelkit.lab.audit.matchups import SCREENING_SEED, Matchup, final_lead, is_over_or_stalled
from duelkit.lab.measures.statistics import mean
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.running.jobs import game_seed

BATTLES_PER_GAME = 3  # one for each way of playing on
_LATER_ROUND = 3
_PLAYER_SEAT = 0
_NO_TARGET = -1


class Moment(IntEnum):
    """When the action is tried. The games take these in turn, since an action may be good at only one of them."""

    AT_ONCE = 0
    LATER = 1
    WHEN_HURT = 2


class _Count(StrEnum):
    """Histograms of the lead, in thousandths, that a choice gains over passing."""

    ACTION_GAIN = auto()  # moment, gain
    USUAL_GAIN = auto()  # gain


@dataclass(frozen=True)
class TurnValueJob:
    """Plays a battle up to the first fitting moment for an action, and counts what it is worth there.

    It counts nothing if no such moment comes.
    """

    matchup: Matchup
    player: str
    action: str

    def __call__(self, game: int, tally: Tally) -> None:
        scenario = self.matchup.scenario_for(game)
        moment = Moment(game % len(Moment))
        battle = self.matchup.pack.battle(scenario, game_seed(SCREENING_SEED, game), events=False)
        players = seat_agents(self.matchup.agents_by_seat(scenario, self.player), battle.seed)
        while not is_over_or_stalled(battle):
            usual_option = decide(battle, players)
            action_option = self._option_at(moment, battle)
            if action_option is not None:
                lead_by_passing = _lead_after(battle.rules.wait.option(_NO_TARGET), battle, players)
                tally[_Count.ACTION_GAIN, moment, _lead_after(action_option, battle, players) - lead_by_passing] += 1
                tally[_Count.USUAL_GAIN, _lead_after(usual_option, battle, players) - lead_by_passing] += 1
                return
            battle.choose(usual_option)

    def _option_at(self, moment: Moment, battle: Battle) -> Option | None:
        """The option that uses the action, if this is the player's turn, the moment has come, and it can be used."""
        request = battle.request
        assert request is not None
        if request.seat != _PLAYER_SEAT or request.kind not in (TURN, PLAN):
            return None
        actor = battle.fighters[request.actor]
        if moment is Moment.LATER and battle.round < _LATER_ROUND:
            return None
        if moment is Moment.WHEN_HURT and actor.hp >= actor.max_hp / 2:
            return None
        return ordered_option(battle, (Order(self.action),))


def _lead_after(option: Option, battle: Battle, players: Sequence[Agent | None]) -> int:
    """The final lead, in thousandths, in a copy of the battle in which this option is chosen now."""
    copy = battle.copy()
    assert copy.request is not None
    copy.request = copy.request._replace(options=(option,))  # passing may not be on offer
    copy.choose(option)
    while not is_over_or_stalled(copy):
        copy.choose(decide(copy, players))
    return round(MILLI * final_lead(copy))


class TurnValues:
    """What a `TurnValueJob` counted: the lead that the action and the usual choice each gain over passing."""

    def __init__(self, tally: Tally) -> None:
        self._gains_by_moment = [tally.breakdown(_Count.ACTION_GAIN, moment) for moment in Moment]
        all_gains: Counter[int] = Counter()
        for gains in self._gains_by_moment:
            all_gains.update(gains)
        self.times_tried = all_gains.total()
        self.action_gain = mean(all_gains)
        self.usual_gain = mean(tally.breakdown(_Count.USUAL_GAIN))["value"]

    def is_always_below(self, share: float) -> bool:
        """Whether the usual choice gains something, and the action gains less than this share of it at every moment."""
        mean_gains = [mean(gains)["value"] for gains in self._gains_by_moment if gains]
        return self.usual_gain > 0 and all(gain < share * self.usual_gain for gain in mean_gains)
