"""Measures a pack's own balance targets."""

import math
from dataclasses import replace

from duelkit.lab.audit.findings import command, finding
from duelkit.lab.measures.statistics import Estimate, mean, median, paired_difference, spread, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report, first_mover
from duelkit.lab.report.tables import measured, wanted
from duelkit.lab.running.jobs import NO_WINNER, PairJob, Playing, battle_job, run_job
from duelkit.packs import Pack
from duelkit.packs.targets import Target

FEWEST_FOR_A_MEAN = 10  # below which its interval cannot be trusted


def job_for(pack: Pack, target: Target) -> Playing | PairJob:
    def played_by(agents: tuple[str, ...]) -> Playing:
        if target.scenario:
            return battle_job(pack, target.scenario, agents, quick=True)
        starters = pack.world.campaign.starters if target.measure == "starter_spread" else ()
        return replace(run_job(pack, agents, quick=True), starters=tuple(starters))

    job = played_by(target.agents)
    return PairJob(played_by(target.over), job, target.encounter) if target.over else job


def _estimate(target: Target, tally: Tally) -> tuple[Estimate, int]:
    stop, games = target.encounter, tally.games
    if target.over:
        return paired_difference(tally["gained"], tally["lost"], games), games
    if stop:
        games = tally["fought", stop]
    match target.measure:
        case "win_rate" if target.ending:
            return wilson(tally["story ending", target.ending], games), games
        case "win_rate":
            return wilson(tally["won", stop] if stop else tally["winner", 0], games), games
        case "first_mover_win_rate":
            return wilson(*first_mover(tally)), games
        case "draw_rate":
            return wilson(tally["winner", NO_WINNER], games), games
        case "mean_rounds":
            return mean(tally.under("rounds", stop) if stop else tally.under("length")), games
        case "median_rounds":
            return median(tally.under("length")), games
        case "starter_spread":
            starters = {starter for starter, _ in tally.under("starter")}
            counts = [(tally["starter", name, True], tally["starter", name, False]) for name in sorted(starters)]
            return spread([wilson(won, won + lost) for won, lost in counts]), games
        case "greatest_share":
            return wilson(max(tally["won with", thing] for thing in target.among), tally["winner", 0]), games
        case "mean_funds":
            return mean(tally.under("funds", stop)), games


def _status(target: Target, estimate: Estimate, games: int, interrupted: bool) -> str:
    low, high = -math.inf if target.min is None else target.min, math.inf if target.max is None else target.max
    if not games:  # an encounter that nobody reaches must not pass
        return "unclear" if interrupted else "missed"
    if low <= estimate["value"] <= high:
        return "met"
    is_outside = estimate["high"] < low or estimate["low"] > high
    return "missed" if is_outside and (target.is_rate or games >= FEWEST_FOR_A_MEAN) else "unclear"


def verdict(target: Target, tally: Tally, interrupted: bool) -> Report:
    estimate, games = _estimate(target, tally)
    row = {"id": target.id, "name": target.name, "measure": target.measure, "min": target.min, "max": target.max}
    return {**row, "games": games, "measured": estimate, "status": _status(target, estimate, games, interrupted)}


def as_finding(pack: Pack, row: Report) -> Report:
    target, found = (
        pack.targets[row["id"]],
        f"it measures {measured(row)}" if row["games"] else "its encounter is never reached",
    )
    message = f"The target {row['name']} is missed: {found}, and should be {wanted(row)}."
    agents = ["--agents", ",".join(target.agents)] if target.agents else []
    again = command(pack, "simulate", target.scenario or "--campaign", *agents, "-n", str(row["games"] or 100))
    return finding("missed_target", "severe", [target.id], message, row["measured"], again)
