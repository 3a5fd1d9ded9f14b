"""Each perk and trinket does what its description says. The hero is level 4 here, so a plain blow does 4."""

import pytest
from support import act, of_kind, offered, stage

import duelkit

PACK = duelkit.load("fighter")
DUMMY = {"unit": "brawler", "level": 4, "stats": {"hp": 100, "highest_roll": 10}}


def duel(*perks, hp=None, foe=DUMMY, foe_hp=None, trinket=None, **pools):
    hero = {"unit": "player", "level": 4, "traits": perks, "hp": hp}
    ours = {"team": [hero], "pools": pools, "traits": [trinket] if trinket else []}
    battle = stage(PACK, ours, [{**foe, "hp": foe_hp}])
    return battle, *battle.fighters


def damage(events):
    return sum(event.amount for event in of_kind(events, "damaged"))


def test_a_fighter_with_no_perk_has_no_skill():
    assert set(offered(duel()[0])) == {"attack", "run", "guard"}


@pytest.mark.parametrize(
    ("perk", "skill", "rolls", "dealt"),
    [
        ("reaver", "cleave", {"hit": 5}, 8),
        ("headsman", "finish", {"hit": 2}, 8),
        ("quick_wrist", "twin_cut", {"hit": 5, "hit_2": 5}, 8),
        ("warden", "bash", {"hit": 2}, 5),
        ("vitriol", "acid", {}, 4),
    ],
)
def test_a_skill_strikes_and_then_rests(perk, skill, rolls, dealt):
    battle, _, foe = duel(perk, foe_hp=40)
    act(battle, skill, **rolls)
    assert foe.hp == 40 - dealt
    act(battle, "attack", **({} if skill == "bash" else {"hit": 0}))  # a bashed foe never rolls
    assert skill not in offered(battle)


@pytest.mark.parametrize(
    ("perk", "hp", "roll", "dealt"),
    [("bloodlust", 13, 5, 4), ("bloodlust", 12, 5, 6), ("keen_eye", 25, 7, 4), ("keen_eye", 25, 8, 6)],
)
def test_a_harder_blow_has_its_condition(perk, hp, roll, dealt):
    assert damage(act(duel(perk, hp=hp)[0], "attack", hit=roll)) == dealt


@pytest.mark.parametrize("roll", [0, 10])
def test_cleave_leaves_you_open_hit_or_miss(roll):
    battle = duel("reaver")[0]
    act(battle, "cleave", hit=roll)
    assert damage(act(battle, "attack", hit=10)) == 8


def test_blood_oath_costs_health_and_no_turn():
    battle, hero, _ = duel("oathbound")
    act(battle, "blood_oath")
    assert (hero.hp, damage(act(battle, "attack", hit=0))) == (23, 5)


def test_red_thirst_and_ox_heart():
    battle, hero, _ = duel("red_thirst", "ox_heart", hp=10)
    act(battle, "attack", hit=10)
    assert (hero.hp, hero.max_hp) == (11, 34)


def test_sidestep_avoids_a_blow_and_doubles_the_answer():
    battle, hero, _ = duel("duelist")
    act(battle, "sidestep")
    act(battle, "attack")
    assert (hero.hp, damage(act(battle, "attack", hit=2))) == (25, 8)


def test_wounds_add_up_and_salt_stings():
    battle, bled = duel("barbed_edge", "salt")[0], []
    for _ in range(2):
        bled += [damage(act(battle, "attack", hit=10)), damage(act(battle, "attack", hit=0))]
    assert bled == [4, 1, 5, 2]


def test_a_feint_rolls_twice_and_footwork_punishes_a_miss():
    battle, hero, foe = duel("trickster", "footwork")
    act(battle, "feint")
    act(battle, "attack", hit=0, hit_2=10)
    act(battle, "attack", hit=6)
    assert (hero.hp, foe.hp) == (25, 100 - 4 - 2)


def test_a_warden_makes_a_weapon_of_guard():
    battle, hero, foe = duel("retaliation", "patience", "second_wind", hp=10)
    act(battle, "guard")
    act(battle, "attack", hit=10)
    assert (hero.hp, foe.hp) == (10 + 5 - 1, 97)
    assert damage(act(battle, "attack", hit=2)) == 7


def test_iron_skin_and_one_last_stand():
    battle, hero, _ = duel("iron_skin", "last_stand", hp=5)
    left = []
    for _ in range(3):
        act(battle, "attack", hit=0)
        act(battle, "attack", hit=10)
        left.append(hero.hp)
    assert left == [2, 1, 0]


def test_a_firepot_burns_three_times_with_no_roll():
    battle, _, foe = duel("alchemist")
    act(battle, "firepot")
    for _ in range(8):
        act(battle, "attack", hit=0)
    assert foe.hp == 100 - 3 * 4


def test_smoke_and_a_quick_drink_take_no_turn():
    battle, hero, _ = duel("smokemaker", "quick_hands", hp=5, potion=1)
    act(battle, "smoke")
    act(battle, "potion")
    act(battle, "attack", hit=0)
    act(battle, "attack", hit=10, hit_2=0)
    assert hero.hp == 18


@pytest.mark.parametrize(
    ("trinket", "dealt", "taken"), [("whetstone", 6, 4), ("buckler", 4, 2), ("misers_ring", 6, 4), ("hourglass", 4, 4)]
)
def test_trinkets_in_the_first_turn(trinket, dealt, taken):
    battle = duel(trinket=trinket, gold=80)[0]
    assert [damage(act(battle, "attack", hit=10)) for _ in range(2)] == [dealt, taken]


@pytest.mark.parametrize(
    ("unit", "move", "rolls", "curse"),
    [
        ("goblin", "throw_sand", {}, "blinded"),
        ("hedge_witch", "hex", {}, "withered"),
        ("viper_cultist", "venom_strike", {"hit": 18}, "venom"),
    ],
)
def test_a_guard_or_the_toadstone_stops_a_curse(unit, move, rolls, curse):
    cursed = []
    for answer, draws, trinket in (
        ("attack", {"hit": 0}, None),
        ("guard", {}, None),
        ("attack", {"hit": 0}, "toadstone"),
    ):
        battle, hero, _ = duel(foe={"unit": unit}, trinket=trinket)
        act(battle, answer, **draws)
        act(battle, move, **rolls)
        cursed.append(curse in hero.derived.traits)
    assert cursed == [True, False, False]
