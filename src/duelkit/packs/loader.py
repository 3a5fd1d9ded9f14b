"""Builds a `Pack` from its files, and finds all of its mistakes in one pass."""

import gc
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from duelkit.campaign.definitions import Campaign, Encounter, Ending, Reward, Scene, Speaker, Storybook, Tier
from duelkit.campaign.world import World
from duelkit.engine.base import limits
from duelkit.engine.base.errors import FormulaSyntaxProblem, MissingDefinition, PackError, Problem, unknown_name_message
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.rulebook import AttackRules, Group, Pool, Rulebook, Ruleset, Stat, Type, Variable
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.packs import precompiled
from duelkit.packs.music import Tune
from duelkit.packs.pack import Pack
from duelkit.packs.plugins.installed import installed_games, load_plugin
from duelkit.packs.plugins.scripts import PythonScript, custom_effects, effects_registered
from duelkit.packs.presentation import PACK_FORMAT, Look, Manifest, Theme, Wording
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.key_paths import RawTables
from duelkit.packs.read.lookup import NoSuchPack, PackName, open_pack
from duelkit.packs.read.sources import MANIFEST_FILE, PLUGIN_FILE, Source
from duelkit.packs.read.tables import TableReader
from duelkit.packs.read.upgrades import expand_upgrades
from duelkit.packs.targets import Study, Target
from duelkit.packs.validation import check_pack

