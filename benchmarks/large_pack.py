"""Measures how loading time grows with a pack's size, and whether a large pack slows its battles.

Exits with 1 if a target is missed.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import exit_with_verdict

import duelkit
from duelkit.agents import play_out, seat_agents

LOAD_REPEATS = 5
BATTLE_REPEATS = 7
BATTLES_PER_REPEAT = 400
ACTIONS_PER_UNIT = 4
DRAWABLE_UNITS = 6  # the same in every pack, so that all of them play the same battles

MAX_LARGE_LOAD_SECONDS = 2
MAX_LOAD_GROWTH = 13  # for ten times the size
MAX_BATTLE_SLOWDOWN = 1.1

RULES = """
[pack]
format = 1
[attack]
damage = "power * user.attack / target.defense * roll(85, 100) / 100"
[stats]
attack = {}
defense = {}
[traits.burn]
duration = 3
triggers = [{ on = "turn_end", effects = [{ damage = "holder.max_hp / 16" }] }]
[scenarios.fixed]
sides = [{ team = ["unit_0", "unit_1"] }, { team = ["unit_2", "unit_3"] }]
[scenarios.drawn]
sides = [{ team = [{ tag = "few" }, { tag = "few" }] }, { team = [{ tag = "few" }, { tag = "few" }] }]
"""
TIMED_LOAD_SCRIPT = """
import sys, time
start = time.time()
import duelkit
duelkit.load(sys.argv[1])
print(time.time() - start)
"""


def action_toml(number: int) -> str:
    """One action's table. Each has a formula of its own to compile, and every second one has an effect too."""
    lines = [f"[actions.action_{number}]", f'power = "{10 + number % 20} + user.level / {number + 1}"', "accuracy = 90"]
    if number % 2 == 1:
        lines.append('effects = [{ apply = "burn", chance = 20 }]')
    return "\n".join(lines) + "\n"


def unit_toml(number: int, action_count: int) -> str:
    """One unit's table, with stats that vary a little and the next few of the pack's actions."""
    first_action = ACTIONS_PER_UNIT * number
    actions = [f"action_{(first_action + offset) % action_count}" for offset in range(ACTIONS_PER_UNIT)]
    tags = ["few"] if number < DRAWABLE_UNITS else []
    return (
        f"[units.unit_{number}]\n"
        f"stats = {{ hp = {80 + number % 40}, attack = {20 + number % 7}, defense = {20 + number % 5} }}\n"
        f"actions = {actions}\n"
        f"tags = {tags}\n"
    )


def write_pack(folder: Path, *, units: int, actions: int) -> Path:
    """Write a pack with this many units and actions into a new folder, and return the folder."""
    folder.mkdir()
    files = {
        "pack.toml": RULES,
        "actions.toml": "".join(action_toml(number) for number in range(actions)),
        "units.toml": "".join(unit_toml(number, actions) for number in range(units)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def time_load(folder: Path) -> float:
    """The seconds that a new process takes to import duelkit and load a pack."""
    return float(subprocess.check_output([sys.executable, "-c", TIMED_LOAD_SCRIPT, folder]))


def median_load_seconds(*folders: Path) -> list[float]:
    """The median loading time of each pack. They take turns, so that a noisy machine slows all alike."""
    timings: dict[Path, list[float]] = {folder: [] for folder in folders}
    for _ in range(LOAD_REPEATS):
        for folder in folders:
            timings[folder].append(time_load(folder))
    return [statistics.median(timings[folder]) for folder in folders]


def measure_loading(small: Path, large: Path, huge: Path) -> bool:
    """Print the loading times, and return whether they meet their targets. `huge` is ten times `large`."""
    small_seconds, large_seconds, huge_seconds = median_load_seconds(small, large, huge)
    growth = (huge_seconds - small_seconds) / (large_seconds - small_seconds)
    print(
        f"loading, imports included: {small_seconds:.2f} s small, {large_seconds:.2f} s large "
        f"(target {MAX_LARGE_LOAD_SECONDS}), {huge_seconds:.2f} s ten times that"
    )
    print(f"beyond the small pack's time, ten times the size takes {growth:.1f} times as long")
    return large_seconds <= MAX_LARGE_LOAD_SECONDS and growth <= MAX_LOAD_GROWTH


def time_battles(pack: duelkit.Pack, scenario: str) -> float:
    """The CPU seconds that a few hundred battles between greedy agents take."""
    start = time.process_time()
    for seed in range(BATTLES_PER_REPEAT):
        play_out(pack.battle(scenario, seed, events=False), seat_agents(["greedy", "greedy"], seed))
    return time.process_time() - start


def measure_battles(small: duelkit.Pack, huge: duelkit.Pack, scenario: str) -> bool:
    """Print how much longer the same battles take in the huge pack, and return whether that meets the target."""
    ratios = [time_battles(huge, scenario) / time_battles(small, scenario) for _ in range(BATTLE_REPEATS)]
    slowdown = statistics.median(ratios)
    print(f"{scenario} teams: a battle in the huge pack takes {slowdown:.2f} times as long as in the small one")
    return slowdown <= MAX_BATTLE_SLOWDOWN


def main() -> bool:
    """Write packs of three sizes and measure them. Return whether every target is met."""
    with tempfile.TemporaryDirectory() as scratch:
        small = write_pack(Path(scratch, "small"), units=6, actions=24)
        large = write_pack(Path(scratch, "large"), units=1500, actions=1000)
        huge = write_pack(Path(scratch, "huge"), units=15000, actions=10000)
        results = [measure_loading(small, large, huge)]
        small_pack = duelkit.load(small)
        huge_pack = duelkit.load(huge)
        results += [measure_battles(small_pack, huge_pack, scenario) for scenario in ("fixed", "drawn")]
    return all(results)


if __name__ == "__main__":
    exit_with_verdict(main())
