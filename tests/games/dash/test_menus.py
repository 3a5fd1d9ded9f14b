import re
from collections import Counter

import pygame
import pytest
from playing import Keyboard, check_text, labels, pick, until_asked
from support import ROOT, cli

import duelkit
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import play_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.solver import JUMP
from duelkit.games.dash.screens.cards import unit_details
from duelkit.games.dash.team import Team
from duelkit.packs.assets.pictures import picture_file
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Key, Point, Tick
from duelkit.ui.shell.session import Session

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
FIRST = Team(("sonic", "tails", "knuckles"))
FIRST_STAGE = CATALOGUE.stages["first_steps"]


def test_the_collection_is_complete():
    units = [PACK.units[unit] for card in CATALOGUE.cards.values() for unit in card.units]
    assert (len(CATALOGUE.cards), len(CATALOGUE.goods), len(CATALOGUE.zones)) == (14, 6, 3)
    groups = Counter(stage.group for stage in CATALOGUE.stages.values())
    assert groups == {"story": 6, "official": 2, "original": 2, "fan": 2, "challenge": 2}
    assert {len(unit.types) for unit in units} == {0, 1, 2}
    assert sum(bool(trait.form) for trait in PACK.traits.values()) == 3
    for unit in units:
        assert sum(bool(PACK.actions[name].cost) for name in unit.actions) >= 2
        assert [PACK.traits[name].zones for name in unit.traits] == [("active",), ("support",)]
        assert picture_file(PACK.source, f"run/{unit.id}")
        stated = unit_details(CATALOGUE, unit.id)
        assert sum(len(item.facts) for item in stated) == 2 + 12
        assert {PACK.actions[name].name for name in unit.actions} <= {item.label for item in stated}


def test_two_stages_pay_for_a_first_card():
    profile = Profile(CATALOGUE)
    for stage in list(CATALOGUE.stages.values())[:2]:
        play_stage(Attempt(profile, FIRST, stage, 0))
    assert not profile.refusal("tenon")


def test_team_building_shows_live_passives_and_warns_of_a_missing_type():
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Team", "Empty", "Sonic")
    screen = model.snapshot().screen
    assert "needs Speed" in screen.text
    assert re.fullmatch(
        r"Live: Pace Setter.*Reaches Tails, Knuckles\. Off: Tailwind\.", " ".join(screen.menu.items[3].detail)
    )
    model.close()


def test_a_fan_stage_plays_and_a_broken_one_stops_nothing(home):
    page = (ROOT / "docs" / "dash.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    (home / "stages").mkdir(parents=True)
    files = {
        "a": "[[[",
        "b": example.replace('"motobug"', '"motorbug"'),
        "c": example.replace("^#^", "###"),
        "d": example,
    }
    for name, text in files.items():
        (home / "stages" / f"{name}.toml").write_text(text)
    model = game_for(PACK, seed=1, session=Session(text_only=True))
    pick(model, "Stages", "Fan")
    refusals = [item.refusal for item in model.snapshot().screen.menu.items[2:6]]
    assert (
        "not valid TOML" in refusals[0] and "did you mean 'motobug'" in refusals[1] and "no way through" in refusals[2]
    )
    assert "Stage clear!" in pick(model, "Back garden", "Watch")
    model.close()


def next_move(model):
    page = " ".join(until_asked(model).page[1:2])
    return "Jump" if "jump" in page else "Slide" if "BARRIER" in page else "Run on" if page else "Attack"


def test_the_tutorial_by_rows_in_the_terminal(home):
    model, said = game_for(PACK, seed=1, session=Session(text_only=True)), ""
    pick(model, "Story", "First steps", "Start")
    while "Try again" not in labels(model):
        said += pick(model, next_move(model))
    assert re.search(r"Rings left: [1-9].*Won in time: [1-9]", said)
    assert model.snapshot().screen.banner.startswith("Stage clear! Rank")
    pick(model, "Continue")
    assert not model.snapshot().screen.menu.items[1].refusal
    model.close()
    assert "First steps (Rank" in cli("play", "dash", "--text", typed="1\n").out


def test_the_runner_in_the_window_answers_at_once_and_pauses_on_losing_focus(gui):
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Start")
    running, keyboard, checked = model.snapshot().screen.live.chase, Keyboard(model, gui), set()
    keyboard.press(pygame.K_LEFT, pygame.K_UP, pygame.K_2)
    assert (running.lane, running.move, running.leader.name) == (0, JUMP, "Tails")
    model.handle(Tick(1.5))
    keyboard.send(pygame.WINDOWFOCUSLOST)
    position = running.position
    model.handle(Tick(5))
    assert (model.snapshot().screen.title, running.position) == ("Paused", position)
    model.handle(Key.CONFIRM)
    while model.snapshot().screen.live:
        check_text(gui, model.snapshot(), checked)
        gui.show(model.snapshot())
        model.handle(Tick(0.4))
    assert until_asked(model).banner == "Game over"
    pick(model, "Give up")
    assert model.snapshot().screen.text == "0 rings banked."
    pick(model, "Try again")
    assert model.snapshot().screen.live.chase.position == 0


def test_teams_are_saved_side_by_side():
    model = game_for(PACK, seed=1)
    pick(model, "Units", "Build a team", "Team 2", "Sonic", "Leave it empty", "Team 1")
    assert labels(model)[:3] == ["Sonic", "Tails", "Knuckles"]
    model.close()
    pick(model := game_for(PACK, seed=1), "Units", "Build a team", "Team 2")
    assert labels(model)[:3] == ["Tails", "Knuckles", "Empty"]
    model.close()


def test_a_card_says_all_that_it_does_before_it_is_bought_in_the_terminal_too():
    shown = cli("play", "dash", "--text", typed="4\n1\n").out
    tenon = PACK.units["tenon"]
    told = [*(PACK.actions[name].name for name in tenon.actions), *(PACK.traits[name].name for name in tenon.traits)]
    assert [
        words for words in ("1: Buy", f"Health {tenon.stats['hp']}", "Rock beats", *told) if words not in shown
    ] == []


def test_a_stage_that_was_left_in_its_duel_is_taken_up_there():
    model = game_for(PACK, seed=1, session=Session(text_only=True))
    pick(model, "Story", "First steps", "Start")
    while "Attack" not in labels(model):
        pick(model, next_move(model))
    model.close()
    pick(model := game_for(PACK, seed=1), "Shop", "Continue")
    assert "Attack" in labels(model)
    model.close()


@pytest.mark.parametrize("door", ["Units", "Shop", "Chao garden", "Zoo"])
def test_the_words_fit_every_item_of_each_new_screen(gui, door):
    model, checked = game_for(PACK, seed=1), set()
    pick(model, door)
    for index in range(len(labels(model))):
        model.handle(Point(index))
        check_text(gui, model.snapshot(), checked)
    assert checked
    model.close()
