"""The commands as a user runs them: their output, their exit statuses, and how they take bad input."""

import errno
import json
import os
import subprocess
import sys

import pytest
from support import BASIC_PACK, GAMES, cli, cli_json, copy_bundled_pack, replace_in_file, write_pack

from duelkit.lab.measures.statistics import wilson_interval


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_battle_plays_in_the_terminal(game):
    result = cli("battle", game, "--text", "--seed", 1, typed="1\n" * 500)
    assert result.code == 0
    assert result.err == ""
    assert "The battle lasted" in result.out
    assert "\x1b" not in result.out


def test_a_wrong_entry_asks_again_and_end_of_input_leaves_cleanly():
    result = cli("battle", "fighter", "--text", typed="\nabc\n0\n77\n-1\n1.5\n²\n2\n")
    assert result.code == 0
    assert result.out.count("Type a number from 1 to") == 7
    assert "Take a potion: You are at full health." in result.out
    assert "attacks" not in result.out


def test_a_packs_text_is_never_taken_for_markup(tmp_path):
    name = "[bold red]{x.y} :cat:"
    folder = write_pack(tmp_path / "p", BASIC_PACK.replace("[units.hero]", f'[units.hero]\nname = "{name}"'))
    assert name in cli("list", folder).out
    assert name in cli("battle", folder, "--text").out


def test_a_json_battle_depends_only_on_its_seed_and_can_be_replayed(tmp_path):
    file = tmp_path / "battle.json"
    output = cli("battle", "dash", "--json", "--seed", 4, "--record", file).out
    events = [json.loads(line) for line in output.splitlines()]
    assert events[0]["kind"] == "began"
    assert events[-1]["kind"] == "ended"

    assert cli("battle", "dash", "--json", "--seed", 4).out == output
    assert cli("battle", "dash", "--json", "--seed", 5).out != output

    assert cli("replay", file, "--json").out == output
    assert cli("replay", file, "--verify").code == 0
    assert "won the duel" in cli("replay", file, "--text").out


def test_a_battle_left_midway_is_recorded_so_far(tmp_path):
    file = tmp_path / "r.json"
    cli("battle", "fighter", "--text", "--record", file, typed="1\n")
    assert "2 choices" in cli("replay", file, "--verify").out


@pytest.fixture
def own_pack(tmp_path):
    """The folder of a small pack that a test may change."""
    return write_pack(tmp_path / "packs" / "mine")


@pytest.fixture
def own_replay(tmp_path, own_pack):
    """The file of a battle that was recorded with `own_pack`."""
    file = tmp_path / "r.json"
    cli("battle", own_pack, "--json", "--record", file)
    return file


def test_a_replay_does_not_give_away_the_packs_path(own_pack, own_replay):
    assert str(own_pack).encode() not in own_replay.read_bytes()


def test_a_replay_outlives_a_balance_change_which_verify_notices(own_pack, own_replay):
    content = own_replay.read_bytes()
    shown_before = cli("replay", own_replay, "--text").out
    replace_in_file(own_pack / "pack.toml", "power = 3", "power = 4")
    assert cli("replay", own_replay, "--text").out == shown_before

    result = cli("replay", own_replay, "--verify")
    assert result.code == 1
    assert "event 5 differs: damaged.amount was 3, and is now 4" in result.err
    assert own_replay.read_bytes() == content


def test_a_replay_names_an_id_that_its_pack_has_lost(own_pack, own_replay):
    content = own_replay.read_bytes()
    write_pack(own_pack, BASIC_PACK.replace("punch", "jab"))
    result = cli("replay", own_replay, "--text")
    assert result.code == 2
    assert "'punch'" in result.err
    assert own_replay.read_bytes() == content


def test_a_replay_asks_where_its_pack_has_moved(tmp_path, own_pack, own_replay):
    own_pack.rename(tmp_path / "moved")
    assert "--pack" in cli("replay", own_replay, "--text").err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[" * 100_000, "cut short"),
        (lambda text: "[]", "not a duelkit replay"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer duelkit"),
        (lambda text: text.replace('"kind":"used"', '"kind":"usd"'), "unknown event"),
        (lambda text: text.replace('"actor":0', '"actor":9'), "not in the battle"),
        (lambda text: text.replace('"max_hp":10', '"max_hp":0'), "damaged"),
        (lambda text: text.replace('"seed":0', '"seed":"x"'), "damaged at seed"),
    ],
)
def test_a_damaged_replay_is_refused(tmp_path, damage, message):
    file = tmp_path / "r.json"
    cli("battle", "fighter", "--json", "--record", file)
    file.write_text(damage(file.read_text()))
    for flag in ("--text", "--verify", "--json"):
        result = cli("replay", file, flag)
        assert result.code == 2
        assert result.out == ""
        assert message in result.err


