"""Something Monsters and Text Fighter, from their title screens."""

import io
import json
import signal
import subprocess
import sys
from datetime import date

import pytest
from playing import keenest_pick, menu_labels, pick, skip_to_question
from support import cli

import duelkit
from duelkit.games.fighter import Player
from duelkit.storage.records import best_runs
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Point, Typed

SELF_TEST_THEN_QUIT = "\n99\n2\n"


def play_until_offered(model, label):
    """Play keenly until a menu has this label, and return the messages on the way."""
    messages = []
    while True:
        menu = skip_to_question(model, messages).menu
        if any(item.label == label for item in menu.items):
            return " ".join(messages)
        model.handle(Point(keenest_pick(menu), pick=True))


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Zoë", "Zoë"), ("山田 太郎", "山田 太郎"), ("  ", "Thingy"), ("x" * 999, "x" * 20), ("a\x1b[2Jb", "a[2Jb")],
)
def test_the_professor_takes_any_name(typed, name):
    assert f"{name}! Of course" in cli("play", "monsters", "--text", typed=f"{typed}\n").out


def test_monsters_is_won_and_lost_and_the_professor_forgets():
    model = game_for(duelkit.load("monsters"), seed=1)
    banners = set()
    for monster in ("Flyflyfly", "Clearic") * 4:
        assert model.snapshot().screen.entry
        assert "Ada" not in model.snapshot().screen.text
        assert pick(model, "Ada", monster, "Start").count("Ada") == 3
        assert model.snapshot().screen.text == f"What will {monster} do?"
        play_until_offered(model, "Rematch")
        banners.add(model.snapshot().screen.banner)
        pick(model, "Title screen")
    assert banners == {"Victory!", "Defeat"}


def test_a_second_player_has_the_friends_monster_and_the_rivals_think_in_a_rematch():
    model = game_for(duelkit.load("monsters"), seed=1)
    pick(model, "Ada", "Clearic", "Start co-op", "Inner Glow")
    assert model.snapshot().screen.speaker == "Player 2"
    assert menu_labels(model)[0] == "Bug Bite"
    play_until_offered(model, "Rematch")
    assert "THINKING" in pick(model, "Rematch")
    assert "used Flex" not in play_until_offered(model, "Rematch")


def test_text_fighter_opens_with_its_exact_lines():
    assert cli("play", "fighter", "--text").out == "Text Fighter v0.1\n(((Press Enter)))\n"
    result = cli("play", "fighter", "--text", typed="\n2\n")
    assert result.code == 0
    assert result.out == "Text Fighter v0.1\n(((Press Enter)))\n1: Play Game\n2: Quit\n> \n"


def test_the_unlisted_self_test_passes_and_returns_to_the_menu():
    shown = cli("play", "fighter", "--text", typed=SELF_TEST_THEN_QUIT).out
    assert shown.count("PASS") == 8
    assert "FAIL" not in shown
    assert shown.count("1: Play Game") == 2
    assert "99" not in shown


def test_the_self_test_can_fail(monkeypatch):
    monkeypatch.setattr(Player, "attack", 7)
    assert "FAIL a new player" in cli("play", "fighter", "--text", typed=SELF_TEST_THEN_QUIT).out


def test_the_self_test_opens_in_the_window_too():
    model = game_for(duelkit.load("fighter"))
    skip_to_question(model)
    model.handle(Typed("9"))
    model.handle(Typed("9"))
    assert model.snapshot().screen.title == "Self-test"


def test_help_and_the_inventory_cost_no_turn_and_loot_is_compared():
    model = game_for(duelkit.load("fighter"), seed=1)
    assert "lurches" in pick(model, "Play Game", "New run")
    assert menu_labels(model)[:3] == ["Attack", "Take a potion", "Run"]
    board_before = model.snapshot().screen.board
    pick(model, "Help", "Inventory", "Back")
    assert model.snapshot().screen.board == board_before
    assert "grew to level 2" in play_until_offered(model, "Keep it for later")
    comparison = dict(model.snapshot().screen.menu.items[0].facts)
    assert comparison["Damage"] in ("2 > 3", "2 > 5")
    model.close()


def test_death_returns_to_the_menu_and_enters_the_best_runs():
    model = game_for(duelkit.load("fighter"), seed=1)
    pick(model, "Play Game", "New run")
    assert "You die" in play_until_offered(model, "Play Game")
    assert menu_labels(model) == ["Play Game", "Quit"]
    (record,) = best_runs("fighter")
    assert record.seed == 1
    assert not record.finished
    assert f"fell to {record.ended_at}" in pick(model, "Play Game", "Best runs")


def test_the_daily_seed_is_the_date(home):
    model = game_for(duelkit.load("fighter"))
    day_before = f"{date.today():%Y%m%d}"
    pick(model, "Play Game", "Daily run")
    model.close()
    day_after = f"{date.today():%Y%m%d}"  # in case midnight has passed
    save = json.loads((home / "saves" / "fighter.json").read_text())
    assert str(save["seed"]) in (day_before, day_after)


class InputEndingInCtrlC(io.StringIO):
    """A standard input on which the player presses Ctrl-C after the last line."""

    def readline(self, size=-1):
        line = super().readline(size)
        if not line:
            raise KeyboardInterrupt
        return line


def last_turn_in(output):
    """What the terminal showed from the heading of the last turn onwards."""
    return output.rsplit("-- Turn")[-1]


@pytest.mark.parametrize("input_class", [io.StringIO, InputEndingInCtrlC])
def test_leaving_saves_the_run_and_continue_is_third(input_class):
    start_a_run = "\n1\n1\n"
    three_wrong_entries = "\nx\n42\n"
    attack = "1\n"
    first = cli("play", "fighter", "--text", "--seed", 1, typed=input_class(start_a_run + three_wrong_entries + attack))
    assert first.code == 0
    assert first.err == ""
    assert first.out.count("Type a number") == 3

    continued = cli("play", "fighter", "--text", typed="\n3\n").out
    assert "1: Play Game\n2: Quit\n3: Continue\n" in continued
    continued = continued.replace("For advice, type `hint`.\n", "")  # said once in each sitting
    assert last_turn_in(continued) == last_turn_in(first.out)


def restore_default_ctrl_c():
    """Undo any ignoring of Ctrl-C that a child process would inherit from the test runner."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_real_ctrl_c_leaves_cleanly(home):
    command = [sys.executable, "-m", "duelkit", "play", "fighter", "--text"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, preexec_fn=restore_default_ctrl_c) as game:
        game.stdin.write(b"\n1\n1\n")
        game.stdin.flush()
        assert any(b"Inventory" in line for line in game.stdout)
        game.send_signal(signal.SIGINT)
        assert game.wait() == 0
        assert game.stderr.read() == b""
    assert (home / "saves" / "fighter.json").exists()
