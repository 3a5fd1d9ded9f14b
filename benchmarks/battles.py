"""Decisions and copies per CPU second, beside Pokémon Showdown's simulator. Needs Node.js and npm.

The two take turns, so that a noisy machine slows both alike. Exits 1 if a target is missed.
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

import duelkit
from duelkit.engine.play import battle as battle_module

HERE = Path(__file__).parent
SHOWDOWN = "@pkmn/sim@0.10.11"
ROUNDS, SECONDS, WARM_UP = 7, 2, 10
TARGETS = {"play": 100, "copy": 1000}
PACK = duelkit.load("pokemon")
seeds, fraction = itertools.count(), random.Random(0).random


def advance(battle: duelkit.Battle, until_round: int = 10**9) -> duelkit.Battle:
    while (request := battle.request) is not None and battle.round < until_round:
        options = request.options
        battle.choose(options[int(fraction() * len(options))])
    return battle


def play() -> int:
    return advance(PACK.battle("benchmark", seed=next(seeds), events=False)).decisions


MIDWAY = advance(PACK.battle("benchmark", events=False), until_round=10)


def copy() -> int:
    for _ in range(100):
        MIDWAY.copy()
    return 100


def rate(work: Callable[[], int], seconds: float) -> float:
    start, done = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        done += work()
    return done / spent


def start_showdown() -> subprocess.Popen[str]:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        sys.exit("This benchmark needs Node.js and npm.")
    if not (HERE / "node_modules/@pkmn/sim").is_dir():
        subprocess.run([npm, "install", "--silent", "--no-save", "--prefix", HERE, SHOWDOWN], check=True)
    team = [fighter for fighter in MIDWAY.fighters if fighter.side == 0]
    roster = [[f.unit, [action.id.replace("_", "") for action in f.derived.actions if action.uses]] for f in team]
    command = [node, HERE / "showdown.cjs", json.dumps(roster)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def main() -> int:
    print(f"Python {sys.version.split()[0]}, {'pure' if battle_module.__file__.endswith('.py') else 'compiled'} engine")
    missed = False
    with start_showdown() as showdown:

        def their_rate(task: str, seconds: float) -> float:
            print(task, seconds, file=showdown.stdin, flush=True)
            return float(showdown.stdout.readline())

        for task, work in (("play", play), ("copy", copy)):
            their_rate(task, WARM_UP)
            rate(work, 1)
            pairs = [(rate(work, SECONDS), their_rate(task, SECONDS)) for _ in range(ROUNDS)]
            ours, theirs = (statistics.median(column) for column in zip(*pairs, strict=True))
            ratios = sorted(mine / other for mine, other in pairs)
            ratio = statistics.median(ratios)
            missed |= ratio < TARGETS[task]
            print(
                f"{'decisions' if task == 'play' else 'copies'} per CPU second: duelkit {ours:,.0f}, "
                f"Showdown {theirs:,.0f}: {ratio:.1f} times ({ratios[0]:.1f} to {ratios[-1]:.1f}); "
                f"target {TARGETS[task]}, {'met' if ratio >= TARGETS[task] else 'MISSED'}"
            )
    return missed


if __name__ == "__main__":
    sys.exit(main())
