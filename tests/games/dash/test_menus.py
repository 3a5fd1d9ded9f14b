"""Dash & Duel as a player meets it, through its menus, the terminal and the window."""

import re
from collections import Counter

import pygame
import pytest
from games.dash.common import CATALOGUE, PACK, STARTING_TEAM, game_in_terminal
from playing import Keyboard, assert_text_fits, menu_labels, pick, skip_to_question
from support import ROOT, cli

from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.playthroughs import autoplay_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.cells import LEFT_LANE, Move
from duelkit.games.dash.screens.cards import unit_details
from duelkit.packs.assets.pictures import find_picture
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Key, Point, Tick


def units_on_cards():
    """Every unit that the player can have."""
    units = []
    for card in CATALOGUE.cards.values():
        units += [PACK.units[unit_id] for unit_id in card.units]
    return units


def test_the_collection_is_complete():
    assert len(CATALOGUE.cards) == 14
    assert len(CATALOGUE.goods) == 6
    assert len(CATALOGUE.zones) == 3
    stages_by_group = Counter(stage.group for stage in CATALOGUE.stages.values())
    assert stages_by_group == {"story": 6, "official": 2, "original": 2, "fan": 2, "challenge": 2}
    assert {len(unit.types) for unit in units_on_cards()} == {0, 1, 2}
    assert len([trait for trait in PACK.traits.values() if trait.form]) == 3


def test_every_unit_has_paid_abilities_a_passive_for_each_grid_and_a_running_picture():
    for unit in units_on_cards():
        paid_abilities = [action_id for action_id in unit.actions if PACK.actions[action_id].cost]
        assert len(paid_abilities) >= 2
        assert [PACK.traits[trait_id].zones for trait_id in unit.traits] == [("active",), ("support",)]
        assert find_picture(PACK.source, f"run/{unit.id}")


def test_a_units_details_give_its_types_its_sign_its_twelve_stats_and_every_action():
    for unit in units_on_cards():
        details = unit_details(CATALOGUE, unit.id)
        assert sum(len(item.facts) for item in details) == 2 + 12
        assert {PACK.actions[action_id].name for action_id in unit.actions} <= {item.label for item in details}


def test_two_stages_pay_for_a_first_card():
    profile = Profile(CATALOGUE)
    for stage in list(CATALOGUE.stages.values())[:2]:
        autoplay_stage(Attempt(profile, STARTING_TEAM, stage, 0))
    assert not profile.purchase_refusal("tenon")


def test_team_building_shows_live_passives_and_warns_of_a_missing_type():
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Team", "Empty", "Sonic")
    screen = model.snapshot().screen
    assert "needs Speed" in screen.text
    sonic = screen.menu.items[CATALOGUE.main_grid_size]  # the first place of the Secondary Grid
    assert re.fullmatch(r"Live: Pace Setter.*Reaches Tails, Knuckles\. Off: Tailwind\.", " ".join(sonic.detail))
    model.close()


