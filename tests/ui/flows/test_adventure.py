"""The screens of a run: scenes, maps, unlocks and endings."""

import random

import pytest
from playing import PHONE, WAIT_OUT_INPUT_GUARD, assert_text_fits, menu_labels, pick, playable_indexes, skip_to_question
from stories import campaign, scene

import duelkit
from duelkit.agents import seat_agents
from duelkit.campaign.run import Run
from duelkit.storage.meta_progress import load_meta_progress
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.shell.commands import Point, Skip
from duelkit.ui.shell.map_text import map_in_characters
from duelkit.ui.shell.session import Device, Session
from duelkit.workshop.copying import TEMPLATES

MAX_SCREENS_IN_A_RUN = 6000


def start_run(pack):
    """Return a game of the pack in which a new run has just been picked at the title screen."""
    model = game_for(pack, seed=1)
    model.handle(Point(0, pick=True))
    return model


def test_a_party_member_who_speaks_is_not_shown_twice(load_sample):
    model = start_run(load_sample("scene_clone_and_imps"))
    (figure,) = model.snapshot().screen.figures
    assert figure.art == "hero"
    assert figure.pose == "talk"


def test_a_place_without_a_picture_gets_an_icon_and_not_a_generated_monster(load_sample):
    menu = skip_to_question(start_run(load_sample("scene_clone_and_imps"))).menu
    cards = menu.items[: menu.card_count]
    assert [card.label for card in cards] == ["Yes", "No", "Maybe"]
    assert [card.art for card in cards] == ["icon:road"] * 3


@pytest.fixture
def pack_with_a_question(make_pack):
    """A pack whose scene sets a variable, says a line, and asks a question."""
    script = "~ set secret = 77\nHello.\nSlime: Well?\n* Yes.\n* No. [if secret]\n"
    return make_pack(scene(script, "[variables]\nsecret = 0"))


def test_a_question_shows_its_line_and_the_partys_health_but_no_variable(pack_with_a_question):
    model = start_run(pack_with_a_question)
    messages = []
    question = skip_to_question(model, messages)
    model.close()
    assert messages == ["Hello."]
    assert question.speaker == "Slime"
    assert question.text == "Well?"
    assert question.party[0].hp == 10
    assert question.party[0].max_hp == 10
    assert "77" not in repr(question)


def test_a_question_comes_straight_back_after_quitting(pack_with_a_question):
    abandoned = start_run(pack_with_a_question)
    skip_to_question(abandoned)
    abandoned.close()

    resumed = game_for(pack_with_a_question)
    assert pick(resumed, "Continue") == ""
    assert skip_to_question(resumed).text == "Well?"
    assert menu_labels(resumed) == ["Yes.", "No."]


def test_an_intent_says_the_damage_to_expect(make_pack):
    tables = """telegraph = true
[actions.flurry]
power = 2
times = 3
[encounters.here]
team = ["ogre", { unit = "slime", actions = "flurry" }]"""
    board = skip_to_question(start_run(make_pack(campaign(tables)))).board
    assert board.intent(1) == "Smash (50)"
    assert board.intent(2) == "Flurry (2x3)"


def test_a_generated_map_is_drawn_in_characters_with_its_last_floor_on_top(make_pack):
    tables = """[encounters]
here = { floors = ["camp", { a = 1, b = 1 }, "last"], lanes = 2 }
camp = { rest = 1 }
a = {}
b = {}
last = { icon = "boss" }"""
    screen = skip_to_question(start_run(make_pack(campaign(tables))))
    words_by_line = [line.split() for line in map_in_characters(screen.map_view, screen.menu)]
    assert words_by_line == [["Boss"], ["/", "\\"], ["Event", "Event"], ["\\", "/"], ["1:Rest"]]


UNLOCKS = """starters = ["slime", "gnat"]
only_if = { gnat = "open" }
[variables]
open = { lasts = "always", announce = "A gnat!" }
[tiers]
easy = {}
hard = {}
cruel = {}
[endings]
one = { description = "The end." }
two = {}
[encounters.here]
scene = "~ set open\\n~ end one" """


@pytest.fixture
def pack_won_once(make_pack):
    """A pack with unlocks, whose campaign has been won on its first tier."""
    pack = make_pack(campaign(UNLOCKS))
    win_run(pack)
    return pack


def win_run(pack, *tier):
    """Win a run of the pack with unlocks, on the tier with this label if there is a choice. Return its messages."""
    model = start_run(pack)
    messages = pick(model, *tier, "Slime")
    model.close()
    return messages


def test_a_win_opens_only_the_next_tier(pack_won_once):
    model = start_run(pack_won_once)
    easy, hard, cruel, _back = skip_to_question(model).menu.items
    model.close()
    assert not easy.refusal
    assert not hard.refusal
    assert cruel.refusal == "Win on Hard first."


def test_an_ending_is_shown_and_counted_once(pack_won_once):
    messages = win_run(pack_won_once, "Hard")
    assert "One The end." in messages
    assert "Endings found: 1 of 2" in messages


def test_unlocks_tiers_and_endings_are_stored(pack_won_once):
    win_run(pack_won_once, "Hard")
    meta_progress, problem = load_meta_progress(storage_name(pack_won_once))
    assert meta_progress.variables == {"open": 1}
    assert meta_progress.tiers == 2
    assert meta_progress.endings == ("one",)
    assert not problem


def test_damaged_unlocks_come_back_as_they_were_before_the_last_change(pack_won_once, home):
    win_run(pack_won_once, "Hard")
    (home / "unlocks" / f"{storage_name(pack_won_once)}.json").write_text("{", encoding="utf-8")
    meta_progress, problem = load_meta_progress(storage_name(pack_won_once))
    assert meta_progress.variables == {"open": 1}
    assert meta_progress.tiers == 1
    assert meta_progress.endings == ("one",)
    assert problem


@pytest.mark.parametrize(
    ("template", "language", "device"), [("rpg", "es", Device()), ("deck", "", PHONE), ("catcher", "es", PHONE)]
)
def test_a_template_is_played_to_an_ending_and_all_its_text_fits(gui, monkeypatch, template, language, device):
    monkeypatch.setattr(Run, "agents", lambda run: seat_agents(["greedy", "random"], run.battle.seed))
    model = game_for(duelkit.load(TEMPLATES[template]), 3, Session(language_override=language, device=device))
    chooser = random.Random(1)
    checked_labels = set()
    styles_seen = set()
    for _ in range(MAX_SCREENS_IN_A_RUN):
        screen = model.snapshot().screen
        is_last_screen_of_run = screen.seed is not None
        if is_last_screen_of_run:
            break
        model.handle(WAIT_OUT_INPUT_GUARD if screen.menu or screen.job_step else Skip())
        if menu := screen.menu:
            styles_seen.add(menu.style)
            assert_text_fits(gui, model.snapshot(), checked_labels)
            index = 0 if menu.style == "title" else chooser.choice(playable_indexes(menu))
            model.handle(Point(index, pick=True))
    assert {"map", "answers"} <= styles_seen
    assert screen.banner in [ending.name for ending in model.pack.world.storybook.endings.values()]
