"""Lays out a table of definitions as a sheet, with a row for each definition and a column for each key.

Nested values are flattened, so a column is known by its key path within a definition, such as `effects[0].chance`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from duelkit.engine.base.errors import KeyPath, format_key_path
from duelkit.engine.base.schema import default_name, keys_of
from duelkit.engine.definitions.content import Unit
from duelkit.packs import Pack
from duelkit.packs.loader import KEYED_TABLES
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import TomlValue, children
from duelkit.workshop.spreadsheets.worksheet import Cell, Grid

LIST_SEPARATOR = re.compile(r"[,;|\n]")
_MAX_LABEL_WORDS = 3
_TABLES_WITHOUT_SHEETS = ("tunes", "scenes", "variables")  # they are no matter of rows and columns


class TableLayout:
    """The sheet of one table, as it would be exported."""

    def __init__(self, pack: Pack, documents: Documents, table: str) -> None:
        self.table = table
        self.definitions = documents.tables.get(table, {})  # as they are written, by id
        self.stats = pack.rules.stats if table == "units" else {}  # those that every row has a column for
        self._unit_keys = {*keys_of(Unit), *pack.rules.ruleset.unit_fields}

    @property
    def is_chart(self) -> bool:
        """Whether this is the type chart, whose rows have no name, and whose columns are types and not keys."""
        return self.table == "chart"

    @cached_property
    def ids_by_name(self) -> dict[str, str]:
        """Each definition's id, by its name as that would be spelt in an id: `fire_imp` for "Fire Imp"."""
        ids = {}
        for definition_id, data in self.definitions.items():
            name = str(data.get("name", definition_id))
            ids["_".join(name.lower().split())] = definition_id
        return ids

    def cells_of(self, definition_id: str) -> dict[KeyPath, Cell]:
        """Return a definition's cells by column. Its name and stats are there even if it leaves them to defaults."""
        cells: dict[KeyPath, Cell] = {}
        if not self.is_chart:
            cells[("name",)] = default_name(definition_id)
        for stat in self.stats.values():
            cells["stats", stat.id] = stat.default
        cells.update(_flatten(self.definitions.get(definition_id, {})))
        return cells

    def heading(self, path: KeyPath) -> str:
        """Return a column's heading. A unit's stat goes by its bare name, unless that is also a key of a unit."""
        match path:
            case ("stats", stat) if self.stats and stat not in self._unit_keys:
                return format_key_path((stat,))
            case _:
                return format_key_path(path)

    def columns(self) -> list[KeyPath]:
        """List the columns in the order that they are shown.

        Those under the same top-level key make a group, and stay together. The groups that most rows fill come first,
        which puts the name in front. Sparse groups of several columns, such as the effects, follow all the others,
        and the long description is last.
        """
        row_counts: Counter[KeyPath] = Counter()
        for definition_id in self.definitions:
            row_counts.update(self.cells_of(definition_id).keys())
        groups: dict[str | int, list[KeyPath]] = {}
        for path in row_counts:
            groups.setdefault(path[0], []).append(path)

        def rank(key: str | int) -> tuple[bool, bool, int]:
            is_sparse = len(groups[key]) > 1 and key != "stats"
            # The chart's columns stay in the order that they are written.
            rows_filled = 0 if self.is_chart else max(row_counts[path] for path in groups[key])
            return key == "description", is_sparse, -rows_filled

        columns = []
        for key in sorted(groups, key=rank):
            columns += groups[key]
        return columns

    def grid(self) -> Grid:
        """Return the whole sheet: the header, and then a row for each definition."""
        columns = self.columns()
        grid: Grid = [["id", *(self.heading(path) for path in columns)]]
        for definition_id in self.definitions:
            cells = self.cells_of(definition_id)
            grid.append([definition_id, *(cells.get(path) for path in columns)])
        return grid


def table_layouts(pack: Pack, documents: Documents) -> dict[str, TableLayout]:
    """Return the layout of every table that can be a sheet, by the table's name."""
    standard_tables = [table for table in KEYED_TABLES if table not in _TABLES_WITHOUT_SHEETS]
    tables = [*standard_tables, "chart", *pack.plugin.tables]
    return {table: TableLayout(pack, documents, table) for table in tables}


def is_label(text: str) -> bool:
    """Whether a text is a short label, as opposed to a sentence, in which a comma does not separate a list's items."""
    ends_a_sentence = text.rstrip().endswith((".", "!", "?", '"'))
    return len(text.split()) <= _MAX_LABEL_WORDS and not ends_a_sentence


def _flatten(data: TomlValue, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Cell]]:
    """Yield the cells that raw data is spread over, each after its path. A list of labels takes one cell: `a, b`."""
    if isinstance(data, list) and all(_survives_joining(item) for item in data):
        yield path, ", ".join(data)
    elif isinstance(data, dict | list):
        for key, value in children(data):
            yield from _flatten(value, (*path, key))
    else:
        yield path, data


def _survives_joining(item: TomlValue) -> bool:
    """Whether a list's item would be read back unchanged from a cell that it shared with the other items."""
    if not isinstance(item, str) or not item:
        return False
    return item == item.strip() and is_label(item) and not LIST_SEPARATOR.search(item)
