"""`load`: every mistake in a pack is found in one pass."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

from duelkit.agents import BUILT_IN, HUMAN
from duelkit.campaign.definitions import Campaign, Encounter, Reward
from duelkit.campaign.world import World
from duelkit.engine import limits
from duelkit.engine.definitions import Action, Trait, Unit
from duelkit.engine.errors import KeyPath, PackError, Problem, unknown
from duelkit.engine.rules import Rules
from duelkit.engine.ruleset import AttackRules, Group, Pool, Rulebook, Ruleset, Stat, Type
from duelkit.engine.scenarios import Scenario
from duelkit.packs.documents import MANIFEST, Documents
from duelkit.packs.pack import Pack
from duelkit.packs.plugins import installed_games, load_plugin
from duelkit.packs.presentation import PACK_FORMAT, STYLES, Look, Manifest, Theme, Tune, Wording
from duelkit.packs.tables import TableReader

_COSMETIC_TABLES = ("pack", "look", "text", "tunes")


class NoSuchPack(PackError):
    """There is nothing to read, as opposed to a pack with mistakes."""


def load(pack: str | os.PathLike[str]) -> Pack:
    """A bundled pack by name, or a folder. Raises `PackError`, listing every problem."""
    if isinstance(pack, str) and pack in installed_games():
        return _load_installed(pack)
    folder = Path(pack)
    try:
        folder = folder.parent if folder.name == MANIFEST and folder.is_file() else folder
        if not folder.is_dir():
            raise NoSuchPack([Problem((), f"{unknown('pack', pack, installed_games())} (and there is no such folder)")])
        if not (folder / MANIFEST).exists():
            raise NoSuchPack([Problem((), f"this folder is no pack: it has no {MANIFEST}", str(folder))])
        return _load_folder(folder, None)
    except OSError as error:
        raise NoSuchPack([Problem((), f"cannot be read: {error.strerror}", str(folder)[:200])]) from None


def peek(name: str) -> tuple[Manifest, Theme]:
    """An installed game's name and look, from its manifest alone: much quicker than loading it."""
    documents = Documents(_installed_folder(name))
    documents.read([MANIFEST])
    reader = TableReader(documents.tables, documents.problems)
    manifest, look = reader.one("pack", Manifest), reader.one("look", Look)
    if documents.problems:
        raise PackError(map(documents.located, documents.problems))
    return manifest, Theme(documents.folder, look)


def _installed_folder(name: str) -> Path:
    if (folder := load_plugin(name).folder) is None:
        raise PackError([Problem((), f"the plugin {name!r} ships no pack")])
    return folder


@cache
def _load_installed(name: str) -> Pack:
    return _load_folder(_installed_folder(name), name)


def _load_folder(folder: Path, installed_as: str | None) -> Pack:
    documents = Documents(folder)
    documents.read()
    problems = documents.problems
    if (count := sum(map(len, documents.tables.values()))) > limits.DEFINITIONS:
        raise PackError(
            [Problem((), f"a pack may hold {limits.DEFINITIONS:,} definitions, not {count:,}", str(folder))]
        )
    version = documents.tables.get("pack", {}).get("format")
    if isinstance(version, int) and version > PACK_FORMAT:
        message = f"this pack has format {version}, and this duelkit reads up to {PACK_FORMAT}; upgrade duelkit"
        raise PackError([documents.located(Problem(("pack", "format"), message))])
    reader = TableReader(documents.tables, problems)
    pack = _build(reader, folder, installed_as)
    _check_styles_and_agents(pack)
    pack.plugin.check(pack)
    linked, pack.rules.linker.problems = pack.rules.linker.problems, []
    if documents.complete:
        problems += [problem for problem in linked if not _is_echo(problem, reader)]
    else:  # what an unreadable file defines would all be reported as missing
        problems = [problem for problem in problems if problem.path[:1] != ("pack",)]
        problems += [problem for problem in linked if problem.message.startswith(("cannot read", "a formula"))]
    if problems:
        raise PackError(sorted(set(map(documents.located, problems)), key=lambda p: (p.file, p.line, p.key, p.message)))
    return pack


def _is_echo(problem: Problem, reader: TableReader) -> bool:
    """Whether it only says that a definition is missing, when that one's own fault is already reported."""
    return problem.message.startswith("unknown ") and any(
        len(place) == 2 and problem.message.startswith(f"unknown {str(place[0])[:-1]} {place[1]!r}")
        for place in reader.faulty
    )


def _build(reader: TableReader, folder: Path, installed_as: str | None) -> Pack:
    manifest = reader.one("pack", Manifest)
    if manifest.plugin in installed_games():
        reader.plugin = load_plugin(manifest.plugin)
    elif manifest.plugin:
        reader.problems.append(Problem(("pack", "plugin"), unknown("plugin", manifest.plugin, installed_games())))
    name = installed_as or folder.resolve().name
    rules = Rules(
        Rulebook(
            name=name,
            rules=reader.one("rules", Ruleset),
            attack=reader.one("attack", AttackRules),
            stats=reader.many("stats", Stat),
            pools=reader.many("pools", Pool),
            types=reader.many("types", Type),
            chart=reader.chart(),
            groups=reader.many("groups", Group),
            units=reader.many("units", Unit),
            actions=reader.many("actions", Action),
            traits=reader.many("traits", Trait),
            scenarios=reader.many("scenarios", Scenario),
        )
    )
    campaign = reader.one("campaign", Campaign)
    encounters, rewards = reader.many("encounters", Encounter), reader.many("rewards", Reward)
    played = {table: data for table, data in reader.tables.items() if table not in _COSMETIC_TABLES}
    pack = Pack(
        id=name,
        name=manifest.name or name,
        description=manifest.description,
        folder=folder.resolve(),
        bundled=installed_as is not None,
        digest=hashlib.sha256(json.dumps(played, default=str).encode()).hexdigest()[:16],
        plugin=reader.plugin,
        world=World(rules, campaign, encounters, rewards, reader.plugin),
        look=reader.one("look", Look),
        text=reader.one("text", Wording),
        tunes=reader.many("tunes", Tune),
        tables={table: reader.many(table, model) for table, model in reader.plugin.tables.items()},
    )
    for table in reader.tables.keys() - set(reader.read_names):
        reader.problems.append(Problem((table,), unknown("table", table, reader.read_names)))
    if not reader.tables.get("scenarios"):
        rules.linker.report("a pack needs at least one scenario, written [scenarios.some_id]", "scenarios")
    return pack


def _check_styles_and_agents(pack: Pack) -> None:
    link, book = pack.rules.linker, pack.rules.book
    for table, styled in (("actions", book.actions), ("types", book.types)):
        for name, definition in styled.items():
            if definition.style and definition.style not in STYLES:
                link.report(unknown("style", definition.style, STYLES), table, name, "style")
    # Data may name only built-in agents: `module:Class` would run code.
    seats: list[tuple[KeyPath, str]] = [
        (("scenarios", name, "sides", index, "agents", seat), agent)
        for name, scenario in book.scenarios.items()
        for index, side in enumerate(scenario.sides)
        for seat, agent in enumerate(side.agents)
    ]
    for path, agent in seats:
        if agent != HUMAN and agent not in BUILT_IN:
            link.report(unknown("agent", agent, [HUMAN, *BUILT_IN]), *path)
