"""`load`: every mistake in a pack is found in one pass."""

import gc
import hashlib
import json
from functools import cache
from typing import Any

from duelkit.agents import HUMAN, built_in_fault
from duelkit.agents.registry import orders_fault
from duelkit.campaign.definitions import Campaign, Encounter, Ending, Reward, Scene, Speaker, Storybook, Tier
from duelkit.campaign.world import World
from duelkit.engine.base import limits
from duelkit.engine.base.errors import GarbledFormula, KeyPath, MissingDefinition, PackError, Problem, unknown
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.rulebook import AttackRules, Group, Pool, Rulebook, Ruleset, Stat, Type, Variable
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.packs import precompiled
from duelkit.packs.pack import Pack
from duelkit.packs.plugins.installed import installed_games, load_plugin
from duelkit.packs.plugins.scripts import Script, own_verbs, verbs_of
from duelkit.packs.presentation import PACK_FORMAT, STYLES, Look, Manifest, Theme, Tune, Wording
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.lookup import NoSuchPack, PackName, open_pack
from duelkit.packs.read.sources import CODE, MANIFEST
from duelkit.packs.read.tables import TableReader
from duelkit.packs.read.upgrades import spelled_out
from duelkit.packs.targets import Study, Target

SINGLE_TABLES: dict[str, type[Definition]] = {
    "pack": Manifest,
    "rules": Ruleset,
    "attack": AttackRules,
    "campaign": Campaign,
    "balance": Study,
    "look": Look,
    "text": Wording,
}
MANY_TABLES: dict[str, type[Definition]] = {
    "units": Unit,
    "actions": Action,
    "traits": Trait,
    "stats": Stat,
    "pools": Pool,
    "types": Type,
    "groups": Group,
    "scenarios": Scenario,
    "encounters": Encounter,
    "rewards": Reward,
    "variables": Variable,
    "scenes": Scene,
    "speakers": Speaker,
    "endings": Ending,
    "tiers": Tier,
    "targets": Target,
    "tunes": Tune,
}
_UNPLAYED_TABLES = ("pack", "look", "text", "tunes", "targets", "balance")


class CodeNotAllowed(NoSuchPack):
    """The pack has a `plugin.py`, and nothing of it has been run."""


def load(pack: PackName, allow_code: bool = False) -> Pack:
    """A bundled pack or one of the user's by name, a folder, or a bundle. Raises `PackError`, listing every problem.

    A pack with a `plugin.py` is refused without `allow_code`, because that file can do anything that you can.
    """
    if isinstance(pack, str) and pack in installed_games():
        return _load_installed(pack)
    was_collecting = gc.isenabled()
    gc.disable()  # all that is made here stays, and searching it for garbage doubles the time of a large pack
    try:
        return precompiled.find(pack) or build(open_pack(pack), allow_code)
    finally:
        if was_collecting:
            gc.enable()


def as_pack(pack: Pack | PackName) -> Pack:
    return pack if isinstance(pack, Pack) else load(pack)


@cache
def _load_installed(name: str) -> Pack:
    return precompiled.find(name) or build(open_pack(name))


def peek(pack: PackName) -> tuple[Manifest, Theme]:
    """A game's name and look, from its manifest alone: much quicker than loading it."""
    documents = open_pack(pack, only=[MANIFEST])
    problems = [problem for problem in documents.problems if problem.path[:2] != ("pack", "without")]
    reader = TableReader(documents.tables, problems)
    manifest, look = reader.one("pack", Manifest), reader.one("look", Look)
    if problems:
        raise PackError(map(documents.located, problems))
    return manifest, Theme(documents.source, look)


def _scripts(documents: Documents, allow_code: bool) -> list[Script]:
    scripts = []
    for source in reversed(documents.source.layers):
        if source.has(CODE):
            file = str(source.path / CODE)
            if not allow_code:
                message = (
                    "this pack has Python code, which can do anything that you can; if you trust it, add --allow-code"
                )
                raise CodeNotAllowed([Problem((), message, file)])
            try:
                scripts.append(Script.of_pack(file, FileText(source.read(CODE)).text))
            except OSError as error:
                raise PackError([Problem((), f"cannot be read: {error.strerror}", file)]) from None
    return scripts


def _refuse_outright(documents: Documents) -> None:
    if (count := sum(map(len, documents.tables.values()))) > limits.DEFINITIONS:
        message = f"a pack may hold {limits.DEFINITIONS:,} definitions, not {count:,}"
        raise PackError([Problem((), message, str(documents.source.path))])
    for layer in documents.layers:
        version = layer.tables.get("pack", {}).get("format")
        if isinstance(version, int) and version > PACK_FORMAT:
            message = f"this pack has format {version}, and this duelkit reads up to {PACK_FORMAT}; upgrade duelkit"
            raise PackError([layer.located(Problem(("pack", "format"), message))])


