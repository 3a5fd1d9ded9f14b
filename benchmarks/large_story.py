"""How loading and checking grow with a story's size. Exits 1 if ten times the size takes over 13 times as long."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from duelkit.packs.read.lookup import open_pack
from duelkit.workshop.checking import checked
from duelkit.workshop.lint.definitions import warnings_for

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
PART = """
[variables.flag_{n}]
[scenes.scene_{n}]
script = '''
Hero: This is part {n}, with {{gold}} gold.
* Go on. [if flag_{before} or gold > {n}]
    ~ set flag_{n}
    ~ give {n} gold
* Rest. [costs 2 gold]
    ~ everyone heal = {n}
~ end home [if flag_{n} and gold > 1000]
'''
[encounters.place_{n}]
scene = "~ play scene_{n}"
if = "visits('place_{before}') >= 0"
team = {team}
next = {onward}
"""


def write_story(folder, size):
    """Half are places, a fifth of which have a fight, and half are scenes."""
    folder.mkdir()
    count = size // 2
    parts = (
        PART.format(
            n=n,
            before=max(0, n - 1),
            team=["hero"] * (n % 5 == 0),
            onward=[f"place_{k}" for k in (n + 1, n + 2) if k < count],
        )
        for n in range(count)
    )
    (folder / "pack.toml").write_text(RULES + "".join(parts), encoding="utf-8")
    return folder


def seconds(folder):
    start = time.process_time()
    found = warnings_for(checked(documents := open_pack(folder)), documents)
    assert not any(found.values()), found
    return time.process_time() - start


with tempfile.TemporaryDirectory() as scratch:
    small, large = (write_story(Path(scratch, str(size)), size) for size in (200, 2000))
    seconds(small)  # imports
    pairs = [(seconds(small), seconds(large)) for _ in range(7)]
ratios = [second / first for first, second in pairs]
first, second = map(statistics.median, zip(*pairs, strict=True))
print(f"200 scenes and places: {first:.2f} s; 2,000: {second:.2f} s")
print(f"{statistics.median(ratios):.1f} times as long ({min(ratios):.1f} to {max(ratios):.1f})")
sys.exit(statistics.median(ratios) > 13)
