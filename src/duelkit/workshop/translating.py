"""Writes and updates a catalogue of every text that a player sees."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

import polib
from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural

from duelkit.campaign.definitions import Campaign
from duelkit.engine.base.errors import DuelkitError, Problem, dotted
from duelkit.packs import Pack
from duelkit.packs.assets.locales import NAME_HEADER, OURS, BadCatalogue, catalogue_files, read_catalogue
from duelkit.packs.assets.translatable import texts_of
from duelkit.packs.presentation import Wording
from duelkit.packs.read.sources import Folder, Source
from duelkit.storage import files

_PACKAGE = Path(__file__).parent.parent
_MARKS = {"tr": 1, "later": 1, "trn": 2}  # and how many texts each takes
_SHARED = ("support/language.py", "engine/**/*.py", "campaign/**/*.py", "ui/**/*.py")
Text = tuple[str, str, str]  # a text, its plural, and where it is from


def interface_texts(games: Iterable[str]) -> Iterator[Text]:
    """Ours, with those in the code of these games."""
    defaults = (*Wording().model_dump().values(), Campaign().name, Campaign().hero)
    yield from ((text, "", "the narrator") for text in defaults if text)
    for pattern in (*_SHARED, *(f"games/{game}/**/*.py" for game in games)):
        for path in sorted(_PACKAGE.glob(pattern)):
            origin = f"the interface: {path.stem.replace('_', ' ')}"
            yield from ((*texts, origin) for texts in _marked_in(path.read_bytes()))


def _marked_in(code: bytes) -> list[tuple[str, str]]:
    """By the syntax tree, since Babel's own reader loses calls inside f-strings."""
    tree = ast.parse(code if b"duelkit.support.language" in code or b"def tr(" in code else b"")
    found = []
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and (count := _MARKS.get(getattr(call.func, "id", ""))):
            texts = [str(text.value) for text in call.args[:count] if isinstance(text, ast.Constant)]
            found += [(call.lineno, texts[0], "".join(texts[1:]))] if texts else []
    return [(one, many) for _, one, many in sorted(found)]


def _header(language: str) -> dict[str, str]:
    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        raise DuelkitError(f"no language has the code {language!r}; write one such as es, de or pt_BR") from None
    name = locale.display_name or language
    return {
        "Language": language,
        NAME_HEADER: name[0].upper() + name[1:],
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(locale).plural_forms,
    }


def _existing(source: Source, language: str) -> polib.POFile:
    if (name := catalogue_files(source).get(language)) is None:
        return polib.POFile(wrapwidth=0)
    try:
        return read_catalogue(source, name)
    except BadCatalogue as fault:
        raise DuelkitError(
            str(Problem((), f"{fault}. It is left as it is", str(source.path / name), fault.line))
        ) from None


def update(source: Source, language: str, texts: Iterable[Text]) -> tuple[Path, polib.POFile]:
    """What was translated is kept, at the end of the file if it is no longer used. Ours fill in what they can."""
    catalogue, header = _existing(source, language), _header(language)
    ours = {entry.msgid: entry for entry in _existing(OURS, language.partition("_")[0]).translated_entries()}
    old = {entry.msgid: entry for entry in sorted(catalogue, key=lambda entry: not entry.obsolete)}
    new: dict[str, polib.POEntry] = {}
    for text, plural, origin in texts:
        entry = old.pop(text, None) or new.get(text) or polib.POEntry(msgid=text)
        entry.obsolete, entry.comment = False, entry.comment if text in new else origin
        if plural and not entry.msgid_plural:
            forms = dict.fromkeys(range(get_plural(language).num_plurals), "")
            entry.msgid_plural, entry.msgstr_plural, entry.msgstr = plural, {**forms, 0: entry.msgstr}, ""
        if text in ours and not (entry.msgstr or any(entry.msgstr_plural.values())):
            entry.msgstr, entry.msgstr_plural = ours[text].msgstr, dict(ours[text].msgstr_plural)
            entry.msgid_plural = ours[text].msgid_plural
        new[text] = entry
    unused = [entry for entry in old.values() if entry.msgstr or any(entry.msgstr_plural.values())]
    for entry in unused:
        entry.obsolete = True
    catalogue[:], catalogue.metadata = [*new.values(), *unused], header | catalogue.metadata
    path = source.path / catalogue_files(source).get(language, f"locale/{language}.po")
    files.make_folder(path.parent)
    files.write_bytes(path, str(catalogue).encode())
    return path, catalogue


def translate(pack: Pack, language: str) -> tuple[Path, polib.POFile]:
    if pack.bundled or not isinstance(pack.source, Folder):
        raise DuelkitError(
            f"only a folder of your own can be translated; make one with `duelkit new DIR --from {pack.address}`"
        )
    game = type(pack.plugin).__module__.removeprefix("duelkit.games.").partition(".")[0]
    own = ((text, "", dotted(path)) for text, path in texts_of(pack).items())
    return update(pack.source, language, [*own, *interface_texts([game])])
