"""From sheets to edits. Every fault is gathered, with its row and column, before anything is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from duelkit.engine.base.errors import DuelkitError, KeyPath, PackError, Problem, dotted, unknown
from duelkit.engine.base.schema import check_id
from duelkit.packs import Pack
from duelkit.packs.read import key_paths
from duelkit.packs.read.documents import Documents
from duelkit.workshop import editing
from duelkit.workshop.schema import pack_schema
from duelkit.workshop.spreadsheets.cells import Column, Shapes, as_id, decimal_mark
from duelkit.workshop.spreadsheets.formats import HEADER_WITHIN, Unreadable, Worksheet, header_index, is_id, read_sheets
from duelkit.workshop.spreadsheets.layout import Cell, Layout, layouts

MOST_FAULTS = 40
_NOTE_HEADINGS = ("note", "notes", "comment", "comments", "remarks")
_SUMMARY_ROWS = ("total", "totals", "sum", "average", "mean", "median", "grand_total")


class Change(NamedTuple):
    """`old` is None for a key that is added, and `new` for one that is removed."""

    path: KeyPath
    old: Any
    new: Any
    row: str
    column: str


@dataclass
class ImportPlan:
    changes: dict[KeyPath, Change] = field(default_factory=dict)
    added: list[KeyPath] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # tabs that are no table
    doubts: list[Problem] = field(default_factory=list)  # sheets whose text may have been misread
    texts: dict[str, str] = field(default_factory=dict)


def _squashed(text: str) -> str:
    return re.sub(r"[\W_]+", "", as_id(text))


def _is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and not as_id(cell))


def _is_note(row: list[Cell], id_column: int) -> bool:
    """Or empty. A # in another cell, as in `#004`, is only text."""
    filled = [str(cell) for cell in row if not _is_blank(cell)]
    marked = filled if len(filled) < 2 else list(map(str, row[id_column : id_column + 1]))
    return all(text.startswith("#") for text in marked)


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _is_same(cell: Cell, shown: Cell) -> bool:
    """Whether the cell is still as it was exported, but for its spaces."""
    return cell == shown or (shown is not None and str(cell).split() == normalize("NFC", str(shown)).split())


