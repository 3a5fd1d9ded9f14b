"""Measures what a second core gains, what the lab's counting costs, and how long `balance` takes.

    python benchmarks/lab.py [cores] [counting] [bundled] [planted]

With no argument it runs every part. Commands are timed whole, start-up included. Exits with 1 if a target is missed.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import ROOT, duelkit_command, exit_with_verdict, run_chosen_parts, spread_of

import duelkit
from duelkit.lab.running.batches import Batch, Job, play_batch
from duelkit.lab.running.jobs import make_battle_job

sys.path.insert(0, str(ROOT / "tests"))
from planted import FAIR, FLAWED

REPEATS = 5
GAMES_FOR_CORES = 5000
GAMES_FOR_COUNTING = 1000
SCENARIO_BY_GAME = {"pokemon": "classic", "monsters": "flyflyfly", "fighter": "first_fight", "dash": "first_duel"}

MIN_TWO_CORE_SPEED = 1.7  # relative to one core
MIN_COUNTING_SPEED = 2 / 3  # relative to the same battles without the lab's counting
MAX_BUNDLED_BALANCE_SECONDS = 60
MAX_PLANTED_BALANCE_SECONDS = 10


def time_command(*arguments: object) -> float:
    """Run a `duelkit` command, and return how many seconds it took."""
    start = time.perf_counter()
    subprocess.run(duelkit_command(*arguments, "--json"), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_job(job: Job) -> float:
    """Play a job's first games in this process, and return how many seconds that took."""
    return play_batch(Batch(job_index=0, games=range(GAMES_FOR_COUNTING)), [job]).seconds


def report_speed(title: str, ratios: list[float], min_ratio: float) -> bool:
    """Print how many times as fast one thing is as another, and return whether the median meets the target."""
    spread = spread_of(ratios)
    print(f"{title}: {spread.median:.2f} times as fast ({spread.format_range(2)}); target {min_ratio:.2f}")
    return spread.median >= min_ratio


def measure_second_core() -> bool:
    """Compare `simulate` on two workers with the same on one."""
    simulate = ("simulate", "pokemon", "-n", GAMES_FOR_CORES)
    ratios = []
    for _ in range(REPEATS):
        one_worker_seconds = time_command(*simulate, "--workers", 1)
        two_workers_seconds = time_command(*simulate, "--workers", 2)
        ratios.append(one_worker_seconds / two_workers_seconds)
    return report_speed("two workers against one", ratios, MIN_TWO_CORE_SPEED)


def measure_counting() -> bool:
    """In each game, compare battles in which the lab counts every action and status with those in which it does not."""
    agents = ("greedy", "greedy")
    results = []
    for game, scenario in SCENARIO_BY_GAME.items():
        plain_job = make_battle_job(duelkit.load(game), scenario, agents, census=False)
        counting_job = make_battle_job(duelkit.load(game), scenario, agents, census=True)
        time_job(plain_job)  # to warm up the caches
        time_job(counting_job)
        ratios = [time_job(plain_job) / time_job(counting_job) for _ in range(REPEATS)]
        results.append(report_speed(f"{game}, counting against not", ratios, MIN_COUNTING_SPEED))
    return all(results)


def measure_bundled_balance() -> bool:
    """Time `balance` on each of the bundled games."""
    seconds_by_game = {game: time_command("balance", game, "--workers", 2) for game in SCENARIO_BY_GAME}
    figures = ", ".join(f"{game} {seconds:.0f} s" for game, seconds in seconds_by_game.items())
    print(f"balance (target {MAX_BUNDLED_BALANCE_SECONDS} s): {figures}")
    return max(seconds_by_game.values()) <= MAX_BUNDLED_BALANCE_SECONDS


def measure_planted_balance() -> bool:
    """Time `balance` on the tests' small packs, which are either fair or have a flaw planted in them."""
    pack_texts = [*FAIR.values(), *(flawed.text for flawed in FLAWED.values())]
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        for text in pack_texts:
            Path(folder, "pack.toml").write_text(text, encoding="utf-8")
            timings.append(time_command("balance", folder, "--workers", 2))
    seconds = spread_of(timings)
    print(
        f"balance on {len(timings)} planted packs (target {MAX_PLANTED_BALANCE_SECONDS} s): {seconds.format_range(1)} s"
    )
    return seconds.high <= MAX_PLANTED_BALANCE_SECONDS


PARTS = {
    "cores": measure_second_core,
    "counting": measure_counting,
    "bundled": measure_bundled_balance,
    "planted": measure_planted_balance,
}

if __name__ == "__main__":
    exit_with_verdict(run_chosen_parts(PARTS))
