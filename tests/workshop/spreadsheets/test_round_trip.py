"""Exporting a pack to spreadsheets and importing them again, as people save them and with the slips that they make."""

import csv
import datetime
import json
from pathlib import Path

import openpyxl
import pytest
from support import BASIC_PACK, EXAMPLES, GAMES, cli, cli_json, files_in, write_pack

import duelkit
from duelkit.storage.files import StorageError, write_bytes

CLEAN = 'id,name,power,accuracy,tags\npunch,Café Punch,2.5,75,"a, b"\nkick,Kick,1200,,\n'
EXPECTED_CHANGES = {
    "actions.punch.name": "Café Punch",
    "actions.punch.power": 2.5,
    "actions.punch.accuracy": 75,
    "actions.punch.tags": ["a", "b"],
    "actions.kick.power": 1200,
}
SEMICOLONS = "id;name;power;accuracy;tags\npunch;Café Punch;2,5;75;a, b\nkick;Kick;1.200;;\n"
# The same sheet, as other programs and other people would save it.
VARIANTS = {
    "clean": CLEAN.encode(),
    "semicolons": SEMICOLONS.encode("cp1252"),
    "hint line": f"sep=;\n{SEMICOLONS}".encode(),
    "tabs": SEMICOLONS.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
    "unmarked utf-16": CLEAN.encode("utf-16-le"),
    "mark": CLEAN.encode("utf-8-sig"),
    "title": f"Moves, by name, draft 2\n\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n").encode(),
    "case": CLEAN.replace("id,name,power,accuracy", "ID,Name,POWER,Accuracy (%)").replace("punch,", "Punch,").encode(),
    "spaces": CLEAN.replace(",", " , ").replace("a ,  b", "a, b").replace("75", "\u00a075").encode(),
    "decomposed accents": CLEAN.replace("é ", "e\u0301\u00a0").encode(),
    "percent": CLEAN.replace("75", "75 %").encode(),
    "thousands": CLEAN.replace("1200", '"1,200"').encode(),
    "notes": CLEAN.replace("tags\n", "tags,# why\n# a note\n").replace("1200,,", "1200,,,new").encode(),
}


@pytest.fixture
def folder(tmp_path):
    """The folder of the basic test pack."""
    return write_pack(tmp_path / "game")


def planned_changes(folder, sheet):
    """Return the new value of each key that importing a sheet would change."""
    return {change["key"]: change["new"] for change in cli_json("import", folder, sheet)["changes"]}


def read_rows(path):
    """Read a CSV file as a list of dicts, by its headings."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    """Write a list of dicts as a CSV file."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, fieldnames=rows[0])
        writer.writeheader()
        writer.writerows(rows)


def untidy_workbook():
    """Make a workbook that says what `CLEAN` does, under a title, off to the right and beside a tab of notes."""
    workbook = openpyxl.Workbook()
    tab = workbook.active
    tab.append(["Draft"])
    tab.append([])
    tab.append([None, "ID", "name", "power", "accuracy", "tags"])
    tab.append([None, "punch", "Café Punch", 2.5, 0.75, "a; b"])
    tab.append([None, "kick", None, "1200"])
    tab["E4"].number_format = "0%"
    workbook.create_sheet("Notes").append(["to do"])
    return workbook


def pack_name(address):
    """Name a test case after its pack."""
    return Path(address).name


@pytest.mark.parametrize("flags", [[], ["--xlsx"]], ids=["csv", "xlsx"])
@pytest.mark.parametrize("original", [*GAMES, EXAMPLES / "barrow", EXAMPLES / "spire"], ids=pack_name)
def test_export_then_import_changes_nothing(tmp_path, original, flags):
    copy = tmp_path / "copy"
    sheets = tmp_path / "sheets"
    cli("new", copy, "--from", original)
    files_before = files_in(copy)
    assert cli("export", copy, sheets, *flags).code == 0
    assert cli_json("import", copy, *sheets.iterdir(), "--write") == {"added": [], "changes": [], "written": []}
    assert files_in(copy) == files_before


