"""A pack's rules at work on a team outside a battle."""

import pytest

from duelkit.engine.definitions.scenarios import Member, Side
from duelkit.engine.play.sandbox import Sandbox

MAGIC = """
[pools.mana]
max = 10

[units.mage]
stats = { hp = 10 }
actions = ["focus"]
traits = ["aura"]

[actions.focus]
target = "self"
cost = { mana = 3 }
effects = [{ apply = "focused" }]

[traits.focused]
add = { attack = 4 }
duration = 2

[traits.aura]
zones = ["support"]
reach = { who = "ally", pick = "all" }
add = { speed = 2 }
"""


@pytest.fixture
def sandbox_for(make_pack):
    """Makes a sandbox from the keys of a side, in a pack with a mage and mana."""
    rules = make_pack(MAGIC).rules
    return lambda **side: Sandbox(rules, Side(**side), foes=[Member(unit="slime")])


def test_the_team_has_its_supporters_and_not_its_foes(sandbox_for):
    sandbox = sandbox_for(team=["hero"], support=["mage"])
    assert [fighter.unit for fighter in sandbox.fighters] == ["hero", "mage"]


def test_a_passive_is_live_only_in_its_own_zone(sandbox_for):
    sandbox = sandbox_for(team=["mage"], support=["mage"])
    on_field, supporter = sandbox.fighters
    assert not sandbox.passives_of(on_field)[0].is_live
    assert sandbox.passives_of(supporter)[0].is_live
    assert sandbox.passives_of(supporter)[0].reached == [on_field]
    assert on_field.stats["speed"] == 1 + 2


def test_a_pool_stays_within_its_bounds(sandbox_for):
    sandbox = sandbox_for(team=["mage"], pools={"mana": 5})
    sandbox.adjust_pool(sandbox.fighter_in(0), "mana", 99)
    assert sandbox.side_pools["mana"] == 10


def test_an_action_is_paid_for_and_its_trait_runs_out_as_turns_end(sandbox_for):
    sandbox = sandbox_for(team=["mage"], pools={"mana": 5})
    mage = sandbox.fighter_in(0)
    focus = mage.derived.actions[0]
    assert sandbox.can_use(mage, focus)
    sandbox.use(mage, focus)
    sandbox.settle()
    assert mage.stats["attack"] == 1 + 4
    assert not sandbox.can_use(mage, focus)

    for _ in range(3):
        sandbox.end_turn([mage])
    assert mage.stats["attack"] == 1


def test_a_reserve_can_be_switched_in(sandbox_for):
    sandbox = sandbox_for(team=["hero", "mage"], slots=1)
    hero, mage = sandbox.fighters
    assert sandbox.reserves_for(hero) == [mage]
    sandbox.switch(hero, mage)
    assert sandbox.fighter_in(0) is mage
