"""Two promises: what a release offered to programs is still there, and what it stored still opens.

`released/` holds files just as each release wrote them.
"""

import importlib
import inspect
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from playing import menu_labels, pick, skip_to_question
from support import GAMES, cli, cli_json

import duelkit
from duelkit.storage.meta_progress import load_meta_progress
from duelkit.storage.records import best_runs
from duelkit.storage.settings import load_settings, save_settings
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.saving import storage_name

RELEASED = Path(__file__).parent / "released"
FORMAT_1 = RELEASED / "format_1"
RELEASE_2 = RELEASED / "release_2"
RELEASE_3 = RELEASED / "release_3"
SAVE_OF_A_DASH_DUEL = RELEASE_3 / "saves/dash/under_way.json"
SAVE_OF_A_LOST_BATTLE = RELEASE_3 / "saves/pokemon/battle-in-return-in-floor.json"  # its run ends as it is continued

# The public interface. Each value is a list of words.
NAMES_BY_MODULE = {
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
PARAMETERS_BY_FUNCTION = {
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
FLAGS_BY_COMMAND = {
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
PACK_ATTRIBUTES = "id name description units actions traits scenarios battle match"
BATTLE_ATTRIBUTES = "request outcome choose opening fighters round seed copy observe"
OBSERVATION_ATTRIBUTES = "seat side request fighters pools round sample"
FIGHTER_ATTRIBUTES = "index side seat unit name level hp max_hp standing zone stats pools actions stacks"

# What to type or pick in order to go on from a save, for the games in which "Continue" alone is not enough.
STEPS_TO_CONTINUE = {"monsters": ["Ada", "Continue"], "dash": ["Units"]}
# A file that no longer opens would be replaced by its backup, and the test might not notice.
WITHOUT_BACKUPS = shutil.ignore_patterns("*.backup.json")


def missing_attributes(instance, names):
    """Those of the names, given as words, that an object has no attribute for."""
    return [name for name in names.split() if not hasattr(instance, name)]


def for_each_released(pattern):
    """A decorator that runs a test once for each released file that matches, given as `file`."""
    files = sorted(RELEASED.glob(pattern))
    return pytest.mark.parametrize("file", files, ids=lambda file: f"{file.parent.name}/{file.name}")


def start_game(pack):
    """A game at its first screen, for use in a `with` block."""
    return closing(game_for(pack))


def text_shown_after(model, steps):
    """Follow some steps through the menus. Return the messages on the way, and the words on the last screen."""
    messages = pick(model, *steps)
    screen = skip_to_question(model)
    return " ".join([messages, screen.title, screen.text, model.snapshot().error_message, *menu_labels(model)])


def load_release_3_pack(game):
    """A bundled game as it is today, or else the bundle of that name which the third release made."""
    return duelkit.load(game if game in GAMES else RELEASE_3 / f"{game}.duelpack")


def install_save(file, pack, user_folder):
    """Make a file the only save of a pack, with no backup to fall back on."""
    saves = user_folder / "saves"
    saves.mkdir(parents=True)
    shutil.copy(file, saves / f"{storage_name(pack)}.json")


@pytest.mark.parametrize("module_name", NAMES_BY_MODULE)
def test_no_public_name_is_lost(module_name):
    module = importlib.import_module(module_name)
    assert set(NAMES_BY_MODULE[module_name].split()) <= set(module.__all__)
    assert all(getattr(module, name) for name in module.__all__)


@pytest.mark.parametrize("full_name", PARAMETERS_BY_FUNCTION)
def test_parameters_are_only_ever_added_at_the_end(full_name):
    module_name, _, function_name = full_name.rpartition(".")
    function = getattr(importlib.import_module(module_name), function_name)
    parameters = list(inspect.signature(function).parameters)
    released_parameters = PARAMETERS_BY_FUNCTION[full_name].split()
    assert parameters[: len(released_parameters)] == released_parameters


@pytest.mark.parametrize("command", FLAGS_BY_COMMAND)
def test_no_command_or_flag_is_lost(command):
    flags_in_help = re.findall(r"(?<![\w-])--?[a-z-]+", cli(command, "--help").out)
    assert set(FLAGS_BY_COMMAND[command].split()) <= set(flags_in_help)


def test_no_documented_attribute_is_lost():
    pack = duelkit.load("pokemon")
    battle = pack.battle()
    observation = battle.observe(0)
    assert missing_attributes(pack, PACK_ATTRIBUTES) == []
    assert missing_attributes(battle, BATTLE_ATTRIBUTES) == []
    assert missing_attributes(observation, OBSERVATION_ATTRIBUTES) == []
    assert missing_attributes(battle.fighters[0], FIGHTER_ATTRIBUTES) == []
    assert missing_attributes(observation.fighters[0], FIGHTER_ATTRIBUTES) == []


@for_each_released("*/*.replay.json")
def test_a_released_replay_can_be_watched(file):
    result = cli("replay", file, "--text")
    assert result.code == 0
    assert result.err == ""
    assert re.search("use[ds]|Rolled", result.out)


@for_each_released("*/*.duelpack")
def test_a_released_bundle_plays(file):
    result = cli_json("simulate", file, "-n", 3, "--workers", 1)
    assert result["endings"].keys() <= {"defeat", "tie"}


def test_format_1_settings_open(home):
    shutil.copytree(FORMAT_1 / "home", home)
    settings, warning = load_settings()
    assert warning == ""
    assert settings.text_speed == "fast"
    assert settings.music_volume == 3
    assert settings.keys == {"hint": "j"}


@pytest.mark.parametrize(
    ("game", "step", "expected_label"),
    [("pokemon", "Continue", "FIGHT"), ("fighter", "Continue", None), ("dash", "Units", "Sonic")],
)
def test_a_format_1_save_opens(home, game, step, expected_label):
    shutil.copytree(FORMAT_1 / "home", home)
    with start_game(duelkit.load(game)) as model:
        assert "cannot be opened" not in pick(model, step)
        assert "Play Game" not in menu_labels(model)
        if expected_label is not None:
            assert any(expected_label in label for label in menu_labels(model))


def test_format_1_records_open(home):
    shutil.copytree(FORMAT_1 / "home", home)
    with start_game(duelkit.load("fighter")) as model:
        assert "4 wins, level 3" in pick(model, "Play Game", "Best runs")


def test_release_2_settings_open(home):
    shutil.copytree(RELEASE_2 / "home", home)
    settings, warning = load_settings()
    assert warning == ""
    assert settings.language == "es"
    assert settings.keys == {"hint": "j"}


@pytest.mark.parametrize(
    ("game", "steps", "expected_text"),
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
def test_the_release_2_user_folder_opens(home, game, steps, expected_text):
    shutil.copytree(RELEASE_2 / "home", home)
    settings, _ = load_settings()
    save_settings(settings.replace(language=""))  # so that the menus are in English
    with start_game(duelkit.load(game)) as model:
        assert expected_text in text_shown_after(model, steps)


def test_release_3_settings_open(home):
    shutil.copytree(RELEASE_3 / "home", home)
    settings, warning = load_settings()
    assert warning == ""
    assert settings.text_speed == "fast"
    assert settings.music_volume == 2
    assert settings.keys == {"hint": "k"}


@pytest.mark.parametrize(
    ("game", "expected_text"),
    [
        ("pokemon", "Slumber Vale"),
        ("fighter", "Hourglass"),
        ("monsters", "BIFF'S GYM"),
        ("dash", "Knuckles"),
        ("rpg", "Evenfall"),
        ("deck", "The way down 6/12"),
        ("catcher", "The drying green"),
        ("inquest", "Keeper Moss"),
    ],
)
def test_a_save_in_the_release_3_user_folder_opens(home, game, expected_text):
    shutil.copytree(RELEASE_3 / "home", home, ignore=WITHOUT_BACKUPS)
    with start_game(load_release_3_pack(game)) as model:
        assert expected_text in text_shown_after(model, STEPS_TO_CONTINUE.get(game, ["Continue"]))


@pytest.mark.parametrize(
    ("game", "run_count"), [("pokemon", 3), ("fighter", 6), ("monsters", 10), ("deck", 3), ("inquest", 10)]
)
def test_release_3_records_open(home, game, run_count):
    shutil.copytree(RELEASE_3 / "home", home, ignore=WITHOUT_BACKUPS)
    assert len(best_runs(storage_name(load_release_3_pack(game)))) == run_count


@pytest.mark.parametrize(
    ("game", "field", "expected_entry"),
    [
        ("pokemon", "caught", "hamstash"),
        ("fighter", "variables", "knows_crypt"),
        ("monsters", "endings", "participant"),
        ("deck", "variables", "met_bosun"),
        ("catcher", "seen", "hoardhog"),
        ("inquest", "endings", "truth"),
    ],
)
def test_release_3_unlocks_open(home, game, field, expected_entry):
    shutil.copytree(RELEASE_3 / "home", home, ignore=WITHOUT_BACKUPS)
    meta_progress, warning = load_meta_progress(storage_name(load_release_3_pack(game)))
    assert warning == ""
    assert expected_entry in getattr(meta_progress, field)


@for_each_released("release_3/saves/*/*.json")
def test_every_release_3_save_continues_to_a_menu(home, file):
    """Each game's folder has a save for each kind of decision that can be pending."""
    game = file.parent.name
    pack = load_release_3_pack(game)
    install_save(file, pack, home)
    steps = STEPS_TO_CONTINUE.get(game, ["Continue"])
    if file == SAVE_OF_A_DASH_DUEL:
        steps = [*steps, "Continue"]  # Dash first asks whether to take up the duel that was left
    with start_game(pack) as model:
        messages = pick(model, *steps)
        assert "cannot be" not in messages
        assert skip_to_question(model).menu is not None
        if file == SAVE_OF_A_LOST_BATTLE:
            assert "Your last Pokémon is down." in messages
        else:
            assert "Quit" not in menu_labels(model)  # which would mean that it is back at the title screen
