"""Warns of definitions that can never come into play."""

from collections.abc import Iterator

from duelkit.engine.base.errors import Problem
from duelkit.engine.definitions.scenarios import Member
from duelkit.packs.loader import NON_RULE_TABLES
from duelkit.packs.read.key_paths import RawTables
from duelkit.workshop.lint.context import LintContext
from duelkit.workshop.lint.mentions import mentioned_words

# A definition in one of these tables only comes into play if something that is in play refers to it.
_TABLES_NEEDING_A_REFERENCE = ("units", "actions", "traits", "pools", "types", "rewards")
# A mention in one of these is not enough to count as a use. An encounter counts only if it can be reached.
_TABLES_NOT_COUNTED = (*NON_RULE_TABLES, "encounters")
_STATS_READ_BY_THE_ENGINE = ("hp", "speed")


def check_unused_definitions(context: LintContext) -> Iterator[Problem]:
    """Report each encounter that no path leads to, definition that nothing uses, and stat that no formula reads."""
    documents = context.documents
    used_words = _words_in_play(context)
    read_words = _words_in_values(documents.tables)
    code_may_read_stats = context.pack.has_code or bool(documents.tables["pack"].get("plugin"))

    definition_paths = [path for path in documents.defining_files if len(path) == 2]
    for path in definition_paths:
        table, definition_id = path
        if table == "encounters" and definition_id not in context.reachability.places:
            yield Problem(path, "no path leads here; add it to `start`, or to another encounter's `next`")
        elif table in _TABLES_NEEDING_A_REFERENCE and definition_id not in used_words:
            yield Problem(path, "this is unused: no scenario or campaign leads to it")
        elif table == "stats" and definition_id not in read_words and not code_may_read_stats:
            yield Problem(path, "this is unused: no formula reads it")


def _words_in_play(context: LintContext) -> set[str]:
    """Return every word that is mentioned by what is sure to be in play, or in turn by any definition so mentioned."""
    tables = context.documents.tables
    pending = list(_root_words(context))
    words: set[str] = set()
    while pending:
        word = pending.pop()
        if word in words:
            continue
        words.add(word)
        for table in _TABLES_NEEDING_A_REFERENCE:
            pending += mentioned_words(tables.get(table, {}).get(word))
    return words


def _root_words(context: LintContext) -> Iterator[str]:
    """Yield the words in what is sure to be in play: the rules, the scenarios, the reachable campaign and any code."""
    tables = context.documents.tables
    for table, entries in tables.items():
        if table not in _TABLES_NEEDING_A_REFERENCE and table not in _TABLES_NOT_COUNTED:
            yield from mentioned_words(entries)
    for encounter_id in context.reachability.places:
        yield from mentioned_words(tables["encounters"][encounter_id])
    for script in context.pack.plugin_scripts:
        yield from mentioned_words(script.text)
    yield from _randomly_drawn_units(context)


def _randomly_drawn_units(context: LintContext) -> Iterator[str]:
    """Yield the units that a team can get without naming them, through a member that is drawn at random by tag."""
    pack = context.pack
    members: list[Member] = []
    for scenario in pack.scenarios.values():
        for side in scenario.sides:
            members += side.team
    for place_id in context.reachability.places:
        members += pack.world.places[place_id].foes
    tags = {member.tag for member in members if member.unit is None}
    for tag in tags:
        yield from pack.rules.book.units_by_tag[tag]


def _words_in_values(tables: RawTables) -> set[str]:
    """Return every word that a formula may read. Keys are left out, since `stats = { wit = 3 }` only sets a stat."""
    words = set(_STATS_READ_BY_THE_ENGINE)
    for table, entries in tables.items():
        if table not in _TABLES_NOT_COUNTED:
            words.update(mentioned_words(entries, include_keys=False))
    return words
