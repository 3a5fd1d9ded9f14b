"""Two promises: what a release stored still opens, and what it offered to programs is still there."""

import importlib
import inspect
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


@pytest.mark.parametrize("name", NAMES)
def test_the_public_names(name):
    module = importlib.import_module(name)
    assert module.__all__ == NAMES[name].split()
    assert all(getattr(module, public) for public in module.__all__)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_are_only_ever_added(name):
    module, _, function = name.rpartition(".")
    released = ARGUMENTS[name].split()
    assert (
        list(inspect.signature(getattr(importlib.import_module(module), function)).parameters)[: len(released)]
        == released
    )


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
