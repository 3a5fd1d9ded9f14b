"""The battles that a command can ask for, by a name and with `--team` and `--foes`."""

import pytest
from stories import campaign
from support import cli, cli_json

from duelkit import DuelkitError
from duelkit.packs.battle_setups import BattleSetup

# No party gets past the ogre.
ROAD = campaign("""
[encounters]
here = { team = "gnat", loot = "tonic", next = "there" }
there = { team = "ogre", next = "beyond" }
beyond = { team = "gnat" }
""")


def units_by_side(scenario):
    """List the ids of the units on each side of a scenario."""
    first, second = scenario.sides
    return [[member.unit for member in first.team], [member.unit for member in second.team]]


def test_an_encounter_is_fought_by_a_party_that_got_there(make_pack):
    scenario = BattleSetup("there").to_scenario(make_pack(ROAD))
    assert units_by_side(scenario) == [["hero"], ["ogre"]]
    assert scenario.sides[0].pools["tonic"] == 1


def test_an_encounter_that_no_party_reaches_is_refused(make_pack):
    pack = make_pack(ROAD)
    with pytest.raises(DuelkitError, match="no party reached beyond"):
        BattleSetup("beyond").to_scenario(pack)


def test_units_take_the_places_in_a_scenario(make_pack):
    scenario = BattleSetup("duel", foes=("ogre",)).to_scenario(make_pack(ROAD))
    assert units_by_side(scenario) == [["hero"], ["ogre"]]


def test_two_teams_with_no_scenario_meet_in_a_duel(make_pack):
    scenario = BattleSetup(team=("gnat", "gnat"), foes=("hero",)).to_scenario(make_pack(ROAD))
    assert units_by_side(scenario) == [["gnat", "gnat"], ["hero"]]


def test_a_simulations_battles_can_be_watched_with_the_same_teams():
    result = cli("simulate", "pokemon", "--team", "pikachu", "--foes", "squirtle", "-n", 5)
    assert "duelkit battle pokemon --team pikachu --foes squirtle --seed" in result.out


def test_a_simulation_fields_the_team_that_is_asked_for():
    result = cli_json("simulate", "pokemon", "--team", "pikachu", "-n", 1)
    assert "pikachu" in [row["id"] for row in result["units"]]


@pytest.mark.parametrize(
    ("team", "cause"),
    [("pikachoo", "did you mean 'pikachu'"), (",".join(["pikachu"] * 10), "room")],
    ids=["misspelt", "too large"],
)
def test_a_bad_team_is_refused(team, cause):
    result = cli("battle", "pokemon", "--json", "--team", team)
    assert result.code == 2
    assert cause in result.err
