import zipfile

import pytest
from support import BASIC, cli, sample, write_pack

import duelkit
from duelkit.engine.base.errors import unknown

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>'


@pytest.mark.parametrize("name", ["backward_roll", "self_use", "times", "zero_stat"])
def test_what_fails_on_first_use_loads_and_is_found(tmp_path, name):
    folder = sample(f"fails_{name}", tmp_path)
    duelkit.load(folder)
    result = cli("check", folder)
    assert result.code == 1
    assert "pack.toml:" in result.err and "actions.k" in result.err and "1 problem found" in result.err


@pytest.mark.parametrize(
    ("extra", "key"),
    [
        ('[actions.late]\npower = "1 / 0"\n[units.elder]\nlearns = { late = 90 }', "actions.late.power"),
        ('[actions.vial]\nitem = true\neffects = [{ damage = "roll(2, 1)" }]', "actions.vial.effects[0].damage"),
        ('[actions.odd]\npower = 1\naccuracy = 70\non_miss = [{ heal = "1 % 0" }]', "actions.odd.on_miss[0].heal"),
        ('[campaign]\nstart = "a"\nparty = "hero"\n[encounters.a]\nnext = "b"\n[encounters.b]\nteam = "slime"\n'
         'level = "1 / (level - 1)"', "encounters.b.level"),
    ],
)  # fmt: skip
def test_what_no_scenario_uses_is_tried_too(tmp_path, extra, key):
    result = cli("check", write_pack(tmp_path / "pack", BASIC, extra))
    assert (result.code, "more.toml:" in result.err, key in result.err) == (1, True, True)


def test_a_guarded_division_is_no_mistake(tmp_path):
    extra = '[pools.mp]\n[actions.share]\nrequires = "user.mp > 0"\npower = "9 / user.mp"'
    assert cli("check", write_pack(tmp_path / "pack", BASIC, extra)).code == 0


@pytest.mark.parametrize(
    ("trait", "code"),
    [
        ('set = { hp = "holder.hp / 2" }', 1),
        ('add = { hp = "holder.attack", attack = "holder.hp" }', 1),
        ('add = { attack = "-holder.mana" }', 1),
        ('add = { speed = 5 }\nreach = { who = "ally", pick = "all", where = "target.speed < 3" }', 1),
        ('add = { speed = "holder.speed" }', 0),
        ('add = { speed = "holder.max_hp - holder.hp" }', 0),
    ],
)
def test_a_formula_that_feeds_itself_is_reported(tmp_path, trait, code):
    extra = f'[pools.mana]\nowner = "fighter"\nmax = "attack"\n[traits.odd]\n{trait}'
    result = cli("check", write_pack(tmp_path / "pack", BASIC, extra))
    assert (result.code, "feeds itself" in result.err) == (code, bool(code))


def test_every_unread_file_is_named(tmp_path):
    folder = write_pack(tmp_path / "pack")
    unread = ["art/Hero.svg", "art/battle.ogg", "music/battle.ogg", "art/nobody.svg", "slime.svg", "more/units.toml"]
    for name in (*unread, "art/slime.svg", "README.md", ".git/config", ".DS_Store"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(SVG, encoding="utf-8")
    named = [line.split(": ")[1] for line in cli("check", folder).out.splitlines() if "unused" not in line][:-1]
    assert sorted(named) == sorted(str(folder / name) for name in unread)


def test_many_warnings_of_a_kind_become_a_count(tmp_path):
    folder = write_pack(tmp_path / "pack", BASIC, "".join(f"[actions.spare_{n}]\n" for n in range(40)))
    lines = cli("check", folder).out.splitlines()
    assert (len(lines), "36 more of unused definitions" in lines[5], "41 warnings" in lines[6]) == (7, True, True)
    assert len(cli("check", folder, "--all").out.splitlines()) == 42


@pytest.mark.parametrize(
    ("word", "guess"), [("steal", None), ("retry", None), ("hael", "heal"), ("Party", "party"), ("atack", "attack")]
)
def test_only_a_near_miss_gets_a_guess(word, guess):
    message = unknown("key", word, ["heal", "party", "attack"])
    assert message.endswith(f"did you mean {guess!r}?" if guess else "choose from heal, party, attack")


def test_the_search_for_near_misses_is_bounded(tmp_path):
    rows = "".join(f'[units.u{n}]\nactions = "mvoe_{n}"\n[actions.move_{n}]\n' for n in range(100))
    with pytest.raises(duelkit.PackError) as caught:
        duelkit.load(write_pack(tmp_path / "pack", BASIC, rows))
    assert (len(caught.value.problems), str(caught.value).count("did you mean")) == (100, 40)


def test_a_bundle_is_opened_once(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "many.duelpack", "w") as archive:
        archive.writestr("bundle.json", '{"kind":"duelkit bundle","format":1}')
        archive.writestr("pack.toml", BASIC)
        for number in range(20):
            archive.writestr(f"art/p{number}.svg", SVG)
    opened, real = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda *arguments: opened.append(1) or real(*arguments))
    assert (cli("check", tmp_path / "many.duelpack").code, len(opened)) == (0, 1)


@pytest.mark.parametrize(
    "extra",
    [
        '[rules]\nmax_team = 1\n[actions.late]\npower = "roll(5, user.level)"\n[units.elder]\nlearns = { late = 5 }',
        '[stats.wit]\n[traits.wand]\nadd = { wit = 3 }\ngrants = "zap"\n[actions.zap]\npower = "roll(1, user.wit)"',
        '[pools.mp]\n[traits.odd]\ntriggers = [{ on = "hit", if = "user.mp", effects = [{ heal = "9 / user.mp" }] }]',
    ],
)
def test_a_situation_that_cannot_come_is_no_mistake(tmp_path, extra):
    assert cli("check", write_pack(tmp_path / "pack", BASIC, extra)).code == 0


@pytest.mark.parametrize(
    "extra",
    [
        '[actions.last]\nrequires = "user.hp < 2"\npower = "roll(6, 1)"',
        '[traits.spite]\ntriggers = [{ on = "fainted", effects = [{ damage = "1 / 0" }] }]',
        '[campaign]\nstart = "a"\nparty = "hero"\n[encounters.a]\n[rewards.r]\nexperience = "1 / 0"',
    ],
)
def test_what_is_sure_to_fail_is_found_however_rare(tmp_path, extra):
    assert cli("check", write_pack(tmp_path / "pack", BASIC, extra)).code == 1
