"""Copies a pack's files into a new folder, or into a bundle."""

import json
import re
import secrets
import shutil
from pathlib import Path, PurePosixPath

from duelkit.engine.base.errors import DuelkitError, Problem
from duelkit.packs import Pack, load
from duelkit.packs.assets.locales import catalogue_names
from duelkit.packs.assets.media import font_names, sound_names
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.lookup import open_pack
from duelkit.packs.read.sources import (
    BUNDLE_LABEL,
    BUNDLE_TOO_LARGE,
    MAX_BUNDLE_BYTES,
    MAX_BUNDLE_FILES,
    PLUGIN_FILE,
    Bundle,
    Source,
)
from duelkit.storage import files
from duelkit.storage.zips import zip_bytes
from duelkit.workshop.editing import Edits, edited_texts
from duelkit.workshop.schema import SCHEMA_FILE, pack_schema

STARTER = Path(__file__).parent / "starter"  # the small game that `duelkit new` writes unless it is told otherwise
TEMPLATES = {name: Path(__file__).parent / "templates" / name for name in ("rpg", "deck", "catcher")}
_DOCUMENTATION_FILE = re.compile(r"(readme|licen[cs]e|credits)(\.\w+)?", re.IGNORECASE)
_SCHEMA_DIRECTIVE = re.compile(r"\A#:schema .*\n")


def new_pack(folder: Path, original: Pack | None = None) -> list[Problem]:
    """Fill a new or empty folder with a copy of `original`, or else of the starter game.

    The copy has a schema for editors, which each of its TOML files points to. Returns a warning for each file whose
    text may have been misread.
    """
    _require_new_or_empty(folder)
    if original is None:
        original = load(STARTER)
    documents = open_pack(original.address)
    contents = _pack_contents(documents)

    # Friends' games often share a folder's name, and must not share saves.
    new_save_id: Edits = {("pack", "save_id"): f"game_{secrets.token_hex(4)}"}
    texts = documents.texts | edited_texts(documents, new_save_id, allow_code=original.has_code)
    for name, text in texts.items():
        contents[name] = _with_schema_directive(text).encode()
    contents[SCHEMA_FILE] = json.dumps(pack_schema(original), indent=1).encode() + b"\n"

    _fill_empty_folder(folder, contents)
    return documents.encoding_warnings


def bundle_contents(pack: Pack) -> dict[str, bytes]:
    """Return the content of each file of a pack's bundle, by name. Raises `DuelkitError` if it would be too large."""
    label = files.encode("bundle", {})
    contents = {BUNDLE_LABEL: label, **_pack_contents(open_pack(pack.address))}
    total_bytes = sum(len(content) for content in contents.values())
    if len(contents) > MAX_BUNDLE_FILES or total_bytes > MAX_BUNDLE_BYTES:
        raise DuelkitError(BUNDLE_TOO_LARGE)
    return contents


def write_bundle(pack: Pack, file: Path) -> int:
    """Write a pack as a bundle, and return how many of the pack's files went into it.

    The same pack always gives the same bytes. A file that exists is only overwritten if it is a bundle too.
    """
    if file.exists() and not _is_bundle(file):
        raise DuelkitError(f"{file} exists and is no bundle, so it is not overwritten")
    contents = bundle_contents(pack)
    files.write_bytes(file, zip_bytes(contents))
    return len(contents.keys() - {BUNDLE_LABEL})


def is_documentation(name: str) -> bool:
    """Whether this is a README, a licence or a credits file, which is never read but goes along with a pack."""
    return _DOCUMENTATION_FILE.fullmatch(name) is not None


def _pack_contents(documents: Documents) -> dict[str, bytes]:
    """Read the files that belong to a pack, by name. A base pack comes along in a subfolder, unless everyone has it."""
    source = documents.source
    contents = {}
    for name in _names_to_copy(source):
        try:
            contents[name] = source.read(name)
        except OSError as error:
            raise DuelkitError(f"{source.display_path(name)}: cannot be read: {error.strerror}") from None
    if documents.base and not documents.base.bundled:
        base_folder = PurePosixPath(documents.tables["pack"]["extends"])
        for name, content in _pack_contents(documents.base).items():
            contents[str(base_folder / name)] = content
    return contents


def _names_to_copy(source: Source) -> list[str]:
    """List all the files that a pack needs. Anything else in its folder may be private, and is left behind."""
    extras = sorted(name for name in source.top_level_names() if name == PLUGIN_FILE or is_documentation(name))
    return [
        *source.toml_names(),
        *(name for name in extras if source.has(name)),  # not a folder, nor a link that leads outside
        *source.picture_names(),
        *sound_names(source),
        *font_names(source),
        *catalogue_names(source),
    ]


def _with_schema_directive(text: str) -> str:
    """Start a TOML text with the comment that points editors to the schema, in place of any that it had."""
    return f"#:schema ./{SCHEMA_FILE}\n" + _SCHEMA_DIRECTIVE.sub("", text)


def _require_new_or_empty(folder: Path) -> None:
    try:
        if not folder.exists():
            return
        if not folder.is_dir():
            raise DuelkitError(f"{folder} already is a file; name a new or empty folder")
        if any(folder.iterdir()):
            raise DuelkitError(f"{folder} already holds files; name a new or empty folder")
    except OSError as error:
        raise DuelkitError(f"{folder}: cannot be read: {error.strerror}") from None


def _fill_empty_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """Write files into a new or empty folder. After any failure, even Ctrl-C, the folder is left as it was found."""
    folder_existed = folder.exists()
    try:
        for name, content in contents.items():
            file = folder / name
            files.make_folder(file.parent)
            files.write_bytes(file, content)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if folder_existed:
            folder.mkdir(exist_ok=True)
        raise


def _is_bundle(file: Path) -> bool:
    try:
        Bundle(file)
    except (DuelkitError, OSError):
        return False
    return True
