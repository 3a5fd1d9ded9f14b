"""Bundles, packs that extend others, the user's folder, and a pack's own code."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playing import menu_labels, pick
from support import BASIC_PACK, EXAMPLES, GAMES, cli, cli_json, files_in, replace_in_file, write_pack

import duelkit
from duelkit.lab import calc
from duelkit.packs.assets.pictures import find_picture
from duelkit.ui.flows.arcade import Arcade

FIERCER_CHARMANDER = '[pack]\nformat = 1\nextends = "pokemon"\n\n[units.charmander]\nstats = { sp_attack = 120 }\n'
TRICKSTERS = EXAMPLES / "tricksters"


def write_bundle(path, extra_files=None, bundle_format=1):
    """Write the basic test pack as a bundle by hand, with any more files by name, and return its path."""
    label = json.dumps({"kind": "duelkit bundle", "format": bundle_format})
    contents = {"bundle.json": label, "pack.toml": BASIC_PACK, **(extra_files or {})}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def test_a_pack_states_only_what_differs_from_its_base(tmp_path):
    base = duelkit.load("pokemon")
    pack = duelkit.load(write_pack(tmp_path / "hot", FIERCER_CHARMANDER))
    assert pack.units["charmander"].stats == {**base.units["charmander"].stats, "sp_attack": 120}
    assert pack.actions == base.actions
    assert pack.plugin == base.plugin
    assert pack.name == "hot"
    assert find_picture(pack.source, "charmander").read() == find_picture(base.source, "charmander").read()

    damage = calc(pack, "charmander", "ember", "pikachu")["damage"]
    base_damage = calc(base, "charmander", "ember", "pikachu")["damage"]
    assert damage["min"] > base_damage["max"]


def test_a_mistake_is_placed_in_the_layer_that_holds_it(tmp_path):
    folder = write_pack(tmp_path / "hot", FIERCER_CHARMANDER)
    replace_in_file(folder / "pack.toml", "sp_attack", "sp_atack")
    replace_in_file(folder / "pack.toml", "format = 1", 'format = 1\nwithout = "actions.surf"')
    with pytest.raises(duelkit.PackError) as caught:
        duelkit.load(folder)
    report = str(caught.value)
    assert f"{folder / 'pack.toml'}:7: units.charmander.stats.sp_atack" in report

    base_file, line_number = re.search(r"(\S+species\.toml):(\d+): units\.\w+\.learns\.surf", report).groups()
    base_lines = Path(base_file).read_text(encoding="utf-8").splitlines()
    assert "surf" in base_lines[int(line_number) - 1]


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
    expected_battle = cli("battle", "mod", "--json")
    assert cli("bundle", "mod").code == 0
    with zipfile.ZipFile("mod.duelpack") as archive:
        assert "diary.txt" not in archive.namelist()

    # It plays with neither the pack nor its base at hand, and without being unpacked.
    shutil.rmtree(home)
    shutil.rmtree("mod")
    files_before = files_in(tmp_path)
    assert cli("battle", "mod.duelpack", "--json") == expected_battle
    assert cli_json("simulate", "mod.duelpack", "-n", 4, "--workers", 2)["games"] == 4
    assert b"<svg" in find_picture(duelkit.load("mod.duelpack").source, "fox").read()
    assert files_in(tmp_path) == files_before

    assert cli("battle", "mod.duelpack", "--json", "--record", "fight.json").code == 0
    assert cli("replay", "fight.json", "--verify").code == 0

    assert cli("new", "again", "--from", "mod.duelpack").code == 0
    assert cli("battle", "again", "--json") == expected_battle


def test_a_bundle_that_is_cut_short_is_refused(tmp_path):
    bundle = write_bundle(tmp_path / "cut")
    bundle.write_bytes(bundle.read_bytes()[:-40])
    result = cli("list", bundle)
    assert result.code == 2
    assert "cut short" in result.err


def test_a_bundle_in_a_newer_format_is_refused(tmp_path):
    result = cli("list", write_bundle(tmp_path / "newer", bundle_format=2))
    assert result.code == 2
    assert "newer duelkit" in result.err


def test_a_bundle_with_a_file_that_is_too_large_is_refused(tmp_path):
    result = cli("list", write_bundle(tmp_path / "bomb", {"big.toml": " " * 20_000_001}))
    assert result.code == 2
    assert "20 MB" in result.err


def test_python_in_a_bundle_is_not_run_unasked(tmp_path):
    result = cli("list", write_bundle(tmp_path / "code", {"plugin.py": "raise SystemExit"}))
    assert result.code == 2
    assert "--allow-code" in result.err


def test_a_bundles_names_cannot_lead_out_of_a_copy(tmp_path):
    bundle = write_bundle(tmp_path / "sly", {"art/../../out.svg": "<svg/>", "art/in.svg": "<svg/>"})
    assert cli("new", tmp_path / "deep" / "copy", "--from", bundle).code == 0
    assert [path.name for path in tmp_path.rglob("*.svg")] == ["in.svg"]


def test_bundle_overwrites_only_a_bundle(tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text("mine", encoding="utf-8")
    assert cli("bundle", "monsters", "-o", essay).code == 2

    bundle = tmp_path / "m.duelpack"
    assert cli("bundle", "monsters", "-o", bundle).code == 0
    assert cli("bundle", "monsters", "-o", bundle).code == 0


def test_the_users_packs_are_in_the_arcade_and_known_by_name(home):
    cli("new", home / "packs" / "mine")
    cli("bundle", "monsters", "-o", home / "packs" / "gift.duelpack")
    write_pack(home / "packs" / "broken", "[pack")
    shutil.copytree(TRICKSTERS, home / "packs" / "tricks")

    listed_ids = [row["id"] for row in cli_json("list")["packs"]]
    assert listed_ids[len(GAMES) :] == ["broken", "gift", "mine", "tricks"]
    assert duelkit.load("gift").name == "Something Monsters"

    arcade = Arcade()
    assert "not valid TOML" in pick(arcade, "broken")
    assert "--allow-code" in pick(arcade, "Tricksters")
    pick(arcade, "Lantern Keepers")
    assert menu_labels(arcade)[0] == "The long night"


def test_a_packs_own_move_and_effect_work_in_parallel_and_in_search():
    arguments = ("simulate", TRICKSTERS, "--allow-code", "-n", 10, "--agents", "search:20,search:20")
    result = cli_json(*arguments, "--workers", 2)
    assert result == cli_json(*arguments, "--workers", 1)
    damaging_actions = {row["id"] for row in result["actions"] if row["damage"]}
    assert damaging_actions >= {"copycat", "even_out"}


def test_a_packs_own_effect_works_in_calc():
    pack = duelkit.load(TRICKSTERS, allow_code=True)
    odds = calc(pack, "pikachu", "even_out", "duskwyrm", {"user.hp": 10, "target.hp": 110})
    assert odds["damage"]["max"] == 40
    assert odds["healing"]["max"] == 40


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
    replace_in_file(folder / "plugin.py", old, new)
    result = cli("check", folder, "--allow-code")
    assert result.code == 1
    assert cause in result.err


def test_a_fault_in_play_is_placed_and_a_subclass_leaves_its_parent_bound(tmp_path):
    folder = shutil.copytree(TRICKSTERS, tmp_path / "mine")
    replace_in_file(folder / "plugin.py", "context.target.actions", "context.target.acts")
    replace_in_file(
        folder / "plugin.py", "class LevelHealth", "class _Mimic(Copycat):\n    pass\n\n\nclass LevelHealth"
    )
    result = cli("simulate", folder, "--allow-code", "--workers", 2)
    assert result.code == 2
    assert "plugin.py:11: AttributeError" in result.err


def test_a_bundle_finds_pictures_whatever_their_case(tmp_path):
    folder = write_pack(tmp_path / "p")
    (folder / "art").mkdir()
    (folder / "art" / "Hero.SVG").write_bytes(b"<svg/>")
    bundle = tmp_path / "p.duelpack"
    cli("bundle", folder, "-o", bundle)
    assert find_picture(duelkit.load(bundle).source, "hero").read() == b"<svg/>"


def test_two_games_of_the_same_name_keep_their_own_saves(tmp_path):
    for owner in ("mine", "yours"):
        folder = tmp_path / owner / "game"
        cli("new", folder)
        assert "Continue" not in cli("play", folder, "--text", typed="1\n1\n").out

    renamed = (tmp_path / "mine" / "game").rename(tmp_path / "renamed")
    assert "Continue" in cli("play", renamed, "--text").out