# The model of each table that is one definition, such as [rules].
SINGLE_TABLES: dict[str, type[Definition]] = {
    "pack": Manifest,
    "rules": Ruleset,
    "attack": AttackRules,
    "campaign": Campaign,
    "balance": Study,
    "look": Look,
    "text": Wording,
}
# The model of each table that holds definitions by id, such as [units.goblin].
KEYED_TABLES: dict[str, type[Definition]] = {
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
# The tables that make no difference to how a game plays.
NON_RULE_TABLES = ("pack", "look", "text", "tunes", "targets", "balance")

_ValidatedTables = Mapping[str, Any]  # by name: each is what `SINGLE_TABLES` or `KEYED_TABLES` says, or the chart


class CodeNotAllowed(NoSuchPack):
    """The pack has a `plugin.py`, and permission to run it was not given. None of it has been run."""


def load(pack: PackName, allow_code: bool = False) -> Pack:
    """Load a pack: a bundled game or one of the user's packs by name, or a folder or a bundle by its path.

    Raises `PackError`, which lists every problem. A pack with a `plugin.py` is refused without `allow_code`, because
    that file can do anything that you can.
    """
    if isinstance(pack, str) and pack in installed_games():
        return _load_installed(pack)
    with _garbage_collection_paused():
        return precompiled.find(pack) or build_pack(open_pack(pack), allow_code=allow_code)


def as_pack(pack: Pack | PackName) -> Pack:
    """Return a pack that is already loaded as it is, and load one that is given by name."""
    return pack if isinstance(pack, Pack) else load(pack)


def read_manifest(pack: PackName) -> tuple[Manifest, Theme]:
    """Read a game's name and look from `pack.toml` alone, which is much quicker than loading it. Raises `PackError`."""
    documents = open_pack(pack, only=[MANIFEST_FILE])
    # What `without` names is likely to be in files of the base that have not been read.
    problems = [problem for problem in documents.problems if problem.path[:2] != ("pack", "without")]
    reader = TableReader(documents.tables, problems)
    manifest = reader.read_single("pack", Manifest)
    look = reader.read_single("look", Look)
    if problems:
        raise PackError(map(documents.with_location, problems))
    return manifest, Theme(documents.source, look)


def build_pack(documents: Documents, allow_code: bool = False) -> Pack:
    """Validate and compile a pack whose files have been read. Raises `PackError`, which lists every problem.

    A mistake does not stop the work: the pack is assembled from whatever is sound, so that all of it gets checked.
    """
    _refuse_if_too_large(documents)
    _refuse_if_too_new(documents)
    scripts = _read_scripts(documents.source, allow_code=allow_code)

    problems = list(documents.problems)
    reader = TableReader(expand_upgrades(documents.tables, problems), problems)
    for script in scripts:
        _bind_action_classes(script, reader, documents.tables)

    compile_problems: list[Problem] = []
    with effects_registered(scripts):
        pack = _assemble(documents, reader, scripts, compile_problems)
    check_pack(pack, reader.tables, compile_problems)

    if worth_reporting := _problems_worth_reporting(documents, reader, compile_problems):
        located = {documents.with_location(problem) for problem in worth_reporting}
        raise PackError(sorted(located, key=lambda problem: (problem.file, problem.line, problem.key, problem.message)))
    return pack


@cache
def _load_installed(name: str) -> Pack:
    """Load an installed game's pack, once in each process."""
    return precompiled.find(name) or build_pack(open_pack(name))


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Pause the collector. All that loading makes is kept, and searching it doubles the time of a large pack."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _refuse_if_too_large(documents: Documents) -> None:
    count = sum(len(entries) for entries in documents.tables.values())
    if count > limits.MAX_DEFINITIONS:
        message = f"a pack may hold {limits.MAX_DEFINITIONS:,} definitions, not {count:,}"
        raise PackError([Problem((), message, str(documents.source.path))])


def _refuse_if_too_new(documents: Documents) -> None:
    """Refuse a pack that is in a later format than this release knows, or that extends such a pack."""
    for layer in documents.layers:
        version = layer.tables.get("pack", {}).get("format")
        if isinstance(version, int) and version > PACK_FORMAT:
            message = f"this pack has format {version}, and this duelkit reads up to {PACK_FORMAT}; upgrade duelkit"
            raise PackError([layer.with_location(Problem(("pack", "format"), message))])


def _read_scripts(source: Source, *, allow_code: bool) -> tuple[PythonScript, ...]:
    """Read the `plugin.py` of each layer that has one, a base's first, without running any."""
    scripts = []
    for layer in reversed(source.layers):
        if not layer.has(PLUGIN_FILE):
            continue
        file = layer.display_path(PLUGIN_FILE)
        if not allow_code:
            message = "this pack has Python code, which can do anything that you can; if you trust it, add --allow-code"
            raise CodeNotAllowed([Problem((), message, file)])
        try:
            content = layer.read(PLUGIN_FILE)
        except OSError as error:
            raise PackError([Problem((), f"cannot be read: {error.strerror}", file)]) from None
        scripts.append(PythonScript.from_plugin_file(file, FileText(content).text))
    return tuple(scripts)


def _bind_action_classes(script: PythonScript, reader: TableReader, written_tables: RawTables) -> None:
    """Have the reader build each of a script's actions with its class, and report a class that has no action."""
    for action_id, action_class in script.action_classes().items():
        reader.custom_classes["actions", action_id] = action_class
        is_only_a_base = action_class.__name__.startswith("_") or bool(action_class.__subclasses__())
        if action_id not in written_tables.get("actions", {}) and not is_only_a_base:
            message = f"the class {action_class.__name__} needs its numbers in the pack, under [actions.{action_id}]"
            reader.problems.append(Problem((), message, script.file))


def _assemble(
    documents: Documents, reader: TableReader, scripts: tuple[PythonScript, ...], compile_problems: list[Problem]
) -> Pack:
    """Validate every table, compile the rules and the campaign, and put them together.

    Mistakes in the shape of the data go to the reader's problems, and those in what it refers to go to
    `compile_problems`.
    """
    manifest = reader.read_single("pack", Manifest)
    if manifest.plugin in installed_games():
        reader.plugin = load_plugin(manifest.plugin)
    elif manifest.plugin:
        reader.problems.append(
            Problem(("pack", "plugin"), unknown_name_message("plugin", manifest.plugin, installed_games()))
        )

    tables = _read_standard_tables(reader)
    plugin_tables = {table: reader.read_keyed(table, model) for table, model in reader.plugin.tables.items()}
    for table in reader.tables.keys() - set(reader.known_tables):
        reader.problems.append(Problem((table,), unknown_name_message("table", table, reader.known_tables)))

    return Pack(
        id=documents.id,
        name=manifest.name or documents.id,
        description=manifest.description,
        source=documents.source,
        plugin_scripts=scripts,
        bundled=documents.bundled,
        save_id=manifest.save_id or documents.id,
        digest=_rules_digest(reader.tables, scripts),
        plugin=reader.plugin,
        world=_compile_world(documents.id, tables, scripts, compile_problems),
        look=tables["look"],
        text=tables["text"],
        tunes=tables["tunes"],
        targets=tables["targets"],
        balance_settings=tables["balance"],
        language=manifest.language,
        plugin_tables=plugin_tables,
    )


def _read_standard_tables(reader: TableReader) -> _ValidatedTables:
    """Validate the tables that any pack may have, except for the manifest, which is needed sooner."""
    single_tables = {
        table: reader.read_single(table, model) for table, model in SINGLE_TABLES.items() if table != "pack"
    }
    keyed_tables = {table: reader.read_keyed(table, model) for table, model in KEYED_TABLES.items()}
    return {**single_tables, **keyed_tables, "chart": reader.read_chart()}


def _compile_world(
    pack_id: str, tables: _ValidatedTables, scripts: tuple[PythonScript, ...], problems: list[Problem]
) -> World:
    """Compile the rules of battle and then the campaign, adding any mistakes to `problems`."""
    # Each keyed table goes to the book that has a field of its name.
    battle_tables = {table: tables[table] for table in KEYED_TABLES if table in Rulebook.__dataclass_fields__}
    story_tables = {table: tables[table] for table in KEYED_TABLES if table in Storybook.__dataclass_fields__}
    rulebook = Rulebook(pack_id, tables["rules"], tables["attack"], chart=tables["chart"], **battle_tables)
    rules = CompiledRules(rulebook, problems)
    storybook = Storybook(tables["campaign"], verbs=custom_effects(scripts), **story_tables)
    return World(rules, storybook, problems)


def _rules_digest(tables: RawTables, scripts: tuple[PythonScript, ...]) -> str:
    """Return a short hash of everything that affects play. Stored files hold it, so its recipe must not change."""
    rule_tables = {table: entries for table, entries in tables.items() if table not in NON_RULE_TABLES}
    script_texts = [script.text for script in scripts]
    content = json.dumps([rule_tables, *script_texts], default=str)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _problems_worth_reporting(
    documents: Documents, reader: TableReader, compile_problems: list[Problem]
) -> list[Problem]:
    """Gather the problems of every stage, without those that may only follow from another."""
    if documents.is_complete:
        return reader.problems + [problem for problem in compile_problems if not _is_follow_on(problem, reader)]
    # A file could not be read. All that it defines, which may include the manifest, would be reported as missing.
    outside_manifest = [problem for problem in reader.problems if problem.path[:1] != ("pack",)]
    garbled_formulas = [problem for problem in compile_problems if isinstance(problem, FormulaSyntaxProblem)]
    return [*outside_manifest, *garbled_formulas]


def _is_follow_on(problem: Problem, reader: TableReader) -> bool:
    """Whether a problem only says that a definition is missing, when that one's own fault is already reported."""
    if not isinstance(problem, MissingDefinition):
        return False
    table = f"{problem.kind}s"
    return (table, problem.name) in reader.faulty_paths
