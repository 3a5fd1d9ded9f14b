"""How loading grows with a pack's size, and whether battles notice. Each load is in a new process."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duelkit
from duelkit.agents import play_out, seat_agents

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
TIMED_LOAD = "import sys, time; t = time.time(); import duelkit; duelkit.load(sys.argv[1]); print(time.time() - t)"


def write_pack(folder, units, actions):
    """Every action has a formula of its own, and every other an effect."""
    folder.mkdir()
    (folder / "pack.toml").write_text(RULES, encoding="utf-8")
    rows = [
        f'[actions.action_{n}]\npower = "{10 + n % 20} + user.level / {n + 1}"\naccuracy = 90\n'
        + 'effects = [{ apply = "burn", chance = 20 }]\n' * (n % 2)
        for n in range(actions)
    ]
    (folder / "actions.toml").write_text("".join(rows), encoding="utf-8")
    rows = [
        f"[units.unit_{n}]\nstats = {{ hp = {80 + n % 40}, attack = {20 + n % 7}, defense = {20 + n % 5} }}\n"
        f"actions = {[f'action_{(4 * n + k) % actions}' for k in range(4)]}\ntags = {['few'] * (n < 6)}\n"
        for n in range(units)
    ]
    (folder / "units.toml").write_text("".join(rows), encoding="utf-8")
    return folder


def load_seconds(folder):
    return float(subprocess.check_output([sys.executable, "-c", TIMED_LOAD, folder]))


def battle_seconds(pack, scenario):
    start = time.process_time()
    for seed in range(400):
        play_out(pack.battle(scenario, seed, events=False), seat_agents(["greedy"] * 2, seed))
    return time.process_time() - start


def main(scratch):
    sizes = {"small": (6, 24), "large": (1500, 1000), "huge": (15000, 10000)}
    folders = {name: write_pack(scratch / name, *size) for name, size in sizes.items()}
    rounds = [[load_seconds(folder) for folder in folders.values()] for _ in range(5)]
    small, large, huge = map(statistics.median, zip(*rounds, strict=True))
    growth = (huge - small) / (large - small)
    print(
        f"loading, imports included: {small:.2f} s small, {large:.2f} s large (target 2), {huge:.2f} s ten times that"
    )
    print(f"beyond the small pack's time, ten times the size takes {growth:.1f} times as long")
    packs, slowdowns = {name: duelkit.load(folder) for name, folder in folders.items()}, []
    for scenario in ("fixed", "drawn"):
        ratios = [battle_seconds(packs["huge"], scenario) / battle_seconds(packs["small"], scenario) for _ in range(7)]
        slowdowns.append(statistics.median(ratios))
        print(
            f"{scenario} teams: a battle in the huge pack takes {slowdowns[-1]:.2f} times as long as in the small one"
        )
    return large > 2 or growth > 13 or max(slowdowns) > 1.1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
