"""Reads the sheets in a file or a folder, whichever format they are in."""

import os
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.storage import files
from duelkit.workshop.spreadsheets.csv_files import decode_csv
from duelkit.workshop.spreadsheets.workbooks import decode_workbook
from duelkit.workshop.spreadsheets.worksheet import Worksheet

_SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_ZIP_SIGNATURE = b"PK\x03\x04"  # the first bytes of a workbook


def read_sheets(path: Path, encoding: str | None = None) -> list[Worksheet]:
    """Read a CSV file, each tab of a workbook, or all of those in a folder. Raises `DuelkitError`.

    A file's format is told by its content, and not by its name. `encoding` is that of the CSV files, if it is known.
    """
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        sheets = []
        for file in _sheet_files_in(path):
            sheets += read_sheets(file, encoding)
        return sheets
    content = files.read_bytes(path)
    if content.startswith(_ZIP_SIGNATURE):
        return decode_workbook(path, content)
    return [decode_csv(path, content, encoding)]


def _sheet_files_in(folder: Path) -> list[Path]:
    """List a folder's spreadsheets by name. Raises `DuelkitError` if it has none."""
    visible = folder.glob("[!.~]*")  # Excel's lock files start with ~
    sheet_files = sorted(path for path in visible if path.suffix.lower() in _SHEET_SUFFIXES and path.is_file())
    if not sheet_files:
        raise DuelkitError(f"{folder}: there is no .csv or .xlsx file in this folder")
    return sheet_files
