"""The browser's targets, in Chromium at a phone's size, drawn in software. Needs Chromium and Node.js.

Times are the main thread's CPU, from Chromium's own trace: scripts, layout and painting alike. Exits 1 on a miss.
"""

import bisect
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browser import PHONE, Phone, chromium, serving

MEGABYTES, START_SECONDS, BATTLE_MS, RUNNER_MS, SEARCH_SECONDS = 9, 2.5, 8, 14, 0.5
GAMES = ("pokemon", "monsters", "fighter", "dash")
PIXEL_RATIO, SECONDS = 2, 25
# Answers each menu after a second, as a player would, by the page's own buttons.
PLAYER = """setInterval(() => {
  const controls = document.querySelector('#controls');
  if (controls.dataset.kind === 'asking') controls.querySelector('button:not([aria-disabled])').click();
}, 1000)"""
SEARCH = """
import time, duelkit
battle, agent, seconds = duelkit.load("pokemon").battle("mirror", 1, events=False), duelkit.make_agent("search"), []
while battle.request:
    start = time.perf_counter()
    battle.choose(agent.choose(battle.observe(battle.request.seat)))
    seconds.append(time.perf_counter() - start)
f"{sum(seconds) / len(seconds)} {max(seconds)}"
"""


def verdict(line: str, met: bool) -> bool:
    print(f"{line}: {'met' if met else 'MISSED'}", flush=True)
    return met


def traced(browser, page, work) -> tuple[list[dict], list[dict]]:
    """The page's main thread while `work` runs: its tasks, and all of its events."""
    browser.start_tracing(page=page, categories=["toplevel", "devtools.timeline", "blink.user_timing"])
    work()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    threads = [(e["pid"], e["tid"]) for e in events if e["name"] == "FireAnimationFrame"]
    own = [event for event in events if (event["pid"], event["tid"]) == statistics.mode(threads)]
    return [event for event in own if event["name"] == "ThreadControllerImpl::RunTask" and "tdur" in event], own


def first_screen(browser, url: str) -> float:
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), hurry=False)
        tasks, events = traced(browser, phone.page, lambda: phone.open(url).wait(0.3))
        shown = next(event["ts"] for event in events if event["name"] == "first screen")
        return sum(task["tdur"] for task in tasks if task["ts"] <= shown) / 1e6


def frames(browser, url: str, name: str, steps: tuple[str, ...], target: float) -> bool:
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), hurry=False).open(url).pick(*steps)
        if name == "the runner":
            phone.until_asked()
        else:
            phone.page.evaluate(PLAYER)
        tasks, events = traced(browser, phone.page, lambda: phone.wait(SECONDS if name != "the runner" else 14))
    fired = sorted(event["ts"] for event in events if event["name"] == "FireAnimationFrame")
    costs = [0.0] * (len(fired) + 1)
    for task in tasks:  # each counts towards the last frame that began before it ended
        costs[bisect.bisect(fired, task["ts"] + task["dur"])] += task["tdur"] / 1000
    costs = sorted(costs[1:-1])
    most, rate = costs[int(0.99 * len(costs))], 1e6 * (len(fired) - 1) / (fired[-1] - fired[0])
    line = f"frames in {name}: mean {statistics.mean(costs):.1f} ms, 99% under {most:.1f}, longest {costs[-1]:.0f}"
    return verdict(f"{line}; {rate:.0f} a second; target {target}", most < target)


def search(browser, url: str) -> bool:
    with browser.new_context(**PHONE) as context:
        mean, most = map(float, Phone(context.new_page()).open(url).python(SEARCH).split())
    return verdict(
        f"a search decision: mean {mean:.2f} s, longest {most:.2f}; target {SEARCH_SECONDS}", most < SEARCH_SECONDS
    )


def main(parts: list[str]) -> int:
    met = []
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        for game in GAMES:
            subprocess.run(
                [sys.executable, "-m", "duelkit", "web", game, Path(folder, game)], check=True, capture_output=True
            )
            size = sum(len(gzip.compress(p.read_bytes())) for p in Path(folder, game).rglob("*") if p.is_file()) / 1e6
            met.append(verdict(f"{game}: {size:.2f} MB gzipped; target {MEGABYTES}", size <= MEGABYTES))
        urls = {game: f"{server.url}{game}/?seed=1" for game in GAMES}
        for game in GAMES if "start" in parts else ():
            seconds = statistics.median(first_screen(browser, urls[game]) for _ in range(3))
            met.append(
                verdict(f"{game}: first screen after {seconds:.2f} s; target {START_SECONDS}", seconds < START_SECONDS)
            )
        if "frames" in parts:
            met.append(frames(browser, urls["pokemon"], "a Pokémon battle", ("Gauntlet", "Charmander"), BATTLE_MS))
            met.append(
                frames(browser, urls["monsters"], "a double battle", ("Ada", "Flyflyfly", "Start", "Bug"), BATTLE_MS)
            )
            met.append(frames(browser, urls["dash"], "the runner", ("Story", "First steps", "Watch"), RUNNER_MS))
        if "search" in parts:
            met.append(search(browser, urls["pokemon"]))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["start", "frames", "search"]))