def test_a_failed_recording_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "r.json"
    old_text = '{"kind":"duelkit replay"}'
    file.write_text(old_text)
    monkeypatch.setattr(os, "fsync", disk_full)
    assert "No space left" in cli("battle", "fighter", "--json", "--record", file).err
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_text() == old_text


def test_list_names_the_bundled_games():
    assert [pack["id"] for pack in cli_json("list")["packs"]] == sorted(GAMES)


def test_list_shows_a_packs_definitions():
    listed = cli_json("list", "pokemon")
    assert list(listed) == ["units", "actions", "traits", "scenarios"]
    assert listed["units"][0]["id"] == "charmander"
    assert listed["units"][0]["name"] == "Charmander"
    assert "first_duel" in cli("list", "dash").out


def test_calc_works_with_the_stats_that_are_set():
    attack = ("monsters", "flyflyfly", "bug_bite", "fiteme")
    settings = ("--set", "target.hp=100", "--set", "target.defense=4")
    result = cli_json("calc", *attack, *settings)
    assert result["damage"] == {"min": 22, "max": 22}
    assert result["healing"] == {"min": 0, "max": 0}
    assert result["crit_chance"] == 0
    assert result["target"]["hp"] == 100
    assert result["target"]["defense"] == 4
    assert "22" in cli("calc", *attack, *settings).out


def test_check_passes_a_bundled_game():
    assert cli("check", "dash").code == 0


def test_a_mistake_fails_check_and_is_bad_input_to_other_commands(tmp_path):
    folder = copy_bundled_pack("fighter", tmp_path / "f")
    replace_in_file(folder / "fighters.toml", '"sword"', '"swrod"')
    result = cli("check", folder)
    assert result.code == 1
    assert "fighters.toml:3: units.player.gear[0]: unknown trait 'swrod'; did you mean 'sword'?" in result.err
    assert cli("battle", folder, "--text").code == 2


def test_simulate_is_the_same_with_any_number_of_workers():
    outputs = {cli("simulate", "pokemon", "-n", 60, "--workers", workers, "--json").out for workers in (1, 2, 3)}
    assert len(outputs) == 1
    result = json.loads(outputs.pop())
    assert result["games"] == 60
    assert sum(result["wins"]) + result["draws"] == 60
    assert result["win_rate"] == wilson_interval(result["wins"][0], 60)


def test_simulate_shows_its_margin_of_error():
    assert "95% interval" in cli("simulate", "dash", "-n", 5).out


def test_the_wilson_interval_matches_a_known_case():
    assert wilson_interval(612, 1000) == pytest.approx({"value": 0.612, "low": 0.581, "high": 0.642}, abs=0.0006)


def test_greedy_beats_random():
    result = cli_json("simulate", "pokemon", "mirror", "-n", 100, "--agents", "greedy,random")
    assert result["win_rate"]["low"] > 0.85


def test_a_users_own_agent_is_found_in_the_current_folder(tmp_path):
    agent_code = "class Last:\n    def choose(self, observation):\n        return observation.request.options[-2]"
    (tmp_path / "bots.py").write_text(agent_code)
    command = [sys.executable, "-m", "duelkit", "simulate", "monsters", "-n", "20", "--agents", "bots:Last", "--json"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(process.stdout)["agents"] == ["bots:Last", "random", "random", "random"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("battle pokemn --text", "did you mean 'pokemon'"),
        ("check nowhere", "no such folder"),
        ("battle pokemon miror --text", "did you mean 'mirror'"),
        ("battle pokemon --text --agents greedy,gredy", "did you mean 'greedy'"),
        ("battle pokemon --text --agents random,random,random", "2 seats"),
        ("battle pokemon --json --agents no_such_module:Bot", "cannot import"),
        ("battle pokemon --json --record no/such/folder.json", "cannot write the replay"),
        ("replay missing.json", "cannot be read"),
        ("simulate pokemon -n 0", "-n"),
        ("calc pokemon pikachoo tackle pikachu", "did you mean 'pikachu'"),
        ("calc pokemon pikachu takle pikachu", "did you mean 'tackle'"),
        ("calc pokemon pikachu@0 tackle pikachu", "from 1 to 100"),
        ("calc pokemon pikachu@x tackle pikachu", "cannot read the fighter"),
        ("calc fighter player+axe+sword attack player", "both need the weapon slot"),
        ("calc dash sonic attack tails --set user.atack=1", "did you mean 'user.attack'"),
        ("calc dash sonic attack tails --set user.attack=nan", "cannot be nan"),
        ("calc dash sonic attack tails --set user.attack", "a stat and a number"),
    ],
)
def test_bad_input_exits_2_with_the_cause(command, message):
    result = cli(*command.split())
    assert result.code == 2
    assert result.out == ""
    assert message in result.err
