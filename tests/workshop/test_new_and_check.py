"""A designer's first steps: `duelkit new`, the schema that editors use, and the advice that `check` gives."""

import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from support import BASIC_PACK, EXAMPLES, GAMES, cli, cli_json, files_in, write_pack

import duelkit
from duelkit.workshop.schema import pack_schema


def test_a_new_game_is_clean_and_playable(tmp_path):
    folder = tmp_path / "deep" / "my game"
    assert cli("new", folder).code == 0
    assert "warning" not in cli("check", folder).out
    assert cli_json("simulate", folder, "--campaign", "-n", 10, "--workers", 1)["wins"][0] > 0
    assert len(duelkit.load(folder).world.campaign.party) == 3
    assert "The marsh edge" in cli("play", folder, "--text", typed="1\n" * 30).out


@pytest.mark.parametrize("destination", ["full", "full/.notes", "full/.notes/x"])
def test_new_never_overwrites(tmp_path, destination):
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / ".notes").write_text("mine", encoding="utf-8")
    files_before = files_in(tmp_path)
    assert cli("new", tmp_path / destination).code == 2
    assert files_in(tmp_path) == files_before


def test_new_leaves_nothing_behind_if_the_original_is_missing(tmp_path):
    assert cli("new", tmp_path / "fresh", "--from", "nothing").code == 2
    assert not (tmp_path / "fresh").exists()
    assert files_in(tmp_path) == {}


def test_new_fills_an_empty_folder(tmp_path):
    (tmp_path / "empty").mkdir()
    assert cli("new", tmp_path / "empty").code == 0


@pytest.mark.parametrize(
    "original",
    [*GAMES, EXAMPLES / "barrow", EXAMPLES / "spire", EXAMPLES / "tricksters"],
    ids=lambda original: Path(original).name,
)
@pytest.mark.slow
def test_a_copy_plays_the_same_and_fits_the_schema_that_it_points_to(tmp_path, original):
    copy = tmp_path / "copy"
    assert cli("new", copy, "--from", original, "--allow-code").code == 0
    battle_options = ("--json", "--allow-code", "--agents", "greedy,greedy")
    assert cli("battle", copy, *battle_options) == cli("battle", original, *battle_options)
    assert "warning" not in cli("check", copy, "--allow-code").out

    for file in copy.glob("*.toml"):
        text = file.read_text(encoding="utf-8")
        schema_name = text.splitlines()[0].removeprefix("#:schema ")
        schema = json.loads((copy / schema_name).read_text(encoding="utf-8"))
        Draft7Validator(schema).validate(tomllib.loads(text))


@pytest.mark.parametrize(
    "faulty_toml",
    [
        "[rules]\nturn_order = 'quick'",
        "[traits.x]\ndurration = 1",
        "[actions.x]\neffects = [{ damge = 1 }]",
        "[actions.x]\ntarget = 'all_foes'",
        "[units.x]\nstats = { hp = 'lots' }",
        "[units.Goblin]",
    ],
)
def test_the_schema_refuses_what_the_loader_does(make_pack, faulty_toml):
    schema = json.loads(cli("schema").out)
    Draft7Validator.check_schema(schema)
    assert not Draft7Validator(schema).is_valid(tomllib.loads(faulty_toml))
    with pytest.raises(duelkit.PackError):
        make_pack(faulty_toml)


def test_the_schema_explains_keys():
    accuracy = pack_schema()["$defs"]["Action"]["properties"]["accuracy"]
    assert "percent" in accuracy["description"]


def place_and_subject(warning, folder):
    """Reduce a line of warning to its file and line within the pack, and the key or the thing that it is about."""
    _label, place, message, *_ = warning.split(": ")
    subject = message.split(" (")[0].split(" will")[0]
    return Path(place).relative_to(folder).as_posix(), subject


