"""Compares sheets with a pack, and plans the edits that would make the pack agree with them.

Every fault is gathered, with its row and column, before anything is refused.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from duelkit.engine.base.errors import DuelkitError, KeyPath, PackError, Problem, format_key_path
from duelkit.engine.base.schema import check_id
from duelkit.packs import Pack
from duelkit.packs.read import key_paths
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import TomlValue, definition_path
from duelkit.workshop.editing import BadEdit, edited_texts
from duelkit.workshop.schema import pack_schema
from duelkit.workshop.spreadsheets.cells import Column
from duelkit.workshop.spreadsheets.formats import read_sheets
from duelkit.workshop.spreadsheets.headings import COMMENT_MARK, choose_table, find_id_column, read_header
from duelkit.workshop.spreadsheets.layout import TableLayout, table_layouts
from duelkit.workshop.spreadsheets.numbers import DecimalMark, detect_decimal_mark
from duelkit.workshop.spreadsheets.value_schemas import SchemaIndex
from duelkit.workshop.spreadsheets.worksheet import (
    MAX_HEADER_ROW,
    Cell,
    Row,
    UnreadableCell,
    Worksheet,
    as_id,
    column_letter,
    find_header,
    is_blank,
)

_MAX_FAULTS_SHOWN = 40
_SUMMARY_ROW_IDS = ("total", "totals", "sum", "average", "mean", "median", "grand_total")


class Change(NamedTuple):
    """One difference between a sheet and the pack: a key that changes, or a definition that is new."""

    path: KeyPath
    old: TomlValue  # None if the key is added
    new: TomlValue  # None if the key is removed
    row_label: str  # as in "units.csv, row 3"
    column_label: str  # as in "column B (hp)"; it is empty for a new definition

    @property
    def is_new_definition(self) -> bool:
        """Whether this only adds an empty definition, which the changes that follow fill in."""
        return not self.column_label


@dataclass
class ImportPlan:
    """All that importing some sheets would do."""

    changes: dict[KeyPath, Change] = field(default_factory=dict)
    skipped_sheets: list[str] = field(default_factory=list)  # the labels of those that have no header
    encoding_warnings: list[Problem] = field(default_factory=list)  # for sheets whose text may have been misread
    texts: dict[str, str] = field(default_factory=dict)  # the new text of each TOML file that changes

    @property
    def new_definitions(self) -> list[KeyPath]:
        """The table and the id of each definition that is added."""
        return [change.path for change in self.changes.values() if change.is_new_definition]

    @property
    def key_changes(self) -> list[Change]:
        """The changes to single keys, in old definitions and in new ones."""
        return [change for change in self.changes.values() if not change.is_new_definition]


def plan_import(pack: Pack, documents: Documents, files: Sequence[Path], encoding: str | None = None) -> ImportPlan:
    """Work out what these spreadsheets would change in a pack. Nothing is written.

    Raises `DuelkitError`, which lists the faults, if any cell is unclear or the changed pack would not load.
    """
    importer = _Importer(pack, documents)
    for file in files:
        importer.import_file(file, encoding)
    plan = importer.plan
    faults = importer.faults

    if plan.changes:
        edits = {path: change.new for path, change in plan.changes.items()}
        try:
            plan.texts = edited_texts(documents, edits, allow_code=pack.has_code)
        except PackError as error:
            faults += _trace_to_cells(error.problems, plan)
        except BadEdit as error:
            faults += _trace_to_cells([Problem(error.path, error.cause)], plan)

    if faults:
        raise DuelkitError(_summarise_faults(faults))
    return plan


class _MatchedSheet(NamedTuple):
    """What is needed to read any row of a sheet, once its table and its columns are known."""

    layout: TableLayout
    header_row: Row
    id_column: int
    columns: dict[int, Column]  # by their index in the sheet
    decimal_mark: DecimalMark


class _GivenValue(NamedTuple):
    """A value that a sheet gives a key, and the row in which it does."""

    value: TomlValue
    row_label: str


class _Importer:
    """Goes through sheets, and adds their changes to `plan` and their mistakes to `faults`."""

    def __init__(self, pack: Pack, documents: Documents) -> None:
        self.plan = ImportPlan()
        self.faults: list[str] = []
        self._layouts = table_layouts(pack, documents)
        self._schema_index = SchemaIndex(pack_schema(pack))
        self._given_values: dict[KeyPath, _GivenValue] = {}  # to notice two rows that disagree

    def import_file(self, file: Path, encoding: str | None) -> None:
        """Go through the sheets in a file or a folder. One with no header is skipped, but they cannot all be."""
        has_any_header = False
        for sheet in read_sheets(file, encoding):
            if sheet.encoding_warning:
                self.plan.encoding_warnings.append(sheet.encoding_warning)
            header_index = find_header(sheet.rows)
            if header_index is None:
                self.plan.skipped_sheets.append(sheet.label)
            else:
                has_any_header = True
                self._import_sheet(sheet, header_index)
        if not has_any_header:
            self.faults.append(f"{file}: there is no header with an `id` column in the first {MAX_HEADER_ROW} rows")

    def _import_sheet(self, sheet: Worksheet, header_index: int) -> None:
        """Work out a sheet's table, its columns and its decimal mark, and then go through its rows."""
        header_row = sheet.rows[header_index]
        id_column = find_id_column(header_row)
        rows = _data_rows(sheet, header_index, id_column)

        ids = {as_id(str(row[id_column])) for row in rows.values()}
        layout = choose_table(self._layouts, self._schema_index, sheet.title, header_row, ids)
        if layout is None:
            self.faults.append(f"{sheet.label}: cannot tell which table this is; name it after one, such as units")
            return

        header = read_header(layout, self._schema_index, header_row)
        for index, fault in header.faults.items():
            self.faults.append(f"{sheet.label}, row {header_index + 1}, column {column_letter(index)}: {fault}")

        value_cells: list[Cell] = []
        for row in rows.values():
            value_cells += [row[index] for index in header.columns]
        decimal_mark = detect_decimal_mark(value_cells, sheet.delimiter)

        matched = _MatchedSheet(layout, header_row, id_column, header.columns, decimal_mark)
        for row_number, row in rows.items():
            self._import_row(matched, row, f"{sheet.label}, row {row_number}")

    def _import_row(self, sheet: _MatchedSheet, row: Row, row_label: str) -> None:
        """Find which definition a row is, add that if it is new, and go through the row's values."""
        stray_index = _first_cell_without_heading(row, sheet.header_row)
        if stray_index is not None:
            fault = f"{str(row[stray_index])[:40]!r} has no heading; is there an unquoted comma before it?"
            self.faults.append(f"{row_label}, column {column_letter(stray_index)}: {fault}")
            return
        try:
            definition_id = _read_id(sheet.layout, row, sheet.id_column)
        except ValueError as error:
            self.faults.append(f"{row_label}, column {column_letter(sheet.id_column)} (id): {error}")
            return

        if definition_id not in sheet.layout.definitions:
            path = (sheet.layout.table, definition_id)
            self.plan.changes.setdefault(path, Change(path, old=None, new={}, row_label=row_label, column_label=""))
        self._import_values(sheet, definition_id, row, row_label)

    def _import_values(self, sheet: _MatchedSheet, definition_id: str, row: Row, row_label: str) -> None:
        """Compare each filled cell of a row with its definition, and plan a change wherever they differ."""
        layout = sheet.layout
        definition = layout.definitions.get(definition_id, {})
        exported_cells = layout.cells_of(definition_id)
        for index, column in sheet.columns.items():
            cell = row[index]
            if is_blank(cell):
                continue
            column_label = f"column {column_letter(index)} ({layout.heading(column.path)})"
            inner_path = key_paths.path_as_written(definition, column.path)
            path = (layout.table, definition_id, *inner_path)
            exported = exported_cells.get(inner_path)
            written = key_paths.value_at(definition, inner_path)
            old = exported if written is None else written  # an export also shows defaults that are not written
            try:
                _require_readable(cell)
                new = old if _is_as_exported(cell, exported) else column.read(cell, sheet.decimal_mark)
                self._require_agreement(path, new, row_label)
            except ValueError as error:
                self.faults.append(f"{row_label}, {column_label}: {error}")
                continue
            is_unchanged = new == old or new == [old]  # a list of one may be written without its brackets
            removes_nothing = new is None and written is None
            if not is_unchanged and not removes_nothing:
                self.plan.changes[path] = Change(path, old, new, row_label, column_label)

    def _require_agreement(self, path: KeyPath, value: TomlValue, row_label: str) -> None:
        """Remember the value that a key is given. Raises `ValueError` if an earlier row gave it another."""
        first = self._given_values.setdefault(path, _GivenValue(value, row_label))
        if first.value != value:
            definition_id = path[1]
            raise ValueError(f"{definition_id} is given another value in {first.row_label}")


