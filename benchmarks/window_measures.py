"""Measures of start-up, frame times and memory, for the benchmarks that open a window. Linux only."""

import gc
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import percentile, report_target

FRAME_SECONDS = 1 / 60
STUTTER_MS = 33  # two frames
START_REPEATS = 5

MAX_START_SECONDS = 1
MAX_MEMORY_MB = 250
MAX_MEMORY_GROWTH_MB = 10  # in the second half of a run

# Runs the `duelkit` command, but prints the time and exits as soon as the first frame is on the screen.
FIRST_SCREEN_SCRIPT = """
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


@contextmanager
def benchmark_environment() -> Iterator[None]:
    """Set the environment for this process and its children: no sound, and an empty user folder."""
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
    with tempfile.TemporaryDirectory() as user_folder:
        os.environ["DUELKIT_HOME"] = user_folder
        yield


def measure_first_screen(*arguments: str) -> bool:
    """Print how long a `duelkit` command takes to show its first screen, and return whether that meets the target."""
    timings = []
    for _ in range(START_REPEATS):
        started_at = time.time()
        shown_at = float(subprocess.check_output([sys.executable, "-c", FIRST_SCREEN_SCRIPT, *arguments]))
        timings.append(shown_at - started_at)
    seconds = statistics.median(timings)
    description = f"first screen after {seconds:.2f} s (median of {START_REPEATS}), target {MAX_START_SECONDS}"
    return report_target(description, seconds < MAX_START_SECONDS)


def measure_frames(run_frame: Callable[[], None], frame_count: int, max_frame_ms: float) -> bool:
    """Run frames in real time and print how long they take. Return whether 99% use less CPU than `max_frame_ms`."""
    cpu_ms = []
    clock_ms = []
    gc.freeze()  # as the `duelkit` command does
    for _ in range(frame_count):
        clock_start = time.perf_counter()
        cpu_start = time.thread_time()  # pictures and tunes are made on other threads, which do not hold up a frame
        run_frame()
        cpu_ms.append(1000 * (time.thread_time() - cpu_start))
        elapsed = time.perf_counter() - clock_start
        clock_ms.append(1000 * elapsed)
        time.sleep(max(0, FRAME_SECONDS - elapsed))

    stutters = [duration for duration in clock_ms if duration > STUTTER_MS]
    print(f"  longest frame {max(clock_ms):.0f} ms by the clock; {len(stutters)} took over {STUTTER_MS} ms")
    slow_frame_ms = percentile(cpu_ms, 99)
    description = (
        f"{frame_count:,} frames: median {percentile(cpu_ms, 50):.1f} ms of CPU, "
        f"99% under {slow_frame_ms:.1f}, target {max_frame_ms}"
    )
    return report_target(description, slow_frame_ms < max_frame_ms)


def resident_mb() -> float:
    """The megabytes of memory that this process has in use now."""
    _, resident_pages, *_ = Path("/proc/self/statm").read_text().split()
    return int(resident_pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


def report_memory(readings_mb: list[float], period: str) -> bool:
    """Print the peak memory, and how far it rose in the second half of the readings. Return whether both are low."""
    first_half = readings_mb[: len(readings_mb) // 2]
    growth_mb = max(readings_mb) - max(first_half)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6  # this sees between the readings too
    description = (
        f"memory over {period}: peak {peak_mb:.0f} MB, up {growth_mb:.1f} in the second half, target {MAX_MEMORY_MB}"
    )
    return report_target(description, peak_mb < MAX_MEMORY_MB and growth_mb < MAX_MEMORY_GROWTH_MB)
