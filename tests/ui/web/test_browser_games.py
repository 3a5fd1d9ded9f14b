"""Each game from its title to an ending, by touch alone on a phone's screen, with a reload on the way."""

import pytest
from browser import serving
from stories import campaign
from support import BASIC, cli, recipe, write_pack

ROUTES = {
    "mine": (("The long night",), ("Continue",)),
    "pokemon": (("Gauntlet", "Squirtle"), ("Continue",)),
    "fighter": (("Play Game", "New run"), ("Continue",)),
}


def the_battle(phone):
    phone.until_asked()
    return phone.page.text_content("#board")


@pytest.mark.parametrize("game", ROUTES)
def test_a_run_goes_on_after_a_reload(sites, phone, game):
    starting, resuming = ROUTES[game]
    phone.open(f"{sites.url}games/{game}/?seed=1").pick(*starting)
    fresh = the_battle(phone)
    assert not phone.play_on(most=3)
    if "Back" in phone.labels():
        phone.choose("Back")
    before = the_battle(phone)
    assert the_battle(phone.open().pick(*resuming)) == before != fresh
    phone.is_keen = game == "fighter"  # the others then lose, which is an ending too, and comes sooner
    assert phone.play_on()
    assert phone.page.get_attribute("#link", "href") == f"{sites.url}games/{game}/?seed=1"
    assert "Quit" not in phone.labels()


def test_something_monsters_plays_a_seed_alike_after_a_reload(sites, phone):
    endings = []
    for _ in range(2):
        phone.open(f"{sites.url}games/monsters/?seed=1").pick("Ada", "Flyflyfly", "Start")
        assert phone.play_on()
        said = phone.look()["said"]
        endings.append(said[: said.index("Ada and Robin won!")][-12:])  # only the first win opens the Journey
    assert endings[0] == endings[1]
    assert len(endings[0]) == 12


def test_a_dash_stage_is_run_by_swipes_and_stays_cleared(sites, phone):
    def second_stage():
        return next(button for button in phone.until_asked()["buttons"] if button["label"] == "Over and through")

    phone.open(f"{sites.url}games/dash/?seed=1").pick("Story")
    assert second_stage()["refused"]
    phone.pick("First steps", "Start")
    assert phone.play_on(most=80)
    phone.open().pick("Story")
    assert not second_stage()["refused"]


def test_the_arcade_opens_a_game_from_a_link(sites, phone):
    assert "Text Fighter" in " ".join(phone.open(f"{sites.url}games/arcade/").labels())
    assert phone.open(f"{sites.url}games/arcade/?game=fighter").pick("Play Game").labels()[0] == "New run"


@pytest.mark.parametrize(
    ("name", "words"), [("cards", "End turn"), ("answers", "Let it pass"), ("gauge", "Next turns")]
)
def test_a_hand_an_answer_and_a_turn_bar_by_touch(phone, tmp_path, name, words):
    assert cli("web", recipe(name, tmp_path), tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        phone.open(f"{server.url}?seed=1").pick("Quick battle", name.title())
        told = ""
        while words not in told and not phone.play_on(most=1):
            told += " ".join([the_battle(phone), *phone.labels()])
        assert words in told


def test_a_town_a_map_and_a_scene_by_touch_through_a_reload(phone, tmp_path):
    story = """inventory = { gold = 5 }
[endings.home]
[encounters]
here = { spots = "inn", next = "climb", position = [10, 50] }
inn = { scene = "Slime: A room?\\n* Yes. [costs 5 gold]\\n* No." }
climb = { floors = ["last"], position = [80, 50] }
last = { scene = "~ end home [if not gold]" }"""
    assert cli("web", write_pack(tmp_path / "story", BASIC, campaign(story)), tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        phone.open(server.url).pick("Campaign", "Inn")
        phone.open().pick("Continue", "Yes.", "Leave").until_asked()
        assert "Here leads to Climb." in the_battle(phone)
        assert phone.pick("Climb", "Last").play_on(most=1)
        assert "Home" in phone.said()
