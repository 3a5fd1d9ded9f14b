"""Writes and updates a gettext catalogue of every text that a player sees, for a translator to fill in."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural
from polib import POEntry, POFile

from duelkit.campaign.definitions import Campaign
from duelkit.engine.base.errors import DuelkitError, Problem, format_key_path
from duelkit.packs import Pack
from duelkit.packs.assets.locales import (
    BUILT_IN_CATALOGUES,
    LANGUAGE_NAME_HEADER,
    BadCatalogue,
    base_language,
    catalogue_files,
    read_catalogue,
)
from duelkit.packs.assets.translatable import translatable_texts
from duelkit.packs.presentation import Wording
from duelkit.packs.read.sources import Folder, Source
from duelkit.storage import files
from duelkit.support.language import tr, tr_noop, trn

_PACKAGE_FOLDER = Path(__file__).parent.parent
# The code whose texts any game may show.
_SHARED_CODE_PATTERNS = ("support/language.py", "engine/**/*.py", "campaign/**/*.py", "ui/**/*.py")
# The functions that mark a text for translation, and how many of their first arguments are texts.
_TEXT_ARGUMENT_COUNTS = {tr.__name__: 1, tr_noop.__name__: 1, trn.__name__: 2}


class Message(NamedTuple):
    """A text to be translated."""

    text: str
    plural: str  # empty unless the text depends on a number
    origin: str  # where it is from, which the translator sees as a comment


def update_pack_catalogue(pack: Pack, language: str) -> tuple[Path, POFile]:
    """Write or update a pack's catalogue for a language, and return its path and its content."""
    if pack.bundled or not isinstance(pack.source, Folder):
        raise DuelkitError(
            f"only a folder of your own can be translated; make one with `duelkit new DIR --from {pack.address}`"
        )
    pack_messages = [
        Message(text, plural="", origin=format_key_path(path)) for text, path in translatable_texts(pack).items()
    ]
    # With no plugin, or one from another package, this names no folder under `games/` and so adds no texts.
    plugin_module = type(pack.plugin).__module__
    game = plugin_module.removeprefix("duelkit.games.").partition(".")[0]
    return update_catalogue(pack.source, language, [*pack_messages, *interface_messages([game])])


def interface_messages(games: Iterable[str]) -> Iterator[Message]:
    """Yield duelkit's own texts: the narrator's defaults, those in the shared code, and those in these games' code."""
    default_campaign = Campaign()
    for text in (*Wording().model_dump().values(), default_campaign.name, default_campaign.hero):
        if text:
            yield Message(text, plural="", origin="the narrator")
    game_patterns = [f"games/{game}/**/*.py" for game in games]
    for pattern in (*_SHARED_CODE_PATTERNS, *game_patterns):
        for path in sorted(_PACKAGE_FOLDER.glob(pattern)):
            yield from _messages_in_module(path)


def update_catalogue(source: Source, language: str, messages: Iterable[Message]) -> tuple[Path, POFile]:
    """Make a catalogue list these messages, write it, and return its path and its content.

    No translation is lost: one that is no longer used goes to the end of the file, marked as obsolete. duelkit's own
    translations fill in what they can.
    """
    catalogue = _read_or_start_catalogue(source, language)
    catalogue.metadata = _default_header(language) | catalogue.metadata

    # Obsolete entries go in first, so that a live one for the same text replaces them.
    obsolete_first = sorted(catalogue, key=lambda entry: not entry.obsolete)
    old_entries = {entry.msgid: entry for entry in obsolete_first}
    entries = _entries_for(messages, old_entries, language)
    _fill_in_built_in_translations(entries, language)

    unused = [entry for entry in old_entries.values() if entry.msgid not in entries]
    worth_keeping = [entry for entry in unused if _has_translation(entry)]
    for entry in worth_keeping:
        entry.obsolete = True
    catalogue[:] = [*entries.values(), *worth_keeping]

    path = source.path / catalogue_files(source).get(language, f"locale/{language}.po")
    files.make_folder(path.parent)
    files.write_bytes(path, str(catalogue).encode())
    return path, catalogue


