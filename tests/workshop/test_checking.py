"""`duelkit check`: the mistakes that only show in play, and how its warnings are reported."""

import zipfile
from unittest import mock

import pytest
from support import BASIC_PACK, cli, write_pack, write_sample_pack

import duelkit
from duelkit.engine.base.errors import unknown_name_message

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>'
MANA_CAPPED_BY_ATTACK = '[pools.mana]\nowner = "fighter"\nmax = "attack"\n'


def check_basic_pack_with(tmp_path, extra):
    """Run `duelkit check` on the basic test pack, with more TOML in `more.toml`."""
    return cli("check", write_pack(tmp_path / "pack", BASIC_PACK, extra))


@pytest.mark.parametrize("name", ["backward_roll", "self_use", "times", "zero_stat"])
def test_what_fails_on_first_use_loads_and_is_found(tmp_path, name):
    folder = write_sample_pack(f"fails_{name}", tmp_path)
    duelkit.load(folder)
    result = cli("check", folder)
    assert result.code == 1
    assert "pack.toml:" in result.err
    assert "actions.k" in result.err
    assert "1 problem found" in result.err


@pytest.mark.parametrize(
    ("extra", "key"),
    [
        ('[actions.late]\npower = "1 / 0"\n[units.elder]\nlearns = { late = 90 }', "actions.late.power"),
        ('[actions.vial]\nitem = true\neffects = [{ damage = "roll(2, 1)" }]', "actions.vial.effects[0].damage"),
        ('[actions.odd]\npower = 1\naccuracy = 70\non_miss = [{ heal = "1 % 0" }]', "actions.odd.on_miss[0].heal"),
        (
            '[campaign]\nstart = "a"\nparty = "hero"\n[encounters.a]\nnext = "b"\n[encounters.b]\nteam = "slime"\n'
            'level = "1 / (level - 1)"',
            "encounters.b.level",
        ),
    ],
)
def test_what_no_scenario_uses_is_tried_too(tmp_path, extra, key):
    result = check_basic_pack_with(tmp_path, extra)
    assert result.code == 1
    assert "more.toml:" in result.err
    assert key in result.err


def test_a_guarded_division_is_no_mistake(tmp_path):
    extra = '[pools.mp]\n[actions.share]\nrequires = "user.mp > 0"\npower = "9 / user.mp"'
    assert check_basic_pack_with(tmp_path, extra).code == 0


@pytest.mark.parametrize(
    "trait",
    [
        'set = { hp = "holder.hp / 2" }',
        'add = { hp = "holder.attack", attack = "holder.hp" }',
        'add = { attack = "-holder.mana" }',
        'add = { speed = 5 }\nreach = { who = "ally", pick = "all", where = "target.speed < 3" }',
    ],
)
def test_a_formula_that_feeds_itself_is_reported(tmp_path, trait):
    result = check_basic_pack_with(tmp_path, f"{MANA_CAPPED_BY_ATTACK}[traits.odd]\n{trait}")
    assert result.code == 1
    assert "feeds itself" in result.err


@pytest.mark.parametrize("trait", ['add = { speed = "holder.speed" }', 'add = { speed = "holder.max_hp - holder.hp" }'])
def test_a_formula_with_a_steady_value_is_no_mistake(tmp_path, trait):
    result = check_basic_pack_with(tmp_path, f"{MANA_CAPPED_BY_ATTACK}[traits.odd]\n{trait}")
    assert result.code == 0
    assert "feeds itself" not in result.err


def test_every_unread_file_is_named(tmp_path):
    folder = write_pack(tmp_path / "pack")
    unread = ["art/Hero.svg", "art/battle.ogg", "music/battle.ogg", "art/nobody.svg", "slime.svg", "more/units.toml"]
    harmless = ["art/slime.svg", "README.md", ".git/config", ".DS_Store"]
    for name in (*unread, *harmless):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(SVG, encoding="utf-8")

    *warnings, _summary = cli("check", folder).out.splitlines()
    named_files = [warning.split(": ")[1] for warning in warnings if "unused" not in warning]
    assert sorted(named_files) == sorted(str(folder / name) for name in unread)


def test_many_warnings_of_a_kind_become_a_count(tmp_path):
    spare_actions = "".join(f"[actions.spare_{number}]\n" for number in range(40))
    folder = write_pack(tmp_path / "pack", BASIC_PACK, spare_actions)
    *examples, count_line, summary = cli("check", folder).out.splitlines()
    assert len(examples) == 5
    assert "36 more of unused definitions" in count_line
    assert "41 warnings" in summary

    *all_warnings, _summary = cli("check", folder, "--all").out.splitlines()
    assert len(all_warnings) == 41


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("steal", "choose from heal, party, attack"),
        ("retry", "choose from heal, party, attack"),
        ("hael", "did you mean 'heal'?"),
        ("Party", "did you mean 'party'?"),
        ("atack", "did you mean 'attack'?"),
    ],
)
def test_only_a_near_miss_gets_a_guess(word, advice):
    assert unknown_name_message("key", word, ["heal", "party", "attack"]).endswith(advice)


def test_the_search_for_near_misses_is_bounded(tmp_path):
    misspelt = "".join(
        f'[units.u{number}]\nactions = "mvoe_{number}"\n[actions.move_{number}]\n' for number in range(100)
    )
    with pytest.raises(duelkit.PackError) as caught:
        duelkit.load(write_pack(tmp_path / "pack", BASIC_PACK, misspelt))
    assert len(caught.value.problems) == 100
    assert str(caught.value).count("did you mean") == 40


def test_a_bundle_is_opened_once(tmp_path):
    bundle = tmp_path / "many.duelpack"
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.writestr("bundle.json", '{"kind":"duelkit bundle","format":1}')
        archive.writestr("pack.toml", BASIC_PACK)
        for number in range(20):
            archive.writestr(f"art/p{number}.svg", SVG)
    with mock.patch("zipfile.ZipFile", wraps=zipfile.ZipFile) as open_zip:
        assert cli("check", bundle).code == 0
    assert open_zip.call_count == 1


@pytest.mark.parametrize(
    "extra",
    [
        '[rules]\nmax_team = 1\n[actions.late]\npower = "roll(5, user.level)"\n[units.elder]\nlearns = { late = 5 }',
        '[stats.wit]\n[traits.wand]\nadd = { wit = 3 }\ngrants = "zap"\n[actions.zap]\npower = "roll(1, user.wit)"',
        '[pools.mp]\n[traits.odd]\ntriggers = [{ on = "hit", if = "user.mp", effects = [{ heal = "9 / user.mp" }] }]',
    ],
)
def test_a_situation_that_cannot_come_is_no_mistake(tmp_path, extra):
    assert check_basic_pack_with(tmp_path, extra).code == 0


@pytest.mark.parametrize(
    "extra",
    [
        '[actions.last]\nrequires = "user.hp < 2"\npower = "roll(6, 1)"',
        '[traits.spite]\ntriggers = [{ on = "fainted", effects = [{ damage = "1 / 0" }] }]',
        '[campaign]\nstart = "a"\nparty = "hero"\n[encounters.a]\n[rewards.r]\nexperience = "1 / 0"',
    ],
)
def test_what_is_sure_to_fail_is_found_however_rare(tmp_path, extra):
    assert check_basic_pack_with(tmp_path, extra).code == 1
