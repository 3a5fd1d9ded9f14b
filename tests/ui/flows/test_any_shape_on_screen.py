"""Battles that mix every mechanic, shown in each back end's own terms."""

import io
import random
from dataclasses import replace

import pytest
from generated import MIXED, generated_pack
from support import cli, recipe

from duelkit.storage.replays import Recorder
from duelkit.storage.settings import Settings
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH
from duelkit.ui.flows.battle import lone_battle
from duelkit.ui.narration.spoken import board_in_words
from duelkit.ui.shell.screens import Snapshot
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.terminal.view import TerminalView

PHONE = Device(True, 82, 24)


@pytest.mark.parametrize("number", range(MIXED, MIXED + 40))
def test_every_screen_can_be_drawn_printed_and_spoken(number):
    pack, chooser, terminal = generated_pack(number), random.Random(number), TerminalView(io.StringIO())
    flow, answer = lone_battle(Session(), pack, Recorder(pack.battle(seed=1)), ["human", "random"]), None
    for serial in range(90):
        try:
            screen = flow.send(answer)
        except StopIteration:
            return
        while screen.work and screen.work():
            pass
        snapshot = Snapshot(screen, serial, Settings())
        terminal.show(snapshot)
        assert board_in_words(screen.board)
        for progress, device in ((0.3, Device()), (0.6, PHONE), (0.9, Device())):
            canvas = compose(
                replace(snapshot, progress=progress, device=device), lambda text, size, _: len(text) * size / 2
            )
            for rect, _ in canvas.targets:
                assert 0 <= rect.x < rect.right <= WIDTH and 0 <= rect.y < rect.bottom <= HEIGHT
                assert min(rect.w, rect.h) >= device.finger
        items = (
            [item for item in screen.menu.items if not (item.refusal or callable(item.value))] if screen.menu else []
        )
        answer = chooser.choice(items).value if items else None


def test_a_secret_is_off_the_screen_until_it_is_shown(tmp_path):
    text = cli("battle", recipe("secrets", tmp_path), "secrets", "--text", "--seed", 1, typed="1\n1\n1\n").out
    before, _, after = text.partition("Newt has Barbs!")
    assert ("Barbs" in before, "[Barbs]" in after) == (False, True)
