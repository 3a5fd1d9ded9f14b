"""Measures how the time to load and check a pack grows with its story's size. Exits with 1 if it grows too fast."""

import statistics
import tempfile
import time
from pathlib import Path

from common import exit_with_verdict, spread_of

from duelkit.packs.read.lookup import open_pack
from duelkit.workshop.checking import build_and_check
from duelkit.workshop.lint.runner import find_warnings

REPEATS = 7
SMALL_SIZE = 200  # scenes and places together
LARGE_SIZE = 2000
PLACES_PER_FIGHT = 5
MAX_GROWTH = 13  # for ten times the size

RULES = """
[pack]
format = 1
[units.hero]
stats = { hp = 30 }
actions = "hit"
[actions.hit]
power = 9
[pools.gold]
[scenarios.duel]
sides = [{ team = "hero" }, { team = "hero" }]
[endings.home]
[campaign]
party = "hero"
start = "place_0"
currency = "gold"
paths = 3
"""
# One part of the story: a variable, a scene, and a place that plays the scene.
PART_TEMPLATE = """
[variables.flag_{number}]
[scenes.scene_{number}]
script = '''
Hero: This is part {number}, with {{gold}} gold.
* Go on. [if flag_{previous} or gold > {number}]
    ~ set flag_{number}
    ~ give {number} gold
* Rest. [costs 2 gold]
    ~ everyone heal = {number}
~ end home [if flag_{number} and gold > 1000]
'''
[encounters.place_{number}]
scene = "~ play scene_{number}"
if = "visits('place_{previous}') >= 0"
team = {team}
next = {next_places}
"""


def part_toml(number: int, part_count: int) -> str:
    """One part of the story. Its place leads on to the next two."""
    has_fight = number % PLACES_PER_FIGHT == 0
    return PART_TEMPLATE.format(
        number=number,
        previous=max(0, number - 1),
        team=["hero"] if has_fight else [],
        next_places=[f"place_{later}" for later in (number + 1, number + 2) if later < part_count],
    )


def write_story(folder: Path, size: int) -> Path:
    """Write a pack with `size` scenes and places, half of each, into a new folder. Return the folder."""
    folder.mkdir()
    part_count = size // 2
    parts = [part_toml(number, part_count) for number in range(part_count)]
    (folder / "pack.toml").write_text(RULES + "".join(parts), encoding="utf-8")
    return folder


def time_check(folder: Path) -> float:
    """The CPU seconds that it takes to load a pack and check it, as `duelkit check` does."""
    start = time.process_time()
    documents = open_pack(folder)
    warnings_by_kind = find_warnings(build_and_check(documents), documents)
    assert not any(warnings_by_kind.values()), warnings_by_kind
    return time.process_time() - start


def main() -> bool:
    """Time a small story and a large one in turn. Return whether the growth meets its target."""
    small_timings = []
    large_timings = []
    with tempfile.TemporaryDirectory() as scratch:
        small_story = write_story(Path(scratch, "small"), SMALL_SIZE)
        large_story = write_story(Path(scratch, "large"), LARGE_SIZE)
        time_check(small_story)  # so that lazy imports are not timed
        for _ in range(REPEATS):
            small_timings.append(time_check(small_story))
            large_timings.append(time_check(large_story))
    growth = spread_of([large / small for small, large in zip(small_timings, large_timings, strict=True)])
    print(
        f"{SMALL_SIZE} scenes and places: {statistics.median(small_timings):.2f} s; "
        f"{LARGE_SIZE:,}: {statistics.median(large_timings):.2f} s"
    )
    print(f"{growth.median:.1f} times as long ({growth.format_range(1)})")
    return growth.median <= MAX_GROWTH


if __name__ == "__main__":
    exit_with_verdict(main())
