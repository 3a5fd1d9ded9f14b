"""`duelkit battle --watch` starts the battle again whenever its pack is saved."""

import os
import subprocess
import sys

from playing import menu_labels, pick
from support import BASIC_PACK, cli, replace_in_file, write_pack

import duelkit
from duelkit.storage.replays import Recorder
from duelkit.ui.flows.watching import WatchModel
from duelkit.ui.shell.commands import Tick

PACK_WITH_HUMAN_SEAT = BASIC_PACK.replace('team = ["hero"]', 'team = ["hero"], agents = "human"')


def test_watching_reloads_on_save_and_shows_mistakes(tmp_path):
    folder = write_pack(tmp_path / "p", PACK_WITH_HUMAN_SEAT)

    def create_battle():
        pack = duelkit.load(folder)
        return pack, Recorder(pack.battle()), ["human", "greedy"]

    model = WatchModel(folder, create_battle)

    def save_edit(old, new):
        """Edit the pack, wait for the two polls that it takes to notice, and return the messages that follow."""
        replace_in_file(folder / "pack.toml", old, new)
        model.handle(Tick(0.3))
        model.handle(Tick(0.3))
        return pick(model)

    assert "lost 3 health" in pick(model, "Punch")
    assert "reloaded" in save_edit("power = 3", "power = 4.0")
    assert "lost 4 health" in pick(model, "Punch")
    assert "pack.toml:18: actions.punch.powr: unknown key" in save_edit("power =", "powr =")
    assert "not valid TOML" in save_edit("powr = 4.0", "power = ")
    assert "divided by zero" in save_edit("power = ", 'power = "1 / 0"')
    save_edit('"1 / 0"', "10")
    assert "Victory" in pick(model, "Punch")
    assert menu_labels(model) == ["Play again", "Quit"]


def test_watching_in_a_terminal_needs_no_key_press(tmp_path):
    folder = write_pack(tmp_path / "p", PACK_WITH_HUMAN_SEAT.replace("power", "powr"))
    with subprocess.Popen(
        [sys.executable, "-m", "duelkit", "battle", folder, "--watch", "--text"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONUNBUFFERED": "1"},
    ) as process:
        assert any("did you mean 'power'" in line for line in process.stdout)
        replace_in_file(folder / "pack.toml", "powr", "power")
        assert any("What will Hero do?" in line for line in process.stdout)
        _, errors = process.communicate("", timeout=30)
    assert errors == ""
    assert process.returncode == 0


def test_watching_shows_a_misspelt_base(tmp_path):
    folder = write_pack(tmp_path / "p", '[pack]\nformat = 1\nextends = "pokemn"')
    result = cli("battle", folder, "--watch", "--text")
    assert result.code == 0
    assert "did you mean 'pokemon'" in result.out
