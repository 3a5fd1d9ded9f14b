"""Text is never garbled in silence, and a cell that may mean something else is refused."""

import pytest
from support import BASIC, cli, cli_json, write_pack

import duelkit

NAMED = BASIC.replace("[units.hero]", '[units.hero]\nname = "Pokémon"')


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack")


def sheet(pack, content, name="actions.csv"):
    (pack.parent / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return pack.parent / name


@pytest.mark.parametrize("name", ["é", "Дракон", "名", "★→✓", "😀", "Ñandú ß", "ش", "½°"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_with_no_warning(pack, name, encoding):
    result = cli("import", pack, sheet(pack, f"id,name\nhero,{name}\n".encode(encoding), "units.csv"))
    assert (name in result.out, result.err) == (True, "")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Дракон", "cp1251"), ("Łódź", "cp1250"), ("ドラゴン", "cp932"), ("Café", "mac_roman")]
)
def test_another_code_page_is_told_of_and_can_be_named(pack, name, encoding):
    file = sheet(pack, f"id,name\nhero,{name}\n".encode(encoding), "units.csv")
    assert all(word in cli("import", pack, file).err for word in ("units.csv:2", "UTF-8", "--encoding"))
    assert cli_json("import", pack, file, "--encoding", encoding)["changes"][0]["new"] == name
    assert cli("import", pack, file, "--encoding", "klingon").code == 2


def test_windows_1252_loads_and_is_told_of(pack):
    (pack / "pack.toml").write_bytes(NAMED.encode("cp1252"))
    assert duelkit.load(pack).units["hero"].name == "Pokémon"
    assert all(words in cli("check", pack).out for words in ("Windows-1252", 'name = "Pokémon"', "as UTF-8"))


@pytest.mark.parametrize("name", ["Pokémon", "Pokémon 名"])
def test_one_bad_byte_is_placed(pack, name):
    text = NAMED.replace("Pokémon", name)
    (pack / "pack.toml").write_bytes(text.encode() + b"# caf\xe9\n")
    assert f"pack.toml:{text.count(chr(10)) + 1}: this line is not UTF-8" in cli("check", pack).out


@pytest.mark.parametrize(
    "content",
    [
        NAMED.replace("Pokémon", "Pokémon 名").encode() + b"# caf\xe9\n",
        NAMED.encode("cp1252"),
        NAMED.encode("utf-8-sig").rstrip(),
        NAMED.replace("\n", "\r\n", 9).encode() + b"\x1a",
        NAMED.replace("\n", "\r").encode(),
    ],
    ids=["mixed", "cp1252", "no last newline", "mixed endings", "old Mac"],
)
def test_writing_changes_no_other_byte(pack, content):
    (pack / "pack.toml").write_bytes(content)
    assert cli("import", pack, sheet(pack, "id,power\npunch,7\n"), "--write").code == 0
    assert (pack / "pack.toml").read_bytes() == content.replace(b"power = 3", b"power = 7")


def test_what_a_files_encoding_cannot_hold_is_escaped(pack):
    (pack / "pack.toml").write_bytes(NAMED.encode("cp1252"))
    cli("import", pack, sheet(pack, "id,name\npunch,Удар\n"), "--write")
    assert (duelkit.load(pack).actions["punch"].name, b"Pok\xe9mon" in (pack / "pack.toml").read_bytes()) == (
        "Удар",
        True,
    )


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
def test_a_range_a_date_or_an_error_is_refused_by_its_place(pack, cell):
    result = cli("import", pack, sheet(pack, f"id,power\npunch,{cell}\n"))
    assert (result.code, "row 2, column B" in result.err) == (2, True)


def test_an_error_is_refused_as_a_name_or_an_id_and_a_sum_is_not(pack):
    assert "row 2, column B" in cli("import", pack, sheet(pack, "id,name\npunch,#NAME?\n")).err
    assert "row 2, column A" in cli("import", pack, sheet(pack, "id,power\n#REF!,4\n")).err
    assert cli("import", pack, sheet(pack, "id,name,power\npunch,#1 hit,user.attack - 5\n")).code == 0


def test_an_unchanged_workbook_is_not_backed_up(pack, tmp_path, monkeypatch):
    for now in (1e9, 2e9):
        monkeypatch.setattr("time.time", lambda now=now: now)
        cli("export", pack, tmp_path / "out", "--xlsx")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["pack.xlsx"]
