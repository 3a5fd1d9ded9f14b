import random
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BASIC, GAMES, copy_of, write_pack

import duelkit
from duelkit import PackError, RuleError
from duelkit.engine.base import limits
from duelkit.packs.read.source_map import key_lines


def problems(make_pack, extra="", base=BASIC):
    with pytest.raises(PackError) as caught:
        make_pack(extra, base)
    return caught.value.problems


def test_every_mistake_is_reported_at_once_with_its_place(make_pack):
    found = problems(
        make_pack,
        """[units.orc]
stats = { hp = 5, atack = 2 }
actions = [
  "punch",
  "kik",
]
levle = 3

[actions.kick]
power = "user.atack * 2"
uses = "many"
effects = [
  { aply = "burn" },
  { apply = "brun", chanse = 5 },
]

[traits.burn]
ticks = "turn_ned"

[unit.troll]
""",
    )
    assert all(problem.file.endswith("more.toml") for problem in found)
    assert [(p.line, p.key, p.message.split("; ")[-1]) for p in found] == [
        (2, "units.orc.stats.atack", "did you mean 'attack'?"),
        (5, "units.orc.actions[1]", "did you mean 'kick'?"),
        (7, "units.orc.levle", "did you mean 'level'?"),
        (10, "actions.kick.power", "did you mean 'attack'?"),
        (11, "actions.kick.uses", "expected a whole number, not 'many'"),
        (13, "actions.kick.effects[0]", "did you mean 'apply'?"),
        (14, "actions.kick.effects[1].apply", "did you mean 'burn'?"),
        (14, "actions.kick.effects[1].chanse", "did you mean 'chance'?"),
        (18, "traits.burn.ticks", "did you mean 'turn_end'?"),
        (20, "unit", "did you mean 'units'?"),
    ]


def nested(depth):
    return "[actions.deep]\neffects = [" + "{ do = [" * (depth - 1) + "{ damage = 1 }" + "] }" * (depth - 1) + "]"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("[units.hero]", "already defined in pack.toml"),
        ("[units.Big-Orc]", "as in 'big_orc'"),
        ("[units.orc]\nname = \n", "more.toml:2: not valid TOML"),
        ('[units.orc]\nname = "\\u001b[31m"', "control character"),
        ("[units.orc]\nstats = { hp = nan }", "must stay under"),
        ("[[units]]", "expected a table"),
        ('[actions.a]\npower = "dice(1001, 6)"', "1,000 dice"),
        ('[actions.a]\nrequires = "chance(50)"', "menus and previews read"),
        ('[actions.a]\neffects = [{ heal = 1, to = "enemy" }]', "nobody chooses"),
        ("[actions.a]\neffects = [{ heal = 1, damage = 1 }]", "does one thing"),
        ("[actions.wait]", "built-in action"),
        ('[scenarios.s]\nsides = [{ team = "hero", agents = "os:system" }, { team = "hero" }]', "unknown agent"),
        ('[scenarios.s]\nsides = [{ team = "hero" }]', "at least 2"),
        (nested(21), "20 levels"),
        (nested(400), "20 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes(make_pack, extra, message):
    assert message in "\n".join(map(str, problems(make_pack, extra)))


def test_effects_may_nest_to_the_limit(make_pack):
    assert "deep" in make_pack(nested(20)).actions


def test_a_pack_needs_a_format_that_is_known(make_pack):
    assert "required" in problems(make_pack, base=BASIC.replace("format = 1", ""))[0].message
    assert "upgrade duelkit" in problems(make_pack, base=BASIC.replace("format = 1", "format = 2"))[0].message


def test_size_limits(make_pack, monkeypatch):
    assert "20 MB" in problems(make_pack, "#" * (limits.FILE_BYTES + 1))[0].message
    monkeypatch.setattr(limits, "DEFINITIONS", 20)
    assert "20 definitions" in problems(make_pack, "".join(f"[units.u{n}]\n" for n in range(20)))[0].message


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "secret.toml").write_text("[units.spy]")
    (write_pack(tmp_path / "pack") / "link.toml").symlink_to(tmp_path / "secret.toml")
    with pytest.raises(PackError, match="not a file inside"):
        duelkit.load(tmp_path / "pack")


def test_python_in_a_pack_is_not_run_unasked(tmp_path):
    (write_pack(tmp_path / "pack") / "plugin.py").write_text("raise SystemExit")
    with pytest.raises(duelkit.PackError, match=r"plugin\.py: this pack has Python code.*--allow-code"):
        duelkit.load(tmp_path / "pack")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(tmp_path, encoding):
    (write_pack(tmp_path) / "more.toml").write_bytes('[units.elf]\r\nname = "Zoë"\r\n'.encode(encoding))
    assert duelkit.load(tmp_path).units["elf"].name == "Zoë"


def walk(value, path=()):
    yield path, value
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from walk(item, (*path, key))


@pytest.mark.parametrize("game", GAMES)
def test_every_key_is_found_on_its_line(game):
    for file in duelkit.load(game).source.path.glob("*.toml"):
        text = file.read_text(encoding="utf-8")
        found, rows = key_lines(text), text.split("\n")
        for path, _ in list(walk(tomllib.loads(text)))[1:]:
            assert isinstance(path[-1], int) or path[-1] in rows[found[path] - 1]


JUNK = ["0", "-1", "1e300", "nan", "true", '""', '"x"', '"1/0"', "[]", "[[]]", "[1]", "{}", "{ a = 1 }", "1979-05-27"]


@given(st.sampled_from(GAMES), st.randoms(use_true_random=True))
def test_a_damaged_pack_is_refused_clearly_or_plays(tmp_path_factory, game, chooser):
    folder = copy_of(game, tmp_path_factory.mktemp("damaged") / "pack")
    (folder / "music.toml").unlink()
    file = chooser.choice(sorted(folder.glob("*.toml")))
    rows = file.read_text(encoding="utf-8").split("\n")
    at = chooser.choice([index for index, row in enumerate(rows) if row])
    head, equals, _ = rows[at].partition(" = ")
    cut = chooser.randrange(len(rows[at]))
    damaged = [head + equals + chooser.choice(JUNK), "", rows[at][:cut] + rows[at][cut + 1 :], rows[at][:cut]]
    rows[at] = chooser.choices(damaged, [4, 1, 3, 1])[0]
    file.write_text("\n".join(rows), encoding="utf-8")
    try:
        battle = duelkit.load(folder).battle()
        for _ in range(60):
            if battle.request:
                battle.choose(random.Random(battle.decisions).choice(battle.request.options))
    except PackError as error:
        assert error.problems
        assert all(problem.file and problem.line and problem.message for problem in error.problems)
    except RuleError as error:
        assert "pack 'pack'" in str(error)
