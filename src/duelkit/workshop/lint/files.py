"""Warnings about a pack's files: pictures that will not be drawn as meant, and files that are not read at all."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from duelkit.engine.base.errors import Problem
from duelkit.packs.assets.locales import catalogue_files
from duelkit.packs.assets.media import FONTS, sound_names
from duelkit.packs.assets.pictures import ASSETS, Picture, backdrop_files, picture_file
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import leaves
from duelkit.packs.read.sources import BUNDLE_LABEL, CODE, Source
from duelkit.packs.read.upgrades import SUFFIX
from duelkit.workshop.copying import NOTES
from duelkit.workshop.schema import SCHEMA_FILE

_SCREENS_OWN_ART = ("map", *(path.stem for path in (ASSETS / "icons").iterdir()))
_SCENERY = re.compile(r"~\s*(?:backdrop|music|sound)\s+([^\s\[]+)")
_CLUTTER = ("thumbs.db", "desktop.ini")
UNDRAWN = {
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


def undrawn(source: Source) -> Iterator[Problem]:
    for name in source.picture_names():
        file = str(source.path / name)
        try:
            content = Picture(source, name).read()
            if not name.endswith(".svg"):
                continue
            tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(content).iter()}
        except (OSError, ElementTree.ParseError, ValueError, LookupError):
            continue  # `media_advice` tells of it
        for tag, feature in UNDRAWN.items():
            if tag in tags:
                place = re.search(rf"<(\w+:)?{tag}\b".encode(), content)
                line = content.count(b"\n", 0, place.start()) + 1 if place else 0
                yield Problem((), f"{feature} will not be drawn; turn them into plain paths, or use a PNG", file, line)


def _pictures_asked_for(documents: Documents) -> set[str]:
    """Any id, and any text, may be a picture's name."""
    source, tables = documents.source, documents.tables
    words = {*_SCREENS_OWN_ART, *(name for entries in tables.values() for name in entries)}
    words |= {value for _, value in leaves(tables) if isinstance(value, str)}
    words |= {word for text in words for word in _SCENERY.findall(text)}
    words |= {f"{name}{SUFFIX}" for name in tables.get("actions", ())}
    stems = {name.rpartition(".")[0].lower() for name in source.picture_names()}
    found: list[Picture | None] = []
    for word in words:
        if not stems.isdisjoint(f"art/{folder}{word.lower()}" for folder in ("", "icons/", "backdrops/", "portraits/")):
            found += [
                *(picture_file(source, kind + word) for kind in ("", "icon:", "portrait:")),
                *backdrop_files(source, word),
            ]
    return {picture.name for picture in found if picture and picture.source is source}


def _why_unread(name: str, asked_for: set[str], has_code: bool) -> str:
    """Empty if it is read."""
    lower = name.lower()
    if lower.endswith(".toml.txt"):
        return f"this file is not read; rename it to {name[:-4]}"
    if lower.endswith(".toml"):
        return "this file is not read; tables go beside pack.toml, under a name that starts with a letter"
    if lower.endswith((".jpg", ".jpeg", ".gif", ".bmp", ".webp")):
        return "this picture is not used; save it as PNG or SVG"
    if lower.endswith((".mp3", ".flac", ".m4a", ".mid", ".ogg", ".wav")):
        return "this sound is not used; save it as .ogg or .wav, in music/ or sounds/"
    if lower.endswith((".ttf", ".otf", ".woff", ".woff2")):
        return "this font is not used; put it beside pack.toml, as font.ttf or font.otf"
    if lower.endswith(".po"):
        return "this catalogue is not used; name it after its language, as in locale/es.po"
    if not lower.endswith((".svg", ".png")):
        return "this file is not read, and is left out of bundles"
    if name in asked_for or (has_code and name == lower and name.startswith("art/")):  # code may ask for any picture
        return ""
    if name != lower:
        return f"this picture is not used; names are matched exactly, so it may have to be {lower}"
    return "this picture is not used: it must be under art/, and named after an id or an `art` or `backdrop`"


def unread(documents: Documents) -> Iterator[Problem]:
    source, manifest = documents.source, documents.tables["pack"]
    read = {
        *source.table_names(),
        *sound_names(source),
        *FONTS,
        *catalogue_files(source).values(),
        CODE,
        SCHEMA_FILE,
        BUNDLE_LABEL,
    }
    asked_for, has_code = _pictures_asked_for(documents), bool(manifest.get("plugin") or source.has(CODE))
    for name in sorted(source.names_under("")):
        leaf = name.rpartition("/")[2]
        is_clutter = (
            leaf.lower() in _CLUTTER or leaf.endswith(".mo") or (leaf.startswith(".") and not leaf.endswith(".toml"))
        )
        if name in read or is_clutter or NOTES.fullmatch(name) or name.startswith(f"{manifest.get('extends')}/"):
            continue
        if reason := _why_unread(name, asked_for, has_code):
            yield Problem((), reason, str(source.path / name))
