"""Whole games in the window, and what happens on a machine that lacks a display or sound."""

import random
import subprocess
import sys

import pygame
import pytest
from playing import Keyboard, assert_text_fits, keenest_pick, pick
from support import GAMES, cli

import duelkit
from duelkit.games.pokemon import GUI, Game, Input
from duelkit.packs.assets.media import built_in_tunes
from duelkit.storage.replays import read_replay
from duelkit.ui import Controller, Model, View
from duelkit.ui.draw.shapes import Label
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.replay import ReplayModel
from duelkit.ui.sdl import synth
from duelkit.ui.shell.commands import Key, Tick

WAYS_OUT = ("Quit", "Title screen", "Retire")
# Some keys are listed several times, so that they are pressed more often.
RANDOM_KEYS = [
    *[pygame.K_RETURN] * 6,
    *[pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT] * 2,
    *[pygame.K_ESCAPE, pygame.K_l, pygame.K_1, pygame.K_2, pygame.K_9, pygame.K_BACKSPACE, pygame.K_F5, pygame.K_q],
]
AWKWARD_TEXTS = ["W" * 9, "é", "\x1b", "名", "ש"]
RANDOM_PRESSES = 2500
MAX_PRESSES_ON_ONE_SCREEN = 150


def test_the_classes_implement_the_interfaces():
    assert issubclass(Game, Model)
    assert issubclass(GUI, View)
    assert issubclass(Input, Controller)


@pytest.mark.parametrize("game", ["pokemon", "monsters", "fighter"])
def test_a_whole_game_with_arrows_and_enter_alone(gui, game):
    model = game_for(duelkit.load(game), seed=2)
    keyboard = Keyboard(model, gui)
    already_checked = set()
    has_seen_ending = False
    for _ in range(20_000):
        snapshot = model.snapshot()
        assert_text_fits(gui, snapshot, already_checked)
        if snapshot.screen.banner in ("Victory!", "Defeat"):
            has_seen_ending = True
        if model.finished:
            break
        menu = snapshot.screen.menu
        if menu is None:
            keyboard.press(pygame.K_RETURN)
        elif has_seen_ending:
            keyboard.choose(next(index for index, item in enumerate(menu.items) if item.label in WAYS_OUT))
        else:
            keyboard.choose(keenest_pick(menu))
    assert has_seen_ending
    assert model.finished


def kind_of_screen(screen):
    """Return a value that is the same for screens that are laid out alike."""
    style = screen.menu.style if screen.menu else None
    return style, bool(screen.page), bool(screen.board)


def press_at_random(keyboard, model, chooser):
    """Press any key. At a text field, type something awkward first; in a game in real time, let time pass after."""
    screen = model.snapshot().screen
    if screen.entry:
        keyboard.send(pygame.TEXTINPUT, text=chooser.choice(AWKWARD_TEXTS))
    keyboard.press(chooser.choice(RANDOM_KEYS))
    if screen.live:
        model.handle(Tick(0.5))


@pytest.mark.parametrize("game", ["arcade", *GAMES])
@pytest.mark.slow
def test_random_keys_never_crash_or_strand_the_player(gui, game):
    chooser = random.Random(game)
    already_checked = set()
    kinds_seen = set()
    presses = 0
    while presses < RANDOM_PRESSES:
        model = Arcade() if game == "arcade" else game_for(duelkit.load(game), seed=presses)
        keyboard = Keyboard(model, gui)
        presses_on_screen = 0
        while not model.finished and presses < RANDOM_PRESSES:
            presses += 1
            before = model.snapshot()
            kinds_seen.add(kind_of_screen(before.screen))
            if before.screen.menu:
                assert any(not item.refusal for item in before.screen.menu.items)
            assert_text_fits(gui, before, already_checked)
            if presses % 100 == 0:
                gui.show(before)

            press_at_random(keyboard, model, chooser)
            is_same_screen = model.snapshot().screen_number == before.screen_number
            presses_on_screen = presses_on_screen + 1 if is_same_screen else 0
            if not before.screen.live:
                assert presses_on_screen < MAX_PRESSES_ON_ONE_SCREEN
        model.close()
    assert len(kinds_seen) >= 5


def test_text_scrolls_in_and_enter_finishes_the_line():
    model = Game(seed=1)
    while model.snapshot().screen.menu:
        model.handle(Tick(0.5))
        model.handle(Key.CONFIRM)
    model.handle(Tick(0.2))
    message = model.snapshot().screen
    assert 0 < model.snapshot().letters_shown < len(message.text)

    model.handle(Key.CONFIRM)
    assert model.snapshot().screen == message
    assert model.snapshot().letters_shown >= len(message.text)

    model.handle(Key.CONFIRM)
    assert model.snapshot().screen != message
    model.close()


def test_every_tune_loops_without_a_click_or_a_gap():
    rate = 8000
    loudness = 0.7
    tunes = list(built_in_tunes("music").values())
    for game in GAMES:
        tunes += duelkit.load(game).tunes.values()
    for tune in tunes:
        samples = memoryview(synth.render(tune, rate, loudness)).cast("h")
        seconds = len(samples) / rate
        jump_at_loop = abs(samples[0] - samples[-1])
        peak_of_first_second = max(samples[:rate])
        assert 20 < seconds < 60
        assert jump_at_loop < 2000
        assert 2000 < peak_of_first_second <= loudness * 32_767


def test_with_no_audio_device_it_plays_silently(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no_such_driver")
    gui = GUI(patient=True)
    gui.show(Game().snapshot())
    assert not gui.audio.is_available
    assert "Gauntlet" in [shape.text for shape in gui.last_frame.shapes if isinstance(shape, Label)]
    gui.close()


def test_with_no_display_the_arcade_runs_in_the_terminal(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.delenv("DISPLAY", raising=False)
    command = [sys.executable, "-W", "error", "-m", "duelkit"]
    result = subprocess.run(command, input="3\n\n2\n5\n", capture_output=True, text=True)
    assert result.returncode == 0
    assert "no display" in result.stderr
    assert result.stderr.count("\n") == 1
    assert "4: Dash & Duel" in result.stdout
    assert "1: Play Game" in result.stdout


def test_a_replay_pauses_and_steps(tmp_path):
    cli("battle", "pokemon", "--json", "--record", tmp_path / "r.json")
    model = ReplayModel(duelkit.load("pokemon"), read_replay(tmp_path / "r.json"))

    def position_after(command):
        model.handle(command)
        position, _slash, _rest = model.snapshot().screen.hint.partition("/")
        return int(position)

    assert position_after(Tick(9)) == 2
    assert position_after(Key.CONFIRM) == 2  # it pauses
    assert position_after(Tick(9)) == 2
    assert position_after(Key.RIGHT) == 3
    assert position_after(Tick(9)) == 3
    assert position_after(Key.LEFT) == 2
    assert position_after(Key.CONFIRM) == 2  # it plays again
    assert position_after(Tick(9)) == 3


def test_a_quick_battle_between_two_friends_with_picked_teams():
    model = Game(seed=1)
    pick(model, "Quick", "A friend", "Teams", "Turns", "Start", "Pikachu", "Ready", "Cragmole", "Squirtle", "Ready")
    assert model.snapshot().screen.speaker == "Player 1"
    assert model.snapshot().screen.text == "What will Pikachu do?"
    assert pick(model, "FIGHT", "Thunderbolt") == ""
    assert model.snapshot().screen.speaker == "Player 2"
    assert "It doesn't affect Cragmole" in pick(model, "FIGHT", "Swords Dance")
