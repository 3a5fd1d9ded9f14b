"""Measures Dash's start-up, its runner's frame times at full boost, and memory over a long endless run. Linux only.

It uses whatever display SDL finds; without one, set SDL_VIDEODRIVER=dummy. Exits with 1 if a target is missed.
"""

import sys

from common import exit_with_verdict
from window_measures import (
    FRAME_SECONDS,
    benchmark_environment,
    measure_first_screen,
    measure_frames,
    report_memory,
    resident_mb,
)

import duelkit
from duelkit.games.dash.attempt import EndlessRun
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.live import LiveChase
from duelkit.storage.settings import Settings
from duelkit.ui.sdl import GUI, Input
from duelkit.ui.shell.screens import Screen, Snapshot

MAX_FRAME_MS = 12
FRAMES_PER_ZONE = 1200
LEGS_BEFORE_HARDEST_TILES = 3
MINUTES_FOR_MEMORY = 30
SECONDS_PER_MEMORY_READING = 0.5

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)


def start_endless_run(zone: str) -> LiveChase:
    """An endless run in a zone's scenery, steered by the autopilot."""
    profile = Profile(CATALOGUE)
    endless_run = EndlessRun(profile, profile.team(), seed=1)
    return LiveChase(endless_run.chase, CATALOGUE.zones[zone], uses_autopilot=True)


def snapshot_of(live: LiveChase) -> Snapshot:
    """What the window is given in order to draw the run as it stands."""
    screen = Screen(pack=PACK, tune=live.view.zone.tune, live=live)
    return Snapshot(screen, revision=0, settings=Settings(), clock=live.chase.time)


def measure_zone(gui: GUI, zone: str) -> bool:
    """Time a zone's frames at their busiest: on the hardest tiles, with a quarry in sight, at full boost."""
    live = start_endless_run(zone)
    controller = Input(gui, step=FRAME_SECONDS)
    while live.chase.position < LEGS_BEFORE_HARDEST_TILES * CATALOGUE.chase_rules.leg_rows:
        live.advance(1)
    live.view.quarry_art = "slipstream"

    def run_frame() -> None:
        live.chase.dash_meter = 1
        live.chase.is_dashing = True
        snapshot = snapshot_of(live)
        gui.show(snapshot)
        controller.poll(snapshot)
        live.advance(FRAME_SECONDS)

    return measure_frames(run_frame, FRAMES_PER_ZONE, MAX_FRAME_MS)


def measure_memory(gui: GUI) -> bool:
    """Watch the memory over a long run. To be quick, it draws only one frame for each reading."""
    live = start_endless_run("ruins")
    readings_mb = []
    while live.chase.time < 60 * MINUTES_FOR_MEMORY:
        live.advance(SECONDS_PER_MEMORY_READING)
        gui.show(snapshot_of(live))
        readings_mb.append(resident_mb())
        if live.chase.crash_reason:
            sys.exit(f"The autopilot crashed: {live.chase.crash_reason}")
    return report_memory(readings_mb, f"{MINUTES_FOR_MEMORY} simulated minutes")


def main() -> bool:
    """Take every measure, and return whether all meet their targets."""
    with benchmark_environment():
        results = [measure_first_screen("play", "dash")]
        gui = GUI()
        for zone in CATALOGUE.zones:
            print(zone)
            results.append(measure_zone(gui, zone))
        results.append(measure_memory(gui))
        gui.close()
    return all(results)


if __name__ == "__main__":
    exit_with_verdict(main())
