"""Bundles, packs that extend others, the user's folder, and a pack's own code."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playing import labels, pick
from support import BASIC, EXAMPLES, cli, cli_json, edit, files_in, write_pack

import duelkit
from duelkit.lab import calc
from duelkit.packs.assets.pictures import picture_file
from duelkit.ui.flows.arcade import Arcade

HOT = '[pack]\nformat = 1\nextends = "pokemon"\n\n[units.charmander]\nstats = { sp_attack = 120 }\n'
TRICKSTERS = EXAMPLES / "tricksters"


def test_a_pack_states_only_what_differs(tmp_path):
    pack, base = duelkit.load(write_pack(tmp_path / "hot", HOT)), duelkit.load("pokemon")
    assert pack.units["charmander"].stats == {**base.units["charmander"].stats, "sp_attack": 120}
    assert (pack.actions, pack.plugin, pack.name) == (base.actions, base.plugin, "hot")
    assert picture_file(pack.source, "charmander").read() == picture_file(base.source, "charmander").read()
    assert (
        calc(pack, "charmander", "ember", "pikachu")["damage"]["min"]
        > calc(base, "charmander", "ember", "pikachu")["damage"]["max"]
    )


def test_a_mistake_is_placed_in_the_layer_that_holds_it(tmp_path):
    folder = write_pack(
        tmp_path / "hot", HOT.replace("sp_attack", "sp_atack").replace("1\n", '1\nwithout = "actions.surf"\n', 1)
    )
    with pytest.raises(duelkit.PackError) as caught:
        duelkit.load(folder)
    assert f"{folder / 'pack.toml'}:7: units.charmander.stats.sp_atack" in str(caught.value)
    place = re.search(r"(\S+species\.toml):(\d+): units\.\w+\.learns\.surf", str(caught.value))
    assert "surf" in Path(place[1]).read_text(encoding="utf-8").splitlines()[int(place[2]) - 1]


@pytest.mark.parametrize(
    ("base", "cause"),
    [("../other", "inside its own"), (".", "leads outside"), ("pokemn", "did you mean"), ("loop", "circle")],
)
def test_a_base_is_never_found_outside(home, tmp_path, base, cause):
    write_pack(tmp_path / "other")
    write_pack(home / "packs" / "loop", '[pack]\nformat = 1\nextends = "loop"')
    with pytest.raises(duelkit.PackError, match=cause):
        duelkit.load(write_pack(tmp_path / "mine", f'[pack]\nformat = 1\nextends = "{base}"'))


def test_a_bundle_is_the_same_game_anywhere(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new", home / "packs" / "base").code == 0
    write_pack(tmp_path / "mod", '[pack]\nformat = 1\nextends = "base"\n[units.fox]\nstats = { hp = 99 }')
    (tmp_path / "mod" / "diary.txt").write_text("private", encoding="utf-8")
    expected = cli("battle", "mod", "--json")
    assert cli("bundle", "mod").code == 0
    shutil.rmtree(home)
    shutil.rmtree("mod")
    before = files_in(tmp_path)
    assert cli("battle", "mod.duelpack", "--json") == expected
    assert cli_json("simulate", "mod.duelpack", "-n", 4, "--workers", 2)["games"] == 4
    assert b"<svg" in picture_file(duelkit.load("mod.duelpack").source, "fox").read()
    assert files_in(tmp_path) == before
    with zipfile.ZipFile("mod.duelpack") as archive:
        assert "diary.txt" not in archive.namelist()
    assert cli("battle", "mod.duelpack", "--json", "--record", "fight.json").code == 0
    assert cli("replay", "fight.json", "--verify").code == 0
    assert cli("new", "again", "--from", "mod.duelpack").code == 0
    assert cli("battle", "again", "--json") == expected


def bundle_of(path, **entries):
    label = json.dumps({"kind": "duelkit bundle", "format": entries.pop("format", 1)})
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"bundle.json": label, "pack.toml": BASIC, **entries}.items():
            archive.writestr(name, content)
    return path


def test_bad_bundles_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(bundle_of(tmp_path / "whole").read_bytes()[:-40])
    cases = {
        tmp_path / "cut": "cut short",
        bundle_of(tmp_path / "newer", format=2): "newer duelkit",
        bundle_of(tmp_path / "bomb", **{"big.toml": " " * 20_000_001}): "20 MB",
        bundle_of(tmp_path / "code", **{"plugin.py": "raise SystemExit"}): "--allow-code",
    }
    for path, cause in cases.items():
        result = cli("list", path)
        assert (result.code, cause in result.err) == (2, True)


def test_a_bundles_names_cannot_lead_out_of_a_copy(tmp_path):
    bundle = bundle_of(tmp_path / "sly", **{"art/../../out.svg": "<svg/>", "art/in.svg": "<svg/>"})
    assert cli("new", tmp_path / "deep" / "copy", "--from", bundle).code == 0
    assert [path.name for path in tmp_path.rglob("*.svg")] == ["in.svg"]


def test_bundle_overwrites_only_a_bundle(tmp_path):
    (tmp_path / "essay.txt").write_text("mine", encoding="utf-8")
    assert cli("bundle", "monsters", "-o", tmp_path / "essay.txt").code == 2
    assert [cli("bundle", "monsters", "-o", tmp_path / "m.duelpack").code for _ in range(2)] == [0, 0]


def test_the_users_packs_are_in_the_arcade_and_known_by_name(home):
    cli("new", home / "packs" / "mine")
    cli("bundle", "monsters", "-o", home / "packs" / "gift.duelpack")
    write_pack(home / "packs" / "broken", "[pack")
    shutil.copytree(TRICKSTERS, home / "packs" / "tricks")
    assert [row["id"] for row in cli_json("list")["packs"]][4:] == ["broken", "gift", "mine", "tricks"]
    assert duelkit.load("gift").name == "Something Monsters"
    arcade = Arcade()
    assert "not valid TOML" in pick(arcade, "broken")
    assert "--allow-code" in pick(arcade, "Tricksters")
    pick(arcade, "Lantern Keepers")
    assert labels(arcade)[0] == "The long night"


def test_a_packs_own_move_and_effect_work_in_parallel_and_in_search():
    arguments = ("simulate", TRICKSTERS, "--allow-code", "-n", 10, "--agents", "search:20,search:20")
    result = cli_json(*arguments, "--workers", 2)
    assert result == cli_json(*arguments, "--workers", 1)
    assert {row["id"] for row in result["actions"] if row["damage"]} >= {"copycat", "even_out"}
    odds = calc(
        duelkit.load(TRICKSTERS, allow_code=True), "pikachu", "even_out", "duskwyrm", {"user.hp": 10, "target.hp": 110}
    )
    assert (odds["damage"]["max"], odds["healing"]["max"]) == (40, 40)


def test_a_packs_effects_stay_out_of_other_packs(make_pack):
    duelkit.load(TRICKSTERS, allow_code=True)
    with pytest.raises(duelkit.PackError, match="unknown effect 'level_health'"):
        make_pack("[actions.odd]\neffects = { level_health = 1 }")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("class Copycat(Move):", "class Copycat(Move)", "plugin.py:7: SyntaxError"),
        ("class Copycat(Move):", "class Copycat(Mover):", "plugin.py:7: NameError"),
        ("class Copycat(", "class CopyCat(", "[actions.copy_cat]"),
        ('verb = "level_health"', "", "needs a `verb`"),
    ],
)
def test_a_fault_in_the_code_is_placed(tmp_path, old, new, cause):
    folder = shutil.copytree(TRICKSTERS, tmp_path / "mine")
    edit(folder / "plugin.py", old, new)
    result = cli("check", folder, "--allow-code")
    assert (result.code, cause in result.err) == (1, True), result.err


def test_a_fault_in_play_is_placed_and_a_subclass_leaves_its_parent_bound(tmp_path):
    folder = shutil.copytree(TRICKSTERS, tmp_path / "mine")
    edit(folder / "plugin.py", "context.target.actions", "context.target.acts")
    edit(folder / "plugin.py", "class LevelHealth", "class _Mimic(Copycat):\n    pass\n\n\nclass LevelHealth")
    result = cli("simulate", folder, "--allow-code", "--workers", 2)
    assert (result.code, "plugin.py:11: AttributeError" in result.err) == (2, True)


def test_a_bundle_finds_pictures_whatever_their_case(tmp_path):
    (write_pack(tmp_path / "p") / "art").mkdir()
    (tmp_path / "p" / "art" / "Hero.SVG").write_bytes(b"<svg/>")
    cli("bundle", tmp_path / "p", "-o", tmp_path / "p.duelpack")
    assert picture_file(duelkit.load(tmp_path / "p.duelpack").source, "hero").read() == b"<svg/>"


def test_two_games_of_the_same_name_keep_their_own_saves(tmp_path):
    for owner in ("mine", "yours"):
        cli("new", tmp_path / owner / "game")
        assert "Continue" not in cli("play", tmp_path / owner / "game", "--text", typed="1\n1\n").out
    (tmp_path / "mine" / "game").rename(tmp_path / "renamed")
    assert "Continue" in cli("play", tmp_path / "renamed", "--text").out
