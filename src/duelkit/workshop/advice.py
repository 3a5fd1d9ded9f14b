"""Warnings: things that a pack may hold, but that its designer probably does not mean."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from duelkit.engine.errors import Problem
from duelkit.packs import Pack
from duelkit.packs.documents import Documents
from duelkit.packs.sources import Source

_WORD = re.compile(r"[a-z][a-z0-9_]*")
_PROSE = {"name", "description", "text", "say", "refusal", "badge", "art", "style", "backdrop", "opening", "tune"}
_PROSE |= {"before", "after", "intro", "victory", "defeat"}
_NEEDING_A_USE = ("units", "actions", "traits", "pools", "types", "rewards")
_NO_USE = ("pack", "look", "text", "tunes", "targets", "balance", "encounters")
UNDRAWN = {
    "clipPath": "clip paths",
    "mask": "masks",
    "filter": "filters, such as blurs and shadows,",
    "use": "<use> elements (clones)",
    "text": "text elements",
    "pattern": "patterns",
    "image": "embedded images",
    "marker": "markers",
    "foreignObject": "foreign objects",
}


def _words(data: Any, with_keys: bool = True) -> Iterator[str]:
    """Every word that may be an id. It goes by the data and not by a schema, as a plugin's tables name things too."""
    if isinstance(data, str):
        yield from _WORD.findall(data)
    elif isinstance(data, list):
        for item in data:
            yield from _words(item, with_keys)
    elif isinstance(data, dict):
        for key, value in data.items():
            if key not in _PROSE:
                yield from (key,) * with_keys
                yield from _words(value, with_keys)


def _reachable_encounters(pack: Pack) -> set[str]:
    campaign, reached = pack.world.campaign, set[str]()
    frontier = list(campaign.start)
    while frontier:
        if (name := frontier.pop()) not in reached:
            reached.add(name)
            frontier += pack.world.encounters[name].next
    return reached | set(campaign.endless.encounters if campaign.endless else ())


def _used_words(pack: Pack, tables: dict[str, dict[str, Any]], encounters: set[str]) -> set[str]:
    roots = [entries for table, entries in tables.items() if table not in (*_NEEDING_A_USE, *_NO_USE)]
    roots += [tables["encounters"][name] for name in encounters]
    teams = [side.team for setup in pack.scenarios.values() for side in setup.sides]
    teams += [pack.world.encounters[name].team for name in encounters]
    tags = {member.tag for team in teams for member in team if member.unit is None}
    frontier = [*_words([roots, *(script.text for script in pack.scripts)])]
    frontier += [unit for tag in tags for unit in pack.rules.book.tagged[tag]]
    used: set[str] = set()
    while frontier:
        if (word := frontier.pop()) not in used:
            used.add(word)
            frontier += _words([tables.get(table, {}).get(word) for table in _NEEDING_A_USE])
    return used


def _unused(pack: Pack, documents: Documents) -> Iterator[Problem]:
    tables, reached = documents.tables, _reachable_encounters(pack)
    used = _used_words(pack, tables, reached)
    read = {"hp", "speed", *_words([entries for table, entries in tables.items() if table not in _NO_USE], False)}
    has_code = bool(pack.scripts or tables["pack"].get("plugin"))  # which may read any stat
    for table, *names in documents.homes:
        for name in map(str, names):
            if table == "encounters" and name not in reached:
                yield Problem((table, name), "no path leads here; add it to `start`, or to another encounter's `next`")
            elif table in _NEEDING_A_USE and name not in used:
                yield Problem((table, name), "this is unused: no scenario or campaign leads to it")
            elif table == "stats" and name not in read and not has_code:
                yield Problem((table, name), "this is unused: no formula reads it")


def _undrawn(source: Source) -> Iterator[Problem]:
    for name in (name for name in source.picture_names() if name.endswith(".svg")):
        file = str(source.path / name)
        try:
            content = source.read(name)
            tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(content).iter()}
        except (OSError, ElementTree.ParseError, ValueError, LookupError) as error:
            cause = getattr(error, "strerror", error)
            yield Problem((), f"this picture cannot be read ({cause}), so a generated one is shown", file)
            continue
        for tag, feature in UNDRAWN.items():
            if tag in tags:
                place = re.search(rf"<(\w+:)?{tag}\b".encode(), content)
                line = content.count(b"\n", 0, place.start()) + 1 if place else 0
                yield Problem((), f"{feature} will not be drawn; turn them into plain paths, or use a PNG", file, line)


def warnings_for(pack: Pack, documents: Documents) -> list[Problem]:
    """Of the pack's own files, and not those of one that it extends."""
    found = [*map(documents.located, _unused(pack, documents)), *_undrawn(documents.source)]
    return sorted(found, key=lambda problem: (problem.file, problem.line))
