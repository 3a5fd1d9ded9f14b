"""Warnings: things that a pack may hold, but that its designer probably does not mean."""

import re
from collections.abc import Iterator
from typing import Any

from duelkit.campaign.story.reachability import Reach
from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.turn_orders import TURN_ORDERS
from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in, sound_file
from duelkit.packs.assets.pictures import backdrop_files, has_picture
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import leaves
from duelkit.packs.read.sources import Source
from duelkit.workshop.lint.files import undrawn, unread
from duelkit.workshop.lint.formula_cycles import feeding_each_other
from duelkit.workshop.lint.media import Decoder, faulty_translations, unusable_media
from duelkit.workshop.lint.story import story_faults

_WORD = re.compile(r"[a-z][a-z0-9_]*")
_PROSE = {"name", "description", "text", "say", "refusal", "badge", "art", "style", "backdrop", "opening", "tune"}
_PROSE |= {"before", "after", "intro", "victory", "defeat"}
_NEEDING_A_USE = ("units", "actions", "traits", "pools", "types", "rewards")
_NO_BACKDROP = "there is no art/backdrops/{}.svg or .png, so a plain field is shown"
_NO_USE = ("pack", "look", "text", "tunes", "targets", "balance", "encounters")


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


def _gained_by_fighters(pack: Pack, documents: Documents) -> Iterator[str]:
    """Whatever a fighter or an effect so much as names may come to the party that way."""
    tables = documents.tables
    yield from _words([[*tables.get(table, {}).values()] for table in ("units", "actions", "traits")])
    yield from _words(
        [tables.get("campaign", {}).get("party"), [p.get("team") for p in tables.get("encounters", {}).values()]]
    )
    yield from (name for name, pool in pack.rules.pools.items() if pool.start or pool.regen)
    yield from _words([step.what for step in pack.world.steps("everyone", "leader", "someone")])


def _unused(pack: Pack, documents: Documents, reached: set[str]) -> Iterator[Problem]:
    tables = documents.tables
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


def _odd_numbers(pack: Pack, documents: Documents) -> Iterator[Problem]:
    health = pack.rules.stats["hp"]
    for name, unit in pack.units.items():
        is_unset = "hp" not in unit.stats and health.default <= 1
        if ("units", name) in documents.homes and not health.formula and (is_unset or unit.stats.get("hp", 1) <= 0):
            yield Problem(("units", name, "stats", "hp"), "with no health above 0, this unit gets 1")
    for path, value in _own_values(documents):
        if (
            path[-1] in ("accuracy", "chance")
            and isinstance(value, int | float)
            and (0 < value < 1 or not 0 <= value <= 200)
        ):
            yield Problem(path, f"this is in percent, so it means {value:g}%")
        elif path[-1] in ("power", "damage", "heal") and isinstance(value, int | float) and value < 0:
            yield Problem(path, "this is below 0, so it is likely to do nothing")


def _idle_rules(pack: Pack, documents: Documents) -> Iterator[Problem]:
    orders = {setup.turn_order or pack.rules.ruleset.turn_order for setup in pack.scenarios.values()}
    has_gauges = any(TURN_ORDERS[name].has_gauges for name in (*orders, pack.rules.ruleset.turn_order))
    for path, value in _own_values(documents):
        if path[-1] == "delay" and value and not has_gauges and "delay" not in pack.rules.ruleset.action_fields:
            yield Problem(path, 'this does nothing unless `turn_order` is "gauge"')
        elif path[::2] == ("traits", "reach") and value == "everyone" and pack.traits[str(path[1])].duration:
            yield Problem(path, 'for weather, drop this and apply it with to = "field", so that it is shown')


def _own_values(documents: Documents) -> Iterator[tuple[KeyPath, Any]]:
    return ((path, value) for path, value in leaves(documents.tables) if path[:2] in documents.homes)


def _has_backdrop(source: Source, name: str) -> bool:
    return any(f"/{name}." in file.name for file in backdrop_files(source, name))


def _missing_pictures(documents: Documents) -> Iterator[Problem]:
    source = documents.source
    for path, name in _own_values(documents):
        if path[-1] in ("backdrop", "map_backdrop") and name and not _has_backdrop(source, name):
            yield Problem(path, _NO_BACKDROP.format(name))
        elif (path[-1] == "art" or path[::2] == ("encounters", "sign")) and name and not has_picture(source, name):
            yield Problem(path, f"there is no art/{name}.svg or .png, so a generated picture is shown")


def _missing_sounds(pack: Pack) -> Iterator[Problem]:
    """And the scenery that a script asks for."""
    for script in pack.world.scripts.values():
        for step in script.steps:
            folder, name, path = (
                {"music": "music", "sound": "sounds"}.get(step.verb),
                step.what,
                (*script.path, step.line),
            )
            if folder and not (sound_file(pack.source, folder, name) or name in built_in(folder) or name in pack.tunes):
                yield Problem(path, f"there is no {folder}/{name}.ogg or .wav")
            elif step.verb == "backdrop" and not _has_backdrop(pack.source, name):
                yield Problem(path, _NO_BACKDROP.format(name))


def warnings_for(pack: Pack, documents: Documents, decode: Decoder | None = None) -> dict[str, list[Problem]]:
    """By kind. Of the pack's own files, and not those of one that it extends."""
    reach = Reach(pack.world, _gained_by_fighters(pack, documents))
    kinds = {
        "of files that are not UTF-8": documents.doubts,
        "of unused definitions": _unused(pack, documents, reach.places),
        "of mistakes in the story": story_faults(pack.world, reach, documents),
        "of odd numbers": _odd_numbers(pack, documents),
        "of rules that may not do what is meant": _idle_rules(pack, documents),
        "of formulas that feed each other": feeding_each_other(pack.rules),
        "of missing pictures": _missing_pictures(documents),
        "of pictures that will not be drawn as meant": undrawn(documents.source),
        "of files that cannot be used": (problem for _, problem in unusable_media(documents.source, decode)),
        "of faulty translations": faulty_translations(documents.source),
        "of missing sounds": _missing_sounds(pack),
        "of files that are not read": unread(documents),
    }
    return {
        kind: sorted(map(documents.located, found), key=lambda problem: (problem.file, problem.line))
        for kind, found in kinds.items()
    }
