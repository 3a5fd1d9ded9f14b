import random
import tomllib

import pytest
import tomlkit
from stories import reloaded
from support import ROOT, blocks_in, cli, cli_json

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.save import store
from duelkit.workshop.copying import TEMPLATES

pytestmark = pytest.mark.parametrize("name", TEMPLATES)


def laid_over(table, changes):
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            laid_over(table[key], value)
        else:
            table[key] = value
    return table


def edit_file(path, changes):
    path.write_text(tomlkit.dumps(laid_over(tomllib.loads(path.read_text("utf-8")), changes)), "utf-8")


@pytest.mark.slow
def test_a_new_game_is_clean_and_so_is_each_step_of_its_guide(tmp_path, name):
    cli("new", folder := tmp_path / "mine", "--template", name.upper())
    steps = [text for kind, text in blocks_in(ROOT / "docs" / "templates" / f"{name}.md") if kind == "toml"]
    digests = set()
    for step in ["# pack.toml", *steps]:
        for table, entries in tomllib.loads(step).items():
            for key, value in entries.items():
                homes = [
                    path
                    for path in folder.glob("*.toml")
                    if key in tomllib.loads(path.read_text("utf-8")).get(table, {})
                ]
                edit_file((homes or [folder / step.split("\n")[0].removeprefix("# ")])[0], {table: {key: value}})
        checked = cli("check", folder)
        assert (checked.code, "warning" in checked.out) == (0, False), checked
        assert cli_json("simulate", folder, "--campaign", "-n", 1, "--workers", 1)["draws"] == 0
        digests.add(duelkit.load(folder).digest)
    assert len(digests) == len(steps) + 1 > 3


@pytest.mark.slow
def test_it_meets_its_targets_and_every_ending_is_reached(tmp_path, name):
    cli("new", folder := tmp_path / "mine", "--template", name)
    edit_file(folder / "pack.toml", {"balance": {"battles": 20, "playthroughs": 30, "effort": 0}})
    result = cli_json("balance", folder, "--workers", 1)
    assert [row["id"] for row in result["targets"] if row["status"] == "missed"] == []
    assert min(result["campaign"]["story_endings"].values()) > 0, result["campaign"]["story_endings"]


@pytest.mark.parametrize("seed", range(2))
def test_any_choices_come_out_the_same_through_a_save_after_each(name, seed):
    world, chooser = duelkit.load(TEMPLATES[name]).world, random.Random(seed)
    straight, stopping = Run.begin(world, seed, events=False), Run.begin(world, seed, events=False)
    for _ in range(120):
        while straight.battle and straight.battle.request:
            option = duelkit.make_agent("greedy").choose(straight.battle.observe(straight.battle.request.seat))
            straight.battle.choose(option), stopping.battle.choose(option)
        choice = chooser.choice(straight.options())
        straight.choose(choice), stopping.choose(choice)
        if straight.result:
            break
        stopping = reloaded(stopping)
        assert store(stopping) == store(straight)
    assert (straight.result, straight.ending, straight.wins > 0) == (stopping.result, stopping.ending, True)