def _messages_in_module(path: Path) -> list[Message]:
    """List the texts that a Python file marks for translation, in the order of its lines.

    It goes by the syntax tree, since Babel's own extractor loses calls inside f-strings.
    """
    code = path.read_bytes()
    can_mark_texts = b"duelkit.support.language" in code or b"def tr(" in code
    if not can_mark_texts:
        return []
    origin = f"the interface: {path.stem.replace('_', ' ')}"
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    messages_by_line = []
    for call in calls:
        match _marked_texts(call):
            case [text]:
                messages_by_line.append((call.lineno, Message(text, "", origin)))
            case [text, plural]:
                messages_by_line.append((call.lineno, Message(text, plural, origin)))
    return [message for _line, message in sorted(messages_by_line)]


def _marked_texts(call: ast.Call) -> list[str]:
    """Return the literal texts that a call marks for translation: none, one, or a singular and its plural."""
    if not isinstance(call.func, ast.Name):
        return []
    text_count = _TEXT_ARGUMENT_COUNTS.get(call.func.id, 0)
    return [str(argument.value) for argument in call.args[:text_count] if isinstance(argument, ast.Constant)]


def _read_or_start_catalogue(source: Source, language: str) -> POFile:
    """Return a source's catalogue for a language, or an empty one. Raises `DuelkitError` if it cannot be read."""
    name = catalogue_files(source).get(language)
    if name is None:
        return POFile(wrapwidth=0)
    try:
        return read_catalogue(source, name)
    except BadCatalogue as error:
        problem = Problem((), f"{error}. It is left as it is", source.display_path(name), error.line)
        raise DuelkitError(str(problem)) from None


def _default_header(language: str) -> dict[str, str]:
    """Return the header of a new catalogue. Raises `DuelkitError` if there is no such language."""
    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        raise DuelkitError(f"no language has the code {language!r}; write one such as es, de or pt_BR") from None
    name = locale.display_name or language
    return {
        "Language": language,
        LANGUAGE_NAME_HEADER: name[0].upper() + name[1:],
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(locale).plural_forms,
    }


def _entries_for(messages: Iterable[Message], old_entries: dict[str, POEntry], language: str) -> dict[str, POEntry]:
    """Return one entry for each distinct text, by that text. It is the old entry wherever there is one."""
    entries: dict[str, POEntry] = {}
    for message in messages:
        entry = entries.get(message.text)
        if entry is None:
            entry = old_entries.get(message.text) or POEntry(msgid=message.text)
            entry.obsolete = False
            entry.comment = message.origin
            entries[message.text] = entry
        if message.plural and not entry.msgid_plural:
            _make_plural(entry, message.plural, language)
    return entries


def _make_plural(entry: POEntry, plural: str, language: str) -> None:
    """Give an entry as many forms as the language has plurals. Any translation that it had becomes the first."""
    forms = dict.fromkeys(range(get_plural(language).num_plurals), "")
    forms[0] = entry.msgstr
    entry.msgid_plural = plural
    entry.msgstr_plural = forms
    entry.msgstr = ""


def _fill_in_built_in_translations(entries: dict[str, POEntry], language: str) -> None:
    """Give each entry that has no translation the one from duelkit's own catalogue, if that has its text."""
    built_in_catalogue = _read_or_start_catalogue(BUILT_IN_CATALOGUES, base_language(language))
    for built_in in built_in_catalogue.translated_entries():
        entry = entries.get(built_in.msgid)
        if entry is not None and not _has_translation(entry):
            entry.msgid_plural = built_in.msgid_plural
            entry.msgstr = built_in.msgstr
            entry.msgstr_plural = dict(built_in.msgstr_plural)


def _has_translation(entry: POEntry) -> bool:
    """Whether any form of an entry has been filled in."""
    return bool(entry.msgstr) or any(entry.msgstr_plural.values())
