"""Translations: gettext catalogues in a pack's `locale/` folder, over those of our own interface."""

from __future__ import annotations

import gettext
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs.assets.pictures import ASSETS
from duelkit.packs.assets.translatable import reworded
from duelkit.packs.pack import Pack
from duelkit.packs.presentation import language_code
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.sources import Folder, Source
from duelkit.support.language import speak, tr
from duelkit.support.wording import BLANK

if TYPE_CHECKING:
    from polib import POEntry, POFile

OURS, NAME_HEADER = Folder(ASSETS), "X-Language-Name"
_NAME = re.compile(rf'^"{NAME_HEADER}: *([^"\\]{{1,40}})'.encode(), re.MULTILINE)


class BadCatalogue(ValueError):
    line = 0


def catalogue_files(source: Source) -> dict[str, str]:
    """By language."""
    found = {}
    for name in sorted(source.names_under("locale")):
        with suppress(ValueError):
            if name.lower().endswith(".po"):
                found[language_code(name[len("locale/") : -len(".po")])] = name
    return found


def _layers(pack: Pack | None) -> list[Source]:
    return [*(pack.source.layers if pack else ()), OURS]


def languages_of(pack: Pack | None) -> dict[str, str]:
    """Each one's code, and its name in itself."""
    found = {"en": "English"}
    for source in reversed(_layers(pack)):
        for code, name in catalogue_files(source).items():
            with suppress(OSError):
                header = _NAME.search(source.read(name))
                found[code] = header[1].decode(errors="replace") if header else found.get(code, code)
    return found


def read_catalogue(source: Source, name: str) -> POFile:
    """Raises `BadCatalogue`."""
    import polib

    try:
        text = FileText(source.read(name), "utf_8" if source is OURS else None).text
        catalogue = polib.pofile(f"{text}\n\n", encoding="utf-8", wrapwidth=0)
        catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        gettext.GNUTranslations(io.BytesIO(catalogue.to_binary())).ngettext("", "", 2)
    except (OSError, ValueError, LookupError, ArithmeticError, RecursionError) as error:
        place = re.search(r"\(line (\d+)\)", str(error))
        cause = getattr(error, "strerror", None) or (
            "this is not gettext's syntax" if place else "see its Plural-Forms"
        )
        fault = BadCatalogue(cause + ('; write a quote inside a text as \\"' if "quote" in str(error) else ""))
        fault.line = int(place[1]) if place else 0
        raise fault from None
    return catalogue


def fault_in(entry: POEntry) -> str:
    """Why a translation cannot be used. A plural's forms may leave out the number."""
    wanted = {blank[1] for blank in BLANK.finditer(f"{entry.msgid} {entry.msgid_plural}")}
    for text in filter(None, (entry.msgstr, *entry.msgstr_plural.values())):
        blanks = {blank[1] for blank in BLANK.finditer(text)}
        if strays := sorted(blanks - wanted):
            return f"{{{strays[0]}}} is not in the original" + (f", which has {_listed(wanted)}" if wanted else "")
        if missing := wanted - blanks - ({"count"} if entry.msgid_plural else set()):
            return f"{_listed(missing)} is missing, or misspelt"
        if found := CONTROL_CHARACTERS.search(text):
            return f"text cannot hold the control character {found.group()!r}"
    return ""


def _listed(blanks: set[str]) -> str:
    return ", ".join(f"{{{blank}}}" for blank in sorted(blanks))


def _catalogues(pack: Pack | None, language: str) -> Iterator[gettext.GNUTranslations]:
    """One that cannot be read is passed over, as is a faulty line; `check` names both."""
    for source in _layers(pack):
        files = catalogue_files(source)
        for code in dict.fromkeys((language, language.partition("_")[0])):
            with suppress(BadCatalogue):
                if code in files:
                    catalogue = read_catalogue(source, files[code])
                    catalogue[:] = [entry for entry in catalogue if not fault_in(entry)]
                    yield gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))


def catalogue_for(pack: Pack | None, language: str) -> gettext.NullTranslations:
    """With no language, the pack's own."""
    chain = gettext.NullTranslations()
    for catalogue in _catalogues(pack, language or (pack.language if pack else "en")):
        chain.add_fallback(catalogue)
    return chain


def in_language(pack: Pack, language: str) -> Pack:
    """Makes it the language of the interface, and gives the pack in it."""
    pack = pack.original or pack
    speak(catalogue_for(pack, language))
    code = (language or pack.language).partition("_")[0]
    has_any = any(known.partition("_")[0] == code for source in _layers(pack) for known in catalogue_files(source))
    return reworded(pack, tr) if has_any else pack
