"""A pack's files, copied into a new folder or into a bundle."""

import json
import re
import secrets
import shutil
from pathlib import Path, PurePosixPath

from duelkit.engine.base.errors import DuelkitError, Problem
from duelkit.packs import Pack, load
from duelkit.packs.assets.media import media_names
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.lookup import open_pack
from duelkit.packs.read.sources import BUNDLE_BYTES, BUNDLE_FILES, BUNDLE_LABEL, BUNDLE_LIMIT, CODE, Bundle
from duelkit.storage import files
from duelkit.storage.zips import zipped
from duelkit.workshop.editing import Edits, edited
from duelkit.workshop.schema import SCHEMA_FILE, pack_schema

STARTER = Path(__file__).parent / "starter"
TEMPLATES = {name: Path(__file__).parent / "templates" / name for name in ("rpg", "deck", "catcher")}
NOTES = re.compile(r"(readme|licen[cs]e|credits)(\.\w+)?", re.IGNORECASE)
_SCHEMA_LINE = re.compile(r"\A#:schema .*\n")


def contents(documents: Documents) -> dict[str, bytes]:
    """All that it needs, and nothing else in its folder. A base pack comes along, unless everyone has it."""
    source = documents.source
    extras = sorted(name for name in source.top_names() if (name == CODE or NOTES.fullmatch(name)) and source.has(name))
    found = {}
    for name in (*source.table_names(), *extras, *source.picture_names(), *media_names(source)):
        try:
            found[name] = source.read(name)
        except OSError as error:
            raise DuelkitError(f"{source.path / name}: cannot be read: {error.strerror}") from None
    if documents.base and not documents.base.bundled:
        folder = PurePosixPath(documents.tables["pack"]["extends"])
        found |= {str(folder / name): content for name, content in contents(documents.base).items()}
    return found


def new_pack(folder: Path, model: Pack | None = None) -> list[Problem]:
    """The starter game, or a copy of `model`, with a schema that each of its files points to.

    Gives a warning for each file whose text may have been misread.
    """
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise DuelkitError(
                f"{folder} already {'holds files' if folder.is_dir() else 'is a file'}; name a new or empty folder"
            )
    except OSError as error:
        raise DuelkitError(f"{folder}: cannot be read: {error.strerror}") from None
    model = model or load(STARTER)
    documents = open_pack(model.address)
    made = contents(documents)
    # Friends' games often share a folder's name, and must not share saves.
    own_saves: Edits = {("pack", "save_id"): f"game_{secrets.token_hex(4)}"}
    for name, text in (documents.texts | edited(documents, own_saves, allow_code=bool(model.scripts))).items():
        made[name] = f"#:schema ./{SCHEMA_FILE}\n{_SCHEMA_LINE.sub('', text)}".encode()
    made[SCHEMA_FILE] = json.dumps(pack_schema(model), indent=1).encode() + b"\n"
    existed = folder.exists()
    try:
        for name, content in made.items():
            files.make_folder((folder / name).parent)
            files.write_bytes(folder / name, content)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # it held nothing before
        if existed:
            folder.mkdir(exist_ok=True)
        raise
    return documents.doubts


def bundled(pack: Pack) -> dict[str, bytes]:
    packed = {BUNDLE_LABEL: files.encode("bundle", {}), **contents(open_pack(pack.address))}
    if len(packed) > BUNDLE_FILES or sum(map(len, packed.values())) > BUNDLE_BYTES:
        raise DuelkitError(BUNDLE_LIMIT)
    return packed


def write_bundle(pack: Pack, file: Path) -> int:
    """Gives the number of files. The same pack always gives the same bytes."""
    if file.exists():
        try:
            Bundle(file)
        except (DuelkitError, OSError):
            raise DuelkitError(f"{file} exists and is no bundle, so it is not overwritten") from None
    files.write_bytes(file, zipped(packed := bundled(pack)))
    return len(packed) - 1
