"""The results of some games with each game's own result kept, so that two sets can be compared seed by seed."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import cached_property

from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE, GameCount
from duelkit.lab.measures.statistics import Estimate, mean, mean_of, paired_difference, wilson_interval
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.measures.totals import ActionTotals, UnitTotals, action_totals, sum_by_action, unit_totals

_LEAD_PER_WIN_RATE = 3  # in a score, winning every battle counts as much as a third of a health bar


class SampleCount(StrEnum):
    """The counters that a sample reads. Beside each is what follows it in a key."""

    PLAYED = auto()  # game; 1 if it was played, as Ctrl-C may leave gaps
    WON = auto()  # game; 1 if the first side won it
    LEAD = auto()  # game; in thousandths
    ROUNDS = auto()
    STALLED = auto()
    DECISION_MICROSECONDS = auto()  # only with a census
    FINAL_STACKS = auto()  # trait; only with a census


def record_result(tally: Tally, game: int, *, won: bool) -> None:
    """Count one game's result in the form that `GameResults` reads."""
    tally[SampleCount.PLAYED, game] = 1
    if won:
        tally[SampleCount.WON, game] = 1


class GameResults:
    """Whether the first side won each of some games."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.games = tally.games
        played: Iterable[int] = tally.breakdown(SampleCount.PLAYED)
        self.won_by_game = {game: bool(tally[SampleCount.WON, game]) for game in played}
        self.win_estimate = wilson_interval(sum(self.won_by_game.values()), self.games)
        self.win_rate = self.win_estimate["value"]

    def win_rate_over(self, other: "GameResults") -> Estimate:
        """How much higher the win rate is than another's, over the games that both played."""
        shared_games = [game for game in self.won_by_game if game in other.won_by_game]
        gained = 0
        lost = 0
        for game in shared_games:
            if self.won_by_game[game] and not other.won_by_game[game]:
                gained += 1
            elif other.won_by_game[game] and not self.won_by_game[game]:
                lost += 1
        return paired_difference(gained, lost, len(shared_games))


class Sample(GameResults):
    """The results of some battles of one matchup. What it says of units, actions and traits needs a census.

    `lead` is the first side's mean lead in health: 1 is a win with no health lost, and -1 is such a loss.
    """

    def __init__(self, tally: Tally) -> None:
        super().__init__(tally)
        self.lead_by_game = {game: tally[SampleCount.LEAD, game] / MILLI for game in self.won_by_game}
        self.lead = sum(self.lead_by_game.values()) / max(1, self.games)
        self.mean_rounds = tally.per_game(SampleCount.ROUNDS)
        self.stall_rate = tally.per_game(SampleCount.STALLED)

    @property
    def score(self) -> float:
        """One number for how well the first side did. It rests mostly on the lead, which is less noisy than wins."""
        return self.lead + self.win_rate / _LEAD_PER_WIN_RATE

    def lead_over(self, other: "Sample") -> Estimate:
        """How much greater the lead is than another sample's, over the battles that both played."""
        other_leads = other.lead_by_game
        return mean_of(lead - other_leads[game] for game, lead in self.lead_by_game.items() if game in other_leads)

    def length_estimate(self) -> Estimate:
        """The mean number of rounds, with its interval."""
        return mean(self.tally.breakdown(GameCount.LENGTH))

    def mean_final_stacks(self, trait: str) -> float:
        """How many stacks of a trait the fighters held between them when a battle ended, on average."""
        return self.tally.per_game((SampleCount.FINAL_STACKS, trait))

    @cached_property
    def player_units(self) -> list[UnitTotals]:
        """The totals of the first side's units."""
        return [totals for totals in unit_totals(self.tally) if totals.side == FIRST_SIDE]

    @cached_property
    def player_actions(self) -> list[ActionTotals]:
        """The totals of the first side's actions."""
        return [totals for totals in action_totals(self.tally) if totals.side == FIRST_SIDE]

    @cached_property
    def foe_actions(self) -> list[ActionTotals]:
        """The totals of the second side's actions."""
        return [totals for totals in action_totals(self.tally) if totals.side == SECOND_SIDE]

    @cached_property
    def times_offered(self) -> Counter[str]:
        """How often the first side was offered each action."""
        return sum_by_action(self.player_actions, lambda totals: totals.offered)

    @cached_property
    def times_chosen(self) -> Counter[str]:
        """How often the first side chose each action."""
        return sum_by_action(self.player_actions, lambda totals: totals.chosen)

    @cached_property
    def times_used(self) -> Counter[str]:
        """How often the first side carried out each action."""
        return sum_by_action(self.player_actions, lambda totals: totals.uses)

    def units_offered(self, side: int, action: str | None = None) -> list[str]:
        """The units on a side that were offered this action or, if none is named, any action."""
        actions = self.player_actions if side == FIRST_SIDE else self.foe_actions
        offered = [totals for totals in actions if totals.offered]
        if action is not None:
            offered = [totals for totals in offered if totals.action == action]
        return list(dict.fromkeys(totals.unit for totals in offered))

    def foes_have(self, action: str) -> bool:
        """Whether the second side was ever offered an action."""
        return bool(self.units_offered(SECOND_SIDE, action))
