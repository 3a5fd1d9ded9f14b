"""Writes a pack's tables as CSV files, or as one workbook."""

import io
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from duelkit.packs import Pack
from duelkit.packs.read.documents import Documents
from duelkit.storage import files
from duelkit.workshop.spreadsheets.csv_files import encode_csv
from duelkit.workshop.spreadsheets.layout import table_layouts
from duelkit.workshop.spreadsheets.workbooks import encode_workbook

_WORKBOOK_TIMESTAMPS = "docProps/core.xml"  # the part of a workbook that says when it was written


class ExportedFile(NamedTuple):
    """A spreadsheet that has been written."""

    path: Path
    backup: Path | None  # where the different file that was there before has gone


def export_sheets(pack: Pack, documents: Documents, destination: Path, *, as_workbook: bool) -> Iterator[ExportedFile]:
    """Write a sheet for each table that has definitions, and yield each file as soon as it is written.

    `destination` is a folder, or else the path of a workbook, which makes `as_workbook` needless.
    """
    layouts = table_layouts(pack, documents)
    grids = {table: layout.grid() for table, layout in layouts.items() if layout.definitions}
    if destination.suffix.lower() == ".xlsx":
        contents = {destination: encode_workbook(grids)}
    elif as_workbook:
        contents = {destination / f"{pack.id}.xlsx": encode_workbook(grids)}
    else:
        contents = {destination / f"{table}.csv": encode_csv(grid) for table, grid in grids.items()}

    for path, content in contents.items():
        files.make_folder(path.parent)
        backup = _back_up_if_different(path, content)
        files.write_bytes(path, content)
        yield ExportedFile(path, backup)


def _back_up_if_different(path: Path, new_content: bytes) -> Path | None:
    """Rename a file that is about to be replaced, since it may hold edits that were never imported.

    Returns its new path, or None if there is no such file or it holds the same already.
    """
    try:
        if not path.exists() or _comparable(path.read_bytes()) == _comparable(new_content):
            return None
        candidates = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        backup = next(candidate for candidate in candidates if not candidate.exists())
        return path.rename(backup)
    except OSError as error:
        raise files.StorageError(f"{path}: cannot be replaced: {error.strerror}") from None


def _comparable(content: bytes) -> bytes | dict[str, int]:
    """Return what to compare a file by: its bytes or, for a workbook, the checksums of all but its timestamps."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {entry.filename: entry.CRC for entry in archive.infolist() if entry.filename != _WORKBOOK_TIMESTAMPS}
    except zipfile.BadZipFile:
        return content
