"""Measures decisions and copies per CPU second, beside Pokémon Showdown's simulator. Needs Node.js and npm.

The two take turns, so that a noisy machine slows both alike. Exits with 1 if a target is missed.
"""

import itertools
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from common import exit_with_verdict, spread_of, verdict_word
from rate_process import RateProcess, start_rate_process

import duelkit
from duelkit.engine.play import battle as battle_module

HERE = Path(__file__).parent
SHOWDOWN_PACKAGE = "@pkmn/sim@0.10.11"
REPEATS = 7
SECONDS_PER_TURN = 2
OUR_WARM_UP_SECONDS = 1
SHOWDOWN_WARM_UP_SECONDS = 10  # long enough for its just-in-time compiler
MIN_DECISIONS_RATIO = 100
MIN_COPIES_RATIO = 1000
COPIED_ROUND = 10  # the battle that is copied has been played to this round, as in showdown.cjs
COPIES_PER_CALL = 100  # so that reading the clock is a small part of the time


class Workloads:
    """Our side of the comparison. Each workload does a little work, and returns how many operations that was."""

    def __init__(self) -> None:
        self._pack = duelkit.load("pokemon")
        self._seeds = itertools.count()
        self._dice = random.Random(0)
        self.half_played_battle = self._pack.battle("benchmark", events=False)
        self._play_randomly(self.half_played_battle, until_round=COPIED_ROUND)

    def play(self) -> int:
        """Set up a battle and play it out."""
        battle = self._pack.battle("benchmark", seed=next(self._seeds), events=False)
        self._play_randomly(battle)
        return battle.decisions

    def copy(self) -> int:
        """Copy a battle that is under way."""
        battle = self.half_played_battle
        for _ in range(COPIES_PER_CALL):
            battle.copy()
        return COPIES_PER_CALL

    def _play_randomly(self, battle: duelkit.Battle, until_round: int = 10**9) -> None:
        fraction = self._dice.random  # quicker than `choice`, so that more of the time is the engine's
        while (request := battle.request) is not None and battle.round < until_round:
            options = request.options
            battle.choose(options[int(fraction() * len(options))])


class Comparison(NamedTuple):
    """One task that both simulators are timed at."""

    showdown_task: str  # its name in showdown.cjs
    our_workload: Callable[[], int]
    operations: str  # what is counted
    min_ratio: int  # the target for our rate divided by Showdown's


def measure_rate(workload: Callable[[], int], seconds: float) -> float:
    """Repeat a workload for this much CPU time, and return its operations per CPU second."""
    operations = 0
    start = time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        operations += workload()
    return operations / elapsed


def install_showdown() -> None:
    """Install Showdown's simulator beside this script, unless it is there already."""
    npm = shutil.which("npm")
    if npm is None or shutil.which("node") is None:
        sys.exit("This benchmark needs Node.js and npm.")
    if not (HERE / "node_modules/@pkmn/sim").is_dir():
        subprocess.run([npm, "install", "--silent", "--no-save", "--prefix", HERE, SHOWDOWN_PACKAGE], check=True)


def showdown_team(battle: duelkit.Battle) -> str:
    """The first side's team as the JSON that showdown.cjs reads, so that both simulators play the same Pokémon."""
    team = []
    for fighter in battle.fighters:
        if fighter.side == 0:
            # Only true moves have a number of uses. Showdown's ids are ours without the underscores.
            moves = [action.id.replace("_", "") for action in fighter.derived.actions if action.uses]
            team.append({"species": fighter.unit, "moves": moves})
    return json.dumps(team)


def compare(comparison: Comparison, showdown: RateProcess) -> bool:
    """Time both simulators at one task, print the result, and return whether the target is met."""
    showdown.measure(comparison.showdown_task, SHOWDOWN_WARM_UP_SECONDS)
    measure_rate(comparison.our_workload, OUR_WARM_UP_SECONDS)
    our_rates = []
    their_rates = []
    for _ in range(REPEATS):
        our_rates.append(measure_rate(comparison.our_workload, SECONDS_PER_TURN))
        their_rates.append(showdown.measure(comparison.showdown_task, SECONDS_PER_TURN))
    ratios = spread_of([ours / theirs for ours, theirs in zip(our_rates, their_rates, strict=True)])
    is_met = ratios.median >= comparison.min_ratio
    print(
        f"{comparison.operations} per CPU second: duelkit {statistics.median(our_rates):,.0f}, "
        f"Showdown {statistics.median(their_rates):,.0f}: {ratios.median:.1f} times ({ratios.format_range(1)}); "
        f"target {comparison.min_ratio}, {verdict_word(is_met)}"
    )
    return is_met


def main() -> bool:
    """Run both comparisons, and return whether both targets are met."""
    engine = "pure" if battle_module.__file__.endswith(".py") else "compiled"
    print(f"Python {sys.version.split()[0]}, {engine} engine")
    install_showdown()
    workloads = Workloads()
    comparisons = [
        Comparison("play", workloads.play, "decisions", MIN_DECISIONS_RATIO),
        Comparison("copy", workloads.copy, "copies", MIN_COPIES_RATIO),
    ]
    team = showdown_team(workloads.half_played_battle)
    with start_rate_process(["node", HERE / "showdown.cjs", team]) as showdown:
        results = [compare(comparison, showdown) for comparison in comparisons]
    return all(results)


if __name__ == "__main__":
    exit_with_verdict(main())