def test_check_warns_of_what_is_unused_unreachable_or_undrawn(tmp_path):
    extra = """
[units.ghost]
actions = "wail"
stats = { hp = 5 }
[actions.wail]
description = "Not the hero's punch."
effects = { apply = "spooked" }
[traits.spooked]
[traits.boots]
slot = "feet"
[campaign]
party = "hero"
start = "gate"
[encounters.gate]
team = "slime"
loot = "boots"
[encounters.attic]
team = "ghost"
next = "gate"
"""
    folder = write_pack(tmp_path / "p", BASIC_PACK, extra)
    (folder / "art").mkdir()
    (folder / "art" / "hero.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg">\n<text/>\n<mask/></svg>', "utf-8"
    )
    (folder / "art" / "slime.svg").write_text("<svg", "utf-8")
    result = cli("check", folder)
    *warnings, summary = result.out.splitlines()
    assert [place_and_subject(warning, folder) for warning in warnings] == [
        ("art/hero.svg:2", "text elements"),
        ("art/hero.svg:3", "masks"),
        ("art/slime.svg", "this picture cannot be read"),
        ("more.toml:2", "units.ghost"),
        ("more.toml:5", "actions.wail"),
        ("more.toml:8", "traits.spooked"),
        ("more.toml:17", "encounters.attic"),
        ("pack.toml:7", "stats.attack"),
    ]
    assert summary.endswith("8 warnings.")
    assert result.code == 0


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("{ hp = 10 }", "{ hp = -5 }", "this unit gets 1"),
        ("power = 3", "power = 3\naccuracy = 0.8", "it means 0.8%"),
        ("power = 3", "power = -3", "below 0"),
        ("[units.hero]", '[units.hero]\nart = "hero.png"', "no art/hero.png.svg"),
        ("[scenarios.duel]", '[scenarios.duel]\nbackdrop = "shoer"', "no art/backdrops/shoer.svg"),
        ("power = 3", 'name = "Jab', "a quote is not closed"),
        ("power = 3", "name = Big Jab", "in quotes"),
        ("power = 3", "item = True", "small letters"),
        ("power = 3", "accuracy = 80%", "without the %"),
        ("power = 3", 'accuracy = "80%"', "a bare number"),
        ("power = 3", "power = 1,5", "with a point"),
        ("power = 3", 'power = "2d6"', "dice(2, 6)"),
        ('["punch"]', '["punch" "kick"]', "put a comma"),
        ("[units.slime]", "", "[heading] above it missing"),
    ],
)
def test_a_beginners_slip_gets_advice(tmp_path, old, new, advice):
    result = cli("check", write_pack(tmp_path / "p", BASIC_PACK.replace(old, new, 1)))
    assert advice in result.out + result.err


def test_a_faulty_side_is_not_also_called_missing(make_pack):
    with pytest.raises(duelkit.PackError) as caught:
        make_pack(base=BASIC_PACK.replace('team = ["slime"]', 'team = ["Big Slime"]'))
    assert "at least" not in str(caught.value)


@pytest.mark.parametrize("name_from_inside", ["mine", "more.toml"])
def test_notepads_txt_is_noticed_and_a_pack_is_found_from_inside(home, tmp_path, monkeypatch, name_from_inside):
    write_pack(home / "packs" / "mine")  # another pack of the same name, which must not be taken for it
    folder = write_pack(tmp_path / "mine")
    (folder / "heron.toml.txt").touch()
    monkeypatch.chdir(folder)
    assert "rename it to heron.toml" in cli("check", name_from_inside).out


@pytest.mark.parametrize(
    ("command", "options"), [("battle", ["--json", "--record"]), ("simulate", ["-n", 2, "--html"])]
)
def test_an_output_overwrites_only_its_own_kind(tmp_path, command, options):
    folder = write_pack(tmp_path / "p")
    output = tmp_path / "out"
    assert cli(command, folder, *options, output).code == 0
    assert cli(command, folder, *options, output).code == 0

    assert cli(command, folder, *options, folder / "pack.toml").code == 2
    assert (folder / "pack.toml").read_text(encoding="utf-8") == BASIC_PACK
