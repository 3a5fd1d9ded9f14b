from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import dotted, near_miss
from duelkit.packs.loader import build
from duelkit.packs.read.lookup import open_pack
from duelkit.storage.files import make_folder
from duelkit.support.wording import counted


def export_command(
    pack: common.PackArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the sheets go.")],
    xlsx: Annotated[bool, typer.Option("--xlsx", help="One workbook, with a tab for each table.")] = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Write a pack's tables as spreadsheets: units.csv, actions.csv and the rest."""
    from duelkit.workshop.spreadsheets import formats
    from duelkit.workshop.spreadsheets.layout import layouts

    game = build(documents := open_pack(pack), allow_code)
    for doubt in documents.doubts:
        common.complain(f"warning: {doubt}")
    grids = {table: layout.grid() for table, layout in layouts(game, documents).items() if layout.definitions}
    if folder.suffix.lower() == ".xlsx":
        folder, made = folder.parent, {folder.name: formats.as_workbook(grids)}
    elif xlsx:
        made = {f"{game.id}.xlsx": formats.as_workbook(grids)}
    else:
        made = {f"{table}.csv": formats.as_csv(grid) for table, grid in grids.items()}
    make_folder(folder)
    for name, content in made.items():
        kept = formats.write_file(folder / name, content)
        common.say(f"Wrote {folder / name}" + (f" (the old one is now {kept.name})" if kept else ""))


def _shown(value: Any) -> str:
    return "(none)" if value is None else dumps(value, ensure_ascii=False)


def import_command(
    pack: common.PackArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE..", help="CSV files, workbooks, or a folder of them.")],
    write: Annotated[bool, typer.Option("--write", help="Apply the changes: all of them, or none.")] = False,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of the CSV files, such as cp1251.")] = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Show what spreadsheets would change in a pack, and with --write change it."""
    from duelkit.workshop import editing
    from duelkit.workshop.spreadsheets.formats import ENCODING_ADVICE
    from duelkit.workshop.spreadsheets.importing import plan_import

    game = build(documents := open_pack(pack), allow_code)
    if write:
        editing.require_writable(documents)
    plan = plan_import(game, documents, files, encoding)
    for doubt in (*documents.doubts, *(f"{doubt}; {ENCODING_ADVICE}" for doubt in plan.doubts)):
        common.complain(f"warning: {doubt}")
    written = list(map(str, editing.save(documents, plan.texts))) if write else []
    for place in plan.skipped:
        common.complain(f"{place}: skipped, as it has no `id` column")
    changes = [change for change in plan.changes.values() if change.column]
    if json:
        rows = [{"key": dotted(change.path), "old": change.old, "new": change.new} for change in changes]
        common.print_json({"added": list(map(dotted, plan.added)), "changes": rows, "written": written})
        return
    for change in plan.changes.values():
        if change.column:
            common.say(f"{dotted(change.path)}: {_shown(change.old)} -> {_shown(change.new)}")
        else:
            table, name = map(str, change.path)
            alike = near_miss(name, documents.tables.get(table, {})) if len(plan.added) < 50 else None
            common.say(f"{table}.{name}: new" + (f" (or did you mean {alike!r}?)" if alike else ""))
    if not plan.changes:
        print("No changes: the pack already says what the sheets do.")
    elif write:
        common.say(f"{counted(len(changes), 'change')} written to {', '.join(written)}")
    else:
        print(f"{counted(len(changes), 'change')}, not yet made. Add --write to apply.")
