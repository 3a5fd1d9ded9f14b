"""Loading a pack: every mistake is found, explained and placed, and nothing outside the pack is read or run."""

import random
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BASIC_PACK, GAMES, copy_bundled_pack, write_pack

import duelkit
from duelkit import PackError, RuleError
from duelkit.engine.base import limits
from duelkit.packs.read.source_map import key_lines


def problems_of(make_pack, extra="", base=BASIC_PACK):
    """Return the problems of a pack that must fail to load."""
    with pytest.raises(PackError) as caught:
        make_pack(extra, base)
    return caught.value.problems


def test_every_mistake_is_reported_at_once_with_its_place(make_pack):
    problems = problems_of(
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
    assert all(problem.file.endswith("more.toml") for problem in problems)
    assert [(problem.line, problem.key, problem.message.split("; ")[-1]) for problem in problems] == [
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


def nested_effects(depth):
    """Return the TOML of an action, `deep`, whose effects are nested this many levels deep."""
    effect = "{ damage = 1 }"
    for _ in range(depth - 1):
        effect = f"{{ do = [{effect}] }}"
    return f"[actions.deep]\neffects = [{effect}]"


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
        (nested_effects(21), "20 levels"),
        (nested_effects(400), "20 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_explained(make_pack, extra, message):
    report = "\n".join(str(problem) for problem in problems_of(make_pack, extra))
    assert message in report


def test_effects_may_nest_to_the_limit(make_pack):
    assert "deep" in make_pack(nested_effects(20)).actions


@pytest.mark.parametrize(("format_line", "message"), [("", "required"), ("format = 2", "upgrade duelkit")])
def test_a_pack_needs_a_format_that_is_known(make_pack, format_line, message):
    problems = problems_of(make_pack, base=BASIC_PACK.replace("format = 1", format_line))
    assert message in problems[0].message


def test_a_file_that_is_too_large_is_refused(make_pack):
    problems = problems_of(make_pack, "#" * (limits.MAX_FILE_BYTES + 1))
    assert "20 MB" in problems[0].message


def test_a_pack_with_too_many_definitions_is_refused(make_pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DEFINITIONS", 20)
    twenty_units = "".join(f"[units.u{number}]\n" for number in range(20))
    problems = problems_of(make_pack, twenty_units)
    assert "20 definitions" in problems[0].message


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    secret = tmp_path / "secret.toml"
    secret.write_text("[units.spy]")
    folder = write_pack(tmp_path / "pack")
    (folder / "link.toml").symlink_to(secret)
    with pytest.raises(PackError, match="not a file inside"):
        duelkit.load(folder)


def test_python_in_a_pack_is_not_run_unasked(tmp_path):
    folder = write_pack(tmp_path / "pack")
    (folder / "plugin.py").write_text("raise SystemExit")
    with pytest.raises(PackError, match=r"plugin\.py: this pack has Python code.*--allow-code"):
        duelkit.load(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    folder = write_pack(tmp_path)
    (folder / "more.toml").write_bytes('[units.elf]\r\nname = "Zoë"\r\n'.encode(encoding))
    assert duelkit.load(folder).units["elf"].name == "Zoë"


def paths_of_keys(value, path=()):
    """Yield the path of every key of every table in TOML data."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield (*path, key)
            yield from paths_of_keys(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from paths_of_keys(item, (*path, index))


@pytest.mark.parametrize("game", GAMES)
def test_every_key_is_found_on_its_line(game):
    for file in duelkit.load(game).source.path.glob("*.toml"):
        text = file.read_text(encoding="utf-8")
        lines = text.split("\n")
        line_numbers = key_lines(text)
        for path in paths_of_keys(tomllib.loads(text)):
            assert path[-1] in lines[line_numbers[path] - 1]


JUNK = ["0", "-1", "1e300", "nan", "true", '""', '"x"', '"1/0"', "[]", "[[]]", "[1]", "{}", "{ a = 1 }", "1979-05-27"]


def damage_line(line, rng):
    """Return a line of TOML with junk for its value, or emptied, or missing a character, or cut short."""
    key, equals, _ = line.partition(" = ")
    position = rng.randrange(len(line))
    with_junk = key + equals + rng.choice(JUNK)
    missing_a_character = line[:position] + line[position + 1 :]
    cut_short = line[:position]
    return rng.choices([with_junk, "", missing_a_character, cut_short], weights=[4, 1, 3, 1])[0]


def damage_one_line(folder, rng):
    """Damage a random line of a random TOML file in a folder."""
    file = rng.choice(sorted(folder.glob("*.toml")))
    lines = file.read_text(encoding="utf-8").split("\n")
    index = rng.choice([index for index, line in enumerate(lines) if line])
    lines[index] = damage_line(lines[index], rng)
    file.write_text("\n".join(lines), encoding="utf-8")


def play_at_random(battle, max_choices):
    """Make random choices until the battle ends, or this many have been made."""
    for _ in range(max_choices):
        if battle.request is None:
            return
        battle.choose(random.Random(battle.decisions).choice(battle.request.options))


@given(st.sampled_from(GAMES), st.randoms(use_true_random=True))
def test_a_damaged_pack_is_refused_clearly_or_plays(tmp_path_factory, game, rng):
    folder = copy_bundled_pack(game, tmp_path_factory.mktemp("damaged") / "pack")
    (folder / "music.toml").unlink()
    damage_one_line(folder, rng)
    try:
        play_at_random(duelkit.load(folder).battle(), max_choices=60)
    except PackError as error:
        assert error.problems
        for problem in error.problems:
            assert problem.file
            assert problem.line
            assert problem.message
    except RuleError as error:
        assert "pack 'pack'" in str(error)
