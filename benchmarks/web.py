"""The browser's targets, in Chromium at a phone's size, drawn in software. Needs Chromium and Node.js.

Times are the main thread's CPU, from Chromium's own trace: scripts, layout and pictures alike. Exits 1 on a miss.
"""

import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browser import PHONE, Phone, chromium, serving
from verdicts import verdict

MEGABYTES, START_SECONDS, BATTLE_MS, RUNNER_MS, SEARCH_SECONDS = 9, 2.5, 8, 14, 0.5
GAMES = ("pokemon", "monsters", "fighter", "dash")
PIXEL_RATIO, SECONDS = 2, 25
# Answers each menu after a second, as a player would, by the page's own buttons.
PLAYER = """setInterval(() => {
  const controls = document.querySelector('#controls');
  if (controls.dataset.kind === 'asking') controls.querySelector('button:not([aria-disabled])').click();
}, 1000)"""
SEARCH = """
import duelkit, js
battle, agent = duelkit.load("pokemon").battle("mirror", 1, events=False), duelkit.make_agent("search")
while js.performance.mark("decision") and battle.request:
    battle.choose(agent.choose(battle.observe(battle.request.seat)))
"""


def traced(browser, page, work) -> tuple[list[dict], list[dict]]:
    """The events of the page's main thread while `work` runs, and of its other threads."""
    browser.start_tracing(page=page, categories=["toplevel", "devtools.timeline", "blink.user_timing"])
    work()
    page.evaluate("performance.mark('end')")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    end = next(event for event in events if event["name"] == "end")
    ours = [event for event in events if event["pid"] == end["pid"] and "tts" in event]
    return [e for e in ours if e["tid"] == end["tid"]], [e for e in ours if e["tid"] != end["tid"]]


def first_screen(browser, url: str) -> float:
    """By the thread's own clock, up to the start of the frame after it."""
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), hurry=False)
        events, _ = traced(browser, phone.page, lambda: phone.open(url).wait(0.3))
        second_frame = min(event["tts"] for event in events if event["name"] == "FireAnimationFrame")
        return (second_frame - min(event["tts"] for event in events)) / 1e6


def frames(browser, url: str, name: str, steps: tuple[str, ...], target: float) -> bool:
    with browser.new_context(**PHONE, device_scale_factor=PIXEL_RATIO) as context:
        phone = Phone(context.new_page(), hurry=False).open(url).pick(*steps)
        if name == "the runner":
            phone.until_asked()
        else:
            phone.page.evaluate(PLAYER)
        events, others = traced(browser, phone.page, lambda: phone.wait(SECONDS if name != "the runner" else 14))
    fired = sorted((e["ts"], e["tts"]) for e in events if e["name"] == "FireAnimationFrame")
    costs = sorted((after - before) / 1000 for (_, before), (_, after) in pairwise(fired))  # all until the next frame
    seconds = (fired[-1][0] - fired[0][0]) / 1e6
    painted = sum(event["name"] == "FireAnimationFrame" for event in others) / seconds
    most = costs[int(0.99 * len(costs))]
    line = f"frames in {name}: mean {statistics.mean(costs):.1f} ms, 99% under {most:.1f}, longest {costs[-1]:.0f}"
    return verdict(
        f"{line}; {len(costs) / seconds:.0f} a second, {painted:.0f} painted; target {target}", most < target
    )


def search(browser, url: str) -> bool:
    """A whole battle, begun as soon as the page has loaded, so the first decision runs cold."""
    with browser.new_context(**PHONE) as context:
        phone = Phone(context.new_page()).open(url)
        events, _ = traced(browser, phone.page, lambda: phone.python(SEARCH))
    marks = sorted(event["tts"] / 1e6 for event in events if event["name"] == "decision")
    seconds = [after - before for before, after in pairwise(marks)]
    mean, most = statistics.mean(seconds), max(seconds)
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
            seconds = statistics.median(first_screen(browser, urls[game]) for _ in range(5))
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
