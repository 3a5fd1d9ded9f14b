"""Small points of grammar and labelling in what the player reads."""

import pytest
from playing import menu_labels, pick, skip_to_question
from support import BASIC_PACK, write_pack

import duelkit
from duelkit.engine.definitions.rulebook import Pool
from duelkit.support.wording import fill_blanks
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.game import game_for


@pytest.mark.parametrize(
    ("fields", "one", "two"),
    [
        ({"name": "red rings"}, "1 red ring", "2 red rings"),
        ({"name": "Focus"}, "1 Focus", "2 Focus"),
        ({"name": "rubies", "singular": "ruby"}, "1 ruby", "2 rubies"),
    ],
)
def test_one_of_a_pool_is_named_in_the_singular(fields, one, two):
    pool = Pool(id="p", **fields)
    assert pool.format_amount(1) == one
    assert pool.format_amount(2) == two


def test_a_pronoun_has_its_own_possessive():
    assert fill_blanks("{side}'s turn, {user}'s move", {"side": "You", "user": "Ada"}) == "Your turn, Ada's move"


def test_back_from_a_group_of_stages_goes_to_the_groups():
    model = game_for(duelkit.load("dash"))
    pick(model, "Stages", "Official", "Back")
    assert menu_labels(model)[0] == "Official"
    model.close()


def test_two_packs_with_one_title_are_told_apart_by_their_folders(home):
    titled_quest = BASIC_PACK.replace("format = 1", 'format = 1\nname = "Quest"')
    for folder_name in ("mine", "yours"):
        write_pack(home / "packs" / folder_name, titled_quest)
    cards = [item for item in skip_to_question(Arcade()).menu.items if item.label == "Quest"]
    assert [card.note for card in cards] == ["mine", "yours"]
