"""Something Monsters and Text Fighter, from their title screens."""

import io
import json
import signal
import subprocess
import sys
from datetime import date

import pytest
from playing import eager, labels, pick, until_asked
from support import cli

import duelkit
from duelkit.games.fighter import Player
from duelkit.storage.records import best_runs
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Point, Typed


def play_until(model, *wanted):
    """Play keenly until a menu offers one of these. Gives all that was said."""
    said = []
    while not {item.label for item in until_asked(model, said).menu.items} & set(wanted):
        model.handle(Point(eager(model.snapshot().screen.menu), pick=True))
    return " ".join(said)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Zoë", "Zoë"), ("山田 太郎", "山田 太郎"), ("  ", "Thingy"), ("x" * 999, "x" * 20), ("a\x1b[2Jb", "a[2Jb")],
)
def test_the_professor_takes_any_name(typed, name):
    assert f"{name}! Of course" in cli("play", "monsters", "--text", typed=f"{typed}\n").out


def test_monsters_is_won_and_lost_and_the_professor_forgets():
    model, endings = game_for(duelkit.load("monsters"), seed=1), set()
    for monster in ("Flyflyfly", "Clearic") * 4:
        assert model.snapshot().screen.entry
        assert "Ada" not in model.snapshot().screen.text
        assert pick(model, "Ada", monster, "Start").count("Ada") == 3
        assert model.snapshot().screen.text == f"What will {monster} do?"
        play_until(model, "Rematch")
        endings.add(model.snapshot().screen.banner)
        pick(model, "Title screen")
    assert endings == {"Victory!", "Defeat"}


def test_monsters_co_op_and_rematch():
    model = game_for(duelkit.load("monsters"), seed=1)
    pick(model, "Ada", "Clearic", "Start co-op", "Inner Glow")
    assert (model.snapshot().screen.speaker, labels(model)[0]) == ("Player 2", "Bug Bite")
    play_until(model, "Rematch")
    assert "THINKING" in pick(model, "Rematch")
    assert "used Flex" not in play_until(model, "Rematch")


def test_text_fighter_opens_with_its_exact_lines():
    assert cli("play", "fighter", "--text").out == "Text Fighter v0.1\n(((Press Enter)))\n"
    result = cli("play", "fighter", "--text", typed="\n2\n")
    assert (result.code, result.out) == (0, "Text Fighter v0.1\n(((Press Enter)))\n1: Play Game\n2: Quit\n> \n")


def test_the_self_test_passes_and_can_fail(monkeypatch):
    out = cli("play", "fighter", "--text", typed="\n99\n2\n").out
    assert (out.count("PASS"), out.count("FAIL"), out.count("1: Play Game"), "99" in out) == (8, 0, 2, False)
    monkeypatch.setattr(Player, "attack", 7)
    assert "FAIL a new player" in cli("play", "fighter", "--text", typed="\n99\n2\n").out


def test_the_self_test_in_the_window():
    model = game_for(duelkit.load("fighter"))
    until_asked(model)
    for _ in range(2):
        model.handle(Typed("9"))
    assert model.snapshot().screen.title == "Self-test"


def test_help_and_the_inventory_cost_no_turn_and_loot_is_compared():
    model = game_for(duelkit.load("fighter"), seed=1)
    assert "lurches" in pick(model, "Play Game", "New run")
    assert labels(model)[:3] == ["Attack", "Take a potion", "Run"]
    board = model.snapshot().screen.board
    pick(model, "Help", "Inventory", "Back")
    assert model.snapshot().screen.board == board
    assert "grew to level 2" in play_until(model, "Keep it for later")
    assert dict(model.snapshot().screen.menu.items[0].facts)["Damage"] in ("2 > 3", "2 > 5")
    model.close()


def test_death_returns_to_the_menu_and_enters_the_best_runs():
    model = game_for(duelkit.load("fighter"), seed=1)
    pick(model, "Play Game", "New run")
    assert "You die" in play_until(model, "Play Game")
    assert labels(model) == ["Play Game", "Quit"]
    (record,) = best_runs("fighter")
    assert (record.seed, record.finished) == (1, False)
    assert f"fell to {record.ended_at}" in pick(model, "Play Game", "Best runs")


def test_the_daily_seed_is_the_date(home):
    model = game_for(duelkit.load("fighter"))
    days = {f"{date.today():%Y%m%d}"}
    pick(model, "Play Game", "Daily run")
    model.close()
    days.add(f"{date.today():%Y%m%d}")  # in case midnight has passed
    assert str(json.loads((home / "saves" / "fighter.json").read_text())["seed"]) in days


class Interrupted(io.StringIO):
    def readline(self, size=-1):
        if line := super().readline(size):
            return line
        raise KeyboardInterrupt


@pytest.mark.parametrize("stream", [io.StringIO, Interrupted])
def test_leaving_saves_the_run_and_continue_is_third(stream):
    first = cli("play", "fighter", "--text", "--seed", 1, typed=stream("\n1\n1\n\nx\n42\n1\n"))
    assert (first.code, first.err, first.out.count("Type a number")) == (0, "", 3)
    second = cli("play", "fighter", "--text", typed="\n3\n").out
    assert "1: Play Game\n2: Quit\n3: Continue\n" in second
    second = second.replace("For advice, type `hint`.\n", "")  # said once in each sitting
    assert second.rsplit("-- Turn")[-1] == first.out.rsplit("-- Turn")[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_real_ctrl_c_leaves_cleanly(home):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "duelkit", "play", "fighter", "--text"]
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as game:
        game.stdin.write(b"\n1\n1\n")
        game.stdin.flush()
        assert any(b"Inventory" in line for line in game.stdout)
        game.send_signal(signal.SIGINT)
        assert (game.wait(), game.stderr.read()) == (0, b"")
    assert (home / "saves" / "fighter.json").exists()
