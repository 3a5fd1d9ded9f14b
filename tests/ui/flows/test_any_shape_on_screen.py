"""Battles that mix every mechanic can be shown by every back end."""

import io
import random
from dataclasses import replace

import pytest
from generated import FIRST_ADVANCED_SEED, generated_pack
from playing import PHONE, playable_indexes, rough_text_width
from support import cli, write_recipe_pack

from duelkit.storage.replays import Recorder
from duelkit.storage.settings import Settings
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH
from duelkit.ui.flows.battle import standalone_battle
from duelkit.ui.narration.screen_reader import board_in_words
from duelkit.ui.shell.screens import Snapshot
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.terminal.view import TerminalView

MAX_SCREENS = 90


def screens_of_random_play(pack, seed):
    """Yield the first screens of the pack's battle, while a person picks at random from every menu."""
    chooser = random.Random(seed)
    flow = standalone_battle(Session(), pack, Recorder(pack.battle(seed=1)), ["human", "random"])
    answer = None
    for _ in range(MAX_SCREENS):
        try:
            screen = flow.send(answer)
        except StopIteration:
            return
        while screen.job_step and screen.job_step():
            pass
        yield screen
        indexes = playable_indexes(screen.menu) if screen.menu else []
        answer = screen.menu.items[chooser.choice(indexes)].value if indexes else None


def assert_controls_can_be_hit(snapshot):
    """Assert that every menu item is drawn inside the screen, and is large enough for the device."""
    for rect, _ in compose(snapshot, rough_text_width).targets:
        assert 0 <= rect.x < rect.right <= WIDTH
        assert 0 <= rect.y < rect.bottom <= HEIGHT
        assert min(rect.w, rect.h) >= snapshot.device.min_control_size


@pytest.mark.parametrize("number", range(FIRST_ADVANCED_SEED, FIRST_ADVANCED_SEED + 40))
def test_every_screen_can_be_drawn_printed_and_spoken(number):
    terminal = TerminalView(io.StringIO())
    for revision, screen in enumerate(screens_of_random_play(generated_pack(number), seed=number)):
        snapshot = Snapshot(screen, revision, Settings())
        terminal.show(snapshot)
        assert board_in_words(screen.board)
        for progress, device in ((0.3, Device()), (0.6, PHONE), (0.9, Device())):
            assert_controls_can_be_hit(replace(snapshot, progress=progress, device=device))


def test_a_secret_is_off_the_screen_until_it_is_shown(tmp_path):
    output = cli(
        "battle", write_recipe_pack("secrets", tmp_path), "secrets", "--text", "--seed", 1, typed="1\n1\n1\n"
    ).out
    before, _, after = output.partition("Newt has Barbs!")
    assert "Barbs" not in before
    assert "[Barbs]" in after
