"""Warnings about the pictures, sounds, font and translations that a game will have to do without."""

from collections.abc import Callable, Iterator
from xml.etree import ElementTree

from duelkit.engine.base.errors import Problem
from duelkit.packs.assets.locales import BadCatalogue, catalogue_files, fault_in, read_catalogue
from duelkit.packs.assets.media import FONTS, read_sound, sound_names
from duelkit.packs.assets.pictures import Picture
from duelkit.packs.read.sources import Source

Decoder = Callable[[str, bytes], None]  # raises `ValueError`
_FATES = {
    "art": "this picture cannot be read ({}), so a generated one is shown",
    "music": "this music cannot be played ({}), so a built-in tune is",
    "sounds": "this sound cannot be played ({}), so it is left out",
}


def _content(source: Source, name: str) -> bytes:
    if name.startswith("art/"):
        content = Picture(source, name).read()
        if name.lower().endswith(".svg"):
            ElementTree.fromstring(content)
        return content
    return source.read(name) if name in FONTS else read_sound(source, name)


def unusable_media(source: Source, decode: Decoder | None = None) -> Iterator[tuple[str, Problem]]:
    """Each with its name in the pack. With no decoder, only how a file starts is known."""
    for name in (*source.picture_names(), *sound_names(source), *filter(source.has, FONTS)):
        try:
            content = _content(source, name)
            if decode and not name.lower().endswith(".svg"):
                decode(name, content)
        except (OSError, ElementTree.ParseError, ValueError, LookupError) as error:
            fate = _FATES.get(name.partition("/")[0], "this font cannot be read ({}), so the usual one is used")
            yield name, Problem((), fate.format(getattr(error, "strerror", error)), str(source.path / name))


def faulty_translations(source: Source) -> Iterator[Problem]:
    for name in catalogue_files(source).values():
        file = str(source.path / name)
        try:
            catalogue = read_catalogue(source, name)
        except BadCatalogue as fault:
            yield Problem((), f"this catalogue cannot be read ({fault}), so none of it is used", file, fault.line)
            continue
        for entry in catalogue.translated_entries():
            if fault_here := fault_in(entry):
                message = f"the translation of {entry.msgid[:60]!r} is not used: {fault_here}"
                yield Problem((), message, file, entry.linenum or 0)
