"""Measures a pack's own balance targets."""

from duelkit.lab.jobs import NO_WINNER, PairJob, Playing, battle_job, run_job
from duelkit.lab.statistics import Estimate, mean, median, paired_difference, wilson
from duelkit.lab.summaries import Row
from duelkit.lab.tables import measured, wanted
from duelkit.lab.tally import Tally
from duelkit.packs import Pack
from duelkit.packs.targets import Target


def job_for(pack: Pack, target: Target) -> Playing | PairJob:
    def played_by(agents: tuple[str, ...]) -> Playing:
        if target.scenario:
            return battle_job(pack, target.scenario, agents, quick=True)
        return run_job(pack, agents, quick=True)

    job = played_by(target.agents)
    return PairJob(played_by(target.over), job, target.encounter) if target.over else job


def _estimate(target: Target, tally: Tally) -> tuple[Estimate, int]:
    stop, games = target.encounter, tally.games
    if target.over:
        return paired_difference(tally["gained"], tally["lost"], games), games
    if stop:
        games = tally["fought", stop]
    match target.measure:
        case "win_rate":
            return wilson(games - tally["lost", stop] if stop else tally["winner", 0], games), games
        case "first_mover_win_rate":
            return wilson(tally["first mover won"], games), games
        case "draw_rate":
            return wilson(tally["winner", NO_WINNER], games), games
        case "mean_rounds":
            return mean(tally.under("rounds", stop) if stop else tally.under("length")), games
        case "median_rounds":
            return median(tally.under("length")), games
        case "mean_funds":
            return mean(tally.under("funds", stop)), games


def verdict(target: Target, tally: Tally) -> Row:
    """`status` is met if the value is in range, missed if its whole interval is outside, and else unclear."""
    estimate, games = _estimate(target, tally)
    low, high = float("-inf") if target.min is None else target.min, float("inf") if target.max is None else target.max
    missed = estimate["high"] < low or estimate["low"] > high
    status = (
        "unclear" if not games else "missed" if missed else "met" if low <= estimate["value"] <= high else "unclear"
    )
    row = {"id": target.id, "name": target.name, "measure": target.measure, "min": target.min, "max": target.max}
    return {**row, "games": games, **estimate, "status": status}


def as_finding(row: Row) -> Row:
    message = f"The target {row['name']} is missed: it measures {measured(row)}, and should be {wanted(row)}."
    return {"kind": "missed_target", "subject": row["id"], "message": message}
