import pytest
from playing import labels, pick, until_asked
from support import BASIC, write_pack

import duelkit
from duelkit.engine.definitions.rulebook import Pool
from duelkit.support.wording import fill
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.game import game_for


@pytest.mark.parametrize(
    ("pool", "one"),
    [
        ({"name": "red rings"}, "1 red ring"),
        ({"name": "Focus"}, "1 Focus"),
        ({"name": "rubies", "singular": "ruby"}, "1 ruby"),
    ],
)
def test_one_of_a_pool(pool, one):
    assert (Pool(id="p", **pool).counted(1), Pool(id="p", **pool).counted(2)) == (one, f"2 {pool['name']}")


def test_a_pronoun_has_its_own_possessive():
    assert fill("{side}'s turn, {user}'s move", {"side": "You", "user": "Ada"}) == "Your turn, Ada's move"


def test_back_from_a_group_of_stages_goes_to_the_groups():
    pick(model := game_for(duelkit.load("dash")), "Stages", "Official", "Back")
    assert labels(model)[0] == "Official"
    model.close()


def test_two_packs_with_one_title_are_told_apart(home):
    for name in ("mine", "yours"):
        write_pack(home / "packs" / name, BASIC.replace("format = 1", 'format = 1\nname = "Quest"'))
    assert [item.note for item in until_asked(Arcade()).menu.items if item.label == "Quest"] == ["mine", "yours"]