def build(documents: Documents, allow_code: bool = False) -> Pack:
    _refuse_outright(documents)
    scripts, problems = _scripts(documents, allow_code), list(documents.problems)
    reader = TableReader(spelled_out(documents.tables, problems), problems)
    for script in scripts:
        for name, kind in script.action_classes().items():
            reader.classes["actions", name] = kind
            is_a_base = kind.__name__.startswith("_") or kind.__subclasses__()
            if name not in documents.tables.get("actions", {}) and not is_a_base:
                message = f"the class {kind.__name__} needs its numbers in the pack, under [actions.{name}]"
                problems.append(Problem((), message, script.file))
    linked: list[Problem] = []
    with verbs_of(scripts):
        pack = _assemble(reader, documents, tuple(scripts), linked)
    check = pack.rules.checker(linked, {**pack.world.names, "fought encounter": pack.plugin.stops(pack)})
    if not reader.tables.get("scenarios"):
        check.report("a pack needs at least one scenario, written [scenarios.some_id]", "scenarios")
    _check_styles_and_agents(pack, check)
    _check_targets(pack, check)
    pack.plugin.check(pack, check)
    if documents.complete:
        problems += [problem for problem in linked if not _is_echo(problem, reader)]
    else:  # what an unreadable file defines would all be reported as missing
        problems = [problem for problem in problems if problem.path[:1] != ("pack",)]
        problems += [problem for problem in linked if isinstance(problem, GarbledFormula)]
    if problems:
        raise PackError(sorted(set(map(documents.located, problems)), key=lambda p: (p.file, p.line, p.key, p.message)))
    return pack


def _is_echo(problem: Problem, reader: TableReader) -> bool:
    """Whether it only says that a definition is missing, when that one's own fault is already reported."""
    return isinstance(problem, MissingDefinition) and (f"{problem.kind}s", problem.name) in reader.faulty


def _assemble(reader: TableReader, documents: Documents, scripts: tuple[Script, ...], linked: list[Problem]) -> Pack:
    manifest = reader.one("pack", Manifest)
    if manifest.plugin in installed_games():
        reader.plugin = load_plugin(manifest.plugin)
    elif manifest.plugin:
        reader.problems.append(Problem(("pack", "plugin"), unknown("plugin", manifest.plugin, installed_games())))
    one: dict[str, Any] = {table: reader.one(table, model) for table, model in SINGLE_TABLES.items() if table != "pack"}
    many: dict[str, Any] = {table: reader.many(table, model) for table, model in MANY_TABLES.items()}
    shelves = {table: many[table] for table in many.keys() & Rulebook.__dataclass_fields__}
    rules = CompiledRules(Rulebook(documents.id, one["rules"], one["attack"], chart=reader.chart(), **shelves), linked)
    chapters = {table: many[table] for table in many.keys() & Storybook.__dataclass_fields__}
    story = Storybook(one["campaign"], verbs=own_verbs(scripts), **chapters)
    played = {table: data for table, data in reader.tables.items() if table not in _UNPLAYED_TABLES}
    pack = Pack(
        id=documents.id,
        name=manifest.name or documents.id,
        description=manifest.description,
        source=documents.source,
        scripts=scripts,
        bundled=documents.bundled,
        save_id=manifest.save_id or documents.id,
        digest=hashlib.sha256(json.dumps([played, *(s.text for s in scripts)], default=str).encode()).hexdigest()[:16],
        plugin=reader.plugin,
        world=World(rules, story, linked),
        look=one["look"],
        text=one["text"],
        tunes=many["tunes"],
        targets=many["targets"],
        study=one["balance"],
        language=manifest.language,
        tables={table: reader.many(table, model) for table, model in reader.plugin.tables.items()},
    )
    for table in reader.tables.keys() - set(reader.read_names):
        reader.problems.append(Problem((table,), unknown("table", table, reader.read_names)))
    return pack


def _check_targets(pack: Pack, check: Checker) -> None:
    with check.at("balance"):
        pack.study.check(check)
    for name, target in pack.targets.items():
        with check.at("targets", name):
            target.check(check)


def _check_styles_and_agents(pack: Pack, check: Checker) -> None:
    book = pack.rules.book
    for table, styled in (("actions", book.actions), ("types", book.types), ("traits", book.traits)):
        for name, definition in styled.items():
            if definition.style and definition.style not in STYLES:
                check.report(unknown("style", definition.style, STYLES), table, name, "style")
    seats: list[tuple[KeyPath, str]] = [
        (("scenarios", name, "sides", index, "agents", seat), agent)
        for name, scenario in book.scenarios.items()
        for index, side in enumerate(scenario.sides)
        for seat, agent in enumerate(side.agents)
    ]
    for name, target in pack.targets.items():
        named = ((key, seat, agent) for key in ("agents", "over") for seat, agent in enumerate(getattr(target, key)))
        seats += [(("targets", name, key, seat), agent) for key, seat, agent in named if not built_in_fault(agent)]
    for path, agent in seats:
        if fault := built_in_fault(agent, HUMAN) or (
            ("+" in agent or "-" in agent) and orders_fault(agent, pack.orderable)
        ):
            check.report(fault, *path)
