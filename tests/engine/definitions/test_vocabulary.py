"""The parts of the engine that no bundled game happens to lean on."""

from collections import Counter

import pytest
from support import act, of_kind, offered, refusal, stage

from duelkit.engine.base.dice import Dice, ScriptedDice, derive_seed
from duelkit.lab import calc


def hero(**more):
    return {"unit": "hero", **more}


@pytest.mark.parametrize(
    ("settings", "order"),
    [
        ({"turn_order": "alternating"}, [0, 2, 1, 3]),
        ({"turn_order": "alternating", "first": "second"}, [2, 0, 3, 1]),
        ({"turn_order": "sides"}, [0, 1, 2, 3]),
        ({"turn_order": "rotation", "rotation": ["slime", "slime", "hero", "hero"]}, [1, 3, 0, 2]),
        ({"turn_order": "speed"}, [3, 0, 2, 1]),
        ({"turn_order": "simultaneous"}, [3, 0, 2, 1]),
    ],
)
def test_turn_orders(make_pack, settings, order):
    second = [hero(stats={"speed": 3}), {"unit": "slime", "stats": {"speed": 9}}]
    battle = stage(make_pack(), ["hero", "slime"], second, **settings)
    events = [event for _ in range(4) for event in act(battle, "punch")]
    assert [event.actor for event in of_kind(events, "used")] == order


@pytest.mark.parametrize(("tie", "first"), [(0, 0), (1, 1)])
def test_equal_speed_is_settled_by_luck(make_pack, tie, first):
    assert stage(make_pack(), ["hero"], ["hero"], rolls=[("tie", tie)], turn_order="speed").request.actor == first


def test_cooldowns_and_a_fighters_own_pool(make_pack):
    pack = make_pack(
        '[pools.mana]\nowner = "fighter"\nmax = "speed"\n[actions.bolt]\npower = 1\ncost = { mana = 2 }\ncooldown = 1'
    )
    battle, reasons = stage(pack, [hero(actions=["bolt"])], [{"unit": "slime", "actions": []}]), []
    for _ in range(5):
        reasons.append(refusal(battle, "bolt"))
        act(battle, offered(battle)[0])
        act(battle, "wait")
    assert reasons == ["", "Ready in 1 round.", "", "Needs 2 Mana.", "Needs 2 Mana."]


def test_a_stat_can_follow_health(make_pack):
    pack = make_pack('[traits.rage]\nmodifiers = [{ of = "attack", add = 4, if = "holder.hp < 8" }]')
    battle = stage(pack, ["slime"], [hero(traits=["rage"])])
    assert battle.fighters[1].stats["attack"] == 1
    act(battle, "punch")
    assert battle.fighters[1].stats["attack"] == 5


def test_modifiers_set_then_add_then_multiply_then_clamp(make_pack):
    pack = make_pack(
        '[traits.a]\nmultiply = { attack = 3, speed = 3 }\nmodifiers = [{ of = "speed", max = 7 }]\n'
        "[traits.b]\nadd = { attack = 1 }\n[traits.c]\nset = { attack = 4 }"
    )
    stats = stage(pack, [hero(traits=["a", "b", "c"])], ["slime"]).fighters[0].stats
    assert (stats["attack"], stats["speed"]) == (15, 7)


def test_a_trigger_can_watch_an_ally(make_pack):
    pack = make_pack(
        '[traits.medic]\ntriggers = [{ on = "damaged", whose = "ally", effects = [{ heal = 1, to = "other" }] }]'
    )
    battle = stage(pack, ["hero"], ["slime", hero(traits=["medic"])])
    act(battle, "punch", 1)
    assert [fighter.hp for fighter in battle.fighters] == [10, 8, 10]


def test_a_duration_counts_the_holders_own_later_turns(make_pack):
    pack = make_pack(
        '[traits.aura]\nduration = 2\n[actions.glow]\ntarget = "self"\neffects = [{ apply = "aura" }]\n'
        '[actions.idle]\ntarget = "self"'
    )
    battle, held = stage(pack, [hero(actions=["glow", "idle"])], [hero(actions=["idle"])]), []
    for action in ("glow", "idle", "idle", "idle"):
        held.append(battle.fighters[0].stacks("aura"))
        act(battle, action)
        act(battle, "idle")
    assert held == [0, 1, 1, 0]


def test_calc_enumerates_dice(make_pack):
    pack = make_pack('[attack]\nroll = "dice(2, 6)"\nat_least = 7\ndamage = "dice(8, 6) + power"')
    result = calc(pack, "hero", "punch", "slime")
    assert result["hit_chance"] == pytest.approx(21 / 36)
    assert (result["damage"], result["exact"]) == ({"min": 11, "max": 51}, True)
    assert result["expected_damage"] == pytest.approx(31 * 21 / 36)


def test_a_seed_gives_the_same_rolls_everywhere():
    dice = Dice(7)
    assert [dice.roll("", 1, 100) for _ in range(6)] == [82, 7, 30, 77, 3, 1]
    assert derive_seed(0) == 0xE220A8397B1DCDAF  # SplitMix64's published first output


def test_rolls_are_even_within_a_battle_and_across_seeds():
    dice = Dice(1)
    for rolls in ([dice.roll("", 1, 20) for _ in range(20_000)], [Dice(n).roll("", 1, 20) for n in range(20_000)]):
        counts = Counter(rolls)
        assert sorted(counts) == list(range(1, 21))
        assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 43.8  # chi-squared, 19 degrees, 99.9%


def test_scripted_dice_fail_on_a_missing_or_wrong_roll():
    for script in ([], [("crit", 1)], [("hit", 21)]):
        with pytest.raises(AssertionError):
            ScriptedDice(script).roll("hit", 1, 20)


@pytest.mark.parametrize(("written", "name"), [("formula = 'base * 2'", "Health"), ("name = 'HP'", "HP")])
def test_health_keeps_its_name_unless_it_is_given_another(make_pack, written, name):
    assert make_pack(f"[stats.hp]\n{written}").rules.index.stats["hp"].name == name
