"""Mechanics that no fighter in a battle can use are switched off."""

import pytest

# Only `rage` has a live stat: one that reads health.
WAYS_TO_GAIN_RAGE = """
[traits]
rage = { modifiers = { of = "attack", if = "holder.hp < 5", add = 1 } }

[actions]
enrage = { target = "self", effects = { apply = "rage" } }
call = { target = "self", effects = { summon = "imp" } }
gamble = { effects = { use = "random_action('all')" } }
brew = { item = true, target = "self", effects = { apply = "rage" } }

[units]
imp = { stats = { hp = 5 }, actions = "enrage" }

[scenarios.test]
sides = [{ team = [{ unit = "hero", actions = "ACTION" }], pools = { POOLS } }, { team = "slime" }]
"""


@pytest.mark.parametrize(
    ("action", "pools", "can_gain_rage"),
    [
        pytest.param("punch", "", False, id="no way"),
        pytest.param("enrage", "", True, id="by an action"),
        pytest.param("call", "", True, id="by a summon"),
        pytest.param("gamble", "", True, id="by a random action"),
        pytest.param("punch", "brew = 1", True, id="by an item"),
    ],
)
def test_a_battle_tracks_live_stats_only_if_a_fighter_can_gain_one(make_pack, action, pools, can_gain_rage):
    pack = make_pack(WAYS_TO_GAIN_RAGE.replace("ACTION", action).replace("POOLS", pools))
    assert pack.rules.features.has_live_stats
    assert pack.battle("test").features.has_live_stats == can_gain_rage
