"""Frame times, start-up and memory of the window at 1280x720, drawn in software. Linux only.

    python benchmarks/window.py [GAME]

It uses whatever display SDL finds; without one, set SDL_VIDEODRIVER=dummy. Exits 1 if a target is missed.
"""

import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode

from verdicts import verdict

import duelkit
from duelkit.ui import Model
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import GUI, Input
from duelkit.ui.shell.commands import Command, Key, Point, Skip, Tick

FRAME_MS, START_SECONDS, MEMORY_MB, GROWTH_MB = 8, 1, 250, 10
GAMES = ("pokemon", "monsters", "fighter")
FRAMES, BATTLES = 3600, 200
FIRST_SCREEN = """
import os, time
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame
flip = pygame.display.flip
def flip_once():
    flip()
    print(time.time(), flush=True)
    os._exit(0)
pygame.display.flip = flip_once
from duelkit.__main__ import main
main()
"""


def memory_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def first_screen(*arguments: str) -> bool:
    seconds = []
    for _ in range(5):
        start = time.time()
        seconds.append(float(subprocess.check_output([sys.executable, "-c", FIRST_SCREEN, *arguments])) - start)
    median = sorted(seconds)[2]
    return verdict(f"first screen after {median:.2f} s (median of 5), target {START_SECONDS}", median < START_SECONDS)


def player(model: Model) -> Iterator[Command]:
    """Takes the first thing on offer, for ever."""
    while True:
        menu = model.snapshot().screen.menu
        if menu is None:
            yield Key.CONFIRM
        else:
            yield Point(next(index for index, item in enumerate(menu.items) if not item.refusal), pick=True)


def report_frames(cpu: list[float], wall: list[float], target: float) -> bool:
    cpu, wall = sorted(cpu), sorted(wall)
    print(f"  longest frame {wall[-1]:.0f} ms by the clock; {sum(ms > 33 for ms in wall)} took over 33 ms")
    slow = cpu[int(len(cpu) * 0.99)]
    line = f"{len(cpu):,} frames: median {cpu[len(cpu) // 2]:.1f} ms of CPU, 99% under {slow:.1f}, target {target}"
    return verdict(line, slow < target)


def frames(gui: GUI, game: str) -> bool:
    """A minute of play in real time from cold caches. A frame is the input, the model, the drawing and the flip."""
    model = game_for(duelkit.load(game), seed=1)
    moves, controller, cpu, wall = player(model), Input(gui, step=1 / 60), [], []
    gc.freeze()  # as the command does
    for _ in range(FRAMES):
        started, used = time.perf_counter(), time.thread_time()
        snapshot = model.snapshot()
        gui.show(snapshot)
        for command in controller.poll(snapshot):
            model.handle(command)
        if not snapshot.screen.brief and snapshot.age > 0.6:
            model.handle(next(moves))
        cpu.append(1000 * (time.thread_time() - used))
        wall.append(1000 * (time.perf_counter() - started))
        time.sleep(max(0, 1 / 60 - wall[-1] / 1000))
    model.close()
    return report_frames(cpu, wall, FRAME_MS)


def report_memory(readings: list[float], over: str) -> bool:
    growth = max(readings) - max(readings[: len(readings) // 2])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6  # between the readings too
    line = f"memory over {over}: peak {peak:.0f} MB, up {growth:.1f} in the second half, target {MEMORY_MB}"
    return verdict(line, peak < MEMORY_MB and growth < GROWTH_MB)


def memory(gui: GUI, game: str) -> bool:
    """One frame of every menu and of every fifth message, waiting for its pictures."""
    gui.painter.pictures.patient = True
    model = game_for(duelkit.load(game), seed=2)
    moves, readings = player(model), []
    while len(readings) < BATTLES:
        screen = model.snapshot().screen
        model.handle(Tick(0.65) if screen.beat else Tick(0.1))
        if screen.menu or model.snapshot().shown % 5 == 0:
            gui.show(model.snapshot())
        if screen.beat and screen.beat.kind == "end":
            readings.append(memory_mb())
        model.handle(next(moves) if screen.menu or screen.entry else Skip())
    model.close()
    return report_memory(readings, f"{BATTLES} battles")


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DUELKIT_HOME"] = home
        if len(sys.argv) == 1:
            print("arcade", flush=True)
            missed = [not first_screen()]
            # Each game gets a process of its own, so that it starts cold and its memory is its own.
            return any(missed + [subprocess.call([sys.executable, __file__, game]) for game in GAMES])
        print(game := sys.argv[1])
        results = [first_screen("play", game)]
        gui = GUI()
        results += [frames(gui, game), memory(gui, game)]
        gui.close()
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
