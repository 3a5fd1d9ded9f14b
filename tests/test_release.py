"""Two promises: what a release stored still opens, and what it offered to programs is still there."""

import importlib
import inspect
import re
import shutil
from pathlib import Path

import pytest
from playing import labels, pick, until_asked
from support import cli, cli_json

import duelkit
from duelkit.storage.settings import load_settings, save_settings
from duelkit.ui.flows.game import game_for

RELEASED = Path(__file__).parent / "released"
FORMAT_1, RELEASE_2 = RELEASED / "format_1", RELEASED / "release_2"
NAMES = {
    "duelkit": """Agent Battle DuelkitError Event IllegalChoice Observation Option Outcome Pack PackError Request
        RuleError Scenario load make_agent""",
    "duelkit.lab": "Workers balance calc compare env gym_env simulate sweep tournament tune",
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
    "duelkit.lab.simulate": "pack scenario games seed agents precision campaign workers team foes",
    "duelkit.lab.balance": "pack workers agents effort",
    "duelkit.lab.sweep": "pack scenario key low high step games seed agents workers",
    "duelkit.lab.tournament": "pack scenario games agents seed workers",
    "duelkit.lab.compare": "before after scenario games seed agents campaign workers",
    "duelkit.lab.tune": "pack scenario key target step games seed agents workers",
    "duelkit.lab.env": "pack scenario render_mode",
    "duelkit.lab.gym_env": "pack scenario opponent seat render_mode",
    "duelkit.lab.Workers": "count cluster progress",
}
FLAGS = {
    "play": "--text --seed --language --allow-code",
    "battle": "--text --seed --agents --team --foes --language --record --watch --json --allow-code",
    "replay": "--text --verify --json --pack --allow-code",
    "list": "--json --allow-code",
    "calc": "--set --json --allow-code",
    "simulate": """-n --games --precision --seed --agents --team --foes --workers --campaign --cluster --json --html
        --allow-code""",
    "balance": "--agents --effort --fail-on --workers --cluster --json --html --allow-code",
    "compare": "-n --games --seed --agents --workers --campaign --cluster --json --allow-code",
    "tune": "--target --sweep --html --write --step -n --games --seed --agents --workers --cluster --json --allow-code",
    "new": "--from --template --allow-code",
    "check": "--all --allow-code",
    "schema": "--allow-code",
    "bundle": "-o --output --allow-code",
    "export": "--xlsx --allow-code",
    "import": "--write --encoding --json --allow-code",
    "web": "--arcade --runtime --serve --zip --allow-code",
    "tournament": "-n --games --agents --seed --workers --cluster --json --allow-code",
    "translate": "--allow-code",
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


def released(pattern):
    return pytest.mark.parametrize("file", sorted(RELEASED.glob(pattern)), ids=lambda f: f"{f.parent.name}/{f.name}")


@released("*/*.replay.json")
def test_a_released_replay_can_be_watched(file):
    result = cli("replay", file, "--text")
    assert (result.code, result.err, bool(re.search("use[ds]|Rolled", result.out))) == (0, "", True)


@released("*/*.duelpack")
def test_a_released_bundle_plays(file):
    assert cli_json("simulate", file, "-n", 3, "--workers", 1)["endings"].keys() <= {"defeat", "tie"}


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


@pytest.mark.parametrize(
    ("game", "steps", "sight"),
    [
        ("pokemon", ["Continue", "FIGHT"], "Bite"),
        ("pokemon", ["Best runs"], "seed 1"),
        ("fighter", ["Continue"], "Cleave"),
        ("monsters", ["Ada", "Continue"], "Bug Bite"),
        ("dash", ["Chao garden", "Pip", "Feed"], "Pip is full"),
        ("dash", ["Zoo"], "It is full!"),
        ("dash", ["Stages", "Fan"], "Back garden"),
        (RELEASE_2 / "rpg.duelpack", ["Continue"], "Minute Hand"),
        (RELEASE_2 / "deck.duelpack", ["Continue"], "The way down 3/12"),
        (RELEASE_2 / "catcher.duelpack", ["Continue"], "Wending Halt"),
    ],
)
def test_the_second_releases_user_folder_opens(home, game, steps, sight):
    shutil.copytree(RELEASE_2 / "home", home)
    settings, warning = load_settings()
    assert (settings.language, settings.keys, warning) == ("es", {"hint": "j"}, "")
    save_settings(settings.replace(language=""))
    model = game_for(duelkit.load(game))
    said, screen = pick(model, *steps), until_asked(model)
    assert sight in " ".join([said, screen.title, screen.text, model.snapshot().complaint, *labels(model)])
    model.close()
