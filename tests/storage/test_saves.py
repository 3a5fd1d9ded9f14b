"""Saves and settings on the disk: continuing a game, and surviving damage, a full disk and a second copy."""

import errno
import json
import os
import random
import subprocess
import sys
import time

import pytest
from playing import menu_labels, pick, skip_to_question
from support import copy_bundled_pack, replace_in_file

import duelkit
from duelkit.campaign.save import StoredRun, restore_run
from duelkit.games.pokemon import Game
from duelkit.storage.settings import Settings, load_settings, save_settings
from duelkit.storage.slots import Slot
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Quit

WATER_GUN = 'type = "water"\ncategory = "special"\npower = 40'


def leave_in_a_battle(pack=None):
    """Play one turn of a Pokémon run and quit, which leaves a save. Return the board that was on screen."""
    model = Game(pack, seed=4)
    pick(model, "Gauntlet", "Squirtle", "FIGHT", "Tail Whip")
    board = model.snapshot().screen.board
    model.handle(Quit())
    return board


@pytest.fixture
def save(home):
    """The path of a Pokémon save that is in the middle of a battle."""
    leave_in_a_battle()
    return home / "saves" / "pokemon.json"


def test_a_battle_continues_where_it_was_left():
    board = leave_in_a_battle()
    model = Game()
    pick(model, "Continue")
    assert model.snapshot().screen.board == board
    model.close()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "\0" * 50, "cut short"),
        (lambda text: text.replace('"format":1', '"format":7'), "newer duelkit"),
        (lambda text: text.replace('"wins":0', '"wins":"none"'), "damaged at wins"),
        (lambda text: text.replace('"field":[0,1]', '"field":[0,9]'), "does not fit"),
        (lambda text: text.replace('["battle"', '["path"'), "do not fit"),
    ],
)
def test_a_damaged_save_is_kept_and_the_last_good_copy_offered(save, damage, message):
    broken = damage(save.read_text())
    save.write_text(broken)
    model = Game()
    pick(model, "Continue")
    assert message in model.snapshot().screen.detail
    pick(model, "Back")
    assert save.read_text() == broken
    pick(model, "Continue", "Use the last good copy")
    assert menu_labels(model)[0] == "FIGHT"
    assert save.with_suffix(".kept-1.json").read_text() == broken
    model.close()


def test_a_new_run_never_overwrites_an_unreadable_save_and_asks_about_a_good_one(save):
    good = save.read_bytes()
    model = Game()
    pick(model, "Gauntlet", "Back")
    assert save.read_bytes() == good
    save.write_text("junk")
    assert "set aside" in pick(model, "Gauntlet")
    assert save.with_suffix(".kept-1.json").read_text() == "junk"
    model.close()


def test_a_second_copy_of_the_game_leaves_an_open_save_alone(save):
    first = Game()
    second = Game(seed=9)
    pick(first, "Continue")
    before = save.read_bytes()
    assert "another copy" in pick(second, "Continue")
    pick(second, "Gauntlet", "Play without saving", "Pikachu", "FIGHT", "Growl")
    assert save.read_bytes() == before
    first.close()
    second.close()


def test_a_save_continues_under_new_numbers_but_names_a_missing_id(tmp_path, home):
    folder = copy_bundled_pack("pokemon", tmp_path / "mine")
    leave_in_a_battle(duelkit.load(folder))
    replace_in_file(folder / "moves.toml", WATER_GUN, 'type = "water"\npower = 999')
    model = Game(duelkit.load(folder))
    assert "fainted!" in pick(model, "Continue", "FIGHT", "Water Gun")
    model.close()
    before = (home / "saves" / "pack-mine.json").read_bytes()
    for path in folder.glob("*.toml"):
        path.write_text(path.read_text("utf-8").replace("tail_whip", "tail_wag"), "utf-8")
    assert "unknown action 'tail_whip'" in pick(Game(duelkit.load(folder)), "Continue")
    assert (home / "saves" / "pack-mine.json").read_bytes() == before


def test_a_full_disk_leaves_the_old_save_and_the_game_goes_on(save, monkeypatch):
    def disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    model = Game()
    pick(model, "Continue")
    before = save.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_full)
    assert "No space left" in pick(model, "FIGHT", "Tail Whip")
    assert "No space left" not in pick(model, "FIGHT", "Tail Whip")
    assert save.read_bytes() == before
    assert list(save.parent.glob("*.tmp")) == []
    model.close()


def test_a_formula_that_fails_in_play_harms_no_save(tmp_path, home):
    folder = copy_bundled_pack("pokemon", tmp_path / "mine")
    replace_in_file(folder / "moves.toml", WATER_GUN, 'effects = [{ heal = "1 / 0" }]')
    replace_in_file(
        folder / "moves.toml", 'effects = [{ heal = "1 / 0" }]\naccuracy = 100', 'effects = [{ heal = "1 / 0" }]'
    )
    leave_in_a_battle(duelkit.load(folder))
    before = (home / "saves" / "pack-mine.json").read_bytes()
    model = Game(duelkit.load(folder))
    with pytest.raises(duelkit.RuleError, match="divided by zero"):
        pick(model, "Continue", "FIGHT", "Water Gun")
    assert (home / "saves" / "pack-mine.json").read_bytes() == before


SAVING_FOR_EVER = """
from duelkit.campaign.save import StoredRun
from duelkit.storage.slots import Slot
slot = Slot("saves/pokemon", "save", StoredRun)
body = slot.read().to_json()
slot.write(body)
print("saving", flush=True)
for n in range(1_000_000):
    slot.write({**body, "wins": n, "label": f"{n} " * 50_000})
"""


def test_a_kill_during_a_save_leaves_a_whole_one(save):
    chooser = random.Random(0)
    for _ in range(8):
        with subprocess.Popen([sys.executable, "-c", SAVING_FOR_EVER], stdout=subprocess.PIPE) as writer:
            assert writer.stdout.readline()  # which also shows that the last one's lock died with it
            time.sleep(0.03 + chooser.random() * 0.05)
            writer.kill()
        slot = Slot("saves/pokemon", "save", StoredRun)
        for stored in (slot.read(), slot.read_backup()):
            assert stored.label in ("", f"{stored.wins} " * 50_000)
            assert restore_run(duelkit.load("pokemon").world, stored).battle.request


def test_damaged_settings_fall_back_and_are_kept(home):
    save_settings(Settings(music_volume=1))
    save_settings(Settings(music_volume=2))
    assert json.loads((home / "settings.json").read_text())["format"] == 1
    (home / "settings.json").write_text("{")
    texts_shown = []
    skip_to_question(game_for(duelkit.load("pokemon")), texts_shown)
    assert "last good settings" in texts_shown[0]
    settings, _ = load_settings()
    assert settings.music_volume == 1
    save_settings(Settings())
    assert (home / "settings.kept-1.json").read_text() == "{"
