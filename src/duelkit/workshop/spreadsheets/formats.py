"""CSV files and workbooks, as grids of cells."""

import csv
import io
import math
import os
import re
import warnings
import zipfile
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from duelkit.engine.base.errors import DuelkitError, Problem
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.sources import BUNDLE_BYTES
from duelkit.storage import files
from duelkit.support.extras import require
from duelkit.workshop.spreadsheets.layout import Cell

Grid = list[list[Cell]]
SUFFIXES = (".csv", ".tsv", ".xlsx")
HEADER_WITHIN = 50  # rows
_FORMULA = re.compile("'*\\s*[=+\\-@\uff1d\uff0b\uff0d\uff20]")  # what a spreadsheet would take for the start of one
_ERROR = re.compile(
    r"#(?:\w/\w|NV|[^\W\d_][\w/]*[!?]|[¡¿]\w[\w/]*[!?]|#{3,}|GETTING_DATA)|Err:\d{3}"
)  # in any language
ENCODING_ADVICE = "or name its encoding, as in --encoding cp1251"
_MOST_CELLS = 5_000_000


class Unreadable(str):
    """A cell that holds no usable value. Its text says why."""


@dataclass(frozen=True)
class Worksheet:
    """`title` is the file's or the tab's, and `place` is how messages name it. A workbook has no `delimiter`."""

    title: str
    place: str
    rows: Grid
    delimiter: str = ""
    doubt: Problem | None = None  # if its text may have been misread


def is_id(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.strip().strip("\ufeff").lower() == "id"


def header_index(rows: Grid) -> int | None:
    """The first row with an `id` cell and another; failing that, one with `id` alone."""
    found = [index for index, row in enumerate(rows[:HEADER_WITHIN]) if any(map(is_id, row))]
    return next((index for index in found if sum(map(bool, rows[index])) > 1), found[0] if found else None)


def _substance(content: bytes) -> object:
    """A workbook without the times at which it was written."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {entry.filename: entry.CRC for entry in archive.infolist() if entry.filename != "docProps/core.xml"}
    except zipfile.BadZipFile:
        return content


def _keep_old(path: Path, content: bytes) -> Path | None:
    """A sheet may hold edits that were never imported, so one that differs is renamed and not overwritten."""
    try:
        if not path.exists() or _substance(path.read_bytes()) == _substance(content):
            return None
        names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise files.StorageError(f"{path}: cannot be replaced: {error.strerror}") from None


def write_file(path: Path, content: bytes) -> Path | None:
    """Gives where any older file has gone."""
    kept = _keep_old(path, content)
    files.write_bytes(path, content)
    return kept


def _for_csv(cell: Cell) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_csv(grid: Grid) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([map(_for_csv, row) for row in grid])
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")  # Excel needs the mark


def as_workbook(grids: dict[str, Grid]) -> bytes:
    require("sheets", "--xlsx")
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, grid in grids.items():
        tab = book.create_sheet(title)
        tab.freeze_panes = "B2"
        for y, row in enumerate(grid, start=1):
            for x, value in enumerate(row, start=1):
                if value is not None:
                    cell = tab.cell(y, x, str(value) if isinstance(value, float) and math.isinf(value) else value)
                    if isinstance(value, str):
                        cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(value))
                    if y == 1:
                        cell.font = Font(bold=True)
        for x, column in enumerate(zip(*grid, strict=True), start=1):
            tab.column_dimensions[get_column_letter(x)].width = 2 + min(
                48, max(len(str(value or "")) for value in column)
            )
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _tidied(text: str) -> str:
    return normalize("NFC", text.replace("\r\n", "\n").replace("\u00a0", " ")).strip()


def _from_csv(cell: str) -> str:
    cell = _tidied(cell)
    if _ERROR.fullmatch(cell) and (cell.isupper() or cell.startswith(("##", "Err"))):
        return Unreadable(f"this cell holds the error {cell}")
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _header_width(text: str, delimiter: str) -> int:
    try:
        rows: Grid = list(islice(_reader(text, delimiter), HEADER_WITHIN))
    except csv.Error:
        return 0
    return 0 if (index := header_index(rows)) is None else len(rows[index])


def _read_csv(path: Path, content: bytes, encoding: str | None) -> Worksheet:
    try:
        file = FileText(content.decode(encoding).encode(), "utf_8") if encoding else FileText(content)
    except LookupError:
        raise DuelkitError(f"unknown encoding {encoding!r}; name one such as cp1251, shift_jis or mac_roman") from None
    except UnicodeError as error:
        raise DuelkitError(f"{path}: this is not {encoding} text ({error})") from None
    text, doubt = file.text, file.doubt(str(path))
    if doubt and file.encoding != "cp1252":
        raise DuelkitError(f"{doubt}; {ENCODING_ADVICE}")
    if "\0" in text:
        raise DuelkitError(f"{path}: this is neither CSV text nor an .xlsx workbook; save it as one of those")
    delimiter, rows, end = max(",;\t|", key=lambda mark: _header_width(text, mark)), Grid(), "end of the file"
    try:
        # A quote that is never closed would swallow every later row, and with them this last line.
        rows += ([_from_csv(cell) for cell in row] for row in _reader(f"{text}\n{end}", delimiter))
    except csv.Error:
        rows.append([])
    if rows.pop() != [end]:
        raise DuelkitError(f'{path}, row {len(rows) + 1}: a quote (") is opened and never closed')
    return Worksheet(path.stem, str(path), rows, delimiter, doubt)


def _from_workbook(cell: Any, formula: Any) -> Cell:
    value = cell.value
    if value is None and formula.data_type == "f":
        return Unreadable("this formula has no stored result; open the workbook in a spreadsheet and save it")
    if cell.data_type == "e":
        return Unreadable(f"this cell holds the error {value}")
    if not isinstance(value, str | int | float | None):
        return Unreadable("this cell holds a date or a time; format it as a number or as text, and type it again")
    if isinstance(value, int | float) and not isinstance(value, bool) and re.search(r'(?<![\\"])%', cell.number_format):
        return f"{100 * value:.9f}%"
    return _tidied(value) if isinstance(value, str) else value


def _read_workbook(path: Path, content: bytes) -> list[Worksheet]:
    require("sheets", "a workbook")
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > BUNDLE_BYTES:
                raise ValueError("it is too large")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that we do not read
            values, formulas = (load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
        if any(tab.max_row * tab.max_column > _MOST_CELLS for tab in values.worksheets):
            raise ValueError(f"a tab may span {_MOST_CELLS:,} cells")
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise DuelkitError(f"{path}: this cannot be read as an .xlsx workbook ({error})") from None
    sheets = []
    for tab, twin in zip(values.worksheets, formulas.worksheets, strict=True):
        rows = [list(map(_from_workbook, *pair)) for pair in zip(tab.iter_rows(), twin.iter_rows(), strict=True)]
        sheets.append(Worksheet(tab.title, f"{path}, tab {tab.title}", rows))
    return sheets


def read_sheets(path: Path, encoding: str | None = None) -> list[Worksheet]:
    """A CSV file, a workbook, or all of them in a folder."""
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        inside = sorted(p for p in path.glob("[!.~]*") if p.suffix.lower() in SUFFIXES and p.is_file())
        if not inside:
            raise DuelkitError(f"{path}: there is no .csv or .xlsx file in this folder")
        return [sheet for file in inside for sheet in read_sheets(file, encoding)]
    content = files.read_bytes(path)
    return _read_workbook(path, content) if content.startswith(b"PK\x03\x04") else [_read_csv(path, content, encoding)]
