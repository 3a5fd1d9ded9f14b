"""Finds and reads translations, and switches a game to another language.

A *catalogue* is a gettext `.po` file, such as `locale/es.po`. A text is looked up in the pack's catalogue, then in
those of the packs that it extends, and last in duelkit's own, which translates the interface.
"""

from __future__ import annotations

import gettext
import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs.assets.pictures import ASSETS_FOLDER
from duelkit.packs.assets.translatable import translated_pack
from duelkit.packs.pack import Pack
from duelkit.packs.presentation import language_code
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.sources import Folder, Source
from duelkit.support.language import set_catalogue, tr
from duelkit.support.wording import BLANK_PATTERN

if TYPE_CHECKING:
    from polib import POEntry, POFile

BUILT_IN_CATALOGUES = Folder(ASSETS_FOLDER)  # the source of duelkit's own catalogues
LANGUAGE_NAME_HEADER = "X-Language-Name"  # gives the name of a catalogue's language, in that language
_LANGUAGE_NAME = re.compile(rf'^"{LANGUAGE_NAME_HEADER}: *([^"\\]{{1,40}})'.encode(), re.MULTILINE)
_LINE_IN_POLIB_ERROR = re.compile(r"\(line (\d+)\)")


class BadCatalogue(ValueError):
    """A catalogue cannot be read at all. `line` counts from 1, and is 0 if no one line is at fault."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def base_language(code: str) -> str:
    """Return a language code without its country or script: `pt` for `pt_BR`."""
    return code.partition("_")[0]


def catalogue_names(source: Source) -> list[str]:
    """List the `.po` files under `locale/`, by name."""
    return sorted(name for name in source.names_under("locale") if name.lower().endswith(".po"))


def catalogue_files(source: Source) -> dict[str, str]:
    """Return the file name of each catalogue by its language. A file that is not named after one is left out."""
    names_by_language = {}
    for name in catalogue_names(source):
        stem = name[len("locale/") : -len(".po")]
        try:
            language = language_code(stem)
        except ValueError:
            continue
        names_by_language[language] = name
    return names_by_language


def available_languages(pack: Pack | None) -> dict[str, str]:
    """Return the languages that a pack, or else the interface alone, can be shown in: each one's own name by its code.

    The catalogues are not parsed, which would be slow. One that does not name its language goes by its code.
    """
    names = {"en": "English"}
    for source in reversed(_catalogue_sources(pack)):
        for code, file_name in catalogue_files(source).items():
            try:
                header = _LANGUAGE_NAME.search(source.read(file_name))
            except OSError:
                continue
            if header:
                names[code] = header[1].decode(errors="replace")
            else:
                names.setdefault(code, code)
    return names


def read_catalogue(source: Source, name: str) -> POFile:
    """Parse a catalogue, and make sure that gettext can use it. Raises `BadCatalogue`."""
    import polib

    known_encoding = "utf_8" if source is BUILT_IN_CATALOGUES else None
    try:
        text = FileText(source.read(name), known_encoding).text
        # polib opens its argument if that is the path of a file, which the newlines rule out.
        catalogue = polib.pofile(f"{text}\n\n", encoding="utf-8", wrapwidth=0)
        catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        _compile_catalogue(catalogue).ngettext("", "", 2)  # a faulty Plural-Forms may only fail once it is used
    except (OSError, ValueError, LookupError, ArithmeticError, RecursionError) as error:
        raise _explain_catalogue_error(error) from None
    return catalogue


def translation_fault(entry: POEntry) -> str:
    """Say why a translation cannot be used, or return an empty string if it can.

    It must have the same blanks as its original, except that a plural's forms may leave out `{count}`.
    """
    original_blanks = blanks_in(f"{entry.msgid} {entry.msgid_plural}")
    required_blanks = original_blanks - {"count"} if entry.msgid_plural else original_blanks
    for translation in (entry.msgstr, *entry.msgstr_plural.values()):
        if not translation:
            continue
        blanks = blanks_in(translation)
        if extra_blanks := blanks - original_blanks:
            fault = f"{{{min(extra_blanks)}}} is not in the original"
            if original_blanks:
                fault += f", which has {_format_blanks(original_blanks)}"
            return fault
        if missing_blanks := required_blanks - blanks:
            return f"{_format_blanks(missing_blanks)} is missing, or misspelt"
        if control_character := CONTROL_CHARACTERS.search(translation):
            return f"text cannot hold the control character {control_character.group()!r}"
    return ""


def catalogue_for(pack: Pack | None, language: str) -> gettext.NullTranslations:
    """Chain together all the catalogues that apply to a pack in a language. An empty language means the pack's own."""
    if not language:
        language = pack.language if pack else "en"
    chain = gettext.NullTranslations()
    for translations in _usable_translations(pack, language):
        chain.add_fallback(translations)
    return chain


def switch_language(pack: Pack, language: str) -> Pack:
    """Switch the interface to a language, and return the pack in it. An empty language means the pack's own."""
    original = pack.original or pack
    set_catalogue(catalogue_for(original, language))
    if not _has_catalogue(original, language or original.language):
        return original
    return translated_pack(original, tr)


def _catalogue_sources(pack: Pack | None) -> list[Source]:
    """List the sources that may have catalogues, the one that takes priority first."""
    if pack is None:
        return [BUILT_IN_CATALOGUES]
    return [*pack.source.layers, BUILT_IN_CATALOGUES]


def _has_catalogue(pack: Pack, language: str) -> bool:
    """Whether there is a catalogue for any variant of a language."""
    for source in _catalogue_sources(pack):
        if any(base_language(code) == base_language(language) for code in catalogue_files(source)):
            return True
    return False


def _usable_translations(pack: Pack | None, language: str) -> Iterator[gettext.GNUTranslations]:
    """Yield the compiled catalogues for a language, the one that takes priority first.

    A catalogue that cannot be read is passed over, as is a faulty entry. `duelkit check` names both.
    """
    codes = dict.fromkeys((language, base_language(language)))
    for source in _catalogue_sources(pack):
        file_names = catalogue_files(source)
        for code in codes:
            if code not in file_names:
                continue
            try:
                catalogue = read_catalogue(source, file_names[code])
            except BadCatalogue:
                continue
            catalogue[:] = [entry for entry in catalogue if not translation_fault(entry)]
            yield _compile_catalogue(catalogue)


def _compile_catalogue(catalogue: POFile) -> gettext.GNUTranslations:
    return gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))


def _explain_catalogue_error(error: Exception) -> BadCatalogue:
    """Reword whatever the file system, polib or gettext raised, for a translator."""
    line_match = _LINE_IN_POLIB_ERROR.search(str(error))
    if isinstance(error, OSError) and error.strerror:
        message = error.strerror
    elif line_match:
        message = "this is not gettext's syntax"
    else:
        message = "see its Plural-Forms"
    if "quote" in str(error):
        message += '; write a quote inside a text as \\"'
    return BadCatalogue(message, line=int(line_match[1]) if line_match else 0)


def blanks_in(text: str) -> set[str]:
    """Return the names of a text's blanks, such as `user` for `{user}`."""
    return {blank[1] for blank in BLANK_PATTERN.finditer(text)}


def _format_blanks(blanks: set[str]) -> str:
    return ", ".join(f"{{{blank}}}" for blank in sorted(blanks))
