"""This checkout's battles against another's, in one run: `against.py OTHER/.venv/bin/python`.

The two take turns. Exits 1 if this one is clearly slower at anything, or misses a target. The
targets are ratios to the first release.
"""

import statistics
import subprocess
import sys

ROUNDS, SECONDS, NOISE = 9, 0.3, 0.03
CASES = [
    ("pokemon", "benchmark", "random"),
    ("pokemon", "classic", "random"),
    ("monsters", "flyflyfly", "random"),
    ("fighter", "first_fight", "random"),
    ("dash", "first_duel", "random"),
    ("pokemon", "benchmark", "copy"),
    ("pokemon", "classic", "greedy"),
    ("monsters", "flyflyfly", "greedy"),
    ("fighter", "first_fight", "greedy"),
    ("dash", "first_duel", "greedy"),
]
TARGETS = {
    ("dash", "first_duel", "random"): 2,
    ("monsters", "flyflyfly", "greedy"): 10,
    ("dash", "first_duel", "greedy"): 3,
}
# It uses the public API alone, so that any release can run it.
PLAYER = """
import random, sys, time, duelkit

seed = 0  # never the same twice, or drawn teams would come from a cache
for line in sys.stdin:
    name, scenario, how, seconds = line.split()
    pack, fraction, greedy = duelkit.load(name), random.Random(0).random, duelkit.make_agent("greedy")
    start, done = time.process_time(), 0
    while (spent := time.process_time() - start) < float(seconds):
        battle, seed = pack.battle(scenario, seed, events=False), seed + 1
        for _ in range(2000 if how == "copy" else 0):
            battle.copy()
        while how != "copy" and (request := battle.request) is not None:
            options = request.options
            if how == "random":
                battle.choose(options[int(fraction() * len(options))])
            else:
                battle.choose(greedy.choose(battle.observe(request.seat)))
        done += battle.decisions or 2000
    print(done / spent, flush=True)
"""


def main(other: str) -> int:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    missed = False
    with (
        subprocess.Popen([sys.executable, "-c", PLAYER], **pipes) as ours,
        subprocess.Popen([other, "-I", "-c", PLAYER], **pipes) as theirs,
    ):

        def rate(process: subprocess.Popen[str], case: tuple[str, ...]) -> float:
            print(*case, SECONDS, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        for case in CASES:
            ratios = sorted([rate(ours, case) / rate(theirs, case) for _ in range(ROUNDS + 1)][1:])
            ratio = statistics.median(ratios)
            least = TARGETS.get(case, 1 - NOISE)
            missed |= ratio < least
            print(
                f"{' '.join(case):30} {ratio:.2f} times as fast ({ratios[0]:.2f} to {ratios[-1]:.2f}); "
                f"target {least:g}, {'met' if ratio >= least else 'MISSED'}"
            )
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
