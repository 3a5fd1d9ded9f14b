"""Text is never garbled in silence, and a cell that may mean something else is refused."""

import pytest
from support import BASIC_PACK, cli, cli_json, write_pack

import duelkit

ACCENTED_PACK = BASIC_PACK.replace("[units.hero]", '[units.hero]\nname = "Pokémon"')


@pytest.fixture
def folder(tmp_path):
    """The folder of the basic test pack."""
    return write_pack(tmp_path / "pack")


def write_sheet(folder, text, file_name="actions.csv", encoding="utf-8"):
    """Write a CSV file beside a pack's folder, and return its path."""
    path = folder.parent / file_name
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("name", ["é", "Дракон", "名", "★→✓", "😀", "Ñandú ß", "ش", "½°"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_with_no_warning(folder, name, encoding):
    sheet = write_sheet(folder, f"id,name\nhero,{name}\n", "units.csv", encoding)
    result = cli("import", folder, sheet)
    assert name in result.out
    assert result.err == ""


@pytest.mark.parametrize(
    ("name", "encoding"), [("Дракон", "cp1251"), ("Łódź", "cp1250"), ("ドラゴン", "cp932"), ("Café", "mac_roman")]
)
def test_another_code_page_is_warned_of_and_can_be_named(folder, name, encoding):
    sheet = write_sheet(folder, f"id,name\nhero,{name}\n", "units.csv", encoding)
    warning = cli("import", folder, sheet).err
    assert "units.csv:2" in warning
    assert "UTF-8" in warning
    assert "--encoding" in warning
    assert cli_json("import", folder, sheet, "--encoding", encoding)["changes"][0]["new"] == name
    assert cli("import", folder, sheet, "--encoding", "klingon").code == 2


def test_windows_1252_loads_and_is_warned_of(folder):
    (folder / "pack.toml").write_bytes(ACCENTED_PACK.encode("cp1252"))
    assert duelkit.load(folder).units["hero"].name == "Pokémon"
    report = cli("check", folder).out
    assert "Windows-1252" in report
    assert 'name = "Pokémon"' in report
    assert "as UTF-8" in report


@pytest.mark.parametrize("name", ["Pokémon", "Pokémon 名"])
def test_one_bad_byte_is_placed(folder, name):
    text = ACCENTED_PACK.replace("Pokémon", name)
    (folder / "pack.toml").write_bytes(text.encode() + b"# caf\xe9\n")
    last_line = text.count("\n") + 1
    assert f"pack.toml:{last_line}: this line is not UTF-8" in cli("check", folder).out


@pytest.mark.parametrize(
    "content",
    [
        ACCENTED_PACK.replace("Pokémon", "Pokémon 名").encode() + b"# caf\xe9\n",
        ACCENTED_PACK.encode("cp1252"),
        ACCENTED_PACK.encode("utf-8-sig").rstrip(),
        ACCENTED_PACK.replace("\n", "\r\n", 9).encode() + b"\x1a",
        ACCENTED_PACK.replace("\n", "\r").encode(),
    ],
    ids=["mixed", "cp1252", "no last newline", "mixed endings", "old Mac"],
)
def test_writing_changes_no_other_byte(folder, content):
    (folder / "pack.toml").write_bytes(content)
    sheet = write_sheet(folder, "id,power\npunch,7\n")
    assert cli("import", folder, sheet, "--write").code == 0
    assert (folder / "pack.toml").read_bytes() == content.replace(b"power = 3", b"power = 7")


def test_what_a_files_encoding_cannot_hold_is_escaped(folder):
    (folder / "pack.toml").write_bytes(ACCENTED_PACK.encode("cp1252"))
    sheet = write_sheet(folder, "id,name\npunch,Удар\n")
    cli("import", folder, sheet, "--write")
    assert duelkit.load(folder).actions["punch"].name == "Удар"
    assert b"Pok\xe9mon" in (folder / "pack.toml").read_bytes()


@pytest.mark.parametrize(
    "cell",
    [
        "3-5",
        "3 - 5",
        "3\u20135",
        "3 to 5",
        "1/2",
        "2024-03-05",
        "05.03.2024",
        "5-Mar",
        "#REF!",
        "#DIV/0!",
        "#N/A",
        "#WERT!",
        "#N/D",
        "-3-5",
        "3 / 5 / 2024",
        "Err:502",
        "#####",
    ],
)
def test_a_range_a_date_or_an_error_is_refused_by_its_place(folder, cell):
    sheet = write_sheet(folder, f"id,power\npunch,{cell}\n")
    result = cli("import", folder, sheet)
    assert result.code == 2
    assert "row 2, column B" in result.err


def test_an_error_is_refused_as_a_name(folder):
    sheet = write_sheet(folder, "id,name\npunch,#NAME?\n")
    assert "row 2, column B" in cli("import", folder, sheet).err


def test_an_error_is_refused_as_an_id(folder):
    sheet = write_sheet(folder, "id,power\n#REF!,4\n")
    assert "row 2, column A" in cli("import", folder, sheet).err


def test_a_name_with_a_hash_and_a_formula_with_a_minus_are_accepted(folder):
    sheet = write_sheet(folder, "id,name,power\npunch,#1 hit,user.attack - 5\n")
    assert cli("import", folder, sheet).code == 0


def test_an_unchanged_workbook_is_not_backed_up(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1e9)
    cli("export", folder, tmp_path / "out", "--xlsx")
    monkeypatch.setattr("time.time", lambda: 2e9)
    cli("export", folder, tmp_path / "out", "--xlsx")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["pack.xlsx"]