class _Importer:
    def __init__(self, pack: Pack, documents: Documents) -> None:
        self.layouts, self.shapes = layouts(pack, documents), Shapes(pack_schema(pack))
        self.plan, self.faults = ImportPlan(), list[str]()
        self.seen: dict[KeyPath, tuple[Any, str]] = {}  # what each key was given, and where

    def _layout(self, sheet: Worksheet, ids: set[str], headings: list[str]) -> Layout | None:
        """By the sheet's name if that is a table's, and else by the ids in it, its columns, and a word of its name."""
        if (title := as_id(sheet.title)) in self.layouts:
            return self.layouts[title]
        words = [word.removesuffix("s") for word in re.findall("[a-z]+", title)]

        def fit(layout: Layout) -> tuple[int, int, bool]:
            columns = sum(bool(self._column(layout, heading)) for heading in headings if layout.table != "chart")
            return len(ids & layout.definitions.keys()), columns, layout.table.removesuffix("s") in words

        best, second, *_ = sorted(self.layouts.values(), key=fit, reverse=True)
        return best if fit(best) > fit(second) else None

    @staticmethod
    def _aliases(layout: Layout) -> dict[str, KeyPath]:
        stats = {_squashed(name): ("stats", stat.id) for stat in layout.stats.values() for name in (stat.name, stat.id)}
        return {**stats, **({"maxhp": ("stats", "hp")} if stats else {})}

    def _column(self, layout: Layout, heading: str) -> Column | None:
        heading = re.sub(r"\s*\(?%\)?$", "", heading)
        written = tuple(as_id(key) if isinstance(key, str) else key for key in key_paths.parse_key(heading))
        for path in (written, self._aliases(layout).get(_squashed(heading))):
            shapes = self.shapes.at(layout.table, path) if path else []
            if path and any(shape.get("type") != "object" for shape in shapes):
                return Column(layout.table, path, shapes)
        return None

    def _columns(self, sheet: Worksheet, layout: Layout, index: int) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        header = sheet.rows[index]
        for x, cell in enumerate(header):
            heading, place = str(cell), f"{sheet.place}, row {index + 1}, column {_letter(x)}"
            if _is_blank(cell) or heading.startswith("#") or (is_id(cell) and not any(map(is_id, header[:x]))):
                continue
            if (column := self._column(layout, heading)) is None:
                if as_id(heading) in _NOTE_HEADINGS:
                    continue
                valid = dict.fromkeys([*map(layout.heading, layout.columns()), *self.shapes.keys(layout.table)])
                self.faults.append(f"{place}: {unknown('column', heading, valid)} (start it with # to have it ignored)")
            elif twin := next((_letter(at) for at, other in columns.items() if other.path == column.path), None):
                self.faults.append(f"{place}: {heading!r} repeats column {twin}")
            else:
                columns[x] = column
        # In the order of an export, whatever the sheet's, but with each list's items in theirs.
        usual = {path: place for place, path in enumerate(layout.columns())}
        order = {
            x: ([k for k in c.path if isinstance(k, int)], usual.get(c.path, len(usual)), dotted(c.path))
            for x, c in columns.items()
        }
        return {x: columns[x] for x in sorted(columns, key=order.__getitem__)}

    def take(self, sheet: Worksheet) -> bool:
        """False if it has no header."""
        if (index := header_index(sheet.rows)) is None:
            return False
        header = sheet.rows[index]
        at = next(x for x, cell in enumerate(header) if is_id(cell))
        body = {
            number: [*row, *[None] * (len(header) - len(row))]
            for number, row in enumerate(sheet.rows[index + 1 :], start=index + 2)
            if row != header and not _is_note(row, at)
        }
        layout = self._layout(sheet, {as_id(str(row[at])) for row in body.values()}, list(map(str, header)))
        if layout is None:
            self.faults.append(f"{sheet.place}: cannot tell which table this is; name it after one, such as units")
            return True
        columns = self._columns(sheet, layout, index)
        mark = decimal_mark((row[x] for row in body.values() for x in columns), sheet.delimiter)
        for number, row in body.items():
            place = f"{sheet.place}, row {number}"
            if name := self._row_id(layout, row, header, at, place):
                self._take_row(
                    layout, name, {x: row[x] for x in columns if not _is_blank(row[x])}, columns, mark, place
                )
        return True

    def _row_id(self, layout: Layout, row: list[Cell], header: list[Cell], at: int, place: str) -> str | None:
        filled = [x for x, cell in enumerate(row) if not _is_blank(cell)]
        name, x = as_id(str(row[at])), at
        try:
            for x in filled:
                if x >= len(header) or _is_blank(header[x]):
                    raise ValueError(f"{str(row[x])[:40]!r} has no heading; is there an unquoted comma before it?")
            x = at
            if isinstance(row[at], Unreadable):
                raise ValueError(row[at])
            if at not in filled:
                raise ValueError("this row has values but no id")
            if name not in layout.definitions and len(filled) == 1:
                raise ValueError(f"{str(row[at])[:40]!r} is new, but has no values; start it with # if it is a note")
            if name not in layout.definitions and name in layout.ids_by_name:
                raise ValueError(
                    f"{row[at]!r} is the name of {layout.ids_by_name[name]!r}; write that id, or a new one"
                )
            if name not in layout.definitions and name in _SUMMARY_ROWS:
                raise ValueError(
                    f"{row[at]!r} looks like a summary and not a new row; start it with # to have it ignored"
                )
            return check_id(name if str(row[at]).isprintable() or name in layout.definitions else str(row[at]))
        except ValueError as error:
            self.faults.append(f"{place}, column {_letter(x)}{' (id)' if x == at else ''}: {error}")
            return None

    def _take_row(
        self,
        layout: Layout,
        name: str,
        cells: dict[int, Cell],
        columns: dict[int, Column],
        mark: tuple[str, bool],
        row: str,
    ) -> None:
        data, shown, whole = layout.definitions.get(name, {}), layout.row(name), (layout.table, name)
        if name not in layout.definitions and whole not in self.plan.changes:
            self.plan.added.append(whole)
            self.plan.changes[whole] = Change(whole, None, {}, row, "")
        for x, cell in cells.items():
            column = columns[x]
            inner, label = (
                key_paths.as_written(data, column.path),
                f"column {_letter(x)} ({layout.heading(column.path)})",
            )
            path, old = (*whole, *inner), key_paths.find(data, inner)
            old = shown.get(inner) if old is None else old
            try:
                if isinstance(cell, Unreadable):
                    raise ValueError(cell)
                new = old if _is_same(cell, shown.get(inner)) else column.read(cell, mark, self.shapes)
                given, where = self.seen.setdefault(path, (new, row))
                if given != new:
                    raise ValueError(f"{name} is given another value in {where}")
            except ValueError as error:
                self.faults.append(f"{row}, {label}: {error}")
                continue
            is_absent = new is None and key_paths.find(data, inner) is None
            if new not in (old, [old]) and not is_absent:
                self.plan.changes[path] = Change(path, old, new, row, label)

    @cached_property
    def _by_row(self) -> dict[KeyPath, list[Change]]:
        found: dict[KeyPath, list[Change]] = {}
        for change in self.plan.changes.values():
            found.setdefault(change.path[:2], []).append(change)
        return found

    def blame(self, path: KeyPath, message: str) -> str | None:
        """The fault at the cell that caused it, or else at its row."""
        near = self._by_row.get(path[:2], [])
        exact = [
            c for c in near if c.column and _names(c.path)[: len(_names(path))] == _names(path)[: len(_names(c.path))]
        ]
        if exact:
            return f"{exact[0].row}, {exact[0].column}: {message}"
        return f"{near[0].row}: {dotted(path)}: {message}" if near else None

    def faults_of(self, error: PackError | editing.BadEdit) -> Iterator[str]:
        if isinstance(error, editing.BadEdit):
            yield self.blame(error.path, error.cause) or str(error)
        else:
            yield from (self.blame(problem.path, problem.message) or str(problem) for problem in error.problems)


