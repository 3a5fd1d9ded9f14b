import pytest

MORE = """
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
    ("action", "pools", "is_needed"),
    [("punch", "", False), ("enrage", "", True), ("call", "", True), ("gamble", "", True), ("punch", "brew = 1", True)],
)
def test_a_battle_keeps_track_only_of_what_it_can_come_to(make_pack, action, pools, is_needed):
    pack = make_pack(MORE.replace("ACTION", action).replace("POOLS", pools))
    assert (pack.rules.features.has_live_stats, pack.battle("test").features.has_live_stats) == (True, is_needed)
