"""What a win pays. One in time pays all that a late one could, and more; so stalling never does."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from duelkit.games.dash.definitions import RINGS, Mission, StageRank
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.stage_stats import StageStats
from duelkit.support.language import tr


class Earning(NamedTuple):
    reason: str
    pays: Mapping[str, int]


def is_done(profile: Profile, mission: Mission) -> bool:
    return not mission.repeats and profile.missions[mission.id] >= mission.times


def _missions(profile: Profile, showing: StageStats) -> Iterator[Earning]:
    for name, mission in profile.catalogue.missions.items():
        if not is_done(profile, mission) and profile.catalogue.holds(mission.when, showing):
            profile.missions[name] += 1
            if profile.missions[name] % mission.times == 0:
                yield Earning(tr("Mission: {name}", name=mission.name), mission.pays)


def rank_of(profile: Profile, showing: StageStats) -> StageRank | None:
    ranks = list(profile.catalogue.ranks.values())
    earned = (rank for rank in ranks if showing.in_time and profile.catalogue.holds(rank.when, showing))
    return next(earned, ranks[-1] if ranks else None)


def settle_up(profile: Profile, showing: StageStats, rings_left: int, is_a_mission: bool) -> list[Earning]:
    """Notes the rank and the missions, and gives what is owed. A file that anyone can write serves no mission."""
    catalogue, rank, order = profile.catalogue, rank_of(profile, showing), list(profile.catalogue.ranks)
    if rank and profile.ranks.get(showing.stage) not in order[: order.index(rank.id)]:
        profile.ranks[showing.stage] = rank.id
    if not showing.in_time:
        most = showing.rings if catalogue.running.time_bonus else rings_left
        return [Earning(tr("Rings left"), {RINGS: min(rings_left, most)})]
    earned = [Earning(tr("Rings left"), {RINGS: rings_left})]
    earned += [Earning(tr("Won in time"), {RINGS: showing.rings})] if catalogue.running.time_bonus else []
    earned += [Earning(tr("Rank {name}", name=rank.name), rank.pays)] if rank and rank.pays else []
    return [*earned, *(_missions(profile, showing) if is_a_mission else ())]
