"""What a won stage pays.

A win *in time* is one in the first duel, within the turns allowed. It pays all that a late win could, and more, so
stalling for another chase never pays.
"""

from collections.abc import Mapping
from typing import NamedTuple

from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import RINGS, Mission, StageRank
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.stage_stats import StageStats
from duelkit.support.language import tr


class Earning(NamedTuple):
    """One line of what a win pays: the reason in the player's words, and the amounts by currency."""

    reason: str
    money: Mapping[str, int]


def is_mission_done(profile: Profile, mission: Mission) -> bool:
    """Whether a mission has paid for the last time. One that repeats is never done."""
    return not mission.repeats and profile.mission_progress[mission.id] >= mission.times


def rank_earned(catalogue: Catalogue, stats: StageStats) -> StageRank | None:
    """The best rank whose condition a win meets. A late win gets the worst; None if the pack has no ranks."""
    ranks = list(catalogue.ranks.values())
    if not ranks:
        return None
    if stats.in_time:
        for rank in ranks:
            if catalogue.condition_holds(rank.when, stats):
                return rank
    return ranks[-1]


def record_win(profile: Profile, stats: StageStats, rings_left: int) -> list[Earning]:
    """Note a win's rank and its progress in missions, and return what it pays. The caller banks the money."""
    catalogue = profile.catalogue
    has_time_bonus = catalogue.chase_rules.time_bonus
    rank = rank_earned(catalogue, stats)
    if rank:
        _keep_best_rank(profile, stats.stage, rank)

    if not stats.in_time:
        # Later chases must not earn more than the time bonus, which is the rings that the first chase brought in.
        rings = min(rings_left, stats.rings) if has_time_bonus else rings_left
        return [Earning(tr("Rings left"), {RINGS: rings})]

    earnings = [Earning(tr("Rings left"), {RINGS: rings_left})]
    if has_time_bonus:
        earnings.append(Earning(tr("Won in time"), {RINGS: stats.rings}))
    if rank and rank.pays:
        earnings.append(Earning(tr("Rank {name}", name=rank.name), rank.pays))
    if stats.stage in catalogue.stages:  # anyone can write a stage file, so those count for no mission
        earnings += _advance_missions(profile, stats)
    return earnings


def _keep_best_rank(profile: Profile, stage_id: str, rank: StageRank) -> None:
    """Store a stage's new rank, unless it has a better one already."""
    best_first = list(profile.catalogue.ranks)
    better_ranks = best_first[: best_first.index(rank.id)]
    if profile.best_ranks.get(stage_id) not in better_ranks:
        profile.best_ranks[stage_id] = rank.id


def _advance_missions(profile: Profile, stats: StageStats) -> list[Earning]:
    """Count a win towards each mission that it meets, and return the pay of those that it completes."""
    earnings = []
    for mission in profile.catalogue.missions.values():
        if is_mission_done(profile, mission) or not profile.catalogue.condition_holds(mission.when, stats):
            continue
        profile.mission_progress[mission.id] += 1
        if profile.mission_progress[mission.id] % mission.times == 0:
            earnings.append(Earning(tr("Mission: {name}", name=mission.name), mission.pays))
    return earnings
