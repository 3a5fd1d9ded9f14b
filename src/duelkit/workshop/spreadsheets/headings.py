"""Works out which table a sheet is, and which key each of its columns gives."""

import re
from typing import NamedTuple

from duelkit.engine.base.errors import KeyPath, format_key_path, unknown_name_message
from duelkit.packs.read import key_paths
from duelkit.workshop.spreadsheets.cells import Column
from duelkit.workshop.spreadsheets.layout import TableLayout
from duelkit.workshop.spreadsheets.value_schemas import SchemaIndex
from duelkit.workshop.spreadsheets.worksheet import Row, as_id, column_letter, is_blank, is_id_heading

COMMENT_MARK = "#"  # a heading or an id that starts with it is ignored, along with its column or row
_NOTE_HEADINGS = ("note", "notes", "comment", "comments", "remarks")
_PERCENT_SUFFIX = re.compile(r"\s*\(?%\)?$")  # as in "Accuracy (%)"


class Header(NamedTuple):
    """What a sheet's header row has been understood to say."""

    columns: dict[int, Column]  # by their index in the sheet, in the order that they are to be applied
    faults: dict[int, str]  # what is wrong with the heading at each index


class _Fit(NamedTuple):
    """How well a sheet fits a table. Fits are compared as tuples, so each field outweighs those after it."""

    known_ids: int
    known_columns: int
    is_named_in_title: bool


def find_id_column(header_row: Row) -> int:
    """Return the index of the first `id` cell in a header, which must have one."""
    return next(index for index, cell in enumerate(header_row) if is_id_heading(cell))


def choose_table(
    layouts: dict[str, TableLayout], schema_index: SchemaIndex, title: str, header_row: Row, ids: set[str]
) -> TableLayout | None:
    """Decide which table a sheet is, or return None if two fit it equally well.

    A title that is a table's name decides. Otherwise it goes by the `ids` in the sheet, then by its headings, and then
    by a word of its title.
    """
    title = as_id(title)
    if title in layouts:
        return layouts[title]
    singular_words = [word.removesuffix("s") for word in re.findall("[a-z]+", title)]

    def fit(layout: TableLayout) -> _Fit:
        return _Fit(
            known_ids=len(ids & layout.definitions.keys()),
            known_columns=_count_known_columns(layout, schema_index, header_row),
            is_named_in_title=layout.table.removesuffix("s") in singular_words,
        )

    best, runner_up, *_ = sorted(layouts.values(), key=fit, reverse=True)
    return best if fit(best) > fit(runner_up) else None


def read_header(layout: TableLayout, schema_index: SchemaIndex, header_row: Row) -> Header:
    """Match each heading to a key of the table, apart from the id and any columns of notes."""
    id_column = find_id_column(header_row)
    columns: dict[int, Column] = {}
    indexes_by_path: dict[KeyPath, int] = {}
    faults: dict[int, str] = {}
    for index, cell in enumerate(header_row):
        heading = str(cell)
        if index == id_column or is_blank(cell) or heading.startswith(COMMENT_MARK):
            continue
        column = _find_column(layout, schema_index, heading)
        if column is None:
            if as_id(heading) not in _NOTE_HEADINGS:
                faults[index] = _unknown_column_message(layout, schema_index, heading)
        elif column.path in indexes_by_path:
            faults[index] = f"{heading!r} repeats column {column_letter(indexes_by_path[column.path])}"
        else:
            columns[index] = column
            indexes_by_path[column.path] = index
    return Header(_in_order_of_application(layout, columns), faults)


def _count_known_columns(layout: TableLayout, schema_index: SchemaIndex, header_row: Row) -> int:
    """Count the headings that are keys of this table. The chart would take any heading for a type, so it gets none."""
    if layout.is_chart:
        return 0
    return len([cell for cell in header_row if _find_column(layout, schema_index, str(cell))])


def _find_column(layout: TableLayout, schema_index: SchemaIndex, heading: str) -> Column | None:
    """Read a heading as a key path, or else as the name of a stat. Return None if it is neither, or is a table."""
    heading = _PERCENT_SUFFIX.sub("", heading)
    written_path = tuple(as_id(key) if isinstance(key, str) else key for key in key_paths.parse_key(heading))
    candidates = [written_path]
    if stat := _stats_by_alias(layout).get(_letters_and_digits(heading)):
        candidates.append(("stats", stat))
    for path in candidates:
        alternatives = schema_index.alternatives_at(layout.table, path)
        if any(schema.get("type") != "object" for schema in alternatives):
            return Column(layout.table, path, alternatives, schema_index)
    return None


def _stats_by_alias(layout: TableLayout) -> dict[str, str]:
    """Return each stat's id by the headings that may stand for it, which are reduced to their letters and digits."""
    aliases = {}
    for stat in layout.stats.values():
        aliases[_letters_and_digits(stat.name)] = stat.id
        aliases[_letters_and_digits(stat.id)] = stat.id
    if aliases:
        aliases["maxhp"] = "hp"
    return aliases


def _letters_and_digits(text: str) -> str:
    """Reduce a text so that `Sp. Attack` and `sp_attack` are the same."""
    return re.sub(r"[\W_]+", "", as_id(text))


def _unknown_column_message(layout: TableLayout, schema_index: SchemaIndex, heading: str) -> str:
    exported_headings = [layout.heading(path) for path in layout.columns()]
    valid_headings = dict.fromkeys([*exported_headings, *schema_index.definition_keys(layout.table)])
    return f"{unknown_name_message('column', heading, valid_headings)} (start it with # to have it ignored)"


def _in_order_of_application(layout: TableLayout, columns: dict[int, Column]) -> dict[int, Column]:
    """Sort columns so that the outcome does not depend on their order in the sheet.

    A list's items go by their indexes, since each must be there before the next. The rest go as in an export.
    """
    export_positions = {path: position for position, path in enumerate(layout.columns())}

    def rank(index: int) -> tuple[list[int], int, str]:
        path = columns[index].path
        list_indexes = [key for key in path if isinstance(key, int)]
        return list_indexes, export_positions.get(path, len(export_positions)), format_key_path(path)

    return {index: columns[index] for index in sorted(columns, key=rank)}
