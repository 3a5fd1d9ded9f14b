import os
import subprocess
import sys

import pygame
import pytest
from playing import Keyboard, check_text, labels, pick, until_asked
from support import BASIC, EXAMPLES, cli, edit, write_pack

import duelkit
from duelkit.agents import play_out, seat_agents
from duelkit.engine.play.snapshot import snapshot
from duelkit.storage.replays import Recorder
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.watching import WatchModel
from duelkit.ui.shell.commands import Key, Skip, Tick
from duelkit.workshop.copying import STARTER

HUMAN = BASIC.replace('team = ["hero"]', 'team = ["hero"], agents = "human"')


def test_frames_go_on_while_search_thinks_and_it_chooses_the_same(monkeypatch):
    monkeypatch.setattr("duelkit.ui.shell.model.WORK_SECONDS", -1)  # one iteration a frame, on any machine
    pack, seats, thinking = duelkit.load("pokemon"), ["greedy", "search:30"], []
    model = BattleModel(pack, recorder := Recorder(pack.battle("mirror", 4)), seats)
    while not model.finished:
        if (seen := model.snapshot()).screen.work:
            thinking.append(seen.clock)
            assert seen.screen.board
            model.handle(Key.CONFIRM)
        model.handle(Tick(1 / 60) if seen.screen.work else Skip())
    assert len(set(thinking)) == len(thinking) > 100
    play_out(twin := pack.battle("mirror", 4), seat_agents(seats, 4))
    assert snapshot(twin) == snapshot(recorder.battle)


def test_the_hint_key_leads_to_searchs_choice_and_draws_nothing(gui):
    pack = duelkit.load("pokemon")
    model = BattleModel(pack, recorder := Recorder(pack.battle("mirror", 2)), ["human", "greedy"])
    until_asked(model)
    before, advice = snapshot(recorder.battle), duelkit.make_agent("search").choose(recorder.battle.observe(0))
    keyboard, made = Keyboard(model, gui), len(recorder.choices)
    keyboard.press(pygame.K_h)
    while model.snapshot().screen.work:
        keyboard.frame()
    assert model.snapshot().screen.text.startswith("Hint: ")
    assert snapshot(recorder.battle) == before
    while len(recorder.choices) == made:
        keyboard.press(pygame.K_RETURN)
    assert tuple(recorder.choices[made]) == advice


def test_the_terminal_gives_hints():
    assert "Hint: " in cli("battle", "monsters", "--text", typed="hint\n").out


def test_the_hard_opponent_searches():
    model, worked = game_for(duelkit.load("pokemon"), seed=1), False
    pick(model, "Quick", "Computer: hard", "Start", "FIGHT")
    model.handle(Key.CONFIRM)
    while not (screen := model.snapshot().screen).menu:
        worked |= bool(screen.work)
        model.handle(Skip())
    assert worked


@pytest.mark.parametrize(
    "folder", [STARTER, *(EXAMPLES / name for name in ("barrow", "spire", "tricksters"))], ids=lambda f: f.name
)
def test_other_games_are_played_to_the_end_in_the_window(gui, folder):
    pack, checked = duelkit.load(folder, allow_code=True), set()
    battle = pack.battle(list(pack.scenarios)[-1], 1)
    model = BattleModel(pack, Recorder(battle), ["human", "greedy"])
    keyboard = Keyboard(model, gui)
    while not model.finished:
        seen = model.snapshot()
        check_text(gui, seen, checked)
        if menu := seen.screen.menu:
            usable = [
                i for i, item in enumerate(menu.items) if not item.refusal and item.value and not callable(item.value)
            ]
            keyboard.choose(
                usable[battle.decisions // 2 % len(usable)] if seen.screen.text.startswith("What") else usable[0]
            )
        else:
            model.handle(Skip())
    gui.show(seen)
    assert battle.outcome.reason in ("defeat", "tie")


def test_watching_reloads_on_save_and_shows_mistakes(tmp_path):
    def set_up():
        pack = duelkit.load(folder)
        return pack, Recorder(pack.battle()), ["human", "greedy"]

    def save(old, new):
        edit(folder / "pack.toml", old, new)
        for _ in range(2):
            model.handle(Tick(0.3))
        return pick(model)

    folder = write_pack(tmp_path / "p", HUMAN)
    model = WatchModel(folder, set_up)
    assert "lost 3 health" in pick(model, "Punch")
    assert "reloaded" in save("power = 3", "power = 4.0")
    assert "lost 4 health" in pick(model, "Punch")
    assert "pack.toml:18: actions.punch.powr: unknown key" in save("power =", "powr =")
    assert "not valid TOML" in save("powr = 4.0", "power = ")
    assert "divided by zero" in save("power = ", 'power = "1 / 0"')
    save('"1 / 0"', "10")
    assert "Victory" in pick(model, "Punch")
    assert labels(model) == ["Play again", "Quit"]


def test_watching_in_a_terminal_needs_no_key_press(tmp_path):
    folder = write_pack(tmp_path / "p", HUMAN.replace("power", "powr"))
    command = [sys.executable, "-m", "duelkit", "battle", folder, "--watch", "--text"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, env={**os.environ, "PYTHONUNBUFFERED": "1"}, **pipes) as process:
        assert any("did you mean 'power'" in line for line in process.stdout)
        edit(folder / "pack.toml", "powr", "power")
        assert any("What will Hero do?" in line for line in process.stdout)
        assert (process.communicate("", timeout=30)[1], process.returncode) == ("", 0)


def test_watching_shows_a_misspelt_base(tmp_path):
    result = cli("battle", write_pack(tmp_path / "p", '[pack]\nformat = 1\nextends = "pokemn"'), "--watch", "--text")
    assert (result.code, "did you mean 'pokemon'" in result.out) == (0, True)