def _data_rows(sheet: Worksheet, header_index: int, id_column: int) -> dict[int, Row]:
    """Return the rows that describe definitions, by their numbers from 1, each at least as long as the header."""
    header_row = sheet.rows[header_index]
    rows = {}
    for index in range(header_index + 1, len(sheet.rows)):
        row = sheet.rows[index]
        if row == header_row or _is_empty_or_comment(row, id_column):
            continue
        padding = [None] * (len(header_row) - len(row))
        rows[index + 1] = [*row, *padding]
    return rows


def _is_empty_or_comment(row: Row, id_column: int) -> bool:
    """Whether a row is empty, or its id or its only cell starts with #. Elsewhere, as in `#004`, a # is only text."""
    filled_cells = [cell for cell in row if not is_blank(cell)]
    if not filled_cells:
        return True
    if len(filled_cells) == 1:
        return str(filled_cells[0]).startswith(COMMENT_MARK)
    if id_column >= len(row):  # it stops short of the ids, so it is taken for a remark beside the table
        return True
    return str(row[id_column]).startswith(COMMENT_MARK)


def _first_cell_without_heading(row: Row, header_row: Row) -> int | None:
    """Return the index of the first filled cell that has nothing above it in the header, if there is one."""
    for index, cell in enumerate(row):
        has_heading = index < len(header_row) and not is_blank(header_row[index])
        if not has_heading and not is_blank(cell):
            return index
    return None


