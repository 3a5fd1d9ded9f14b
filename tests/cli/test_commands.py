import errno
import json
import os
import subprocess
import sys

import pytest
from support import BASIC, GAMES, cli, copy_of, edit, write_pack

from duelkit.lab.measures.statistics import wilson


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_battle_in_the_terminal(game):
    result = cli("battle", game, "--text", "--seed", 1, typed="1\n" * 500)
    assert (result.code, result.err) == (0, "")
    assert "The battle lasted" in result.out
    assert "\x1b" not in result.out


def test_a_wrong_entry_asks_again_and_end_of_input_leaves_cleanly():
    result = cli("battle", "fighter", "--text", typed="\nabc\n0\n77\n-1\n1.5\n²\n2\n")
    assert result.code == 0
    assert result.out.count("Type a number from 1 to") == 7
    assert "Take a potion: You are at full health." in result.out
    assert "attacks" not in result.out


def test_pack_text_stays_text(tmp_path):
    folder = write_pack(tmp_path / "p", BASIC.replace("[units.hero]", '[units.hero]\nname = "[bold red]{x.y} :cat:"'))
    for arguments in (("list", folder), ("battle", folder, "--text")):
        assert "[bold red]{x.y} :cat:" in cli(*arguments).out


def test_json_battles_repeat_and_replay(tmp_path):
    file = tmp_path / "battle.json"
    played = cli("battle", "dash", "--json", "--seed", 4, "--record", file)
    events = [json.loads(line) for line in played.out.splitlines()]
    assert (events[0]["kind"], events[-1]["kind"]) == ("began", "ended")
    assert played.out == cli("battle", "dash", "--json", "--seed", 4).out == cli("replay", file, "--json").out
    assert played.out != cli("battle", "dash", "--json", "--seed", 5).out
    assert cli("replay", file, "--verify").code == 0
    assert "won the duel" in cli("replay", file, "--text").out


def test_a_battle_left_midway_is_recorded_so_far(tmp_path):
    cli("battle", "fighter", "--text", "--record", tmp_path / "r.json", typed="1\n")
    assert "2 choices" in cli("replay", tmp_path / "r.json", "--verify").out


def test_a_replay_outlives_a_balance_change_but_names_a_missing_id(tmp_path):
    folder, file = write_pack(tmp_path / "packs" / "mine"), tmp_path / "r.json"
    cli("battle", folder, "--json", "--record", file)
    before, content = cli("replay", file, "--text").out, file.read_bytes()
    assert str(folder).encode() not in content
    edit(folder / "pack.toml", "power = 3", "power = 4")
    assert cli("replay", file, "--text").out == before
    verdict = cli("replay", file, "--verify")
    assert verdict.code == 1
    assert "event 5 differs: damaged.amount was 3, and is now 4" in verdict.err
    write_pack(folder, BASIC.replace("punch", "jab"))
    missing = cli("replay", file, "--text")
    assert (missing.code, "'punch'" in missing.err, file.read_bytes()) == (2, True, content)
    folder.rename(tmp_path / "moved")
    assert "--pack" in cli("replay", file, "--text").err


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
        assert (result.code, result.out) == (2, "")
        assert message in result.err


def test_a_failed_recording_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "r.json").write_text('{"kind":"duelkit replay"}')
    monkeypatch.setattr(os, "fsync", disk_full)
    assert "No space left" in cli("battle", "fighter", "--json", "--record", tmp_path / "r.json").err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("r.json", '{"kind":"duelkit replay"}')]


def test_list():
    assert [pack["id"] for pack in json.loads(cli("list", "--json").out)["packs"]] == sorted(GAMES)
    listed = json.loads(cli("list", "pokemon", "--json").out)
    assert list(listed) == ["units", "actions", "traits", "scenarios"]
    assert (listed["units"][0]["id"], listed["units"][0]["name"]) == ("charmander", "Charmander")
    assert "first_duel" in cli("list", "dash").out


def test_calc():
    arguments = (
        "calc",
        "monsters",
        "flyflyfly",
        "bug_bite",
        "fiteme",
        "--set",
        "target.hp=100",
        "--set",
        "target.defense=4",
    )
    result = json.loads(cli(*arguments, "--json").out)
    assert (result["damage"], result["healing"], result["crit_chance"]) == (
        {"min": 22, "max": 22},
        {"min": 0, "max": 0},
        0,
    )
    assert (result["target"]["hp"], result["target"]["defense"]) == (100, 4)
    assert "22" in cli(*arguments).out


def test_check(tmp_path):
    assert cli("check", "dash").code == 0
    edit(copy_of("fighter", tmp_path / "f") / "fighters.toml", '"sword"', '"swrod"')
    result = cli("check", tmp_path / "f")
    assert result.code == 1
    assert "fighters.toml:3: units.player.gear[0]: unknown trait 'swrod'; did you mean 'sword'?" in result.err
    assert cli("battle", tmp_path / "f", "--text").code == 2


def test_simulate_is_the_same_with_any_number_of_workers():
    outputs = {cli("simulate", "pokemon", "-n", 60, "--workers", workers, "--json").out for workers in (1, 2, 3)}
    assert len(outputs) == 1
    result = json.loads(outputs.pop())
    assert sum(result["wins"]) + result["draws"] == result["games"] == 60
    assert result["win_rate"] == wilson(result["wins"][0], 60)
    assert "95% interval" in cli("simulate", "dash", "-n", 5).out


def test_the_wilson_interval():
    assert wilson(612, 1000) == pytest.approx({"value": 0.612, "low": 0.581, "high": 0.642}, abs=0.0006)


def test_greedy_beats_random():
    result = json.loads(cli("simulate", "pokemon", "mirror", "-n", 100, "--agents", "greedy,random", "--json").out)
    assert result["win_rate"]["low"] > 0.85


def test_a_users_own_agent_in_a_real_process(tmp_path):
    (tmp_path / "bots.py").write_text(
        "class Last:\n    def choose(self, seen):\n        return seen.request.options[-2]"
    )
    command = [sys.executable, "-m", "duelkit", "simulate", "monsters", "-n", "20", "--agents", "bots:Last", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["agents"] == ["bots:Last", "random", "random", "random"]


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
    assert (result.code, result.out) == (2, "")
    assert message in result.err
