"""Measures the balance targets that a pack sets itself: ranges for a win rate, a battle's length and the like."""

import math
from dataclasses import replace

from duelkit.lab.audit.findings import make_finding, pack_command
from duelkit.lab.measures.outcomes import (
    CampaignCount,
    GameCount,
    draw_count,
    first_mover_wins,
    win_count,
    win_rate,
    win_rate_change,
)
from duelkit.lab.measures.statistics import Estimate, mean, median, spread, wilson_interval
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.formatting import format_target_measurement, format_target_range
from duelkit.lab.report.schema import Finding, TargetResult, TargetStatus
from duelkit.lab.running.jobs import GameJob, PairedJob, make_battle_job, make_campaign_job
from duelkit.packs import Pack
from duelkit.packs.targets import Target

_MIN_GAMES_FOR_A_MEAN = 10  # with fewer, its interval cannot be trusted
_FALLBACK_GAMES = 100  # for the command that repeats a measurement of no games


def job_for_target(pack: Pack, target: Target) -> GameJob | PairedJob:
    """The job that measures a target. For a lead `over` other agents, it plays each game with both."""
    job = _job_played_by(pack, target, target.agents)
    if not target.over:
        return job
    return PairedJob(before=_job_played_by(pack, target, target.over), after=job, encounter=target.encounter)


def _job_played_by(pack: Pack, target: Target, agents: tuple[str, ...]) -> GameJob:
    """The job for a target's scenario or for the campaign, played by these agents."""
    if target.scenario:
        return make_battle_job(pack, target.scenario, agents, skip_search=True)
    job = make_campaign_job(pack, agents, skip_search=True)
    if target.measure == "starter_spread":
        return replace(job, starters=tuple(pack.world.campaign.starters))
    return job


def judge_target(target: Target, tally: Tally, *, interrupted: bool) -> TargetResult:
    """Compare a target with the tally of its job."""
    games = tally.games
    if target.encounter and not target.over:
        games = tally[CampaignCount.FIGHTS, target.encounter]
    estimate = _estimate(target, tally, games)
    return TargetResult(
        id=target.id,
        name=target.name,
        measure=target.measure,
        min=target.min,
        max=target.max,
        games=games,
        measured=estimate,
        status=_status(target, estimate, games, interrupted=interrupted),
    )


def _estimate(target: Target, tally: Tally, games: int) -> Estimate:
    """The value of a target's measure. For a target about an encounter, `games` is how often that was fought."""
    encounter = target.encounter
    match target.measure:
        case "win_rate" if target.over:
            return win_rate_change(tally)
        case "win_rate" if target.ending:
            return wilson_interval(tally[CampaignCount.STORY_ENDING, target.ending], games)
        case "win_rate" if encounter:
            return wilson_interval(tally[CampaignCount.FIGHT_WINS, encounter], games)
        case "win_rate":
            return win_rate(tally)
        case "first_mover_win_rate":
            return first_mover_wins(tally).estimate()
        case "draw_rate":
            return wilson_interval(draw_count(tally), games)
        case "mean_rounds" if encounter:
            return mean(tally.breakdown(CampaignCount.FIGHT_LENGTH, encounter))
        case "mean_rounds":
            return mean(tally.breakdown(GameCount.LENGTH))
        case "median_rounds":
            return median(tally.breakdown(GameCount.LENGTH))
        case "starter_spread":
            runs = tally.breakdown(CampaignCount.STARTER_RUNS)
            return spread(
                [wilson_interval(tally[CampaignCount.STARTER_WINS, starter], runs[starter]) for starter in runs]
            )
        case "greatest_share":  # of the wins, that any one of the things had a part in
            return wilson_interval(
                max(tally[CampaignCount.WON_WITH, thing] for thing in target.among), win_count(tally)
            )
        case "mean_funds":
            return mean(tally.breakdown(CampaignCount.FIGHT_FUNDS, encounter))


def _status(target: Target, estimate: Estimate, games: int, *, interrupted: bool) -> TargetStatus:
    """A target is met if the value is in range, missed if its whole interval is outside, and otherwise unclear."""
    if not games:  # an encounter that nobody reaches must not pass
        return "unclear" if interrupted else "missed"
    minimum = -math.inf if target.min is None else target.min
    maximum = math.inf if target.max is None else target.max
    if minimum <= estimate["value"] <= maximum:
        return "met"
    is_wholly_outside = estimate["high"] < minimum or estimate["low"] > maximum
    is_interval_sound = target.is_rate or games >= _MIN_GAMES_FOR_A_MEAN
    return "missed" if is_wholly_outside and is_interval_sound else "unclear"


def missed_target_finding(pack: Pack, result: TargetResult) -> Finding:
    """The finding that reports a missed target."""
    target = pack.targets[result["id"]]
    if result["games"]:
        measured = f"it measures {format_target_measurement(result)}"
    else:
        measured = "its encounter is never reached"
    arguments = [target.scenario or "--campaign"]
    if target.agents:
        arguments += ["--agents", ",".join(target.agents)]
    arguments += ["-n", str(result["games"] or _FALLBACK_GAMES)]
    return make_finding(
        "missed_target",
        "severe",
        culprits=[target.id],
        message=f"The target {target.name} is missed: {measured}, and should be {format_target_range(result)}.",
        effect=result["measured"],
        reproduce=pack_command(pack, "simulate", *arguments),
    )
