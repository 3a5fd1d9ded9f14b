"""Progress is never lost in silence."""

import json

import pytest
from playing import labels, pick

import duelkit
from duelkit.storage import files
from duelkit.storage.settings import load_settings
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Point

PROFILE = {"wallet": {"rings": 900}, "goods": {}, "support": [], "cleared": [], "red_rings_taken": {}}
PROFILE |= {"cards": ["sonic"], "main": ["sonic"], "best_distance": 4321}


def store(path, kind, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, kind, body)


@pytest.mark.parametrize("main", [b"{ cut short", None])
def test_a_recovered_save_is_written_back_at_once(home, main):
    store(home / "saves/dash.backup.json", "save", PROFILE)
    if main:
        (home / "saves/dash.json").write_bytes(main)
    model = game_for(duelkit.load("dash"))
    pick(model, "Endless run")
    model.handle(Point(0, pick=True))
    model.close()
    assert json.loads((home / "saves/dash.json").read_bytes())["best_distance"] == 4321


def test_a_run_with_only_a_backup_can_be_continued(home):
    model = game_for(duelkit.load("pokemon"))
    pick(model, "Gauntlet", "Charmander")
    model.close()
    (home / "saves/pokemon.json").unlink()
    pick(model := game_for(duelkit.load("pokemon")), "Continue")
    assert labels(model)[0] == "Use the last good copy"


def test_starting_afresh_keeps_the_last_good_copy(home):
    store(home / "saves/dash.backup.json", "save", PROFILE)
    pick(model := game_for(duelkit.load("dash")), "Shop", "Back", "Start afresh")
    model.close()
    assert b"4321" in (home / "saves/dash.kept-1.json").read_bytes()


def test_a_failed_write_is_told_when_it_happens(home, monkeypatch):
    store(home / "saves/dash.json", "save", PROFILE)
    pick(model := game_for(duelkit.load("dash")), "Shop", "Items")
    monkeypatch.setattr("os.fsync", lambda _: open("/no/such/disk"))  # noqa: SIM115, PTH123
    model.handle(Point(0, pick=True))
    assert "could not be saved" in model.snapshot().screen.text
    model.close()


def test_settings_come_back_from_their_backup_for_good(home):
    store(home / "settings.backup.json", "settings", {"music_volume": 2})
    assert "last good" in load_settings()[1]
    settings, warning = load_settings()
    assert (settings.music_volume, warning) == (2, "")
