"""Changes values in a pack's TOML files, and keeps their comments, layout, encoding and line endings.

`edited_texts` works out the new text of each file, and `save_texts` writes those.
"""

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError, KeyPath, format_key_path
from duelkit.packs.loader import build_pack
from duelkit.packs.read import key_paths
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.key_paths import RawTables, TomlValue, definition_path
from duelkit.packs.read.sources import MANIFEST_FILE, Folder, file_inside
from duelkit.storage.files import StorageError, write_bytes
from duelkit.workshop.toml_editor import TomlEditor

Edits = Mapping[KeyPath, TomlValue]  # the new value at each path; a value of None removes its key


class BadEdit(DuelkitError):
    """The edit at `path` cannot be made, for the reason in `cause`."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(f"{format_key_path(path)}: {cause}")
        self.path = path
        self.cause = cause


def require_writable(documents: Documents) -> None:
    """Raise `DuelkitError` unless the pack is a folder of the user's own."""
    if documents.bundled:
        name = documents.id
        reason = "comes with duelkit"
    elif not isinstance(documents.source, Folder):
        name = str(documents.source.path)
        reason = "is a bundle"
    else:
        return
    raise DuelkitError(f"{name} {reason}, and is not changed; make your own with `duelkit new DIR --from {name}`")


def edited_texts(documents: Documents, edits: Edits, *, allow_code: bool = False) -> dict[str, str]:
    """Return the new text of each file that the edits touch, by name. Nothing is written.

    Raises `PackError` if the pack would no longer load, and `BadEdit` if an edit cannot be made.
    """
    wanted_tables = _apply_edits(documents.tables, edits)
    build_pack(replace(documents, tables=wanted_tables), allow_code=allow_code)

    edited_tables = {path[0] for path in edits}
    usual_files = {table: _usual_file(documents, table) for table in edited_tables}
    editors: dict[str, TomlEditor] = {}
    for path in edits:
        file_name = documents.defining_files.get(definition_path(path)) or usual_files[path[0]]
        if file_name not in editors:
            editors[file_name] = TomlEditor(documents.texts[file_name])
        editors[file_name].update(path, wanted_tables)

    texts = {file_name: editor.text() for file_name, editor in editors.items()}
    _verify_texts(documents, texts, wanted_tables, edits)
    return texts


def save_texts(documents: Documents, texts: Mapping[str, str]) -> list[Path]:
    """Write new texts to a pack's files, each in the encoding that it has, and return their paths.

    It writes all of them or none: if one cannot be written, those before it are put back.
    """
    require_writable(documents)
    source = documents.source
    old_contents: dict[Path, bytes] = {}
    try:
        for name, text in texts.items():
            old_content = source.read(name)
            file = file_inside(source.location, name)
            assert file is not None  # it has just been read
            if not os.access(file, os.W_OK):
                raise StorageError(f"{source.display_path(name)}: cannot be written: it is read-only")
            try:
                new_content = FileText(old_content).rewritten(text)
            except ValueError as error:
                raise StorageError(f"{source.display_path(name)}: {error}") from None
            old_contents[file] = old_content
            write_bytes(file, new_content)
    except BaseException:
        _restore_files(old_contents)
        raise
    return [source.path / name for name in texts]


def _apply_edits(tables: RawTables, edits: Edits) -> RawTables:
    """Return a copy of a pack's tables with the edits made. Raises `BadEdit` if a path does not fit them."""
    # Each table is copied once here, and not for each edit, as it may hold thousands of definitions.
    edited = {table: dict(entries) for table, entries in tables.items()}
    for path, value in edits.items():
        entries = edited.setdefault(str(path[0]), {})
        key = str(path[1])
        inner_path = path[2:]
        try:
            entries[key] = key_paths.with_value(entries.get(key), inner_path, value)
        except ValueError as error:
            raise BadEdit(path, str(error)) from None
    return edited


def _usual_file(documents: Documents, table: str | int) -> str:
    """Choose the file for a new definition in a table: the one that has the most of that table already."""
    counts = Counter(file_name for path, file_name in documents.defining_files.items() if path[0] == table)
    return max(counts, key=lambda file_name: counts[file_name], default=MANIFEST_FILE)


def _verify_texts(documents: Documents, texts: dict[str, str], wanted_tables: RawTables, edits: Edits) -> None:
    """Raise `BadEdit` unless the edited texts, when they are read again, give exactly the tables that were wanted."""
    reread = documents.with_texts(texts)
    if not reread.problems and reread.tables == wanted_tables:
        return
    failed = [
        path for path in edits if key_paths.value_at(reread.tables, path) != key_paths.value_at(wanted_tables, path)
    ]
    # If every edited key is right, the damage is elsewhere, and the first edit has to take the blame.
    path = failed[0] if failed else next(iter(edits))
    is_removal = edits[path] is None
    if is_removal and documents.base is not None:
        raise BadEdit(path, "it comes from the base pack")
    raise BadEdit(path, "edit this by hand, as its layout is unusual")


def _restore_files(old_contents: Mapping[Path, bytes]) -> None:
    """Put back as many of these files as can be written."""
    for file, content in old_contents.items():
        with suppress(StorageError):
            write_bytes(file, content)
