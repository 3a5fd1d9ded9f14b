"""Warns of files in a pack that may have been misread, or that are not read at all."""

import re
from collections.abc import Iterator

from duelkit.engine.base.errors import Problem
from duelkit.packs.assets.locales import catalogue_files
from duelkit.packs.assets.media import FONT_FILES, sound_names
from duelkit.packs.assets.pictures import ASSETS_FOLDER, Picture, find_backdrops, find_picture
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import RawTables, leaves
from duelkit.packs.read.sources import BUNDLE_LABEL, PICTURE_SUFFIXES, PLUGIN_FILE, Source
from duelkit.packs.read.upgrades import UPGRADE_SUFFIX
from duelkit.workshop.copying import is_documentation
from duelkit.workshop.lint.context import LintContext
from duelkit.workshop.schema import SCHEMA_FILE

# The pictures that the interface asks for by itself, and that a pack may redraw.
_INTERFACE_PICTURES = ("map", *(path.stem for path in (ASSETS_FOLDER / "icons").iterdir()))
_PICTURE_FOLDERS = ("art", "art/icons", "art/backdrops", "art/portraits")
_ASSET_IN_A_SCRIPT = re.compile(r"~\s*(?:backdrop|music|sound)\s+([^\s\[]+)")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_ADVICE_BY_SUFFIXES = {
    (".toml",): "this file is not read; tables go beside pack.toml, under a name that starts with a letter",
    (".jpg", ".jpeg", ".gif", ".bmp", ".webp"): "this picture is not used; save it as PNG or SVG",
    (".mp3", ".flac", ".m4a", ".mid", ".ogg", ".wav"): (
        "this sound is not used; save it as .ogg or .wav, in music/ or sounds/"
    ),
    (".ttf", ".otf", ".woff", ".woff2"): "this font is not used; put it beside pack.toml, as font.ttf or font.otf",
    (".po",): "this catalogue is not used; name it after its language, as in locale/es.po",
}


def check_encodings(context: LintContext) -> Iterator[Problem]:
    """Report each TOML file that is not UTF-8, as was noticed when it was read."""
    yield from context.documents.encoding_warnings


def check_unread_files(context: LintContext) -> Iterator[Problem]:
    """Report each file that nothing reads, with advice on how to get it used."""
    documents = context.documents
    source = documents.source
    used_files = _files_always_read(source) | _pictures_in_use(documents)
    base_folder = f"{documents.tables['pack'].get('extends')}/"
    for name in sorted(source.names_under("")):
        if name in used_files or name.startswith(base_folder):
            continue
        if not _is_clutter(name) and not is_documentation(name):
            yield Problem((), _advice_for(name), source.display_path(name))


def _files_always_read(source: Source) -> set[str]:
    """Return the names of the files that have a use just by their name and their folder."""
    return {
        *source.toml_names(),
        *sound_names(source),
        *FONT_FILES,
        *catalogue_files(source).values(),
        PLUGIN_FILE,
        SCHEMA_FILE,
        BUNDLE_LABEL,
    }


def _pictures_in_use(documents: Documents) -> set[str]:
    """Return the names of the pack's own picture files that the game may show."""
    source = documents.source
    picture_files = source.picture_names()
    stems = {name.rpartition(".")[0].lower() for name in picture_files}
    in_use = set()
    for word in _possible_picture_names(documents.tables):
        # A real look-up goes to the disk, so it is only made for a word that some file is named after.
        if any(f"{folder}/{word.lower()}" in stems for folder in _PICTURE_FOLDERS):
            in_use |= {picture.name for picture in _pictures_named(source, word) if picture.source is source}

    has_code = bool(documents.tables["pack"].get("plugin")) or source.has(PLUGIN_FILE)
    if has_code:  # which may ask for any picture, though only in small letters
        in_use |= {name for name in picture_files if name == name.lower()}
    return in_use


def _possible_picture_names(tables: RawTables) -> set[str]:
    """Return every word that the game might look for a picture by, which is any id and any text."""
    names = set(_INTERFACE_PICTURES)
    for entries in tables.values():
        names.update(entries)
    names.update(action_id + UPGRADE_SUFFIX for action_id in tables.get("actions", ()))
    for _, value in leaves(tables):
        if isinstance(value, str):
            names.add(value)
            names.update(_ASSET_IN_A_SCRIPT.findall(value))
    return names


def _pictures_named(source: Source, name: str) -> list[Picture]:
    """List what a name would find as a picture, as an icon, as a portrait and as a backdrop."""
    found = [find_picture(source, art) for art in (name, f"icon:{name}", f"portrait:{name}")]
    return [picture for picture in found if picture is not None] + find_backdrops(source, name)


def _is_clutter(name: str) -> bool:
    """Whether a file is of a kind that systems and tools leave behind. A hidden TOML file may be meant as a table."""
    base_name = name.rpartition("/")[2]
    is_hidden = base_name.startswith(".") and not base_name.endswith(".toml")
    is_compiled_catalogue = base_name.endswith(".mo")
    return is_hidden or is_compiled_catalogue or base_name.lower() in _SYSTEM_FILES


def _advice_for(name: str) -> str:
    """Say that a file is not used and, to judge by its suffix, what would change that."""
    lower_name = name.lower()
    if lower_name.endswith(".toml.txt"):  # as Notepad saves it
        return f"this file is not read; rename it to {name[: -len('.txt')]}"
    for suffixes, advice in _ADVICE_BY_SUFFIXES.items():
        if lower_name.endswith(suffixes):
            return advice
    if not lower_name.endswith(PICTURE_SUFFIXES):
        return "this file is not read, and is left out of bundles"
    if name != lower_name:
        return f"this picture is not used; names are matched exactly, so it may have to be {lower_name}"
    return "this picture is not used: it must be under art/, and named after an id or an `art` or `backdrop`"
