"""The counters that say how games ended, and typed ways to read them from a tally.

Beside each counter is what follows it in a key: `tally[GameCount.WINNER, 0]` is the number of the first side's wins.
"""

from enum import StrEnum, auto
from typing import NamedTuple

from duelkit.lab.measures.statistics import Estimate, Proportion, paired_difference, wilson_interval
from duelkit.lab.measures.tally import Tally

FIRST_SIDE = 0  # the player's, whose win rate the lab reports
SECOND_SIDE = 1
NO_WINNER = 2  # in place of a side, for a drawn battle or a playthrough that never ended


class GameCount(StrEnum):
    """Counters of how games ended. A game is a battle or a whole playthrough."""

    WINNER = auto()  # side or NO_WINNER
    LENGTH = auto()  # rounds; a histogram of battles
    END_REASON = auto()  # the outcome's reason; for battles only
    FIRST_MOVER_WINS = auto()  # for battles only


class CampaignCount(StrEnum):
    """Counters of what happened in playthroughs."""

    STARTER_RUNS = auto()  # starter
    STARTER_WINS = auto()  # starter
    WON_WITH = auto()  # the id of gear, a perk or a relic that a winning party ended with
    MONEY = auto()  # how it was gained or spent, and on what; in thousandths
    STORY_ENDING = auto()  # ending
    STUCK_AT = auto()  # encounter
    FIGHTS = auto()  # encounter
    FIGHT_WINS = auto()  # encounter
    FIGHT_LOSSES = auto()  # encounter
    FIGHT_STALLS = auto()  # encounter
    FIGHT_STEP_SUM = auto()  # encounter
    FIGHT_LEVEL_SUM = auto()  # encounter
    FIGHT_LENGTH = auto()  # encounter, rounds; a histogram
    FIGHT_FUNDS = auto()  # encounter, money; a histogram


class PairedCount(StrEnum):
    """Counters of the same games played twice, before and after some change."""

    BEFORE = auto()  # a section of the tally
    AFTER = auto()  # likewise
    GAINED = auto()  # games that were won only after the change
    LOST = auto()  # games that were won only before it
    EXTRA_ROUNDS = auto()  # rounds after, less rounds before; a histogram


class Notable(StrEnum):
    """The names of the tally's records that pick out battles worth watching."""

    SHORTEST = auto()
    LONGEST = auto()
    MOST_SURPRISING = auto()  # the win from furthest behind in health


class NotableBattle(NamedTuple):
    """An entry for a `Notable` record. The tally keeps the greatest, so the order of the fields matters."""

    rank: int  # for a comeback, the winner's greatest deficit in thousandths
    tie_break: int  # for a comeback, the winner
    negated_game: int  # so that the earliest game wins any remaining tie
    seed: int
    rounds: int


class FightTotals(NamedTuple):
    """What happened at one of a campaign's fights, over many playthroughs."""

    fought: int
    won: int
    lost: int
    stalled: int  # it reached the round cap
    mean_step: float  # how far along the road it came; 0 for a fight that lies off the road
    mean_level: float

    @property
    def loss_rate(self) -> float:
        """The share of the times that it was fought in which it was lost."""
        return self.lost / self.fought


def fight_totals(tally: Tally) -> dict[str, FightTotals]:
    """The totals of each fight that some playthrough reached, in order of its id."""
    return {
        encounter: FightTotals(
            fought=fought,
            won=tally[CampaignCount.FIGHT_WINS, encounter],
            lost=tally[CampaignCount.FIGHT_LOSSES, encounter],
            stalled=tally[CampaignCount.FIGHT_STALLS, encounter],
            mean_step=tally[CampaignCount.FIGHT_STEP_SUM, encounter] / fought,
            mean_level=tally[CampaignCount.FIGHT_LEVEL_SUM, encounter] / fought,
        )
        for encounter, fought in tally.breakdown(CampaignCount.FIGHTS).items()
    }


def win_count(tally: Tally) -> int:
    """The number of games that the first side won."""
    return tally[GameCount.WINNER, FIRST_SIDE]


def draw_count(tally: Tally) -> int:
    """The number of games that nobody won."""
    return tally[GameCount.WINNER, NO_WINNER]


def win_rate(tally: Tally) -> Estimate:
    """The share of games that the first side won."""
    return wilson_interval(win_count(tally), tally.games)


def win_rate_change(tally: Tally) -> Estimate:
    """How much the first side's win rate rose, in a tally of paired games."""
    return paired_difference(tally[PairedCount.GAINED], tally[PairedCount.LOST], tally.games)


def first_mover_wins(tally: Tally) -> Proportion:
    """The wins of whichever side moved first, out of the battles that had a winner."""
    return Proportion(tally[GameCount.FIRST_MOVER_WINS], tally.games - draw_count(tally))


def total_rounds(tally: Tally) -> int:
    """The rounds of all the battles, added up."""
    return sum(rounds * battles for rounds, battles in tally.breakdown(GameCount.LENGTH).items())


def half_points(winner: int | None, side: int) -> int:
    """A side's score in one battle, doubled so that it is a whole number: 2 for a win, 1 for a draw, 0 for a loss."""
    if winner is None:
        return 1
    return 2 if winner == side else 0
