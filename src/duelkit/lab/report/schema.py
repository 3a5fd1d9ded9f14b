"""The shapes of the JSON that the lab's commands print. `docs/lab.md` describes the same keys for users.

Rates and shares are from 0 to 1. A `side` is 0 or 1, and an `id` is the one that the pack uses.
"""

from typing import Any, Literal, NotRequired, TypedDict

from duelkit.lab.measures.statistics import Estimate

# A whole result as callers hold it: a plain dict, which has one of the shapes below and which they may add keys to.
Report = dict[str, Any]

Severity = Literal["severe", "minor", "note"]
FindingKind = Literal[
    "difficulty_spike",
    "dominant_action",
    "dominant_card",
    "dominant_gear",
    "dominant_item",
    "dominant_pair",
    "dominant_perk",
    "dominant_relic",
    "dominant_trait",
    "dominant_unit",
    "endless_campaign",
    "exploit",
    "first_move_advantage",
    "missed_target",
    "money_loop",
    "stalemate",
    "trap",
    "unhittable",
    "useless_action",
    "useless_unit",
]
TargetStatus = Literal["met", "missed", "unclear"]


class Finding(TypedDict):
    """One flaw in a game's balance, with the evidence for it."""

    kind: FindingKind
    subject: str  # the id of what it is about
    message: str
    severity: Severity
    culprits: list[str]  # the ids of all that is to blame
    effect: Estimate  # the size of the flaw; what that measures depends on the kind
    reproduce: str  # a command that measures it again
    strategy: NotRequired[str]  # for an exploit or a pair: how to play it, in words
    watch: NotRequired[str]  # and a command that shows one battle of it
    level: NotRequired[int | None]  # for an impassable fight: the level at which it is won half the time, if any


class Lengths(TypedDict):
    """How many rounds the battles took."""

    mean: float
    min: int
    p10: int
    median: int
    p90: int
    max: int
    histogram: list[list[int]]  # pairs of a length and its number of battles


class Outcomes(TypedDict):
    """How some games ended."""

    games: int
    wins: list[int]  # by side
    draws: int
    win_rate: Estimate  # the first side's
    rounds: Lengths


class Accuracy(TypedDict):
    """How often attacks missed, and how often their blows were critical."""

    misses: int
    miss_rate: float
    criticals: int
    critical_rate: float


class UnitSummary(Accuracy):
    """What one unit did on one side, over all the battles."""

    side: int
    id: str
    name: str
    battles: int
    win_rate: Estimate
    turns: int
    faints: int
    damage: float
    damage_taken: float
    damage_share: float  # of its side's


class ActionSummary(Accuracy):
    """What one unit did with one action, over all the battles."""

    side: int
    unit: str
    id: str
    name: str
    offered: int
    uses: int
    use_share: float  # of the unit's turns
    damage: float
    damage_share: float  # of all that its side's actions dealt directly
    healing: float


class StatusSummary(TypedDict):
    """What one status did, over all the battles."""

    id: str
    name: str
    applied: int
    uptime: float  # the share of rounds in which someone on the field had it
    damage: float


class NotableSeed(TypedDict):
    """A battle that is worth watching."""

    seed: int
    rounds: int
    winner: NotRequired[int]  # for a comeback
    deficit: NotRequired[float]  # and how far behind the winner was, as a share of full health


class BattleSummary(Outcomes):
    """Many battles of one scenario."""

    scenario: str
    arguments: list[str]  # what names these battles on a command line
    sides: list[str]  # their names
    agents: list[str]
    first_mover_win_rate: Estimate | None  # None where neither side as a whole goes first
    endings: dict[str, int]  # battles by the reason that they ended for
    units: list[UnitSummary]
    actions: list[ActionSummary]
    statuses: list[StatusSummary]
    seeds: dict[str, NotableSeed | None]


class EncounterSummary(TypedDict):
    """One of a campaign's fights, over all the playthroughs that reached it."""

    id: str
    name: str
    step: float | None  # how far along the road it came on average; None if it lies off the road
    fought: int
    won: int
    lost: int
    loss_rate: Estimate
    mean_level: float
    mean_rounds: float
    mean_funds: float


class LedgerEntry(TypedDict):
    """Money that a run gains in one way, on average. Spending is negative."""

    how: str
    id: str
    name: str
    amount: float


class CampaignSummary(Outcomes):
    """Many playthroughs of a campaign. A win is a finished run."""

    agents: list[str]
    encounters: list[EncounterSummary]
    story_endings: dict[str, int]
    money: list[LedgerEntry]


class TargetResult(TypedDict):
    """One of a pack's balance targets, and how it measured."""

    id: str
    name: str
    measure: str
    min: float | None
    max: float | None
    games: int  # those that it was measured on; 0 if its encounter was never reached
    measured: Estimate
    status: TargetStatus


class DuelRow(TypedDict):
    """One unit's win rates in duels: overall, and against each other unit by id."""

    id: str
    name: str
    win_rate: Estimate
    against: dict[str, float]
    intervals: dict[str, Estimate]


class UnitRating(TypedDict):
    """One unit's win rate over all its duels."""

    id: str
    name: str
    win_rate: Estimate
    duels: int


class DuelMatrix(TypedDict):
    """Who beats whom, one on one."""

    units: list[DuelRow]
    units_left_out: int  # of the matrix, in a large pack; they are still rated
    duels_each: int
    ratings: list[UnitRating]  # the best first


class StatGain(TypedDict):
    """The win rate that a tenth more of a stat adds in a duel."""

    id: str
    name: str
    gain: Estimate


class GoodPlay(TypedDict):
    """A strategy that beats the usual player, and is no exploit."""

    message: str
    effect: Estimate
    reproduce: str


class Worth(TypedDict):
    """The win rate that an action, or a thing that a party can get, adds."""

    kind: str
    id: str
    name: str
    where: str
    how: Literal["banned", "forced", "given", "sought"]  # the way that it was tested
    games: int
    worth: Estimate


class PairResult(TypedDict):
    """How two team-mates fare together, played by the best `agent` that was found for them."""

    units: list[str]
    names: list[str]
    agent: str
    games: int
    win_rate: Estimate


class BalanceReport(TypedDict):
    """The result of `balance`."""

    pack: str
    passed: bool  # no target was missed
    findings: list[Finding]
    not_tested: list[str]
    targets: list[TargetResult]
    matchups: DuelMatrix
    stats: list[StatGain]
    scenarios: list[BattleSummary]
    campaign: CampaignSummary | None
    good_play: list[GoodPlay]
    worth: list[Worth]
    pairs: list[PairResult]
    interrupted: bool


class AgentRating(Estimate):
    """One agent's Elo rating in a tournament, and its score against each other agent."""

    agent: str
    against: dict[str, Estimate]


class CurvePoint(TypedDict):
    """The win rate at one value of a number that is being tuned."""

    value: float
    win_rate: Estimate


class Curve(TypedDict):
    """The part of the result that `tune` and `sweep` share."""

    pack: str
    scenario: str
    key: str
    was: float  # the number's value in the pack
    tried: list[CurvePoint]
    interrupted: bool
    target: float | None  # the win rate that `tune` looked for; None for a sweep
