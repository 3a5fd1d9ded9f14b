"""The whole games that `duelkit new --template` starts from, and the guides that go with them."""

import random
import tomllib

import pytest
import tomlkit
from stories import reloaded
from support import ROOT, cli, cli_json, code_blocks_in

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.save import dump_run
from duelkit.workshop.copying import TEMPLATES

pytestmark = pytest.mark.parametrize("template", TEMPLATES)


def read_toml(path):
    """Parse a TOML file."""
    return tomllib.loads(path.read_text("utf-8"))


def merge_into(table, changes):
    """Change a table in place. Inner tables merge key by key, and any other value is replaced."""
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            merge_into(table[key], value)
        else:
            table[key] = value


def edit_file(path, changes):
    """Merge changes into a TOML file."""
    data = read_toml(path)
    merge_into(data, changes)
    path.write_text(tomlkit.dumps(data), "utf-8")


def file_defining(folder, table, key):
    """Return the TOML file of a pack that has this key in this table, or None."""
    for path in folder.glob("*.toml"):
        if key in read_toml(path).get(table, {}):
            return path
    return None


def follow_step(folder, step):
    """Make the edits in one TOML block of a guide. Its first line is a comment that names the file for what is new."""
    file_for_new_keys = folder / step.splitlines()[0].removeprefix("# ")
    for table, entries in tomllib.loads(step).items():
        for key, value in entries.items():
            file = file_defining(folder, table, key) or file_for_new_keys
            edit_file(file, {table: {key: value}})


def assert_clean_and_playable(folder):
    """Assert that `check` has nothing to say about a pack, and that a run of its campaign comes to an end."""
    result = cli("check", folder)
    assert result.code == 0, result.err
    assert "warning" not in result.out
    assert cli_json("simulate", folder, "--campaign", "-n", 1, "--workers", 1)["draws"] == 0


def fight_in_step(battle, twin):
    """Have the greedy agent play a battle to its end, and make each of its choices in a twin battle too."""
    while battle.request:
        option = duelkit.make_agent("greedy").choose(battle.observe(battle.request.seat))
        battle.choose(option)
        twin.choose(option)


@pytest.mark.slow
def test_a_new_game_is_clean_and_so_is_each_step_of_its_guide(tmp_path, template):
    folder = tmp_path / "mine"
    cli("new", folder, "--template", template.upper())
    assert_clean_and_playable(folder)

    guide = ROOT / "docs" / "templates" / f"{template}.md"
    steps = [text for language, text in code_blocks_in(guide) if language == "toml"]
    assert len(steps) >= 3
    digests = {duelkit.load(folder).digest}
    for step in steps:
        follow_step(folder, step)
        assert_clean_and_playable(folder)
        digests.add(duelkit.load(folder).digest)
    assert len(digests) == len(steps) + 1, "every step must change the rules"


@pytest.mark.slow
def test_a_new_game_meets_its_targets_and_every_ending_is_reached(tmp_path, template):
    folder = tmp_path / "mine"
    cli("new", folder, "--template", template)
    edit_file(folder / "pack.toml", {"balance": {"battles": 20, "playthroughs": 30, "effort": 0}})
    result = cli_json("balance", folder, "--workers", 1)
    assert [row["id"] for row in result["targets"] if row["status"] == "missed"] == []
    endings = result["campaign"]["story_endings"]
    assert min(endings.values()) > 0, endings


@pytest.mark.parametrize("seed", range(2))
def test_any_choices_come_out_the_same_through_a_save_after_each(template, seed):
    world = duelkit.load(TEMPLATES[template]).world
    rng = random.Random(seed)
    unbroken_run = Run.begin(world, seed, events=False)
    saved_run = Run.begin(world, seed, events=False)
    for _ in range(120):
        if unbroken_run.battle:
            fight_in_step(unbroken_run.battle, saved_run.battle)
        choice = rng.choice(unbroken_run.options())
        unbroken_run.choose(choice)
        saved_run.choose(choice)
        if unbroken_run.result:
            break
        saved_run = reloaded(saved_run)
        assert dump_run(saved_run) == dump_run(unbroken_run)
    assert saved_run.result == unbroken_run.result
    assert saved_run.ending == unbroken_run.ending
    assert unbroken_run.wins > 0