@pytest.mark.parametrize("original", [*GAMES, EXAMPLES / "spire"], ids=pack_name)
@pytest.mark.slow
def test_a_copied_row_becomes_an_equal_definition(tmp_path, original):
    copy = tmp_path / "copy"
    cli("new", copy, "--from", original)
    cli("export", original, tmp_path / "sheets")
    for file_name in ("units.csv", "actions.csv", "traits.csv"):
        twin_rows = [{**row, "id": f"{row['id']}_twin"} for row in read_rows(tmp_path / "sheets" / file_name)]
        write_rows(tmp_path / file_name, twin_rows)
        cli_json("import", copy, tmp_path / file_name, "--write")

    # An empty cell means no change, so a sheet cannot give a new row an empty text.
    may_differ = {"id", "text", "badge", "stats", "learns"}
    pack = duelkit.load(copy)
    for table in (pack.units, pack.actions, pack.traits):
        original_ids = [definition_id for definition_id in table if not definition_id.endswith("_twin")]
        for definition_id in original_ids:
            twin = table[f"{definition_id}_twin"]
            assert twin.model_dump(exclude=may_differ) == table[definition_id].model_dump(exclude=may_differ)


def test_an_edit_to_a_sheet_is_previewed_and_then_changes_only_its_own_value(tmp_path):
    copy = tmp_path / "mine"
    sheet = tmp_path / "sheets" / "units.csv"
    cli("new", copy, "--from", "pokemon")
    cli("export", copy, sheet.parent)
    first_row = read_rows(sheet)[0]
    assert first_row["id"] == "charmander"
    assert first_row["hp"] == "39"

    sheet.write_bytes(sheet.read_bytes().replace(b"Charmander,39", b"Charmander,139"))
    files_before = files_in(copy)
    assert "units.charmander.stats.hp: 39 -> 139" in cli("import", copy, sheet).out
    assert files_in(copy) == files_before

    assert cli("import", copy, sheet, "--write").code == 0
    expected_files = {name: content.replace(b"{ hp = 39,", b"{ hp = 139,") for name, content in files_before.items()}
    assert files_in(copy) == expected_files
    assert "214/214" in cli("battle", copy, "mirror", "--text", "--seed", 1, typed="1\n1\n").out


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_csv_file_is_read_however_it_was_saved(folder, tmp_path, variant):
    sheet = tmp_path / "Book 1.csv"
    sheet.write_bytes(VARIANTS[variant])
    assert planned_changes(folder, sheet) == EXPECTED_CHANGES


def test_an_untidy_workbook_is_read(folder, tmp_path):
    untidy_workbook().save(tmp_path / "x.xlsx")
    assert planned_changes(folder, tmp_path / "x.xlsx") == EXPECTED_CHANGES


@pytest.mark.parametrize(
    ("value", "fault"),
    [(datetime.date(2020, 5, 2), "this cell holds a date"), ("=1+1", "this formula has no stored result")],
)
def test_a_workbooks_cell_with_no_usable_value_is_refused(folder, tmp_path, value, fault):
    workbook = untidy_workbook()
    workbook.active["D4"] = value
    workbook.save(tmp_path / "moves.xlsx")
    assert f"row 4, column D (power): {fault}" in cli("import", folder, tmp_path / "moves.xlsx").err


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('id,power\npunch,"1,200"', "row 2, column B (power): '1,200' could be 1.2 or 1200"),
        ("id;power\npunch;1.200", "row 2, column B (power): '1.200' could be"),
        ("id,power\npunch,50%", "row 2, column B (power): '50%' could be 50 or 0.5"),
        ("id,accuracy\npunch,0.75", "row 2, column B (accuracy): this column is in percent"),
        ("id,power\npunch,2,5", "row 2, column C: '5' has no heading"),
        ("id,uses\npunch,lots", "row 2, column B (uses): expected a number"),
        ("id,uses\npunch,2.5", "row 2, column B (uses): expected a whole number"),
        ("id,power\n\npunch,user.atack", "row 3, column B (power): unknown name 'atack'"),
        ("id,power\npunch,4\nPUNCH,5", "row 3, column B (power): punch is given another value"),
        ("id,power\n,4", "row 2, column A (id): this row has values but no id"),
        ("id,power\n9lives,4", "row 2, column A (id): '9lives' is no id"),
        ("id,power\nTotal", "row 2, column A (id): 'Total' is new, but has no values"),
        ("id,power\nTotal,9", "row 2, column A (id): 'Total' looks like a summary"),
        ('id,power\n"punch\nkick",9', "row 2, column A (id): 'punch\\nkick' is no id"),
        ("id,powr\npunch,4", "row 1, column B: unknown column 'powr'; did you mean 'power'"),
        ("id,power,Power\npunch,4,5", "row 1, column C: 'Power' repeats column B"),
        ("id,effects[1].damage\npunch,4", "row 2, column B (effects[1].damage): item [1] cannot come before"),
        ('id,name\npunch,"Jab\nkick,Kick', "row 2: a quote"),
        ("name,power\npunch,4", "no header with an `id` column"),
        ("", "no header with an `id` column"),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_changed(folder, tmp_path, text, fault):
    (tmp_path / "units.csv").write_text("id,hp\nhero,99", encoding="utf-8")
    (tmp_path / "actions.csv").write_text(text, encoding="utf-8")
    files_before = files_in(folder)
    result = cli("import", folder, tmp_path / "units.csv", tmp_path / "actions.csv", "--write")
    assert result.code == 2
    assert fault in result.err
    assert files_in(folder) == files_before


