"""Each game from its title to an ending, by touch alone on a phone's screen, with a reload on the way."""

import pytest
from browser import serving
from browser_autoplay import play_on
from stories import campaign
from support import BASIC_PACK, cli, write_pack, write_recipe_pack

PICKS_THAT_START_A_RUN = {
    "mine": ("The long night",),
    "pokemon": ("Gauntlet", "Squirtle"),
    "fighter": ("Play Game", "New run"),
}
TOWN_MAP_AND_SCENE = """inventory = { gold = 5 }
[endings.home]
[encounters]
here = { spots = "inn", next = "climb", position = [10, 50] }
inn = { scene = "Slime: A room?\\n* Yes. [costs 5 gold]\\n* No." }
climb = { floors = ["last"], position = [80, 50] }
last = { scene = "~ end home [if not gold]" }"""


def scene_at_next_question(phone):
    """Go on to the next question, and return the words that describe its battle or its map."""
    phone.until_asked()
    return phone.page.text_content("#scene-description")


@pytest.mark.parametrize("game", PICKS_THAT_START_A_RUN)
def test_a_run_goes_on_after_a_reload(sites, phone, game):
    url = f"{sites.url}games/{game}/?seed=1"
    phone.open(url).pick(*PICKS_THAT_START_A_RUN[game])
    at_start = scene_at_next_question(phone)
    assert not play_on(phone, max_choices=3)
    if "Back" in phone.labels():
        phone.pick("Back")
    before_reload = scene_at_next_question(phone)
    assert before_reload != at_start

    phone.reload().pick("Continue")
    assert scene_at_next_question(phone) == before_reload
    assert play_on(phone, hit_hard=game == "fighter")  # the others then lose, which is an ending too, and comes sooner
    assert phone.page.get_attribute("#run-link", "href") == url
    assert "Quit" not in phone.labels()


def test_something_monsters_plays_a_seed_alike_after_a_reload(sites, phone):
    def last_lines_of_a_battle():
        phone.open(f"{sites.url}games/monsters/?seed=1").pick("Ada", "Flyflyfly", "Start")
        assert play_on(phone)
        lines = phone.read().announcements
        before_victory = lines[: lines.index("Ada and Robin won!")]  # only the first win goes on to open the Journey
        return before_victory[-12:]

    first = last_lines_of_a_battle()
    assert len(first) == 12
    assert last_lines_of_a_battle() == first


def test_a_dash_stage_is_run_by_swipes_and_stays_cleared(sites, phone):
    def is_second_stage_locked():
        return phone.until_asked().button("Over and through").is_refused

    phone.open(f"{sites.url}games/dash/?seed=1").pick("Story")
    assert is_second_stage_locked()
    phone.pick("First steps", "Start")
    assert play_on(phone, max_choices=80)
    phone.reload().pick("Story")
    assert not is_second_stage_locked()


def test_the_arcade_opens_a_game_from_a_link(sites, phone):
    phone.open(f"{sites.url}games/arcade/")
    assert "Text Fighter" in " ".join(phone.labels())
    phone.open(f"{sites.url}games/arcade/?game=fighter").pick("Play Game")
    assert phone.labels()[0] == "New run"


@pytest.mark.parametrize(
    ("scenario", "expected"), [("cards", "End turn"), ("answers", "Let it pass"), ("gauge", "Next turns")]
)
def test_a_hand_an_answer_and_a_turn_bar_by_touch(phone, tmp_path, scenario, expected):
    assert cli("web", write_recipe_pack(scenario, tmp_path), tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        phone.open(f"{server.url}?seed=1").pick("Quick battle", scenario.title())
        seen = ""
        while expected not in seen and not play_on(phone, max_choices=1):
            seen += " ".join([scene_at_next_question(phone), *phone.labels()])
        assert expected in seen


def test_a_town_a_map_and_a_scene_by_touch_through_a_reload(phone, tmp_path):
    pack = write_pack(tmp_path / "story", BASIC_PACK, campaign(TOWN_MAP_AND_SCENE))
    assert cli("web", pack, tmp_path / "site").code == 0
    with serving(tmp_path / "site") as server:
        phone.open(server.url).pick("Campaign", "Inn")
        phone.reload().pick("Continue", "Yes.", "Leave")
        assert "Here leads to Climb." in scene_at_next_question(phone)
        phone.pick("Climb", "Last")
        assert play_on(phone, max_choices=1)
        assert "Home" in phone.announced_text()
