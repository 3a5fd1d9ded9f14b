"""The half of `against.py` that runs in each checkout's own Python.

It reads lines of the form `PACK SCENARIO WORKLOAD SECONDS`, and answers each with operations per CPU second. It uses
only the public API, and imports no other benchmark, so that any release can run it.
"""

import itertools
import random
import sys
import time

import duelkit

COPIES_PER_BATTLE = 2000

_seeds = itertools.count()  # never the same twice, or drawn teams would come from a cache


def play_randomly(battle: duelkit.Battle, dice: random.Random) -> int:
    """Play a battle out with uniform random choices, and return their number."""
    fraction = dice.random  # quicker than `choice`, so that more of the time is the engine's
    while (request := battle.request) is not None:
        options = request.options
        battle.choose(options[int(fraction() * len(options))])
    return battle.decisions


def play_with_agent(battle: duelkit.Battle, agent: duelkit.Agent) -> int:
    """Play a battle out with one agent in every seat, and return the number of choices."""
    while (request := battle.request) is not None:
        battle.choose(agent.choose(battle.observe(request.seat)))
    return battle.decisions


def copy_repeatedly(battle: duelkit.Battle) -> int:
    """Copy a battle many times, and return how many."""
    for _ in range(COPIES_PER_BATTLE):
        battle.copy()
    return COPIES_PER_BATTLE


def measure(pack: duelkit.Pack, scenario: str, workload: str, seconds: float) -> float:
    """Run a workload on new battles for this much CPU time, and return its operations per CPU second."""
    dice = random.Random(0)
    greedy = duelkit.make_agent("greedy")
    operations = 0
    start = time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        battle = pack.battle(scenario, next(_seeds), events=False)
        if workload == "copy":
            operations += copy_repeatedly(battle)
        elif workload == "random":
            operations += play_randomly(battle, dice)
        else:
            operations += play_with_agent(battle, greedy)
    return operations / elapsed


def main() -> None:
    """Answer requests until the input ends."""
    for line in sys.stdin:
        pack_name, scenario, workload, seconds = line.split()
        print(measure(duelkit.load(pack_name), scenario, workload, float(seconds)), flush=True)


if __name__ == "__main__":
    main()
