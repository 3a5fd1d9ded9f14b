"""Measures the games in Chromium, at a phone's size and drawn in software. Needs Chromium and Node.js.

    python benchmarks/web.py [start] [frames] [search]

With no argument it runs every part. The size of each download is always measured. Times are the main thread's CPU,
from Chromium's own trace, so they count scripts, layout and pictures alike. Exits with 1 if a target is missed.
"""

import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from common import ROOT, duelkit_command, exit_with_verdict, percentile, report_target
from playwright.sync_api import Browser, Page

sys.path.insert(0, str(ROOT / "tests"))
from browser import PHONE, Phone, chromium, serving

GAMES = ("pokemon", "monsters", "fighter", "dash")
PARTS = ("start", "frames", "search")
PIXEL_RATIO = 2
START_REPEATS = 5
BATTLE_SECONDS = 25  # of play that are traced
RUNNER_SECONDS = 14

MAX_DOWNLOAD_MB = 9
MAX_START_SECONDS = 2.5
MAX_BATTLE_FRAME_MS = 8
MAX_RUNNER_FRAME_MS = 14
MAX_DECISION_SECONDS = 0.5

FRAME_EVENT = "FireAnimationFrame"  # the trace's name for the start of a frame
# Answers each menu after a second, as a player would, by the page's own buttons.
AUTO_PLAYER_SCRIPT = """setInterval(() => {
  const controls = document.querySelector('#controls');
  if (controls.dataset.kind === 'asking') controls.querySelector('button:not([aria-disabled])').click();
}, 1000)"""
# Plays a battle in the page's Python, and marks the trace before and after every decision.
SEARCH_SCRIPT = """
import duelkit, js
battle = duelkit.load("pokemon").battle("mirror", 1, events=False)
agent = duelkit.make_agent("search")
js.performance.mark("decision")
while battle.request:
    battle.choose(agent.choose(battle.observe(battle.request.seat)))
    js.performance.mark("decision")
"""


class Scene(NamedTuple):
    """A part of a game whose frames are timed."""

    title: str
    game: str
    menu_path: tuple[str, ...]  # what to pick or type to get there from the first screen
    is_runner: bool = False  # Dash's runner plays itself, whereas a battle waits for answers


SCENES = (
    Scene("a Pokémon battle", "pokemon", ("Gauntlet", "Charmander")),
    Scene("a double battle", "monsters", ("Ada", "Flyflyfly", "Start", "Bug")),
    Scene("the runner", "dash", ("Story", "First steps", "Watch"), is_runner=True),
)


class TraceEvent(NamedTuple):
    """One event of Chromium's trace."""

    clock_seconds: float
    cpu_seconds: float  # that its thread had used by then
    name: str


class Trace(NamedTuple):
    """The events of a page's process, in order of time."""

    main_thread: list[TraceEvent]
    other_threads: list[TraceEvent]  # among them is the worker that paints


def record_trace(browser: Browser, page: Page, activity: Callable[[], object]) -> Trace:
    """Trace a page while `activity` runs."""
    browser.start_tracing(page=page, categories=["toplevel", "devtools.timeline", "blink.user_timing"])
    activity()
    page.evaluate("performance.mark('end')")  # this event shows which process and thread are the page's
    raw_events = json.loads(browser.stop_tracing())["traceEvents"]
    end_mark = next(raw for raw in raw_events if raw["name"] == "end")
    trace = Trace(main_thread=[], other_threads=[])
    for raw in raw_events:
        # `ts` is the clock and `tts` is the thread's CPU time, both in microseconds. Some events have no `tts`.
        if raw["pid"] != end_mark["pid"] or "tts" not in raw:
            continue
        event = TraceEvent(clock_seconds=raw["ts"] / 1e6, cpu_seconds=raw["tts"] / 1e6, name=raw["name"])
        if raw["tid"] == end_mark["tid"]:
            trace.main_thread.append(event)
        else:
            trace.other_threads.append(event)
    return Trace(sorted(trace.main_thread), sorted(trace.other_threads))


def events_named(name: str, events: list[TraceEvent]) -> list[TraceEvent]:
    """Those of the events that have this name."""
    return [event for event in events if event.name == name]


def cpu_seconds_between(events: list[TraceEvent]) -> list[float]:
    """The CPU time that one thread used from each of these events to the next."""
    return [later.cpu_seconds - earlier.cpu_seconds for earlier, later in pairwise(events)]


