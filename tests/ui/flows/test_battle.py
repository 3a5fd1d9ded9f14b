"""A battle on screen: agents that think between frames, hints, and play by the keyboard."""

import pygame
import pytest
from playing import Keyboard, assert_text_fits, pick, playable_indexes, skip_to_question
from support import EXAMPLES, cli

import duelkit
from duelkit.agents import play_out, seat_agents
from duelkit.engine.play.snapshot import snapshot
from duelkit.storage.replays import Recorder
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Key, Skip, Tick
from duelkit.workshop.copying import STARTER


def test_frames_go_on_while_search_thinks_and_it_chooses_the_same(monkeypatch):
    monkeypatch.setattr("duelkit.ui.shell.model.WORK_SECONDS", -1)  # one iteration a frame, on any machine
    pack = duelkit.load("pokemon")
    seats = ["greedy", "search:30"]
    recorder = Recorder(pack.battle("mirror", seed=4))
    model = BattleModel(pack, recorder, seats)
    clock_at_thinking_frames = []
    while not model.finished:
        frame = model.snapshot()
        if frame.screen.job_step:
            clock_at_thinking_frames.append(frame.clock)
            assert frame.screen.board
            model.handle(Key.CONFIRM)  # which must not cut the thinking short
            model.handle(Tick(1 / 60))
        else:
            model.handle(Skip())
    assert len(clock_at_thinking_frames) > 100
    assert len(set(clock_at_thinking_frames)) == len(clock_at_thinking_frames)

    off_screen = pack.battle("mirror", seed=4)
    play_out(off_screen, seat_agents(seats, 4))
    assert snapshot(off_screen) == snapshot(recorder.battle)


def test_the_hint_key_leads_to_searchs_choice_and_leaves_the_battle_unchanged(gui):
    pack = duelkit.load("pokemon")
    recorder = Recorder(pack.battle("mirror", seed=2))
    model = BattleModel(pack, recorder, ["human", "greedy"])
    skip_to_question(model)
    state_before = snapshot(recorder.battle)
    choices_before = len(recorder.choices)
    advice = duelkit.make_agent("search").choose(recorder.battle.observe(0))

    keyboard = Keyboard(model, gui)
    keyboard.press(pygame.K_h)
    while model.snapshot().screen.job_step:
        keyboard.frame()
    assert model.snapshot().screen.text.startswith("Hint: ")
    assert snapshot(recorder.battle) == state_before

    while len(recorder.choices) == choices_before:
        keyboard.press(pygame.K_RETURN)
    assert tuple(recorder.choices[choices_before]) == advice


def test_the_terminal_gives_hints():
    assert "Hint: " in cli("battle", "monsters", "--text", typed="hint\n").out


def test_the_hard_opponent_searches():
    model = game_for(duelkit.load("pokemon"), seed=1)
    pick(model, "Quick", "Computer: hard", "Start", "FIGHT")
    model.handle(Key.CONFIRM)
    screens_of_the_round = []
    while not model.snapshot().screen.menu:
        screens_of_the_round.append(model.snapshot().screen)
        model.handle(Skip())
    assert any(screen.job_step for screen in screens_of_the_round)


def varied_choice(screen, battle):
    """Return the index of the item to pick: each action in turn as the battle goes on, and always the first target."""
    items = screen.menu.items
    indexes = [index for index in playable_indexes(screen.menu) if items[index].value]  # Back has no value
    is_menu_of_actions = screen.text.startswith("What")
    if is_menu_of_actions:
        return indexes[battle.decisions // 2 % len(indexes)]
    return indexes[0]


@pytest.mark.parametrize(
    "folder", [STARTER, EXAMPLES / "barrow", EXAMPLES / "spire", EXAMPLES / "tricksters"], ids=lambda path: path.name
)
def test_other_games_are_played_to_the_end_in_the_window(gui, folder):
    pack = duelkit.load(folder, allow_code=True)
    last_scenario = list(pack.scenarios)[-1]
    battle = pack.battle(last_scenario, seed=1)
    model = BattleModel(pack, Recorder(battle), ["human", "greedy"])
    keyboard = Keyboard(model, gui)
    checked_labels = set()
    while not model.finished:
        frame = model.snapshot()
        assert_text_fits(gui, frame, checked_labels)
        if frame.screen.menu:
            keyboard.choose(varied_choice(frame.screen, battle))
        else:
            model.handle(Skip())
    gui.show(frame)
    assert battle.outcome.reason in ("defeat", "tie")
