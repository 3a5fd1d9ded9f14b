import csv
import datetime
import json

import openpyxl
import pytest
from support import BASIC, EXAMPLES, GAMES, cli, cli_json, files_in, write_pack

import duelkit
from duelkit.storage.files import StorageError, write_bytes

CLEAN = 'id,name,power,accuracy,tags\npunch,Café Punch,2.5,75,"a, b"\nkick,Kick,1200,,\n'
EXPECTED = {
    "actions.punch.name": "Café Punch",
    "actions.punch.power": 2.5,
    "actions.punch.accuracy": 75,
    "actions.punch.tags": ["a", "b"],
    "actions.kick.power": 1200,
}
SEMICOLONS = "id;name;power;accuracy;tags\npunch;Café Punch;2,5;75;a, b\nkick;Kick;1.200;;\n"
VARIANTS = {
    "clean": CLEAN.encode(),
    "semicolons": SEMICOLONS.encode("cp1252"),
    "hint line": f"sep=;\n{SEMICOLONS}".encode(),
    "tabs": SEMICOLONS.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
    "unmarked utf-16": CLEAN.encode("utf-16-le"),
    "mark": CLEAN.encode("utf-8-sig"),
    "title": f"Moves, by id, draft 2\n\n{CLEAN}".replace("by id", "by name").encode(),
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
    return write_pack(tmp_path / "game")


def changes(folder, sheet, content):
    sheet.write_bytes(content)
    return {row["key"]: row["new"] for row in cli_json("import", folder, sheet)["changes"]}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("flags", [[], ["--xlsx"]], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    "model", [*GAMES, EXAMPLES / "barrow", EXAMPLES / "spire"], ids=lambda m: getattr(m, "name", m)
)
def test_export_then_import_changes_nothing(tmp_path, model, flags):
    cli("new", tmp_path / "copy", "--from", model)
    before = files_in(tmp_path / "copy")
    assert cli("export", tmp_path / "copy", tmp_path / "sheets", *flags).code == 0
    result = cli_json("import", tmp_path / "copy", *(tmp_path / "sheets").iterdir(), "--write")
    assert (result, files_in(tmp_path / "copy")) == ({"added": [], "changes": [], "written": []}, before)


@pytest.mark.parametrize("model", [*GAMES, EXAMPLES / "spire"], ids=lambda m: getattr(m, "name", m))
@pytest.mark.slow
def test_a_copied_row_becomes_an_equal_definition(tmp_path, model):
    cli("new", tmp_path / "copy", "--from", model)
    cli("export", model, tmp_path / "sheets")
    for table in ("units", "actions", "traits"):
        rows = [{**row, "id": f"{row['id']}_twin"} for row in rows_of(tmp_path / "sheets" / f"{table}.csv")]
        with (tmp_path / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        cli_json("import", tmp_path / "copy", tmp_path / f"{table}.csv", "--write")
    pack = duelkit.load(tmp_path / "copy")
    for shelf in (pack.units, pack.actions, pack.traits):
        for name in [name for name in shelf if not name.endswith("_twin")]:
            # An empty cell means no change, so a sheet cannot give a new row an empty text.
            texts = {"id", "text", "badge", "stats", "learns"}
            assert shelf[f"{name}_twin"].model_dump(exclude=texts) == shelf[name].model_dump(exclude=texts)


def test_editing_charmander_in_a_sheet(tmp_path):
    mine, sheet = tmp_path / "mine", tmp_path / "sheets" / "units.csv"
    cli("new", mine, "--from", "pokemon")
    cli("export", mine, sheet.parent)
    assert (rows_of(sheet)[0]["id"], rows_of(sheet)[0]["hp"]) == ("charmander", "39")
    sheet.write_bytes(sheet.read_bytes().replace(b"Charmander,39", b"Charmander,139"))
    before = files_in(mine)
    assert "units.charmander.stats.hp: 39 -> 139" in cli("import", mine, sheet).out
    assert files_in(mine) == before
    assert cli("import", mine, sheet, "--write").code == 0
    assert files_in(mine) == {name: content.replace(b"{ hp = 39,", b"{ hp = 139,") for name, content in before.items()}
    assert "214/214" in cli("battle", mine, "mirror", "--text", "--seed", 1, typed="1\n1\n").out


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them(folder, tmp_path, variant):
    assert changes(folder, tmp_path / "Book 1.csv", VARIANTS[variant]) == EXPECTED


def test_a_workbook_as_people_save_it(folder, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Draft"],
        [],
        [None, "ID", "name", "power", "accuracy", "tags"],
        [None, "punch", "Café Punch", 2.5, 0.75, "a; b"],
    ):
        book.active.append(row)
    book.active.append([None, "kick", None, "1200"])
    book.active["E4"].number_format = "0%"
    book.create_sheet("Notes").append(["to do"])
    book.save(tmp_path / "moves.xlsx")
    assert changes(folder, tmp_path / "x.xlsx", (tmp_path / "moves.xlsx").read_bytes()) == EXPECTED
    for value, cause in ((datetime.date(2020, 5, 2), "a date"), ("=1+1", "no stored result")):
        book.active["D4"] = value
        book.save(tmp_path / "moves.xlsx")
        assert (
            f"row 4, column D (power): this {'cell holds' if cause == 'a date' else 'formula has'} {cause}"
            in cli("import", folder, tmp_path / "moves.xlsx").err
        )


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
    before, result = (
        files_in(folder),
        cli("import", folder, tmp_path / "units.csv", tmp_path / "actions.csv", "--write"),
    )
    assert (result.code, fault in result.err, files_in(folder)) == (2, True, before), result.err


def test_new_rows_and_removed_keys_are_written_as_people_would(folder, tmp_path):
    (tmp_path / "units.csv").write_text("id,hp,speed,attack,actions\nhero,,(none),4,\nFire Imp,7,,,Punch", "utf-8")
    assert cli_json("import", folder, tmp_path / "units.csv", "--write")["added"] == ["units.fire_imp"]
    new = '[units.fire_imp]\nstats = { hp = 7 }\nactions = ["punch"]\n\n[actions.punch]'
    assert (folder / "pack.toml").read_text("utf-8") == BASIC.replace("speed = 5", "attack = 4").replace(
        "[actions.punch]", new
    )


def test_a_pack_that_extends_another_gets_only_what_differs(tmp_path):
    folder = write_pack(tmp_path / "mod", '[pack]\nformat = 1\nextends = "pokemon"\n')
    (tmp_path / "actions.csv").write_text("id,power,effects[0].chance\nember,45,30", "utf-8")
    cli_json("import", folder, tmp_path / "actions.csv", "--write")
    written = '[actions.ember]\npower = 45\neffects = [{ apply = "burn", chance = 30 }]\n'
    assert (folder / "pack.toml").read_text("utf-8").endswith(written)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_toml_from_windows_is_written_back_as_it_was_saved(folder, tmp_path, encoding):
    text = f"# Zoë's game\n{BASIC}".replace("\n", "\r\n")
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
    before = files_in(folder)
    assert (cli("import", folder, tmp_path / "actions.csv", "--write").code, files_in(folder)) == (2, before)


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "'=1", "\n=1"])
def test_exported_text_never_becomes_a_formula(tmp_path, text):
    folder = write_pack(tmp_path / "game", BASIC.replace("power = 3", f"power = 3\nname = {json.dumps(text)}"))
    cli("export", folder, tmp_path / "out")
    cli("export", folder, tmp_path / "out", "--xlsx")
    assert rows_of(tmp_path / "out" / "actions.csv")[0]["name"] == f"'{text}"
    cell = openpyxl.load_workbook(tmp_path / "out" / "game.xlsx")["actions"]["B2"]
    assert (cell.value, cell.data_type) == (text, "s")
    assert cli_json("import", folder, tmp_path / "out")["changes"] == []


def test_export_keeps_a_sheet_that_was_edited(folder, tmp_path):
    cli("export", folder, tmp_path / "out")
    (tmp_path / "out" / "units.csv").write_text("my edits", "utf-8")
    cli("export", folder, tmp_path / "out")
    assert [path.read_text("utf-8") for path in (tmp_path / "out").glob("*.bak")] == ["my edits"]


@pytest.mark.parametrize("name", ["enemy types", "Monster stats", "units (2)"])
def test_ids_outweigh_a_word_in_the_files_name(folder, tmp_path, name):
    assert changes(folder, tmp_path / f"{name}.csv", b"name,id\n#1 Slime,slime") == {"units.slime.name": "#1 Slime"}