def test_new_rows_and_removed_keys_are_written_as_people_would(folder, tmp_path):
    (tmp_path / "units.csv").write_text("id,hp,speed,attack,actions\nhero,,(none),4,\nFire Imp,7,,,Punch", "utf-8")
    assert cli_json("import", folder, tmp_path / "units.csv", "--write")["added"] == ["units.fire_imp"]
    new_unit = '[units.fire_imp]\nstats = { hp = 7 }\nactions = ["punch"]\n\n'
    expected = BASIC_PACK.replace("speed = 5", "attack = 4").replace("[actions.punch]", f"{new_unit}[actions.punch]")
    assert (folder / "pack.toml").read_text("utf-8") == expected


def test_a_pack_that_extends_another_gets_only_what_differs(tmp_path):
    folder = write_pack(tmp_path / "mod", '[pack]\nformat = 1\nextends = "pokemon"\n')
    (tmp_path / "actions.csv").write_text("id,power,effects[0].chance\nember,45,30", "utf-8")
    cli_json("import", folder, tmp_path / "actions.csv", "--write")
    written = '[actions.ember]\npower = 45\neffects = [{ apply = "burn", chance = 30 }]\n'
    assert (folder / "pack.toml").read_text("utf-8").endswith(written)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_toml_from_windows_is_written_back_as_it_was_saved(folder, tmp_path, encoding):
    text = f"# Zoë's game\n{BASIC_PACK}".replace("\n", "\r\n")
    (folder / "pack.toml").write_bytes(text.encode(encoding))
    (tmp_path / "actions.csv").write_text("id,power\npunch,4", "utf-8")
    cli_json("import", folder, tmp_path / "actions.csv", "--write")
    assert (folder / "pack.toml").read_bytes() == text.replace("power = 3", "power = 4").encode(encoding)


def test_a_write_that_fails_midway_is_undone(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        if b"power = 9" in content:
            raise StorageError(f"{path}: cannot be written: No space left on device")
        write_bytes(path, content)

    folder = write_pack(tmp_path / "game", extra="[actions.kick]\npower = 1")
    (tmp_path / "actions.csv").write_text("id,power\npunch,4\nkick,9", "utf-8")
    monkeypatch.setattr("duelkit.workshop.editing.write_bytes", fill_the_disk)
    files_before = files_in(folder)
    assert cli("import", folder, tmp_path / "actions.csv", "--write").code == 2
    assert files_in(folder) == files_before


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "'=1", "\n=1"])
def test_exported_text_never_becomes_a_formula(tmp_path, text):
    folder = write_pack(tmp_path / "game", BASIC_PACK.replace("power = 3", f"power = 3\nname = {json.dumps(text)}"))
    cli("export", folder, tmp_path / "out")
    cli("export", folder, tmp_path / "out", "--xlsx")
    assert read_rows(tmp_path / "out" / "actions.csv")[0]["name"] == f"'{text}"
    cell = openpyxl.load_workbook(tmp_path / "out" / "game.xlsx")["actions"]["B2"]
    assert cell.value == text
    assert cell.data_type == "s"
    assert cli_json("import", folder, tmp_path / "out")["changes"] == []


def test_export_keeps_a_sheet_that_was_edited(folder, tmp_path):
    cli("export", folder, tmp_path / "out")
    (tmp_path / "out" / "units.csv").write_text("my edits", "utf-8")
    cli("export", folder, tmp_path / "out")
    assert [path.read_text("utf-8") for path in (tmp_path / "out").glob("*.bak")] == ["my edits"]


@pytest.mark.parametrize("name", ["enemy types", "Monster stats", "units (2)"])
def test_ids_outweigh_a_word_in_the_files_name(folder, tmp_path, name):
    sheet = tmp_path / f"{name}.csv"
    sheet.write_bytes(b"name,id\n#1 Slime,slime")
    assert planned_changes(folder, sheet) == {"units.slime.name": "#1 Slime"}