def test_a_fan_stage_plays_and_a_broken_one_stops_nothing(home):
    manual = (ROOT / "docs" / "dash.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    folder = home / "stages"
    folder.mkdir(parents=True)
    (folder / "garbled.toml").write_text("[[[")
    (folder / "misspelt.toml").write_text(example.replace('"motobug"', '"motorbug"'))
    (folder / "blocked.toml").write_text(example.replace("^#^", "###"))
    (folder / "sound.toml").write_text(example)

    model = game_in_terminal()
    pick(model, "Stages", "Fan")
    refusals = {item.label: item.refusal for item in model.snapshot().screen.menu.items}
    assert "not valid TOML" in refusals["garbled.toml"]
    assert "did you mean 'motobug'" in refusals["misspelt.toml"]
    assert "no way through" in refusals["blocked.toml"]
    assert "Stage clear!" in pick(model, "Back garden", "Watch")
    model.close()


def sensible_move(model):
    """The label to pick next in a stage in the terminal: whatever the next row asks for, or in a duel an attack."""
    page = skip_to_question(model).page
    if len(page) < 2:
        return "Attack"
    next_row = page[1]
    if "jump" in next_row:
        return "Jump"
    if "BARRIER" in next_row:
        return "Slide"
    return "Run on"


def play_until_offered(model, label):
    """Play a stage in the terminal until a menu has this label, and return the messages on the way."""
    messages = ""
    while label not in menu_labels(model):
        messages += pick(model, sensible_move(model))
    return messages


def test_the_tutorial_can_be_won_by_rows_in_the_terminal_and_opens_the_next_stage():
    model = game_in_terminal()
    pick(model, "Story", "First steps", "Start")
    messages = play_until_offered(model, "Try again")
    assert re.search(r"Rings left: [1-9].*Won in time: [1-9]", messages)
    assert model.snapshot().screen.banner.startswith("Stage clear! Rank")
    pick(model, "Continue")
    second_stage = model.snapshot().screen.menu.items[1]
    assert not second_stage.refusal
    model.close()
    assert "First steps (Rank" in cli("play", "dash", "--text", typed="1\n").out


def test_the_runner_in_the_window_answers_at_once_and_pauses_on_losing_focus(gui):
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Start")
    chase = model.snapshot().screen.live.chase
    keyboard = Keyboard(model, gui)
    keyboard.press(pygame.K_LEFT, pygame.K_UP, pygame.K_2)
    assert chase.lane == LEFT_LANE
    assert chase.motion.move is Move.JUMP
    assert chase.leader.name == "Tails"

    model.handle(Tick(1.5))
    keyboard.send(pygame.WINDOWFOCUSLOST)
    paused_at = chase.position
    model.handle(Tick(5))
    assert model.snapshot().screen.title == "Paused"
    assert chase.position == paused_at

    model.handle(Key.CONFIRM)
    checked_texts = set()
    while model.snapshot().screen.live:
        assert_text_fits(gui, model.snapshot(), checked_texts)
        gui.show(model.snapshot())
        model.handle(Tick(0.4))
    assert skip_to_question(model).banner == "Game over"
    pick(model, "Give up")
    assert model.snapshot().screen.text == "0 rings banked."
    pick(model, "Try again")
    assert model.snapshot().screen.live.chase.position == 0


def test_teams_are_saved_side_by_side():
    model = game_for(PACK, seed=1)
    pick(model, "Units", "Build a team", "Team 2", "Sonic", "Leave it empty", "Team 1")
    assert menu_labels(model)[:3] == ["Sonic", "Tails", "Knuckles"]
    model.close()

    reopened = game_for(PACK, seed=1)
    pick(reopened, "Units", "Build a team", "Team 2")
    assert menu_labels(reopened)[:3] == ["Tails", "Knuckles", "Empty"]
    reopened.close()


def test_a_card_says_all_that_it_does_before_it_is_bought_in_the_terminal_too():
    shown = cli("play", "dash", "--text", typed="4\n1\n").out  # the Shop, and its first card
    tenon = PACK.units["tenon"]
    assert "1: Buy" in shown
    assert f"Health {tenon.stats['hp']}" in shown
    assert "Rock beats" in shown
    for action_id in tenon.actions:
        assert PACK.actions[action_id].name in shown
    for trait_id in tenon.traits:
        assert PACK.traits[trait_id].name in shown


def test_a_stage_that_was_left_in_its_duel_is_taken_up_there():
    model = game_in_terminal()
    pick(model, "Story", "First steps", "Start")
    play_until_offered(model, "Attack")
    model.close()

    reopened = game_for(PACK, seed=1)
    pick(reopened, "Shop", "Continue")
    assert "Attack" in menu_labels(reopened)
    reopened.close()


@pytest.mark.parametrize("screen_name", ["Units", "Shop", "Chao garden", "Zoo"])
def test_the_words_fit_for_every_item_of_a_screen(gui, screen_name):
    model = game_for(PACK, seed=1)
    pick(model, screen_name)
    checked_texts = set()
    for index in range(len(menu_labels(model))):
        model.handle(Point(index))
        assert_text_fits(gui, model.snapshot(), checked_texts)
    assert checked_texts
    model.close()
