"""Writes CSV files, and reads them in whichever encoding and with whichever delimiter they were saved."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs.read.encoding import FileText
from duelkit.workshop.spreadsheets.worksheet import (
    MAX_HEADER_ROW,
    Cell,
    Grid,
    UnreadableCell,
    Worksheet,
    find_header,
    looks_like_formula,
    tidy_text,
)

ENCODING_ADVICE = "or name its encoding, as in --encoding cp1251"
_DELIMITERS = (",", ";", "\t", "|")
_FORMULA_ESCAPE = "'"
_END_MARKER = "end of the file"
# The errors that spreadsheet programs show, in any language: #N/A, #DIV/0!, #WERT!, #¡VALOR!, ##### or Err:502.
_ERROR_VALUE = re.compile(r"#(?:\w/\w|NV|[^\W\d_][\w/]*[!?]|[¡¿]\w[\w/]*[!?]|#{3,}|GETTING_DATA)|Err:\d{3}")


def encode_csv(grid: Grid) -> bytes:
    """Return the content of a CSV file that holds this grid."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in grid:
        writer.writerow(_encode_cell(cell) for cell in row)
    text = buffer.getvalue()
    # Excel only takes a file for UTF-8 if it starts with a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def decode_csv(path: Path, content: bytes, encoding: str | None) -> Worksheet:
    """Parse a CSV file's content. Its encoding is guessed unless it is given. Raises `DuelkitError`."""
    file_text = _decode_text(path, content, encoding)
    warning = file_text.encoding_warning(str(path))
    # Windows-1252 is a fair guess that only earns a warning. Otherwise, some of the text has been lost.
    if warning and file_text.encoding != "cp1252":
        raise DuelkitError(f"{warning}; {ENCODING_ADVICE}")
    text = file_text.text
    if "\0" in text:
        raise DuelkitError(f"{path}: this is neither CSV text nor an .xlsx workbook; save it as one of those")
    delimiter = max(_DELIMITERS, key=lambda candidate: _header_width(text, candidate))
    rows = _parse_rows(path, text, delimiter)
    return Worksheet(title=path.stem, label=str(path), rows=rows, delimiter=delimiter, encoding_warning=warning)


def _encode_cell(cell: Cell) -> Cell:
    """Spell a boolean as TOML does, and escape a text that a spreadsheet would run as a formula."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, str) and looks_like_formula(cell):
        return _FORMULA_ESCAPE + cell
    return cell


def _decode_cell(raw: str) -> str:
    """Tidy a cell's text and undo the escaping of a formula, or mark the cell as unreadable if it shows an error."""
    text = tidy_text(raw)
    if _is_error_value(text):
        return UnreadableCell(f"this cell holds the error {text}")
    if looks_like_formula(text):
        return text.removeprefix(_FORMULA_ESCAPE)
    return text


def _is_error_value(text: str) -> bool:
    """Whether a text is a spreadsheet's error. A name such as `#Winning!` has the same shape, but has small letters."""
    if not _ERROR_VALUE.fullmatch(text):
        return False
    return text.isupper() or text.startswith(("##", "Err"))


def _decode_text(path: Path, content: bytes, encoding: str | None) -> FileText:
    """Decode a file in the encoding that the user named, or else in the one that fits it."""
    try:
        if not encoding:
            return FileText(content)
        as_utf_8 = content.decode(encoding).encode()
        return FileText(as_utf_8, "utf_8")
    except LookupError:
        raise DuelkitError(f"unknown encoding {encoding!r}; name one such as cp1251, shift_jis or mac_roman") from None
    except UnicodeError as error:
        raise DuelkitError(f"{path}: this is not {encoding} text ({error})") from None


def _split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _header_width(text: str, delimiter: str) -> int:
    """Count the header's cells if this is the delimiter. The right one gives the most, and a wrong one often none."""
    try:
        rows: Grid = [list(row) for row in islice(_split_rows(text, delimiter), MAX_HEADER_ROW)]
    except csv.Error:
        return 0
    header_index = find_header(rows)
    return 0 if header_index is None else len(rows[header_index])


def _parse_rows(path: Path, text: str, delimiter: str) -> Grid:
    """Split a file into cells. Raises `DuelkitError` if a quote is never closed."""
    # Such a quote would silently swallow every later row. It shows by swallowing a marker at the end as well.
    rows: Grid = []
    try:
        for row in _split_rows(f"{text}\n{_END_MARKER}", delimiter):
            rows.append([_decode_cell(cell) for cell in row])
    except csv.Error:  # the quoted cell has outgrown the parser's limit
        raise _unclosed_quote(path, row_number=len(rows) + 1) from None
    if rows[-1] != [_END_MARKER]:
        raise _unclosed_quote(path, row_number=len(rows))
    return rows[:-1]


def _unclosed_quote(path: Path, row_number: int) -> DuelkitError:
    return DuelkitError(f'{path}, row {row_number}: a quote (") is opened and never closed')
