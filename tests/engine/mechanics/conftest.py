"""The fixture that the tests of single mechanics share."""

import pytest
from arena import DUMMY

from duelkit import Battle, Scenario
from duelkit.engine.play.roster import Roster


@pytest.fixture
def arena(make_pack):
    """A function that starts a battle of two teams, in the basic pack with the dummy and some more TOML."""

    def start(toml, ours, theirs, slots=None, **scenario_keys):
        sides = [{"team": ours, "slots": slots}, {"team": theirs, "slots": slots}]
        scenario = Scenario.model_validate({"id": "test", "sides": sides, **scenario_keys})
        pack = make_pack(f"{toml}\n{DUMMY}")
        pack.rules.check(scenario)
        return Battle.start(Roster(pack.rules, scenario), seed=1)

    return start
