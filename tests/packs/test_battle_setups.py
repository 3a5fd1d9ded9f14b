import pytest
from stories import campaign
from support import cli, cli_json

from duelkit import DuelkitError
from duelkit.packs.battle_setups import BattleSetup

ROAD = campaign("""
[encounters]
here = { team = "gnat", loot = "tonic", next = "there" }
there = { team = "ogre", next = "beyond" }
beyond = { team = "gnat" }
""")


def teams(setup):
    return [[member.unit for member in side.team] for side in setup.sides]


def test_a_place_is_fought_by_a_party_that_got_there(make_pack):
    setup = BattleSetup("there").setup(pack := make_pack(ROAD))
    assert (teams(setup), setup.sides[0].pools["tonic"]) == ([["hero"], ["ogre"]], 1)
    with pytest.raises(DuelkitError, match="no party reached beyond"):
        BattleSetup("beyond").setup(pack)


def test_units_take_a_scenarios_places_or_meet_on_equal_terms(make_pack):
    pack = make_pack(ROAD)
    assert teams(BattleSetup("duel", foes=("ogre",)).setup(pack)) == [["hero"], ["ogre"]]
    assert teams(BattleSetup(None, ("gnat", "gnat"), ("hero",)).setup(pack)) == [["gnat", "gnat"], ["hero"]]


def test_a_simulations_battles_can_be_watched_with_the_same_teams():
    result = cli("simulate", "pokemon", "--team", "pikachu", "--foes", "squirtle", "-n", 5)
    assert "duelkit battle pokemon --team pikachu --foes squirtle --seed" in result.out
    assert "pikachu" in [row["id"] for row in cli_json("simulate", "pokemon", "--team", "pikachu", "-n", 1)["units"]]


@pytest.mark.parametrize(
    ("team", "cause"), [("pikachoo", "did you mean 'pikachu'"), ("pikachu," * 9 + "pikachu", "room")]
)
def test_a_bad_team_is_refused(team, cause):
    result = cli("battle", "pokemon", "--json", "--team", team)
    assert (result.code, cause in result.err) == (2, True)
