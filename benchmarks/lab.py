"""What a second core gains, what the lab's counting costs, and how long `balance` takes. Exits 1 on a miss.

Commands are timed whole, start-up included. Name some of the parts to run only those.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duelkit
from duelkit.lab.running.batches import play_batch
from duelkit.lab.running.jobs import battle_job

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from planted import FAIR, FLAWED

PAIRS = 5
SCENARIOS = {"pokemon": "classic", "monsters": "flyflyfly", "fighter": "first_fight", "dash": "first_duel"}


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "duelkit", *arguments, "--json"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def at_least(target, title, ratios):
    ratio = statistics.median(ratios)
    print(f"{title}: {ratio:.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f}); target {target:.2f}")
    return ratio >= target


def cores():
    simulate = ("simulate", "pokemon", "-n", "5000", "--workers")
    ratios = [seconds(*simulate, "1") / seconds(*simulate, "2") for _ in range(PAIRS)]
    return at_least(1.7, "two workers against one", ratios)


def counting():
    met = []
    for game, scenario in SCENARIOS.items():
        jobs = [battle_job(duelkit.load(game), scenario, ("greedy", "greedy"), census=on) for on in (False, True)]
        pairs = [[play_batch((job, range(1000)), jobs)[1] for job in (0, 1)] for _ in range(PAIRS + 1)][1:]
        met.append(at_least(2 / 3, f"{game}, counting against not", [plain / counted for plain, counted in pairs]))
    return all(met)


def bundled():
    times = {game: seconds("balance", game, "--workers", "2") for game in SCENARIOS}
    print("balance (target 60 s):", ", ".join(f"{game} {taken:.0f} s" for game, taken in times.items()))
    return max(times.values()) <= 60


def planted():
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for text in [*FAIR.values(), *(text for text, *_ in FLAWED.values())]:
            Path(folder, "pack.toml").write_text(text, encoding="utf-8")
            times.append(seconds("balance", folder, "--workers", "2"))
    print(f"balance on {len(times)} planted packs (target 10 s): {min(times):.1f} to {max(times):.1f} s")
    return max(times) <= 10


PARTS = {part.__name__: part for part in (cores, counting, bundled, planted)}

if __name__ == "__main__":
    sys.exit(not all([PARTS[name]() for name in sys.argv[1:] or PARTS]))
