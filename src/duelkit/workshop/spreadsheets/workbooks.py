"""Writes and reads Excel workbooks. openpyxl is an optional extra, so it is only imported when it is needed."""

from __future__ import annotations

import io
import math
import re
import warnings
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs.read.sources import MAX_BUNDLE_BYTES
from duelkit.support.extras import require_extra
from duelkit.workshop.spreadsheets.worksheet import (
    Cell,
    Grid,
    UnreadableCell,
    Worksheet,
    column_letter,
    looks_like_formula,
    tidy_text,
)

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.cell import Cell as TabCell
    from openpyxl.cell.cell import MergedCell
    from openpyxl.worksheet.worksheet import Worksheet as Tab

_MAX_CELLS_IN_A_TAB = 5_000_000
_MAX_COLUMN_WIDTH = 48  # in characters, before the padding
_COLUMN_PADDING = 2
_PERCENT_FORMAT = re.compile(r'(?<![\\"])%')  # a % that is not escaped or quoted multiplies what is shown by 100
# openpyxl's codes for the type of a cell.
_TEXT_TYPE = "s"
_FORMULA_TYPE = "f"
_ERROR_TYPE = "e"


def encode_workbook(grids: dict[str, Grid]) -> bytes:
    """Return the content of an `.xlsx` file with a tab for each of these grids, which are given by title."""
    require_extra("sheets", "--xlsx")
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])  # a new workbook comes with an empty tab
    for title, grid in grids.items():
        tab = workbook.create_sheet(title)
        tab.freeze_panes = "B2"  # keeps the header and the ids in view
        _fill_tab(tab, grid)
        _fit_columns(tab, grid)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def decode_workbook(path: Path, content: bytes) -> list[Worksheet]:
    """Parse each tab of an `.xlsx` file's content. Raises `DuelkitError`."""
    require_extra("sheets", "a workbook")
    try:
        _refuse_if_too_large_unpacked(content)
        # openpyxl gives either the formulas or their stored results, and both are needed to notice a missing result.
        with_results = _load(content, data_only=True)
        with_formulas = _load(content, data_only=False)
        if any(tab.max_row * tab.max_column > _MAX_CELLS_IN_A_TAB for tab in with_results.worksheets):
            raise ValueError(f"a tab may span {_MAX_CELLS_IN_A_TAB:,} cells")
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise DuelkitError(f"{path}: this cannot be read as an .xlsx workbook ({error})") from None
    return [
        Worksheet(title=tab.title, label=f"{path}, tab {tab.title}", rows=_read_tab(tab, formula_tab))
        for tab, formula_tab in zip(with_results.worksheets, with_formulas.worksheets, strict=True)
    ]


def _fill_tab(tab: Tab, grid: Grid) -> None:
    """Write a grid into an empty tab, with its header in bold. No text becomes a formula."""
    from openpyxl.styles import Font

    for row_number, row in enumerate(grid, start=1):
        for column_number, value in enumerate(row, start=1):
            if value is None:
                continue
            is_infinite = isinstance(value, float) and math.isinf(value)  # which Excel has no number for
            cell = tab.cell(row_number, column_number, str(value) if is_infinite else value)
            if isinstance(value, str):
                cell.data_type = _TEXT_TYPE
                cell.quotePrefix = looks_like_formula(value)  # so that it stays text when it is edited
            if row_number == 1:
                cell.font = Font(bold=True)


def _fit_columns(tab: Tab, grid: Grid) -> None:
    """Make each column as wide as its longest value, up to a limit."""
    for index, column in enumerate(zip(*grid, strict=True)):
        longest = max(len(str(value or "")) for value in column)
        tab.column_dimensions[column_letter(index)].width = min(longest, _MAX_COLUMN_WIDTH) + _COLUMN_PADDING


def _refuse_if_too_large_unpacked(content: bytes) -> None:
    """Raise `ValueError` for a small file that would unpack to fill the memory. A workbook is a zip file."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked_bytes = sum(entry.file_size for entry in archive.infolist())
    if unpacked_bytes > MAX_BUNDLE_BYTES:
        raise ValueError("it is too large")


def _load(content: bytes, *, data_only: bool) -> Workbook:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # it warns of styles and extensions, which are not read anyway
        return load_workbook(io.BytesIO(content), data_only=data_only)


def _read_tab(tab: Tab, formula_tab: Tab) -> Grid:
    """Return the cells of a tab. `formula_tab` is the same tab, loaded with its formulas in place of their results."""
    rows = []
    for row, formula_row in zip(tab.iter_rows(), formula_tab.iter_rows(), strict=True):
        cell_pairs = zip(row, formula_row, strict=True)
        rows.append([_read_cell(cell, is_formula=twin.data_type == _FORMULA_TYPE) for cell, twin in cell_pairs])
    return rows


def _read_cell(cell: TabCell | MergedCell, *, is_formula: bool) -> Cell:
    """Return a cell's value as its user sees it, or an `UnreadableCell` if it has none that a pack could hold."""
    value = cell.value
    if value is None and is_formula:
        return UnreadableCell("this formula has no stored result; open the workbook in a spreadsheet and save it")
    if cell.data_type == _ERROR_TYPE:
        return UnreadableCell(f"this cell holds the error {value}")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return tidy_text(value)
    if not isinstance(value, int | float):
        return UnreadableCell("this cell holds a date or a time; format it as a number or as text, and type it again")
    if _PERCENT_FORMAT.search(cell.number_format):  # 75% is stored as 0.75
        return f"{100 * value:.9f}%"
    return value
