"""Warns of the pictures, sounds, fonts and translations that a game will have to do without, in whole or in part."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from duelkit.engine.base.errors import Problem
from duelkit.packs.assets.locales import BadCatalogue, catalogue_files, read_catalogue, translation_fault
from duelkit.packs.assets.media import FONT_FILES, font_names, read_sound, sound_names
from duelkit.packs.assets.pictures import Picture, is_svg
from duelkit.packs.read.sources import Source
from duelkit.workshop.lint.context import Decoder, LintContext

_READ_ERRORS = (OSError, ElementTree.ParseError, ValueError, LookupError)
# The SVG elements that the renderer ignores, and what a warning calls them.
_UNSUPPORTED_SVG_ELEMENTS = {
    "clipPath": "clip paths",
    "mask": "masks",
    "filter": "filters, such as blurs and shadows,",
    "use": "<use> elements (clones)",
    "text": "text elements",
    "pattern": "patterns",
    "image": "embedded images",
    "marker": "markers",
    "foreignObject": "foreign objects",
}


def check_media_files(context: LintContext) -> Iterator[Problem]:
    """Report each picture, sound and font that cannot be used."""
    yield from unusable_media(context.documents.source, context.decode).values()


def check_translations(context: LintContext) -> Iterator[Problem]:
    """Report each catalogue, and each entry of one, that cannot be used."""
    yield from unusable_translations(context.documents.source)


def check_svg_features(context: LintContext) -> Iterator[Problem]:
    """Report each kind of element in an SVG picture that will not be drawn."""
    source = context.documents.source
    for name in source.picture_names():
        if not name.endswith(".svg"):
            continue
        try:
            content = source.read(name)
            tags = _svg_tags(content)
        except _READ_ERRORS:
            continue  # `check_media_files` reports it
        for tag, feature in _UNSUPPORTED_SVG_ELEMENTS.items():
            if tag in tags:
                message = f"{feature} will not be drawn; turn them into plain paths, or use a PNG"
                yield Problem((), message, source.display_path(name), _first_line_with(tag, content))


def unusable_media(source: Source, decode: Decoder | None = None) -> dict[str, Problem]:
    """Return a warning for each picture, sound and font that cannot be used, by the file's name in the pack.

    With no decoder, a file is judged only by how it starts.
    """
    warnings = {}
    for name in (*source.picture_names(), *sound_names(source), *font_names(source)):
        try:
            _try_media_file(source, name, decode)
        except _READ_ERRORS as error:
            cause = error.strerror if isinstance(error, OSError) else error
            warnings[name] = Problem((), _describe_unusable(name, str(cause)), source.display_path(name))
    return warnings


def unusable_translations(source: Source) -> Iterator[Problem]:
    """Yield a warning for each catalogue that cannot be read, and for each faulty entry in the others."""
    for name in catalogue_files(source).values():
        file = source.display_path(name)
        try:
            catalogue = read_catalogue(source, name)
        except BadCatalogue as error:
            yield Problem((), f"this catalogue cannot be read ({error}), so none of it is used", file, error.line)
            continue
        for entry in catalogue.translated_entries():
            if fault := translation_fault(entry):
                message = f"the translation of {entry.msgid[:60]!r} is not used: {fault}"
                yield Problem((), message, file, entry.linenum or 0)


def _try_media_file(source: Source, name: str, decode: Decoder | None) -> None:
    """Read a picture, a sound or a font as a game would, and let any error through."""
    if name.startswith("art/"):
        content = Picture(source, name).read()
    elif name in FONT_FILES:
        content = source.read(name)
    else:
        content = read_sound(source, name)

    if is_svg(name):
        ElementTree.fromstring(content)
    elif decode is not None:
        decode(name, content)


def _describe_unusable(name: str, cause: str) -> str:
    """Say that a file cannot be used, and what the game does instead."""
    if name.startswith("art/"):
        return f"this picture cannot be read ({cause}), so a generated one is shown"
    if name.startswith("music/"):
        return f"this music cannot be played ({cause}), so a built-in tune is"
    if name.startswith("sounds/"):
        return f"this sound cannot be played ({cause}), so it is left out"
    return f"this font cannot be read ({cause}), so the usual one is used"


def _svg_tags(content: bytes) -> set[str]:
    """Return the names of the elements in an SVG, without the `{namespace}` that ElementTree puts before each."""
    root = ElementTree.fromstring(content)
    return {element.tag.rpartition("}")[2] for element in root.iter()}


def _first_line_with(tag: str, content: bytes) -> int:
    """Return the line of the first element with this tag, or 0 if it is not found. ElementTree keeps no lines."""
    match = re.search(rf"<(\w+:)?{tag}\b".encode(), content)
    if match is None:
        return 0
    return content.count(b"\n", 0, match.start()) + 1
