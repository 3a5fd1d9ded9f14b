"""Compares the speed of this checkout's battles with another's. Exits with 1 if this one is clearly slower at anything.

    python benchmarks/against.py OTHER/.venv/bin/python

The two take turns, and each plays its own copy of the packs.
"""

import sys
from pathlib import Path

from common import exit_with_verdict, spread_of
from rate_process import RateProcess, start_rate_process

WORKER = Path(__file__).with_name("against_worker.py")
REPEATS = 9
SECONDS_PER_TURN = 0.3
MIN_SPEED_RATIO = 0.97  # a smaller difference may be noise
# Each is a pack, one of its scenarios, and a workload: random play, greedy play, or copying the battle.
TASKS = [
    "pokemon benchmark random",
    "pokemon classic random",
    "monsters flyflyfly random",
    "fighter first_fight random",
    "dash first_duel random",
    "pokemon benchmark copy",
    "pokemon classic greedy",
    "monsters flyflyfly greedy",
    "fighter first_fight greedy",
    "dash first_duel greedy",
]


def speed_ratio(task: str, ours: RateProcess, theirs: RateProcess) -> float:
    """Give each checkout one turn at a task, and return how many times as fast this one was."""
    return ours.measure(task, SECONDS_PER_TURN) / theirs.measure(task, SECONDS_PER_TURN)


def compare(task: str, ours: RateProcess, theirs: RateProcess) -> bool:
    """Print how the checkouts compare at a task, and return whether this one keeps up."""
    speed_ratio(task, ours, theirs)  # to warm up the caches
    ratios = spread_of([speed_ratio(task, ours, theirs) for _ in range(REPEATS)])
    keeps_up = ratios.median >= MIN_SPEED_RATIO
    warning = "" if keeps_up else ": SLOWER"
    print(f"{task:30} {ratios.median:.2f} times as fast ({ratios.format_range(2)}){warning}")
    return keeps_up


def main(other_python: str) -> bool:
    """Compare the checkouts at every task, and return whether this one keeps up at all of them."""
    with (
        start_rate_process([sys.executable, WORKER]) as ours,
        start_rate_process([other_python, "-I", WORKER]) as theirs,  # isolated, so that it cannot import this checkout
    ):
        results = [compare(task, ours, theirs) for task in TASKS]
    return all(results)


if __name__ == "__main__":
    exit_with_verdict(main(sys.argv[1]))
