"""Two promises: what a release stored still opens, and what it offered to programs is still there."""

import importlib
import inspect
import re
import shutil
from pathlib import Path

import pytest
from playing import labels, pick
from support import GAMES, cli, cli_json

import duelkit
from duelkit.storage.settings import load_settings
from duelkit.ui.flows.game import game_for

FORMAT_1 = Path(__file__).parent / "released" / "format_1"
NAMES = {
    "duelkit": """Agent Battle DuelkitError Event IllegalChoice Observation Option Outcome Pack PackError Request
        RuleError Scenario load make_agent""",
    "duelkit.lab": "Workers balance calc compare env gym_env simulate tune",
    "duelkit.scripting": "Action Amount Context Effect apply chance damage heal pick remove say use",
    "duelkit.ui": "Controller Model View run",
    "duelkit.games.fighter": "Armor Player Weapon",
    "duelkit.games.pokemon": """GUI Bite Bulbasaur Charmander DragonClaw Ember Flamethrower Game GigaDrain Growl IceBeam
        Input IronTail MetalClaw Move Pikachu PoisonPowder Pokemon QuickAttack Scratch Slash SleepPowder SludgeBomb
        Squirtle Surf Synthesis Tackle TailWhip ThunderShock ThunderWave Thunderbolt Trainer VineWhip WaterGun
        WillOWisp""",
}
ARGUMENTS = {
    "duelkit.load": "pack allow_code",
    "duelkit.make_agent": "name seed",
    "duelkit.lab.calc": "pack user action target settings",
    "duelkit.lab.simulate": "pack scenario games seed agents precision campaign workers",
    "duelkit.lab.balance": "pack workers",
    "duelkit.lab.compare": "before after scenario games seed agents campaign workers",
    "duelkit.lab.tune": "pack scenario key target step games seed agents workers",
    "duelkit.lab.env": "pack scenario render_mode",
    "duelkit.lab.gym_env": "pack scenario opponent seat render_mode",
    "duelkit.lab.Workers": "count cluster progress",
}
FLAGS = {
    "play": "--text --seed --allow-code",
    "battle": "--text --seed --agents --record --watch --json --allow-code",
    "replay": "--text --verify --json --pack --allow-code",
    "list": "--json --allow-code",
    "calc": "--set --json --allow-code",
    "simulate": "-n --games --precision --seed --agents --workers --campaign --cluster --json --html --allow-code",
    "balance": "--workers --cluster --json --html --allow-code",
    "compare": "-n --games --seed --agents --workers --campaign --cluster --json --allow-code",
    "tune": "--target --write --step -n --games --seed --agents --workers --cluster --json --allow-code",
    "new": "--from --allow-code",
    "check": "--allow-code",
    "schema": "--allow-code",
    "bundle": "-o --output --allow-code",
    "export": "--xlsx --allow-code",
    "import": "--write --json --allow-code",
}


@pytest.mark.parametrize("name", NAMES)
def test_no_public_name_is_lost(name):
    module = importlib.import_module(name)
    assert set(NAMES[name].split()) <= set(module.__all__)
    assert all(getattr(module, public) for public in module.__all__)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_are_only_ever_added(name):
    module, _, function = name.rpartition(".")
    released = ARGUMENTS[name].split()
    assert (
        list(inspect.signature(getattr(importlib.import_module(module), function)).parameters)[: len(released)]
        == released
    )


@pytest.mark.parametrize("command", FLAGS)
def test_no_command_or_flag_is_lost(command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"(?<![\w-])--?[a-z-]+", cli(command, "--help").out))


def test_no_documented_attribute_is_lost():
    pack = duelkit.load("pokemon")
    battle = pack.battle()
    fighter = "index side seat unit name level hp max_hp standing zone stats pools actions stacks"
    for thing, names in (
        (pack, "id name description units actions traits scenarios battle match"),
        (battle, "request outcome choose opening fighters round seed copy observe"),
        (battle.observe(0), "seat side request fighters pools round sample"),
        (battle.fighters[0], fighter),
        (battle.observe(0).fighters[0], fighter),
    ):
        assert [name for name in names.split() if not hasattr(thing, name)] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_format_1_replay_can_be_watched(game):
    result = cli("replay", FORMAT_1 / f"{game}.replay.json", "--text")
    assert (result.code, result.err, "used" in result.out or "Rolled" in result.out) == (0, "", True)


@pytest.mark.parametrize("name", ["lantern", "barrow", "spire"])
def test_a_format_1_bundle_plays(name):
    assert cli_json("simulate", FORMAT_1 / f"{name}.duelpack", "-n", 3, "--workers", 1)["endings"].keys() <= {
        "defeat",
        "tie",
    }


def test_a_format_1_user_folder_opens(home):
    shutil.copytree(FORMAT_1 / "home", home)
    settings, warning = load_settings()
    assert (settings.text_speed, settings.music_volume, settings.keys, warning) == ("fast", 3, {"hint": "j"}, "")
    for game, steps, sight in (
        ("pokemon", ["Continue"], "FIGHT"),
        ("fighter", ["Continue"], None),
        ("dash", ["Units"], "Sonic"),
    ):
        model = game_for(duelkit.load(game))
        assert "cannot be opened" not in pick(model, *steps)
        assert "Play Game" not in labels(model)
        assert sight is None or any(sight in label for label in labels(model))
        model.close()
    assert "4 wins, level 3" in pick(game_for(duelkit.load("fighter")), "Play Game", "Best runs")
