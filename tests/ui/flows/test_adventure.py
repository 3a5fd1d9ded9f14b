"""A story's screens."""

import random

import pytest
from playing import check_text, labels, pick, until_asked
from stories import campaign, scene

import duelkit
from duelkit.agents import seat_agents
from duelkit.campaign.run import Run
from duelkit.storage.meta_progress import legacy_of
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.shell.commands import Point, Skip, Tick
from duelkit.ui.shell.map_text import map_in_characters
from duelkit.ui.shell.session import Device, Session
from duelkit.workshop.copying import TEMPLATES


def begun(pack):
    model = game_for(pack, seed=1)
    model.handle(Point(0, pick=True))
    return model


def test_nobody_talks_to_a_double_and_no_answer_is_a_monster(load_sample):
    model = begun(load_sample("scene_clone_and_imps"))
    assert [(figure.art, figure.pose) for figure in model.snapshot().screen.figures] == [("hero", "talk")]
    menu = until_asked(model).menu
    assert [(item.label, item.art) for item in menu.items[: menu.cards]] == [
        (n, "icon:road") for n in ("Yes", "No", "Maybe")
    ]


def test_a_question_shows_health_hides_variables_and_comes_back_after_quitting(make_pack):
    pack = make_pack(
        scene("~ set secret = 77\nHello.\nSlime: Well?\n* Yes.\n* No. [if secret]\n", "[variables]\nsecret = 0")
    )
    first = begun(pack)
    asked = until_asked(first, said := [])
    first.close()
    assert pick(second := game_for(pack), "Continue") == ""
    assert (said, asked.speaker, asked.text, asked.party[0][2:4], "77" in repr(asked)) == (
        ["Hello."],
        "Slime",
        "Well?",
        (10, 10),
        False,
    )
    assert (until_asked(second).text, labels(second)) == ("Well?", ["Yes.", "No."])


def test_an_intent_says_the_damage_to_expect(make_pack):
    more = """telegraph = true
[actions.flurry]
power = 2
times = 3
[encounters.here]
team = ["ogre", { unit = "slime", actions = "flurry" }]"""
    board = until_asked(begun(make_pack(campaign(more)))).board
    assert [board.intent(1), board.intent(2)] == ["Smash (50)", "Flurry (2x3)"]


def test_the_map_in_characters(make_pack):
    more = """[encounters]
here = { floors = ["camp", { a = 1, b = 1 }, "last"], lanes = 2 }
camp = { rest = 1 }
a = {}
b = {}
last = { icon = "boss" }"""
    screen = until_asked(begun(make_pack(campaign(more))))
    drawn = [line.split() for line in map_in_characters(screen.map_view, screen.menu)]
    assert drawn == [["Boss"], ["/", "\\"], ["Event", "Event"], ["\\", "/"], ["1:Rest"]]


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


@pytest.mark.parametrize("damaged", [False, True])
def test_unlocks_tiers_and_endings_are_kept_like_a_save(make_pack, home, damaged):
    pack = make_pack(campaign(UNLOCKS))
    for _ in range(2):
        model = begun(pack)
        refusals = [item.refusal for item in until_asked(model).menu.items]
        told = pick(model, *(["Hard"] if len(refusals) > 2 else []), "Slime")
        model.close()
    assert (refusals[:3], "One The end." in told, "Endings found: 1 of 2" in told) == (
        ["", "", "Win on Hard first."],
        True,
        True,
    )
    if damaged:
        (home / "unlocks" / f"{storage_name(pack)}.json").write_text("{", encoding="utf-8")
    legacy, fault = legacy_of(storage_name(pack))
    assert (legacy.variables, legacy.tiers, legacy.endings, bool(fault)) == (
        {"open": 1},
        2 - damaged,
        ("one",),
        damaged,
    )


@pytest.mark.parametrize(
    ("name", "language", "device"),
    [("rpg", "es", Device()), ("deck", "", Device(True, 82, 24)), ("catcher", "es", Device(True, 82, 24))],
)
def test_a_template_is_played_to_an_ending_and_all_its_text_fits(gui, monkeypatch, name, language, device):
    monkeypatch.setattr(Run, "agents", lambda run: seat_agents(["greedy", "random"], run.battle.seed))
    model = game_for(duelkit.load(TEMPLATES[name]), 3, Session(asked_language=language, device=device))
    chooser, checked, styles = random.Random(1), set(), set()
    for _ in range(6000):
        if (screen := model.snapshot().screen).seed is not None:
            break
        model.handle(Tick(0.5) if screen.menu or screen.work else Skip())
        if menu := screen.menu:
            styles.add(menu.style)
            check_text(gui, model.snapshot(), checked)
            ways = [index for index, item in enumerate(menu.items) if not (item.refusal or callable(item.value))]
            model.handle(Point(0 if menu.style == "title" else chooser.choice(ways), pick=True))
    assert {"map", "answers"} <= styles
    assert screen.banner in [ending.name for ending in model.pack.world.story.endings.values()]
