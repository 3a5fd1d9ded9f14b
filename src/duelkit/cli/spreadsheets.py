"""`duelkit export` and `duelkit import`: a pack's tables out to spreadsheets, and back."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from duelkit.cli import options
from duelkit.cli.output import print_error, print_json, print_line, print_warning
from duelkit.engine.base.errors import KeyPath, find_near_miss, format_key_path
from duelkit.packs.loader import build_pack
from duelkit.packs.read.key_paths import RawTables, TomlValue
from duelkit.packs.read.lookup import open_pack
from duelkit.support.wording import format_count

if TYPE_CHECKING:
    from duelkit.workshop.spreadsheets.importing import ImportPlan

# From this many new definitions on, none is compared with the old ids: it would be slow, and they are surely meant.
_BULK_ADDITION_SIZE = 50


def export_command(
    pack_name: options.PackArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the sheets go.")],
    xlsx: Annotated[bool, typer.Option("--xlsx", help="One workbook, with a tab for each table.")] = False,
    allow_code: options.CodeOption = False,
) -> None:
    """Write a pack's tables as spreadsheets: units.csv, actions.csv and the rest."""
    from duelkit.workshop.spreadsheets.exporting import export_sheets

    documents = open_pack(pack_name)
    pack = build_pack(documents, allow_code=allow_code)
    for warning in documents.encoding_warnings:
        print_warning(warning)
    for file in export_sheets(pack, documents, folder, as_workbook=xlsx):
        if file.backup:
            print_line(f"Wrote {file.path} (the old one is now {file.backup.name})")
        else:
            print_line(f"Wrote {file.path}")


def import_command(
    pack_name: options.PackArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE..", help="CSV files, workbooks, or a folder of them.")],
    write: Annotated[bool, typer.Option("--write", help="Apply the changes: all of them, or none.")] = False,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of the CSV files, such as cp1251.")] = None,
    as_json: options.JsonOption = False,
    allow_code: options.CodeOption = False,
) -> None:
    """Show what spreadsheets would change in a pack, and with --write change it."""
    from duelkit.workshop.editing import require_writable, save_texts
    from duelkit.workshop.spreadsheets.csv_files import ENCODING_ADVICE
    from duelkit.workshop.spreadsheets.importing import plan_import

    documents = open_pack(pack_name)
    pack = build_pack(documents, allow_code=allow_code)
    if write:
        require_writable(documents)
    plan = plan_import(pack, documents, files, encoding)
    for warning in documents.encoding_warnings:
        print_warning(warning)
    for warning in plan.encoding_warnings:
        print_warning(f"{warning}; {ENCODING_ADVICE}")

    written_files = []
    if write:
        written_files = [str(path) for path in save_texts(documents, plan.texts)]
    for sheet in plan.skipped_sheets:
        print_error(f"{sheet}: skipped, as it has no `id` column")

    if as_json:
        print_json(_plan_as_json(plan, written_files))
    else:
        _print_changes(plan, documents.tables)
        print_line(_summary(plan, written_files))


def _plan_as_json(plan: "ImportPlan", written_files: list[str]) -> dict[str, object]:
    changes = [
        {"key": format_key_path(change.path), "old": change.old, "new": change.new} for change in plan.key_changes
    ]
    added = [format_key_path(path) for path in plan.new_definitions]
    return {"added": added, "changes": changes, "written": written_files}


def _print_changes(plan: "ImportPlan", old_tables: RawTables) -> None:
    """Print a line for each change. A new id that is much like an old one may be a slip, so it gets a question."""
    is_bulk_addition = len(plan.new_definitions) >= _BULK_ADDITION_SIZE
    for change in plan.changes.values():
        key = format_key_path(change.path)
        if not change.is_new_definition:
            print_line(f"{key}: {_format_value(change.old)} -> {_format_value(change.new)}")
            continue
        similar_id = None if is_bulk_addition else _similar_id(change.path, old_tables)
        if similar_id:
            print_line(f"{key}: new (or did you mean {similar_id!r}?)")
        else:
            print_line(f"{key}: new")


def _similar_id(new_definition: KeyPath, old_tables: RawTables) -> str | None:
    """Return the id in the same table that a new definition's id could be a misspelling of."""
    table, definition_id = new_definition
    return find_near_miss(str(definition_id), old_tables.get(str(table), {}))


def _format_value(value: TomlValue) -> str:
    return "(none)" if value is None else json.dumps(value, ensure_ascii=False)


def _summary(plan: "ImportPlan", written_files: list[str]) -> str:
    """Word the last line of an import: how much would change, and whether it has."""
    if not plan.changes:
        return "No changes: the pack already says what the sheets do."
    changes = format_count(len(plan.key_changes), "change")
    if written_files:
        return f"{changes} written to {', '.join(written_files)}"
    return f"{changes}, not yet made. Add --write to apply."