def _read_id(layout: TableLayout, row: Row, id_column: int) -> str:
    """Return the id of a row's definition. Raises `ValueError` if it has none, or if a new one looks like a slip."""
    cell = row[id_column]
    _require_readable(cell)
    if is_blank(cell):
        raise ValueError("this row has values but no id")
    text = str(cell)
    definition_id = as_id(text)
    if definition_id in layout.definitions:
        return check_id(definition_id)

    filled_cells = [other for other in row if not is_blank(other)]
    if len(filled_cells) == 1:
        raise ValueError(f"{text[:40]!r} is new, but has no values; start it with # if it is a note")
    if definition_id in layout.ids_by_name:
        raise ValueError(f"{cell!r} is the name of {layout.ids_by_name[definition_id]!r}; write that id, or a new one")
    if definition_id in _SUMMARY_ROW_IDS:
        raise ValueError(f"{cell!r} looks like a summary and not a new row; start it with # to have it ignored")
    # A line break would turn into an underscore, and make one id of what may be two, so it is left for the check.
    return check_id(definition_id if text.isprintable() else text)


def _require_readable(cell: Cell) -> None:
    if isinstance(cell, UnreadableCell):
        raise ValueError(cell)


def _is_as_exported(cell: Cell, exported: Cell) -> bool:
    """Whether a cell is still what an export would show, but for its spaces and the form of its accents."""
    if exported is None:
        return False
    return cell == exported or str(cell).split() == normalize("NFC", str(exported)).split()


def _trace_to_cells(problems: Iterable[Problem], plan: ImportPlan) -> list[str]:
    """Word the problems of the changed pack as faults in the sheets, wherever a change there is the likely cause."""
    changes_by_definition: dict[KeyPath, list[Change]] = {}
    for change in plan.changes.values():
        changes_by_definition.setdefault(definition_path(change.path), []).append(change)
    faults = []
    for problem in problems:
        related_changes = changes_by_definition.get(definition_path(problem.path), [])
        faults.append(_word_fault(problem, related_changes))
    return faults


def _word_fault(problem: Problem, changes: list[Change]) -> str:
    """Place a problem at the cell that caused it, or else at its row. `changes` are those to the same definition."""
    for change in changes:
        if not change.is_new_definition and _paths_overlap(change.path, problem.path):
            return f"{change.row_label}, {change.column_label}: {problem.message}"
    if changes:
        return f"{changes[0].row_label}: {format_key_path(problem.path)}: {problem.message}"
    return str(problem)


def _paths_overlap(first: KeyPath, second: KeyPath) -> bool:
    """Whether one path leads into the other. A `[0]` is ignored, as a list of one may go without its brackets."""
    first_keys = [key for key in first if key != 0]
    second_keys = [key for key in second if key != 0]
    shared_length = min(len(first_keys), len(second_keys))
    return first_keys[:shared_length] == second_keys[:shared_length]


def _summarise_faults(faults: list[str]) -> str:
    """Return the message that refuses an import, with the first faults and a count of the rest."""
    lines = faults[:_MAX_FAULTS_SHOWN]
    if len(faults) > _MAX_FAULTS_SHOWN:
        lines.append(f"and {len(faults) - _MAX_FAULTS_SHOWN:,} more.")
    lines.append("Nothing was changed.")
    return "\n".join(lines)