def export_and_measure_size(game: str, folder: Path) -> bool:
    """Export a game as a site into a folder, and return whether its download is small enough."""
    subprocess.run(duelkit_command("web", game, folder), check=True, capture_output=True)
    files = [path for path in folder.rglob("*") if path.is_file()]
    megabytes = sum(len(gzip.compress(path.read_bytes())) for path in files) / 1e6
    return report_target(f"{game}: {megabytes:.2f} MB gzipped; target {MAX_DOWNLOAD_MB}", megabytes <= MAX_DOWNLOAD_MB)


def time_first_screen(browser: Browser, url: str) -> float:
    """The main thread's CPU seconds from opening a page until the start of the frame after its first screen."""
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), manual_clock=False)
        events = record_trace(browser, phone.page, lambda: phone.open(url).wait(0.3)).main_thread
    start = min(event.cpu_seconds for event in events)
    return events_named(FRAME_EVENT, events)[0].cpu_seconds - start


def measure_start(browser: Browser, game: str, url: str) -> bool:
    """Print how long a game takes to show its first screen, and return whether that meets the target."""
    seconds = statistics.median(time_first_screen(browser, url) for _ in range(START_REPEATS))
    description = f"{game}: first screen after {seconds:.2f} s; target {MAX_START_SECONDS}"
    return report_target(description, seconds < MAX_START_SECONDS)


def trace_scene(browser: Browser, scene: Scene, url: str) -> Trace:
    """Open a game, go to a scene, and trace it as it plays in real time."""
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), manual_clock=False).open(url).pick(*scene.menu_path)
        if scene.is_runner:
            phone.until_asked()
            seconds = RUNNER_SECONDS
        else:
            phone.page.evaluate(AUTO_PLAYER_SCRIPT)
            seconds = BATTLE_SECONDS
        return record_trace(browser, phone.page, lambda: phone.wait(seconds))


def measure_frames(browser: Browser, scene: Scene, url: str) -> bool:
    """Print a scene's frame times, and return whether 99% of them meet the target.

    A frame's time is all that the main thread does until the next frame starts.
    """
    trace = trace_scene(browser, scene, url)
    frames = events_named(FRAME_EVENT, trace.main_thread)
    frame_ms = [1000 * seconds for seconds in cpu_seconds_between(frames)]
    slow_frame_ms = percentile(frame_ms, 99)
    duration = frames[-1].clock_seconds - frames[0].clock_seconds
    painted_count = len(events_named(FRAME_EVENT, trace.other_threads))
    max_frame_ms = MAX_RUNNER_FRAME_MS if scene.is_runner else MAX_BATTLE_FRAME_MS
    description = (
        f"frames in {scene.title}: mean {statistics.mean(frame_ms):.1f} ms, 99% under {slow_frame_ms:.1f}, "
        f"longest {max(frame_ms):.0f}; {len(frame_ms) / duration:.0f} a second, "
        f"{painted_count / duration:.0f} painted; target {max_frame_ms}"
    )
    return report_target(description, slow_frame_ms < max_frame_ms)


def measure_search(browser: Browser, url: str) -> bool:
    """Print how long the search agent takes to decide, and return whether its slowest decision meets the target.

    The battle starts as soon as the page has loaded, so the first decision runs with cold caches.
    """
    with browser.new_context(**PHONE) as context:
        phone = Phone(context.new_page()).open(url)
        trace = record_trace(browser, phone.page, lambda: phone.python(SEARCH_SCRIPT))
    seconds = cpu_seconds_between(events_named("decision", trace.main_thread))
    description = (
        f"a search decision: mean {statistics.mean(seconds):.2f} s, longest {max(seconds):.2f}; "
        f"target {MAX_DECISION_SECONDS}"
    )
    return report_target(description, max(seconds) < MAX_DECISION_SECONDS)


def main() -> bool:
    """Export and serve the games, run the chosen parts, and return whether every target is met."""
    parts = sys.argv[1:] or PARTS
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        results = [export_and_measure_size(game, Path(folder, game)) for game in GAMES]
        urls = {game: f"{server.url}{game}/?seed=1" for game in GAMES}
        if "start" in parts:
            results += [measure_start(browser, game, urls[game]) for game in GAMES]
        if "frames" in parts:
            results += [measure_frames(browser, scene, urls[scene.game]) for scene in SCENES]
        if "search" in parts:
            results.append(measure_search(browser, urls["pokemon"]))
    return all(results)


if __name__ == "__main__":
    exit_with_verdict(main())
