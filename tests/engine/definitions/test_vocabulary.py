"""The keys of a pack that no bundled game happens to rely on."""

import pytest
from support import act, events_of_kind, offered_actions, refusal_in_menu, stage_battle

from duelkit.lab import calc


def hero(**keys):
    """A team's member of the unit `hero`, with these further keys."""
    return {"unit": "hero", **keys}


@pytest.mark.parametrize(
    ("settings", "expected_actors"),
    [
        ({"turn_order": "alternating"}, [0, 2, 1, 3]),
        ({"turn_order": "alternating", "first": "second"}, [2, 0, 3, 1]),
        ({"turn_order": "sides"}, [0, 1, 2, 3]),
        ({"turn_order": "rotation", "rotation": ["slime", "slime", "hero", "hero"]}, [1, 3, 0, 2]),
        ({"turn_order": "speed"}, [3, 0, 2, 1]),
        ({"turn_order": "simultaneous"}, [3, 0, 2, 1]),
    ],
)
def test_each_turn_order_decides_who_acts_when(make_pack, settings, expected_actors):
    first_team = ["hero", "slime"]  # with speeds of 5 and 1
    second_team = [hero(stats={"speed": 3}), {"unit": "slime", "stats": {"speed": 9}}]
    battle = stage_battle(make_pack(), first_team, second_team, **settings)
    events = []
    for _ in range(4):
        events += act(battle, "punch")
    assert [event.actor for event in events_of_kind(events, "used")] == expected_actors


@pytest.mark.parametrize(("tie_roll", "first_actor"), [(0, 0), (1, 1)])
def test_equal_speed_is_settled_by_luck(make_pack, tie_roll, first_actor):
    battle = stage_battle(make_pack(), ["hero"], ["hero"], rolls=[("tie", tie_roll)], turn_order="speed")
    assert battle.request.actor == first_actor


def test_an_action_is_refused_during_its_cooldown_and_once_its_users_pool_runs_low(make_pack):
    pack = make_pack("""
        [pools.mana]
        owner = "fighter"
        max = "speed"
        [actions.bolt]
        power = 1
        cost = { mana = 2 }
        cooldown = 1
    """)
    battle = stage_battle(pack, [hero(actions=["bolt"])], [{"unit": "slime", "actions": []}])
    refusals = []
    for _ in range(5):
        refusals.append(refusal_in_menu(battle, "bolt"))
        act(battle, offered_actions(battle)[0])
        act(battle, "wait")
    assert refusals == ["", "Ready in 1 round.", "", "Needs 2 Mana.", "Needs 2 Mana."]


def test_a_stat_can_follow_health(make_pack):
    pack = make_pack("""
        [traits.rage]
        modifiers = [{ of = "attack", add = 4, if = "holder.hp < 8" }]
    """)
    battle = stage_battle(pack, ["slime"], [hero(traits=["rage"])])
    assert battle.fighters[1].stats["attack"] == 1
    act(battle, "punch")
    assert battle.fighters[1].stats["attack"] == 5


def test_modifiers_set_then_add_then_multiply_then_clamp(make_pack):
    pack = make_pack("""
        [traits.multiplies]
        multiply = { attack = 3, speed = 3 }
        modifiers = [{ of = "speed", max = 7 }]
        [traits.adds]
        add = { attack = 1 }
        [traits.sets]
        set = { attack = 4 }
    """)
    battle = stage_battle(pack, [hero(traits=["multiplies", "adds", "sets"])], ["slime"])
    stats = battle.fighters[0].stats
    assert stats["attack"] == (4 + 1) * 3
    assert stats["speed"] == 7


def test_a_trigger_can_watch_an_ally(make_pack):
    pack = make_pack("""
        [traits.medic]
        triggers = [{ on = "damaged", whose = "ally", effects = [{ heal = 1, to = "other" }] }]
    """)
    battle = stage_battle(pack, ["hero"], ["slime", hero(traits=["medic"])])
    act(battle, "punch", target=1)
    assert [fighter.hp for fighter in battle.fighters] == [10, 8, 10]


def test_a_duration_counts_the_holders_own_later_turns(make_pack):
    pack = make_pack("""
        [traits.aura]
        duration = 2
        [actions.glow]
        target = "self"
        effects = [{ apply = "aura" }]
        [actions.idle]
        target = "self"
    """)
    battle = stage_battle(pack, [hero(actions=["glow", "idle"])], [hero(actions=["idle"])])
    stacks_before_each_turn = []
    for action in ("glow", "idle", "idle", "idle"):
        stacks_before_each_turn.append(battle.fighters[0].stacks("aura"))
        act(battle, action)
        act(battle, "idle")
    assert stacks_before_each_turn == [0, 1, 1, 0]


def test_calc_gives_exact_odds_for_sums_of_dice(make_pack):
    pack = make_pack("""
        [attack]
        roll = "dice(2, 6)"
        at_least = 7
        damage = "dice(8, 6) + power"
    """)
    result = calc(pack, "hero", "punch", "slime")
    assert result["exact"] is True
    assert result["hit_chance"] == pytest.approx(21 / 36)
    assert result["damage"] == {"min": 11, "max": 51}
    assert result["expected_damage"] == pytest.approx(31 * 21 / 36)


@pytest.mark.parametrize(("key", "expected_name"), [("formula = 'base * 2'", "Health"), ("name = 'HP'", "HP")])
def test_health_keeps_its_name_unless_it_is_given_another(make_pack, key, expected_name):
    pack = make_pack(f"[stats.hp]\n{key}")
    assert pack.rules.index.stats["hp"].name == expected_name