def _names(path: KeyPath) -> KeyPath:
    return tuple(key for key in path if key != 0)  # a list of one may be written without its brackets


def plan_import(pack: Pack, documents: Documents, files: Sequence[Path], encoding: str | None = None) -> ImportPlan:
    """What the sheets would change. Nothing is written."""
    importer = _Importer(pack, documents)
    plan, faults = importer.plan, importer.faults
    for file in files:
        sheets = read_sheets(file, encoding)
        plan.doubts += [sheet.doubt for sheet in sheets if sheet.doubt]
        headless = [sheet.place for sheet in sheets if not importer.take(sheet)]
        if len(headless) == len(sheets):
            faults.append(f"{file}: there is no header with an `id` column in the first {HEADER_WITHIN} rows")
        plan.skipped += headless
    if plan.changes:
        try:
            edits = {path: change.new for path, change in plan.changes.items()}
            plan.texts = editing.edited(documents, edits, allow_code=bool(pack.scripts))
        except (PackError, editing.BadEdit) as error:
            faults += importer.faults_of(error)
    if faults:
        more = [f"and {len(faults) - MOST_FAULTS:,} more."] if len(faults) > MOST_FAULTS else []
        raise DuelkitError("\n".join([*faults[:MOST_FAULTS], *more, "Nothing was changed."]))
    return plan
