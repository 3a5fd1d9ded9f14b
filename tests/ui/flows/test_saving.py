"""Progress is never lost in silence."""

import errno
import json

import pytest
from playing import menu_labels, pick

import duelkit
from duelkit.storage import files
from duelkit.storage.settings import load_settings
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Point

DASH_PROFILE = {
    "wallet": {"rings": 900},
    "goods": {},
    "support": [],
    "cleared": [],
    "red_rings_taken": {},
    "cards": ["sonic"],
    "main": ["sonic"],
    "best_distance": 4321,
}


def write_stored_file(path, kind, content):
    """Write a file as the game would store it, making its folder first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, kind, content)


@pytest.mark.parametrize("save_content", [b"{ cut short", None], ids=["damaged", "missing"])
def test_a_recovered_save_is_written_back_at_once(home, save_content):
    save_file = home / "saves/dash.json"
    write_stored_file(home / "saves/dash.backup.json", "save", DASH_PROFILE)
    if save_content is not None:
        save_file.write_bytes(save_content)
    model = game_for(duelkit.load("dash"))
    pick(model, "Endless run")
    model.handle(Point(0, pick=True))  # use the last good copy
    model.close()
    assert json.loads(save_file.read_bytes())["best_distance"] == 4321


def test_a_run_with_only_a_backup_can_be_continued(home):
    abandoned = game_for(duelkit.load("pokemon"))
    pick(abandoned, "Gauntlet", "Charmander")
    abandoned.close()
    (home / "saves/pokemon.json").unlink()

    resumed = game_for(duelkit.load("pokemon"))
    pick(resumed, "Continue")
    assert menu_labels(resumed)[0] == "Use the last good copy"


def test_starting_afresh_keeps_the_last_good_copy(home):
    write_stored_file(home / "saves/dash.backup.json", "save", DASH_PROFILE)
    model = game_for(duelkit.load("dash"))
    pick(model, "Shop", "Back", "Start afresh")
    model.close()
    assert b"4321" in (home / "saves/dash.kept-1.json").read_bytes()


def test_a_failed_write_is_reported_when_it_happens(home, monkeypatch):
    def fail_to_sync(_descriptor):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory")

    write_stored_file(home / "saves/dash.json", "save", DASH_PROFILE)
    model = game_for(duelkit.load("dash"))
    pick(model, "Shop", "Items")
    monkeypatch.setattr("os.fsync", fail_to_sync)
    model.handle(Point(0, pick=True))  # buy the first item
    assert "could not be saved" in model.snapshot().screen.text
    model.close()


def test_settings_come_back_from_their_backup_for_good(home):
    write_stored_file(home / "settings.backup.json", "settings", {"music_volume": 2})
    _, first_warning = load_settings()
    assert "last good" in first_warning

    settings, second_warning = load_settings()
    assert settings.music_volume == 2
    assert second_warning == ""
