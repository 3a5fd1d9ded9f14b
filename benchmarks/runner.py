"""Dash's start, its runner's frames at full boost, and memory over 30 minutes of the endless run. See window.py."""

import gc
import os
import sys
import tempfile
import time

from window import GUI, Input, first_screen, memory_mb, report_frames, report_memory

import duelkit
from duelkit.games.dash.attempt import EndlessRun
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.live import LiveChase
from duelkit.storage.settings import Settings
from duelkit.ui.shell.screens import Screen, Snapshot

FRAME_MS, FRAMES, MINUTES = 12, 1200, 30
PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)


def endless(zone: str) -> LiveChase:
    profile = Profile(CATALOGUE)
    return LiveChase(EndlessRun(profile, profile.team(), seed=1).chase, CATALOGUE.zones[zone], pilot=True)


def snapshot(live: LiveChase) -> Snapshot:
    return Snapshot(Screen(pack=PACK, tune=live.view.zone.tune, live=live), 0, Settings(), clock=live.chase.time)


def frames(gui: GUI, zone: str) -> bool:
    live, controller, cpu, wall = endless(zone), Input(gui, step=1 / 60), [], []
    while live.chase.position < 3 * CATALOGUE.running.leg_rows:  # on to where the hardest tiles are
        live.advance(1)
    live.view.quarry = "slipstream"
    gc.freeze()
    for _ in range(FRAMES):
        live.chase.meter, live.chase.dashing = 1, True
        started, used = time.perf_counter(), time.thread_time()
        gui.show(shown := snapshot(live))
        controller.poll(shown)
        live.advance(1 / 60)
        cpu.append(1000 * (time.thread_time() - used))
        wall.append(1000 * (time.perf_counter() - started))
        time.sleep(max(0, 1 / 60 - wall[-1] / 1000))
    return report_frames(cpu, wall, FRAME_MS)


def memory(gui: GUI) -> bool:
    live, readings = endless("ruins"), []
    while live.chase.time < 60 * MINUTES:
        live.advance(0.5)
        gui.show(snapshot(live))
        readings.append(memory_mb())
        if live.chase.crash:
            sys.exit(f"The autopilot crashed: {live.chase.crash}")
    return report_memory(readings, f"{MINUTES} simulated minutes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DUELKIT_HOME"] = home
        results = [first_screen("play", "dash")]
        window = GUI()
        for name in CATALOGUE.zones:
            print(name)
            results.append(frames(window, name))
        results.append(memory(window))
        window.close()
    sys.exit(not all(results))
